"""The manual is run and checked against the product."""

import gzip
import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

import ontobridge
from ontobridge.cli import main
from scripts.make_measures_page import PAGE, with_current_tables

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)

TUTORIAL_FILES = {
    "Which gene functions": {
        name: f"go-hpo/{name}.gz"
        for name in ("go.obo", "hp.obo", "human.gaf", "genes_to_phenotype.txt")
    },
    "A crosswalk": {
        "sic.tsv": "sic-naics/left.tsv.gz",
        "naics.tsv": "sic-naics/right.tsv.gz",
        "plants-sic.tsv": "sic-naics/left-annotations.tsv.gz",
        "plants-naics.tsv": "sic-naics/right-annotations.tsv.gz",
        "concordance.tsv": "sic-naics/truth-all.tsv",
    },
    "A hierarchy": {
        f"{name}.tsv": f"text/wordnet-food-{name}.tsv.gz" for name in ("dictionary", "reference")
    },
}


def commands(command=main, path="ontobridge"):
    yield path, command
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from commands(command.get_command(None, name), f"{path} {name}")


COMMANDS = dict(commands())


def run_blocks(text, folder, home):
    """Run a page's shell and Python blocks in order, but not make, which is running us."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "ONTOBRIDGE_HOME": str(home), "BROWSER": "true"}
    output = ""
    for language, code in re.findall(r"^```(sh|python)\n(?!make )(.*?)^```", text, re.M | re.S):
        runner = ["bash", "-ec"] if language == "sh" else [sys.executable, "-Pc"]
        done = subprocess.run(
            [*runner, code], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{code}\n{done.stderr}"
        output += done.stdout + done.stderr
    return output


def run_job(title, shared, folder, home):
    for name, source in TUTORIAL_FILES[title].items():
        content = (shared / "data" / source).read_bytes()
        (folder / name).write_bytes(gzip.decompress(content) if source.endswith(".gz") else content)
    sections = (ROOT / "docs/tutorial.md").read_text().split("\n## ")[1:]
    assert len(sections) == len(TUTORIAL_FILES)
    return run_blocks(next(text for text in sections if text.startswith(title)), folder, home)


@pytest.mark.neo4j
def test_the_readme(tmp_path, private_server):
    (tmp_path / "ontobridge").symlink_to(ROOT / "ontobridge")
    output = run_blocks(PAGES[0].read_text(), tmp_path, private_server.home)
    assert "cytosolic ribosome" in (tmp_path / "report.html").read_text()
    assert private_server.status.browser_url in output


@pytest.mark.neo4j
def test_the_tutorial_on_genes(shared, tmp_path):
    try:
        output = run_job("Which gene functions", shared, tmp_path, tmp_path / "home")
    finally:
        was_running = ontobridge.stop_server(home=tmp_path / "home")
    assert "NDUFA1" in output
    assert "mitochondrial complex I" in (tmp_path / "functions.html").read_text()
    assert not was_running


def test_the_tutorial_on_a_crosswalk(shared, tmp_path):
    output = run_job("A crosswalk", shared, tmp_path, tmp_path)
    assert re.search(r"^method\t.*\naffinity\t", output, re.M)
    assert (tmp_path / "crosswalk.sssom.tsv").read_text().count("\tskos:closeMatch\t") == 400


def test_the_tutorial_on_a_dictionary(shared, tmp_path):
    run_job("A hierarchy", shared, tmp_path, tmp_path)
    assert "\nabsinth\tliqueur\t" in (tmp_path / "learned.tsv").read_text()
    assert "heads.tsv" in (tmp_path / "comparison.html").read_text()


@pytest.mark.parametrize(("path", "command"), COMMANDS.items(), ids=COMMANDS)
def test_each_command_is_in_the_manual_and_has_an_example(path, command):
    assert path.removeprefix("ontobridge ") in MANUAL if path.count(" ") > 1 else path in MANUAL
    assert re.search(rf"Examples?:\n.*{path}", command.help, re.S)


def test_each_flag_and_public_name_is_in_the_manual_and_no_other_flag():
    options = [option for command in COMMANDS.values() for option in command.params]
    flags = {flag for o in options for flag in o.secondary_opts or o.opts if flag.startswith("--")}
    mentioned = set(re.findall(r"(?<![\w-])--[a-z][a-z0-9-]*", MANUAL))
    of_other_programs = {"--help", "--wait", "--slow", "--nworkers", "--host"}
    assert mentioned - of_other_programs == flags
    assert not [name for name in ontobridge.__all__ if f"`{name}`" not in MANUAL]


def test_the_measures_page_is_current():
    text = PAGE.read_text()
    assert text == with_current_tables(text)
    assert all(f"| `{name}` |" in text for name in ontobridge.measures().name)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_shell_completion():
    words = {"COMP_WORDS": "ontobridge mine --measure jaccard-", "COMP_CWORD": "3"}
    environment = os.environ | words | {"_ONTOBRIDGE_COMPLETE": "bash_complete"}
    answer = subprocess.check_output(
        [sys.executable, "-m", "ontobridge"], env=environment, text=True
    )
    assert answer == "plain,jaccard-dif\n"
