"""Asks Linux to leave no orphaned process behind. The command line loads this before anything slow."""

import signal
import sys

_SET_DEATH_SIGNAL, _SET_SUBREAPER = 1, 36


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(option, value, 0, 0, 0)


def die_with_parent() -> None:
    _prctl(_SET_DEATH_SIGNAL, signal.SIGKILL)


def adopt_orphans() -> None:
    """A process that a child detaches then stays our descendant, where it can be found and killed."""
    _prctl(_SET_SUBREAPER, 1)
