"""Runs a built model on another solver, in a worker process that the run's limits hold.

A worker is slow to start, so it serves one run after another. It is therefore not watched to its end by
`core.processes.supervise`. Each request checks the run's own limits while it waits, and a worker that is still busy
when the run stops is killed.
"""

from __future__ import annotations

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from multiprocessing import Pipe
from typing import TYPE_CHECKING, Any

from pegarrow.core.context import Context
from pegarrow.core.errors import PegarrowError
from pegarrow.core.limits import Stopped, resident_bytes
from pegarrow.core.results import Stop
from pegarrow.cpsat.solver import Outcome, Values, serialised

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, LiteralT

_POLL_SECONDS = 0.02
_HANDOVER_SECONDS = 0.3  # A solver stops so much early, to hand over its best before it is killed.

_idle: dict[tuple[int, bool], _Worker] = {}  # Starting one takes a second. A forked child must start its own.


class _Worker:
    """A process that runs other solvers. Any thread may use it, and it dies when this process does."""

    def __init__(self, log: bool) -> None:
        self.connection, theirs = Pipe()
        started: Future[subprocess.Popen[bytes]] = Future()
        with theirs:
            arguments = (theirs.fileno(), log, started)
            threading.Thread(target=_host_worker, args=arguments, name="solver's worker", daemon=True).start()
            self.process = started.result()
        self.is_busy = False

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        self.connection.close()


def _host_worker(connection: int, log: bool, started: Future[subprocess.Popen[bytes]]) -> None:
    """Start a worker process and wait until it ends.

    Linux sends a worker its parent-death signal as soon as the *thread* that started it ends. So each worker is
    started by a thread of its own, which lasts as long as the worker does.
    """
    try:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "pegarrow.cpsat.bridge.worker", str(os.getpid())],
            stdin=connection,
            stdout=2 if log else subprocess.DEVNULL,
            stderr=2 if log else subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the caller.
            # It finds modules where this process does, even if the working directory has changed since.
            env=os.environ | {"PYTHONPATH": os.pathsep.join(str(place) for place in sys.path if place)},
        )
    except Exception as error:
        started.set_exception(error)
    else:
        started.set_result(process)
        process.wait()


class Session:
    """One model, loaded into another solver, to which constraints can be added between solves."""

    def __init__(self, worker: _Worker, context: Context) -> None:
        self._worker, self._context = worker, context

    def solve(self, on_solution: Callable[[Values], None], until: Callable[[], bool]) -> Outcome:
        """Pass each solution to `on_solution`, until the search is complete or `until` says that it may stop."""
        best, proved, began = None, False, time.monotonic()
        left = self._context.limits.remaining
        deadline = began + left - min(_HANDOVER_SECONDS, left / 4)
        try:
            for event in self.request("solve", deadline):
                if isinstance(event, bool):
                    proved = event
                else:
                    on_solution(best := Values(event))
                    if until() and self._context.question.objective != "any":
                        return Outcome(best, proved=False)
        finally:
            self._context.spend(solve_seconds=time.monotonic() - began)
        if not proved:
            late = time.monotonic() > deadline - _HANDOVER_SECONDS
            raise Stopped(Stop.TIME) if late else Stopped(Stop.METHOD, "the solver gave up")
        return Outcome(best, proved)

    def add_clause(self, clause: Iterable[LiteralT]) -> None:
        """Require that one of these literals be true."""
        literals = list(clause)
        if not any(isinstance(literal, int) and literal for literal in literals):
            list(self.request("add_clause", [each.index for each in literals if hasattr(each, "index")]))

    def forbid(self, reading: Sequence[tuple[int, int]]) -> None:
        """Forbid one assignment, which is given as pairs of a variable's index and its value."""
        list(self.request("forbid", reading))

    def request(self, name: str, *arguments: object) -> Iterator[Any]:
        """Call a method of the worker's `Job`, and yield what it yields, under the run's limits."""
        worker = self._worker
        worker.is_busy = True
        try:
            worker.connection.send((name, arguments))
            while True:
                self._context.check()
                if not worker.connection.poll(_POLL_SECONDS):
                    self._context.limits.reserve(resident_bytes(worker.process.pid))
                elif isinstance(event := worker.connection.recv(), float | PegarrowError):
                    break
                else:
                    yield event
        except (EOFError, ConnectionError):
            raise Stopped(Stop.METHOD, "the solver's process died") from None
        worker.is_busy = False
        if isinstance(event, PegarrowError):
            raise event
        self._context.spend(solver_cpu_seconds=event)


def _idle_or_new_worker(key: tuple[int, bool], log: bool) -> _Worker:
    if (worker := _idle.pop(key, None)) is not None:
        # An idle worker sends nothing, so its connection is readable only if it has died. `Popen.poll` can miss that,
        # since it returns None while another thread is waiting for the process.
        if not worker.connection.poll():
            return worker
        worker.end()
    return _Worker(log)


@contextmanager
def session(cp: CpModel, context: Context, solver: str) -> Iterator[Session]:
    """Load a model into the named solver, in an idle worker or a new one, for the length of the `with` block."""
    context.check()
    log = bool(context.parameters.get("log_search_progress"))
    key = (os.getpid(), log)
    worker = _idle_or_new_worker(key, log)
    sizes = {"variables": len(cp.proto.variables), "constraints": len(cp.proto.constraints)}
    context.statistics.update(
        {name: max(size, context.statistics.get(name, 0)) for name, size in sizes.items()}
    )
    try:
        opened, began = Session(worker, context), time.monotonic()
        list(opened.request("open", serialised(cp), solver, context.seed, log))
        context.spend(translate_seconds=time.monotonic() - began)
        yield opened
    finally:
        if worker.is_busy or _idle.setdefault(key, worker) is not worker:
            worker.end()
