import json
import os
import socket

import pytest
from distributed import Client, LocalCluster, WorkerPlugin

from tests.support import assert_same, command, random_frame, result

SPEC = """data: part*.csv
models:
  - y ~ x1
  - {formula: y ~ x1 * group + center(x2)^2, standard_errors: HC3}
validation: {folds: 3}
"""


class DieMidRun(WorkerPlugin):
    """Ends one worker's process, with no goodbye, once it holds some of the data."""

    def __init__(self, victim):
        self.victim, self.finished = victim, 0

    def setup(self, worker):
        self.is_victim = worker.address == self.victim

    def transition(self, key, start, finish, **_):
        self.finished += finish == "memory"
        if self.is_victim and self.finished > 20:
            os._exit(1)


@pytest.fixture
def spec(write):
    frame = random_frame(0, 2400)
    for index in range(8):
        write(frame[300 * index : 300 * (index + 1)].to_csv(index=False), f"part{index}.csv")
    write(frame.to_csv(index=False), "whole.csv")
    return write(SPEC, "a.yaml")


@pytest.mark.parametrize("loses_a_worker", [False, True])
def test_a_cluster_gives_the_single_chunk_result(spec, loses_a_worker):
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        workers = list(client.nthreads())
        if loses_a_worker:
            client.register_plugin(DieMidRun(workers[0]))
        finished = command(spec, "--scheduler", cluster.scheduler_address, "-f", "json")
        assert (finished.returncode, finished.stderr) == (0, "")
        assert (workers[0] not in client.nthreads()) == loses_a_worker
        assert client.run(lambda dask_worker: dask_worker.state.executed_count, workers=workers[1:])[workers[1]]
    on_cluster = json.loads((spec.parent / "reports/a.json").read_bytes())
    assert_same(on_cluster, result(spec, data="whole.csv"), ignore=("digits",))


def test_an_unreachable_scheduler(spec):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        finished = command(spec, "--scheduler", f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
    assert finished.returncode == 2
    assert "No Dask scheduler answers" in finished.stderr and len(finished.stderr.splitlines()) == 2
