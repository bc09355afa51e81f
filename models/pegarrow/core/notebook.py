"""Lets puzzles, solutions and results draw themselves in Jupyter, without the rules having to know the drawing code."""

from collections.abc import Callable
from typing import Any, TypeVar

S = TypeVar("S")

PAINTERS: list[Callable[[Any], str | None]] = []  # `pegarrow` adds that of the drawing package.


class Pictured:
    __slots__ = ()

    def _repr_svg_(self) -> str | None:
        return PAINTERS[-1](self) if PAINTERS else None


class PicturedOnAPuzzle(Pictured):
    """A solution. One that pegarrow hands out remembers its puzzle, which is no part of its value."""

    __slots__ = ("_puzzle",)


def solved(puzzle: object, solution: S) -> S:
    if isinstance(solution, PicturedOnAPuzzle):
        object.__setattr__(solution, "_puzzle", puzzle)
    return solution


def puzzle_of(solution: PicturedOnAPuzzle) -> Any:
    return getattr(solution, "_puzzle", None)
