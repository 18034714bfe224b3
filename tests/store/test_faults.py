"""Writes are all or nothing, whatever dies and whoever else writes."""

import os
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

import ontobridge
from ontobridge import Annotations, OntobridgeError, Taxonomy
from ontobridge.api.store import graph_of
from ontobridge.cypher import reading, writer
from ontobridge.cypher.connection import Database
from tests.store.neighbours import move_in, theirs
from tests.store.samples import ANIMALS, contents, load_zoo, pairs, rules, traces

pytestmark = pytest.mark.neo4j


@contextmanager
def midway_through(job, own, server):
    login = {"URI": server.uri, "USERNAME": server.username, "PASSWORD": server.password}
    with subprocess.Popen(
        [sys.executable, "-m", "tests.store.victim", job, own],
        cwd=Path(__file__).parents[2],
        env=os.environ | {f"NEO4J_{name}": value for name, value in login.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as client:
        try:
            assert client.stdout.readline() == "midway\n", client.stderr.read()
            yield client
        finally:
            client.kill()


@contextmanager
def connected(server):
    with ontobridge.connect(server.uri, username=server.username, password=server.password) as made:
        run = graph_of(made).database.run
        yield made, lambda query, **parameters: [list(row) for row in run(query, **parameters)]


def write_something_else(store, own):
    store.load("other_" + own, Taxonomy.from_edges(ANIMALS))


@contextmanager
def nothing_lost(server, own):
    with connected(server) as (store, cypher):
        load_zoo(store, own)
        move_in(cypher, own)
        before, size = (contents(store, own), theirs(cypher, own)), traces(cypher, own)
    yield
    with connected(server) as (store, cypher):
        assert (contents(store, own), theirs(cypher, own)) == before
        write_something_else(store, own)
        assert (contents(store, own), theirs(cypher, own)) == before
        assert traces(cypher, own) == size


@pytest.mark.parametrize("job", ["load", "save"])
def test_a_killed_client_loses_nothing(neo4j_server, own, job, monkeypatch):
    monkeypatch.setattr(writer, "LEASE_SECONDS", 1)
    with nothing_lost(neo4j_server, own), midway_through(job, own, neo4j_server) as client:
        client.kill()
        assert client.wait() == -signal.SIGKILL


@pytest.mark.parametrize("job", ["load", "save"])
def test_a_killed_server_loses_nothing(private_server, own, job, impatient):
    with nothing_lost(private_server, own), midway_through(job, own, private_server) as client:
        private_server.kill()
        [message] = client.stderr.read().splitlines()
        assert "the connection to Neo4j was lost" in message
        private_server.start()


def test_ctrl_c_ends_the_turn_at_once(neo4j_server, cypher, own):
    with nothing_lost(neo4j_server, own), midway_through("load", own, neo4j_server) as client:
        client.send_signal(signal.SIGINT)
        assert client.wait() == -signal.SIGINT
        assert cypher("MATCH (store:Ontobridge:Store) RETURN store.writer") == [[None]]


@pytest.mark.parametrize("way", ["run", "read"])
def test_ctrl_c_does_not_wait_for_a_query(store, way):
    endless = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a % b)"
    main = threading.main_thread().ident
    threading.Timer(0.5, signal.pthread_kill, [main, signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        getattr(graph_of(store).database, way)(endless)
    assert graph_of(store).database.value("RETURN 1") == 1


def test_a_frozen_writer_is_overtaken_and_changes_nothing(neo4j_server, store, own, monkeypatch):
    monkeypatch.setattr(writer, "LEASE_SECONDS", 1)
    with nothing_lost(neo4j_server, own), midway_through("save", own, neo4j_server) as client:
        client.send_signal(signal.SIGSTOP)
        write_something_else(store, own)
        client.send_signal(signal.SIGCONT)
        assert "another writer took its turn" in client.stderr.read()


class Death(BaseException):
    pass


@contextmanager
def dying_after(writes):
    """Let this many writes through, then no query. Yields a list that tells of the death."""
    run, sent, died = Database.run, count(), []

    def mortal(database, query, **parameters):
        if died or (re.search("CREATE|SET|REMOVE|DELETE", query) and next(sent) >= writes):
            died.append(query)
            raise Death
        return run(database, query, **parameters)

    with pytest.MonkeyPatch.context() as patch, suppress(Death):
        patch.setattr(Database, "run", mortal)
        patch.setattr(writer, "HEARTBEAT_SECONDS", 3600)
        yield died


@pytest.mark.parametrize("job", ["load", "save", "drop"])
def test_death_at_any_point_leaves_the_old_or_the_new(store, cypher, own, job, impatient):
    left, right, run = load_zoo(store, own)
    fewer = replace(Taxonomy.from_edges(ANIMALS[1:]), wholes={"dog": ["pack"]})
    rex = Annotations.from_pairs([(own + "rex", "dog")])
    change = {
        "load": lambda: store.load(left, fewer, rex),
        "save": lambda: store.save(run, rules(("dog", "land")), left=left, right=right),
        "drop": lambda: store.drop(left),
    }[job]
    old = contents(store, own), traces(cypher, own)
    change()
    new = contents(store, own), traces(cypher, own)
    outcomes = [new]
    for writes in count():
        if outcomes[-1] == new:
            load_zoo(store, own)
        with dying_after(writes) as died:
            change()
        seen = contents(store, own)
        with writer.writing(graph_of(store).database):
            outcomes.append((seen, traces(cypher, own)))
        if not died:
            break
    first_new = outcomes.index(new, 1)
    assert outcomes[1:first_new] == [old] * (first_new - 1) != []
    assert outcomes[first_new:] == [new] * (len(outcomes) - first_new)


def test_a_second_writer_waits_even_for_a_slow_one(store, own, monkeypatch):
    monkeypatch.setattr(writer, "LEASE_SECONDS", 1.5)
    monkeypatch.setattr(writer, "HEARTBEAT_SECONDS", 0.1)
    left, right, run = load_zoo(store, own)
    started, go_on = threading.Event(), threading.Event()

    def slowly():
        yield rules(("cat", "land"))
        started.set()
        go_on.wait()
        yield rules(("cat", "place"))

    with ThreadPoolExecutor() as pool:
        first = pool.submit(store.save, run, slowly(), left=left, right=right)
        assert started.wait(60)
        second = pool.submit(store.save, run, rules(("dog", "land")), left=left, right=right)
        try:
            with pytest.raises(TimeoutError):
                second.result(timeout=2.5)
            assert pairs(store.rules(run)) == [("cat", "house"), ("fish", "sea")]
        finally:
            go_on.set()
        first.result()
        second.result()
    assert pairs(store.rules(run)) == [("dog", "land")]


def test_a_reader_never_returns_what_was_deleted_under_it(store, own, monkeypatch):
    left, _, _ = load_zoo(store, own)
    read = reading.read_taxonomy

    def overtaken(*arguments, **options):
        store.load(left, Taxonomy.from_edges(ANIMALS))
        return read(*arguments, **options)

    monkeypatch.setattr(reading, "read_taxonomy", overtaken)
    with pytest.raises(OntobridgeError, match="replaced or dropped while it was being read"):
        store.taxonomy(left)
