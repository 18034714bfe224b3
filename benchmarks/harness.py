"""What the benchmarks share: the data folder, and time and memory of whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import pandas as pd

SHARED = Path(os.environ.get("ONTOBRIDGE_SHARED", Path(__file__).resolve().parents[2] / "shared"))
GO_HPO = [
    SHARED / "data/go-hpo" / name
    for name in ("go.obo.gz", "hp.obo.gz", "human.gaf.gz", "genes_to_phenotype.txt.gz")
]
ONTOBRIDGE = [sys.executable, "-m", "ontobridge"]
# An installed package has its bytecode, as the peers do.
ENVIRONMENT = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}


class Usage(NamedTuple):
    seconds: float
    peak_mb: float
    stdout: str
    stderr: str
    cpu_seconds: float = 0.0

    def figures(self):
        return {
            "seconds": self.seconds,
            "CPU seconds": self.cpu_seconds,
            "peak MB": round(self.peak_mb),
        }


def need_shared_data():
    if not SHARED.is_dir():
        print(f"Skipped: no reference data in {SHARED}. Set ONTOBRIDGE_SHARED to its folder.")
        sys.exit()


def run(command, env=None):
    """Run a command to its end, and measure it as a whole."""
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=stdout, stderr=stderr, env=ENVIRONMENT | (env or {})
        )
        _, status, resources = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{stderr.read()}")
        unit = 2**20 if sys.platform == "darwin" else 2**10
        cpu = resources.ru_utime + resources.ru_stime
        return Usage(seconds, resources.ru_maxrss / unit, stdout.read(), stderr.read(), cpu)


def median_run(command, times=3, env=None):
    return sorted(run(command, env) for _ in range(times))[times // 2]


def print_table(rows):
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.2f}".format), end="\n\n")
