"""Threads for kernels that release the interpreter's lock."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

Each = Callable[..., list[Any]]


@contextmanager
def threads(workers: int) -> Iterator[Each]:
    """Gives a `map` that waits for all its results. With one worker, no thread is started."""
    with ThreadPoolExecutor(workers) as pool:
        yield lambda *given: list((pool.map if workers > 1 else map)(*given))
