"""Two real worker processes on this machine."""

import os
import signal

import pandas as pd
import pytest
from distributed import LocalCluster

import ontobridge
from ontobridge import example
from ontobridge.cluster import counting, tasks
from ontobridge.toolkit.mining.counting import counts

INPUTS = example.TAXONOMY, example.TAXONOMY, example.ANNOTATIONS, example.ANNOTATIONS

pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        yield cluster


@pytest.mark.parametrize(
    "options",
    [
        {},
        {
            "measure": "ACnfDif",
            "prune": "aroma",
            "collapse": True,
            "max_q": 0.01,
            "objects": "either",
        },
    ],
)
def test_the_very_same_rules(cluster, options):
    rules = ontobridge.mine(*INPUTS, scheduler=cluster.scheduler_address, **options)
    pd.testing.assert_frame_equal(rules, ontobridge.mine(*INPUTS, **options), check_exact=True)


def test_the_very_same_rules_when_a_worker_is_killed(cluster, monkeypatch):
    victim = cluster.workers[0].pid

    def killing(futures, ahead):
        for number, result in enumerate(tasks.in_order(futures, ahead)):
            if number == 1:
                os.kill(victim, signal.SIGKILL)
            yield result

    monkeypatch.setattr(counting, "in_order", killing)
    monkeypatch.setattr(counting, "OBJECTS_IN_A_SHARD", 1000)
    monkeypatch.setattr(counts, "PAIRS_IN_A_BLOCK", 300_000)
    rules = ontobridge.mine(*INPUTS, top=None, scheduler=cluster.scheduler_address)
    assert cluster.workers[0].pid != victim
    pd.testing.assert_frame_equal(rules, ontobridge.mine(*INPUTS, top=None), check_exact=True)


def test_a_scheduler_that_is_gone(monkeypatch):
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as closed:
        address = closed.scheduler_address
    monkeypatch.setattr(tasks, "CONNECT_SECONDS", 0.3)
    with pytest.raises(ontobridge.OntobridgeError, match="no Dask scheduler answers"):
        ontobridge.mine(*INPUTS, scheduler=address)
