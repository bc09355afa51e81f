"""The process in which another solver runs lives as long as its parent process, and no longer."""

import os
import signal
import subprocess
import sys
import time
import venv
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

import pegarrow
from pegarrow.cpsat.bridge import session
from pegarrow.cpsat.solver import new_model, serialised
from support import is_alive

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a parent-death signal")


def test_a_worker_outlives_the_thread_that_started_it():
    def reply(worker):
        worker.connection.send(("open", (serialised(new_model()), "pumpkin", 0, False)))
        return worker.connection.recv()

    def start():
        reply(worker := session._Worker(log=False))  # By now it has asked for the signal.
        return worker

    with ThreadPoolExecutor(1) as pool:
        worker = pool.submit(start).result()
    try:
        time.sleep(0.1)  # The kernel ends a thread a little after Python has.
        assert isinstance(reply(worker), float)
    finally:
        worker.end()


PARENT = """
import os, signal, psutil, pegarrow
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
os.chdir("/")
def solved():
    return pegarrow.solve(pegarrow.load("solitar"), method="cpsat", solver="cadical")
solved()
[first] = psutil.Process().children()
first.kill()
first.wait()
print(solved().status, psutil.Process().children()[0].pid, flush=True)
input()
"""


def test_a_worker_runs_in_rough_surroundings_and_dies_with_its_parent(tmp_path):
    """The parent ignores SIGCHLD, and finds every package through a PYTHONPATH relative to a folder that it leaves."""
    venv.create(tmp_path / "bare", symlinks=True)
    path = os.pathsep.join(os.path.relpath(place, tmp_path) for place in sys.path if place)
    with subprocess.Popen(
        [tmp_path / "bare/bin/python", "-c", PARENT],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as parent:
        status, pid = parent.stdout.readline().split()
        worker = psutil.Process(int(pid))
        worker.send_signal(signal.SIGSTOP)  # Like one deep in a solver, it cannot see its connection close.
        parent.kill()
    try:
        deadline = time.monotonic() + 10
        while is_alive(worker) and time.monotonic() < deadline:
            time.sleep(0.01)
        assert status == "optimal" and not is_alive(worker)
    finally:
        with suppress(psutil.NoSuchProcess):
            worker.kill()


def test_a_dead_worker_is_replaced_before_its_thread_has_noticed(monkeypatch):
    puzzle = pegarrow.load("solitar")
    pegarrow.solve(puzzle, method="cpsat", solver="cadical")
    worker = session._idle[os.getpid(), False]
    worker.process.kill()
    worker.process.wait()
    monkeypatch.setattr(worker.process, "poll", lambda: None)
    assert pegarrow.solve(puzzle, method="cpsat", solver="cadical").status == "optimal"
    assert worker.connection.closed
