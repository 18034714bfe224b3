"""Writes are all or nothing, whatever dies and whoever else writes."""

import random
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count

import pytest

from ontobridge import Annotations, OntobridgeError, Taxonomy
from ontobridge.api.store import graph_of
from ontobridge.cypher import reading, staging, writer
from ontobridge.cypher.connection import Database
from tests.store.faults import kill_under, midway_through, nothing_lost, write_something_else
from tests.store.samples import ANIMALS, contents, load_zoo, pairs, rows, rules, traces

pytestmark = pytest.mark.neo4j


@pytest.mark.parametrize("job", ["load", "save"])
def test_a_killed_client_loses_nothing(neo4j_server, own, job, monkeypatch):
    monkeypatch.setattr(writer, "LEASE_SECONDS", 1)
    with nothing_lost(neo4j_server, own), midway_through(job, own, neo4j_server) as client:
        client.kill()
        assert client.wait() == -signal.SIGKILL


def test_a_killed_server_loses_nothing(doomed_server, own, impatient):
    """For a save, `test_start_copes_with_one_mishap_after_another` has the same check."""
    with nothing_lost(doomed_server, own), midway_through("load", own, doomed_server) as client:
        kill_under(client, doomed_server)
        doomed_server.start()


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


def test_batches_that_lock_each_other_out_are_written_once(store, cypher, own, monkeypatch):
    """Small batches on few nodes, many at a time."""
    monkeypatch.setattr(staging, "ROWS_AT_ONCE", 40)
    monkeypatch.setattr(staging, "BATCHES_AT_ONCE", 6)
    chance = random.Random(1)
    given = {(f"{own}{chance.randrange(50)}", f"c{chance.randrange(50)}") for _ in range(1500)}
    taxonomy = Taxonomy.from_edges((f"c{n}", "top") for n in range(50))
    store.load(own, taxonomy, Annotations.from_pairs(given))
    assert rows(store.annotations(own)) == given
    assert traces(cypher, own) == (51 + 50 + 1, 50 + len(given))


def test_a_write_that_loses_a_deadlock_is_done_again(store, cypher, own):
    cypher("CREATE (:Lock {id: $own + 'a', n: 0}), (:Lock {id: $own + 'b', n: 0})", own=own)
    database, add = graph_of(store).database, "MATCH (x:Lock {id: $x}) SET x.n = x.n + 1 "
    waiting = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN count(*)"
    with ThreadPoolExecutor() as pool, database.driver.session() as session:
        with session.begin_transaction() as rival:
            # Of the two, Neo4j gives up the one that holds fewer locks.
            rival.run("UNWIND range(1, 50) AS n CREATE (x:Lock) DELETE x").consume()
            rival.run(add, x=own + "b").consume()
            both = add + "WITH x MATCH (y:Lock {id: $y}) SET y.n = y.n + 1"
            ours = pool.submit(database.run, both, x=own + "a", y=own + "b")
            while cypher(waiting) == [[0]]:
                assert not ours.done()
            rival.run(add, x=own + "a").consume()
        ours.result()
    assert cypher("MATCH (x:Lock) WITH x, x.n AS n DELETE x RETURN n") == [[2], [2]]


def test_a_reader_never_returns_what_was_deleted_under_it(store, own, monkeypatch):
    left, _, _ = load_zoo(store, own)
    read = reading.read_taxonomy

    def overtaken(*arguments, **options):
        store.load(left, Taxonomy.from_edges(ANIMALS))
        return read(*arguments, **options)

    monkeypatch.setattr(reading, "read_taxonomy", overtaken)
    with pytest.raises(OntobridgeError, match="replaced or dropped while it was being read"):
        store.taxonomy(left)
