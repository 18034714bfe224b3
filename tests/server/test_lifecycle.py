import os
import signal
import socket
import subprocess
import sys
import time
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import neo4j
import psutil
import pytest

import ontobridge
from ontobridge.api.server import private_connection
from ontobridge.cypher import writer
from ontobridge.server import jars
from ontobridge.server.home import Home
from tests.neo4j_server import PrivateServer
from tests.store.faults import kill_under, midway_through, nothing_lost


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = Home(tmp_path / "my données")
    monkeypatch.setenv("ONTOBRIDGE_HOME", str(home.root))
    yield home
    ontobridge.stop_server(home=home.root)


@pytest.fixture
def bystander():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        yield process
        process.kill()


def db(*arguments):
    """A real process, with nothing on its PATH."""
    return subprocess.Popen(
        [sys.executable, "-m", "ontobridge", "db", *arguments],
        env=os.environ | {"PATH": ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def interrupt(process, when):
    while not when():
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.005)
    process.send_signal(signal.SIGINT)
    output, _ = process.communicate(timeout=20)
    assert output.endswith("Aborted!\n") and "Traceback" not in output


def ask(home, query):
    uri, *auth = private_connection(home.root)
    with neo4j.GraphDatabase.driver(uri, auth=tuple(auth)) as driver:
        return driver.execute_query(query).records[0][0]


def test_a_server_that_was_never_started(cli, home):
    assert "Neo4j is stopped" in cli("db", "status").stdout
    assert "was not running" in cli("db", "stop").stdout
    assert "ontobridge db start" in cli("db", "open", code=1).stderr
    assert not home.root.exists()


@pytest.mark.parametrize("content", ["{pid}", "", "-1", "0", "not a number", "9" * 30])
def test_stop_leaves_other_processes_alone(home, bystander, content):
    home.make_folders()
    home.pid_file.write_text(content.format(pid=bystander.pid))
    assert ontobridge.server_status().state == "stopped"
    assert not ontobridge.stop_server()
    assert bystander.poll() is None


@pytest.mark.neo4j
def test_stop_leaves_the_server_of_another_home_alone(home, private_server):
    home.make_folders()
    home.pid_file.write_text(str(private_server.status.pid))
    assert not ontobridge.stop_server()
    assert ontobridge.server_status(home=private_server.home).state == "running"


@pytest.mark.neo4j
def test_the_server_is_private(private_server):
    status = private_server.status
    sockets = psutil.Process(status.pid).net_connections()
    addresses = {end.ip for s in sockets for end in (s.laddr, s.raddr) if end}
    assert {address.removeprefix("::ffff:") for address in addresses} == {"127.0.0.1"}
    assert status.password_file.stat().st_mode & 0o777 == 0o600
    assert private_server.password not in " ".join(psutil.Process(status.pid).cmdline())
    with (
        neo4j.GraphDatabase.driver(status.uri, auth=("neo4j", "neo4j")) as driver,
        pytest.raises(neo4j.exceptions.AuthError),
    ):
        driver.verify_connectivity()


@pytest.mark.parametrize("heap", ["lots", "2", "0g", "100m"])
def test_an_unusable_heap_is_refused(cli, home, heap):
    assert "like 512m or 8g" in cli("db", "start", "--heap", heap, code=1).stderr


def test_a_home_that_is_a_file_is_refused(cli, home):
    home.root.touch()
    assert "Set ONTOBRIDGE_HOME" in cli("db", "start", code=1).stderr


@pytest.mark.neo4j
def test_the_reason_why_java_ended_is_shown(cli, home, monkeypatch):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:+NoSuchOption")
    assert "did not start: Unrecognized VM option" in cli("db", "start", code=1).stderr


def test_ctrl_c_ends_a_download_that_hangs(home, mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOBRIDGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("ONTOBRIDGE_MIRROR", mirror.url)
    mirror.answering.clear()
    interrupt(db("start"), when=lambda: mirror.asked)


@pytest.mark.neo4j
def test_start_copes_with_one_mishap_after_another(cli, home, mirror, tmp_path, monkeypatch):
    """One story, because each start takes seconds."""
    server_jars = jars.fetch_server(os.environ.get("ONTOBRIDGE_MIRROR"))
    (tmp_path / "jars").mkdir()
    (tmp_path / "jars" / server_jars.name).symlink_to(server_jars)
    monkeypatch.setenv("ONTOBRIDGE_CACHE", str(tmp_path))
    monkeypatch.setenv("ONTOBRIDGE_MIRROR", mirror.url)  # It lacks Browser.

    # Ctrl-C while the database is being created leaves no server behind.
    database = home.data / "databases" / "neo4j"
    interrupt(db("start"), when=lambda: len(list(database.glob("*"))) > 3)
    assert not psutil.pid_exists(int(home.pid_file.read_text()))

    # Two starts at once, with a stale pid file and the last port taken, give one server.
    with socket.create_server(("127.0.0.1", home.ports().bolt)):
        starts = [db("start"), db("start")]
        output = "".join(start.communicate()[0] for start in starts)
    assert [start.returncode for start in starts] == [0, 0], output
    assert output.count("already running") == output.count("starts without Browser") == 1
    assert ask(home, "CREATE (n:Kept) RETURN count(n)") == 1
    assert "without Browser" in cli("db", "open", code=1).stderr
    with pytest.raises(HTTPError, match="404"):
        build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{home.ports().http}/browser/")

    # The data outlives a crash in mid-save, also if the first start never saw the server ready.
    server, ports, configure = PrivateServer(home.root).start(), home.ports(), Home.configure
    monkeypatch.setattr(writer, "LEASE_SECONDS", 0)
    with (
        nothing_lost(server, "story_"),
        midway_through("save", "story_", server) as client,
        socket.socket() as latecomer,
    ):
        kill_under(client, server)
        home.first_start_flag.touch()

        def configure_and_lose_the_port(self):
            configure(self)
            if self.ports().bolt == ports.bolt:
                latecomer.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                latecomer.bind(("127.0.0.1", ports.bolt))
                latecomer.listen()

        monkeypatch.setattr(Home, "configure", configure_and_lose_the_port)
        assert "Neo4j is running" in cli("db", "start").stdout
        server.start()  # learns the new address
    assert home.ports().bolt != ports.bolt and home.ports().http == ports.http
    assert ask(home, "MATCH (n:Kept) RETURN count(n)") == 1

    assert "has stopped" in cli("db", "stop").stdout
    assert ontobridge.server_status().state == "stopped"
