"""264 against 96,472 concepts with 5 million objects, from files, beside a tenth of it."""

import io
import tempfile
from concurrent.futures import ProcessPoolExecutor

import pandas as pd

from benchmarks.harness import ONTOBRIDGE, print_table, run
from benchmarks.planted import generate


def measure(objects):
    # A child starts with its parent's peak memory, so the data is made in another process.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as pool:
        (left, right, a, b), planted = pool.submit(generate, folder, objects).result()
        usage = run([*ONTOBRIDGE, "mine", left, right, "-a", a, "-b", b, "--top", len(planted)])
    rules = pd.read_csv(io.StringIO(usage.stdout), sep="\t")
    found = planted & set(zip(rules.antecedent, rules.consequent, strict=True))
    return {
        "objects": objects,
        "seconds": usage.seconds,
        "peak MB": round(usage.peak_mb),
        f"of {len(planted)} planted links in the top {len(planted)}": len(found),
    }


if __name__ == "__main__":
    measure(1000)  # compiles
    tenth, whole = measure(500_000), measure(5_000_000)
    print_table([tenth, whole])
    print(f"Ten times the objects take {whole['seconds'] / tenth['seconds']:.1f} times as long.")
