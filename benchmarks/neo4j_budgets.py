"""Whole commands on a new private server, against budgets scaled to this machine."""

import argparse
import resource
import sys
import tempfile
from pathlib import Path
from statistics import mean

import pandas as pd
import psutil

import ontobridge
from benchmarks.harness import GO_HPO, ONTOBRIDGE, SHARED, need_shared_data, print_table, run

SCRIPT_SECONDS = 13  # The budgets are for a machine on which the scripted pipeline takes this long.
ROUNDS = 5
EC_GO = SHARED / "data" / "ec-go"
GO, HP, GENE_FUNCTIONS, GENE_PHENOTYPES = GO_HPO
LOAD_GO = "load", "go", GO, "-a", GENE_FUNCTIONS
LOAD_HP = "load", "hp", HP, "-a", GENE_PHENOTYPES
MINE = "mine", "--db", "go", "hp", "--measure", "jaccard-dif"


class Bench:
    def __init__(self, home):
        self.home, self.rows = Path(home), []

    def command(self, *arguments):
        unset = {f"NEO4J_{name}": "" for name in ("URI", "USERNAME", "PASSWORD", "DATABASE")}
        return run([*ONTOBRIDGE, *arguments], unset | {"ONTOBRIDGE_HOME": str(self.home)})

    def record(self, job, measured, budget):
        print(f"{job}: {measured:.1f}", file=sys.stderr)
        self.rows.append({"job": job, "measured": measured, "budget": float(budget)})

    def time(self, job, budget, *commands):
        """Returns the output of the last command."""
        usages = [self.command(*arguments) for arguments in commands]
        self.record(f"{job} (s)", sum(usage.seconds for usage in usages), budget)
        return usages[-1].stdout


def quick_jobs(bench):
    bench.time("load GO and HPO", 26, LOAD_GO, LOAD_HP)
    top = bench.time("mine and save 1,000", 6.5, (*MINE, "--top", 1000, "--save", "top"))
    bench.time("mine and save 100,000", 12, (*MINE, "--top", 100_000, "--save", "many"))
    bench.command("db", "drop", "many")
    for side in ("left", "right"):
        annotations = EC_GO / f"{side}-annotations.tsv.gz"
        bench.command("load", side, EC_GO / f"{side}.tsv.gz", "-a", annotations)
    ec_go = "mine", "--db", "left", "right"
    counted = bench.time("--counts cypher on ec-go", 4, (*ec_go, "--counts", "cypher"))
    assert counted == bench.command(*ec_go).stdout, "Cypher and the engine disagree on ec-go"
    return top


def slow_jobs(bench, top):
    in_cypher = *MINE, "--top", 1000, "--counts", "cypher"
    counted = bench.time("--counts cypher on go-hpo", 450, in_cypher)
    assert counted == top, "Cypher and the engine disagree on go-hpo"
    for arguments in (LOAD_GO, LOAD_HP) * 5:
        bench.command(*arguments)
    bench.command("db", "stop")
    size = sum(file.stat().st_size for file in bench.home.rglob("*") if file.is_file())
    bench.record("data folder after ten reloads (MB)", size / 1e6, 400)
    bench.command("db", "start")
    bench.time("mine and save 1,000,000", 120, (*MINE, "--top", 1_000_000, "--save", "many"))
    bench.command("db", "drop", "many")


def one_round(slow):
    with tempfile.TemporaryDirectory() as home:
        bench = Bench(home)
        # Compile the kernels first, which only the first run after an install does.
        bench.command("demo", "--no-server")
        try:
            bench.command("db", "start")
            top = quick_jobs(bench)
            if slow:
                slow_jobs(bench, top)
            bench.time("db drop of GO", 10, ("db", "drop", "go"))
        finally:
            bench.command("db", "stop")
    return pd.DataFrame(bench.rows)


def script_seconds():
    seconds = run([sys.executable, "-m", "benchmarks.scripted_pipeline"]).seconds
    print(f"The scripted pipeline takes {seconds:.1f} s.", file=sys.stderr)
    return seconds


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def load_alone():
    """One load of GO and HPO on a new server, with the script before and after it."""
    before = script_seconds()
    with tempfile.TemporaryDirectory() as home:
        bench = Bench(home)
        bench.command("demo", "--no-server")
        try:
            bench.command("db", "start")
            server = psutil.Process(ontobridge.server_status(home=home).pid)
            client_start, server_start = children_cpu(), sum(server.cpu_times()[:2])
            row = {"load (s)": sum(bench.command(*job).seconds for job in (LOAD_GO, LOAD_HP))}
            row["client CPU"] = children_cpu() - client_start
            row["server CPU"] = sum(server.cpu_times()[:2]) - server_start
        finally:
            bench.command("db", "stop")
    script = mean([before, script_seconds()])
    print_table([row | {"script (s)": script, "ratio": row["load (s)"] / script}])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slow", action="store_true", help="Add the jobs that take minutes.")
    parser.add_argument("--load", action="store_true", help="Only the load, and only once.")
    arguments = parser.parse_args()
    need_shared_data()
    if arguments.load:
        load_alone()
    else:
        all_rounds(arguments.slow)


def all_rounds(slow):
    # A shared machine's speed drifts within minutes, so the script runs around every round.
    script, rounds = [script_seconds()], []
    for number in range(ROUNDS):
        rows = one_round(slow and number == ROUNDS - 1)
        script.append(script_seconds())
        rows.loc[rows["job"].str.endswith("(s)"), "budget"] *= mean(script[-2:]) / SCRIPT_SECONDS
        rounds.append(rows.assign(ratio=rows["measured"] / rows["budget"]))
    jobs = pd.concat(rounds).groupby("job", sort=False)
    print_table(jobs.median().assign(worst=jobs["ratio"].max()).reset_index())


if __name__ == "__main__":
    main()
