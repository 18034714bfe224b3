"""How the library's messages name an option on the command line."""

import shlex

# The flags that are not simply their keywords with dashes.
FLAGS = {
    "a": "-a",
    "b": "-b",
    "output": "-o",
    "store": "--db",
    "relations": "--relation",
    "extra_measures": "--extra-measure",
    "seed_articles": "--seed-article",
    "truth_predicates": "--truth-predicate",
    "truth_justifications": "--truth-justification",
    "patterns": "--pattern",
    "measures": "--measure",
    **{name: f"--neo4j-{name}" for name in ("uri", "username", "password", "database")},
}
# The flags that stand for a keyword with one value.
SETTINGS = {("top", None): "--all", ("sort", False): "--unsorted"}


def as_flag(name: str, value: object = ...) -> str:
    for (keyword, setting), flag in SETTINGS.items():
        if name == keyword and value is setting:
            return flag
    flag = FLAGS.get(name, f"--{name.replace('_', '-')}")
    return flag if value is ... or value is True else f"{flag} {shlex.quote(str(value))}"
