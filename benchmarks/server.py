"""`db start` and `db stop` against their budgets, and how soon Ctrl-C ends a start."""

import os
import signal
import subprocess
import tempfile
import time

from benchmarks.harness import ONTOBRIDGE, print_table, run
from ontobridge.server import jars

BUDGETS = {"start": 12, "stop": 3, "Ctrl-C": 2}


def interrupted_start(env, after):
    with subprocess.Popen([*ONTOBRIDGE, "db", "start"], env=os.environ | env) as process:
        time.sleep(after)
        process.send_signal(signal.SIGINT)
        sent = time.perf_counter()
    return time.perf_counter() - sent


def main():
    for fetch in (jars.fetch_server, jars.fetch_browser):
        fetch(os.environ.get("ONTOBRIDGE_MIRROR"))
    rows = []
    with tempfile.TemporaryDirectory() as home:
        env = {"ONTOBRIDGE_HOME": home}
        try:
            for time_ in ("first", "second", "third"):
                for job in ("start", "stop"):
                    seconds = run([*ONTOBRIDGE, "db", job], env).seconds
                    rows.append((f"db {job}, {time_} time", seconds, BUDGETS[job]))
            rows.append(("Ctrl-C in db start", interrupted_start(env, 3), BUDGETS["Ctrl-C"]))
        finally:
            run([*ONTOBRIDGE, "db", "stop"], env)
    print_table([dict(zip(("job", "seconds", "budget"), row, strict=True)) for row in rows])


if __name__ == "__main__":
    main()
