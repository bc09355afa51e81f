"""Threads for kernels that release the interpreter's lock."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from pegarrow.core.limits import Limits

Each = Callable[..., list[Any]]


@contextmanager
def threads(workers: int, limits: Limits) -> Iterator[Each]:
    """Gives a `map` that waits for all its results. With one worker, no thread is started.

    On Ctrl-C or an error, work that is still running finds its time up, so that it need not be waited for.
    """
    pool = ThreadPoolExecutor(workers)
    try:
        yield lambda *given: list((pool.map if workers > 1 else map)(*given))
    finally:
        with limits.within(0):
            pool.shutdown(cancel_futures=True)
