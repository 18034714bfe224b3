"""Time and memory of `ontobridge match`, as a whole command, beside `mine` on the same files."""

import tempfile

from benchmarks.harness import GO_HPO, ONTOBRIDGE, SHARED, need_shared_data, print_table, run

ANATOMY = [SHARED / "data/oaei-anatomy" / name for name in ("mouse.owl.gz", "human.owl.gz")]
ANNOTATED = [*GO_HPO[:2], "-a", GO_HPO[2], "-b", GO_HPO[3]]


def measured(name, *arguments, env=None):
    usage = run([*ONTOBRIDGE, *arguments], env)
    rows = usage.stdout.count("\n") - 1
    return {"run": name, "seconds": usage.seconds, "peak MB": usage.peak_mb, "rows": rows}


if __name__ == "__main__":
    need_shared_data()
    with tempfile.TemporaryDirectory() as empty:
        kernels = {"NUMBA_CACHE_DIR": empty}
        print_table(
            [
                measured("anatomy, compiling first", "match", *ANATOMY, env=kernels),
                measured("anatomy", "match", *ANATOMY, env=kernels),
                measured("GO to HPO", "match", *ANNOTATED),
                measured("GO to HPO, mine", "mine", *ANNOTATED),
            ]
        )
