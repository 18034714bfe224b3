"""Two local Dask workers mine a folder of Parquet parts: `python -m benchmarks.cluster [OBJECTS]`.

Up to 5 million objects, one machine mines the same folders, and must give the same rules.
"""

import io
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
from distributed import LocalCluster
from pyarrow import csv

from benchmarks.harness import ONTOBRIDGE, print_table, run
from benchmarks.planted import generate

MOST_ON_ONE_MACHINE = 5_000_000
BYTES_IN_A_PART = 2**25  # as text


def write_parts(folder, objects):
    """An object's rows lie in several parts, and not in the same ones on the two sides."""
    (left, right, *annotations), planted = generate(folder, objects)
    for path in annotations:
        path.with_suffix("").mkdir()
        size = min(BYTES_IN_A_PART, path.stat().st_size // 4)
        options = csv.ReadOptions(block_size=size), csv.ParseOptions(delimiter="\t")
        for number, batch in enumerate(csv.open_csv(path, *options)):
            with pq.ParquetWriter(
                path.with_suffix("") / f"{number:04}.parquet", batch.schema
            ) as part:
                part.write_batch(batch)
        path.unlink()
    a, b = (path.with_suffix("") for path in annotations)
    return [left, right, "-a", a, "-b", b], planted


def main(objects):
    with tempfile.TemporaryDirectory() as folder:
        # A child starts with its parent's peak memory, so the data is made in another process.
        with ProcessPoolExecutor(1) as pool:
            inputs, planted = pool.submit(write_parts, folder, objects).result()
        mine = [*ONTOBRIDGE, "mine", *inputs, "--top", len(planted)]
        with LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            local_directory=Path(folder, "dask"),
        ) as cluster:
            client = run([*mine, "--scheduler", cluster.scheduler_address])
        runs = {"the client of two workers": client}
        if objects <= MOST_ON_ONE_MACHINE:
            runs["one machine"] = run(mine)
            assert runs["one machine"].stdout == client.stdout, "the rules differ"
    print_table({"run": name, **usage.figures()} for name, usage in runs.items())
    rules = pd.read_csv(io.StringIO(client.stdout), sep="\t")
    found = planted & set(zip(rules.antecedent, rules.consequent, strict=True))
    print(f"{objects:,} objects. {len(found)} of the {len(planted)} planted links are in the top.")
    print("Target: the client stays under 1,000 MB with 20,000,000 objects.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
