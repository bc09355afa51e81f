"""Watches a run's processes from outside, and leaves none behind."""

import os
import resource
import select
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil

from pegarrow_runners.study.records import (
    Outcome,
)

_MEMORY_POLL_SECONDS = 0.02


class Abandoned(Exception):
    """The study that asked for the run has gone."""


@dataclass(frozen=True)
class Ending:
    exit_code: int | None  # None if it was killed for a limit.
    limit: Outcome | None
    peak_mb: float | None


def resident_mb() -> float:
    """Of all our descendants together."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 2**20


def reaped_cpu_seconds() -> float:
    """Of the descendants that have ended and been waited for."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _has_children() -> bool:
    """Listing them reads every process of the machine, which takes longer than a short run."""
    if sys.platform == "linux":
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:
            return False
    return True


def cpu_seconds() -> float:
    """Of this process and all its descendants, whether or not they have ended."""
    total = time.process_time() + reaped_cpu_seconds()
    for process in psutil.Process().children(recursive=True) if _has_children() else ():
        with suppress(psutil.Error):
            used = process.cpu_times()
            total += used.user + used.system + used.children_user + used.children_system
    return total


def kill_descendants() -> None:
    while descendants := psutil.Process().children(recursive=True):
        for process in descendants:
            with suppress(psutil.Error):
                process.kill()
        with suppress(ChildProcessError):
            os.waitpid(-1, 0)


def watch(pid: int, deadline: Callable[[], float], most_mb: Callable[[], float], lifeline: int) -> Ending:
    """Wait for a child to end or pass a limit. `lifeline` becomes readable when the study has gone."""
    peak, began = None, time.monotonic()
    next_poll = began + _MEMORY_POLL_SECONDS
    try:
        while True:
            ended, status = os.waitpid(pid, os.WNOHANG)
            if ended:
                return Ending(os.waitstatus_to_exitcode(status), None, peak)
            if (now := time.monotonic()) >= next_poll:
                next_poll = now + _MEMORY_POLL_SECONDS
                peak = max(peak or 0, resident_mb())
                is_late, is_large = now > deadline(), peak > most_mb()
                if is_late or is_large:
                    return Ending(None, Outcome.MEMORY if is_large else Outcome.TIMEOUT, peak)
            # Short runs are timed to half a millisecond, and long ones to 2%, without being disturbed.
            pause = min(max((now - began) / 50, 0.0005), _MEMORY_POLL_SECONDS)
            if select.select([lifeline], [], [], pause)[0]:
                raise Abandoned
    finally:
        kill_descendants()
