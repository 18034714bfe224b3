"""What is said in two places agrees."""

import shutil
import subprocess
from string import Template

import pytest
import yaml

from ontobridge.server import browser, home
from scripts.copy_guide import ROOT, UPDATES


@pytest.mark.parametrize("path", UPDATES, ids=lambda path: path.name)
def test_the_copies_are_current(path):
    text = path.read_text()
    assert UPDATES[path](text) == text, "Run `python scripts/copy_guide.py`."


def test_the_docs_have_every_query():
    page = (ROOT / "docs" / "reference" / "browser-guide.md").read_text()
    assert all(slide.query in page for slide in browser.guide().values())


@pytest.mark.parametrize("password", ["", "eight or more"])
def test_compose_reads_the_file_with_or_without_a_password(password, tmp_path):
    """`down` reads the file as `config` does, which needs no engine."""
    if not (compose := shutil.which("docker-compose")):
        pytest.skip("docker-compose is not on the PATH")
    variables = {"HOME": str(tmp_path)} | ({"NEO4J_PASSWORD": password} if password else {})
    read = subprocess.check_output([compose, "-f", ROOT / "compose.yaml", "config"], env=variables)
    settings = yaml.safe_load(read)["services"]["neo4j"]["environment"]
    assert settings["NEO4J_AUTH"] == f"neo4j/{password}"


def test_compose_has_the_settings_of_the_private_server():
    service = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]["neo4j"]
    assert all(port.startswith("127.0.0.1:") for port in service["ports"])
    composed = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in service["environment"].items()
    }
    assert composed.pop("AUTH") == "neo4j/${NEO4J_PASSWORD:-}"
    assert composed.pop("server.memory.heap.max_size") == "2g"
    assert composed.pop("browser.post_connect_cmd") == browser.style_command()

    text = Template(home.SETTINGS.read_text()).safe_substitute(host="127.0.0.1", bolt=7687)
    private = dict(line.split("=", 1) for line in text.splitlines() if line[:1].isalpha())
    own = ("_address", "quiet_period", "post_connect_cmd")
    assert composed == {name: value for name, value in private.items() if not name.endswith(own)}
