"""Start and stop, one command at a time for each home."""

from pathlib import Path

from filelock import FileLock

from ontobridge.server import jars, process
from ontobridge.server.home import Home
from ontobridge.toolkit.progress import step
from ontobridge.toolkit.report import log

ATTEMPTS = 3


def start(home: Home, *, heap: str, mirror: str | None) -> None:
    home.make_folders()
    with FileLock(home.lock_file):
        running = process.find(home)
        if running and process.wait_until_ready(home, running):
            log.info("The private server is already running.")
            return
        home.ensure_password()
        class_path = [jars.fetch_server(mirror) / "*"]
        with step("Starting Neo4j"):
            _launch(home, class_path, heap)


def _launch(home: Home, class_path: list[Path], heap: str) -> None:
    # Another program can take a free port in the seconds before Neo4j binds it.
    for _ in range(ATTEMPTS):
        home.configure("")
        if process.wait_until_ready(home, process.launch(home, class_path, heap)):
            return
        if not process.lost_its_port(home):
            break
    raise process.failure(home)


def stop(home: Home) -> bool:
    if not process.find(home):
        return False
    with step("Stopping Neo4j"), FileLock(home.lock_file):
        if running := process.find(home):
            process.end(home, running)
    return True
