"""Lets puzzles and results draw themselves in Jupyter, without the rules having to know the drawing code."""

from collections.abc import Callable
from typing import Any

PAINTERS: list[Callable[[Any], str | None]] = []  # `pegarrow` adds that of the drawing package.


class Pictured:
    __slots__ = ()

    def _repr_svg_(self) -> str | None:
        return PAINTERS[-1](self) if PAINTERS else None
