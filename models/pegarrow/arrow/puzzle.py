"""The rules of the arrow puzzle, and the replay that checks a solution against them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from types import NoneType
from typing import ClassVar, Literal

from pegarrow.core.cells import Cell, as_cell, is_frozen, label
from pegarrow.core.errors import CheckError, InputError, UsageError
from pegarrow.core.notebook import Pictured, PicturedOnAPuzzle
from pegarrow.core.questions import Objective

STEPS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
_DIRECTION_OF_STEP = {step: number for number, step in enumerate(STEPS)}

Path = tuple[Cell, ...]


class Direction(IntEnum):
    """Numbered clockwise, so that a press adds 1 modulo 8."""

    U = 0
    UR = 1
    R = 2
    DR = 3
    D = 4
    DL = 5
    L = 6
    UL = 7


def ahead(cell: Cell, direction: int) -> Cell:
    dx, dy = STEPS[direction]
    return cell[0] + dx, cell[1] + dy


def heading(cell: Cell, neighbour: Cell) -> int:
    """The direction in which `cell` points at `neighbour`."""
    return _DIRECTION_OF_STEP[neighbour[0] - cell[0], neighbour[1] - cell[1]]


def _plain(times: object) -> object:
    """NumPy's integers as Python's. Anything else is left for the replay to refuse."""
    return times.__index__() if hasattr(times, "__index__") and not isinstance(times, bool) else times


@dataclass(frozen=True, slots=True)
class ArrowSolution(PicturedOnAPuzzle):
    """Press counts by row, None where a cell cannot be pressed, and the path that they make."""

    presses: tuple[tuple[int | None, ...], ...]
    path: Path

    def __post_init__(self) -> None:
        if not (
            is_frozen(self.presses) and {type(n) for row in self.presses for n in row} <= {int, NoneType}
        ):
            object.__setattr__(self, "presses", tuple(tuple(map(_plain, row)) for row in self.presses))
        if not is_frozen(self.path):
            object.__setattr__(self, "path", tuple(as_cell(cell, "a cell of the path") for cell in self.path))

    @staticmethod
    def of_tuples(presses: tuple[tuple[int | None, ...], ...], path: Path) -> ArrowSolution:
        """With no conversion, for an engine that lists solutions by the million."""
        solution = object.__new__(ArrowSolution)
        object.__setattr__(solution, "presses", presses)
        object.__setattr__(solution, "path", path)
        return solution


@dataclass(frozen=True, init=False)
class ArrowPuzzle(Pictured):
    """A rectangle of arrows, given by rows as directions, names or numbers. None is a missing cell."""

    kind: ClassVar[Literal["arrow"]] = "arrow"
    objectives: ClassVar[tuple[Objective, ...]] = (Objective.PRESSES, Objective.BUTTONS, Objective.ANY)

    rows: tuple[tuple[Direction | None, ...], ...]
    start: Cell
    goal: Cell
    exit: Direction | None
    locked: frozenset[Cell]

    def __init__(
        self,
        rows: Iterable[Iterable[int | str | None]],
        start: Cell,
        goal: Cell,
        exit: int | str | None = None,
        locked: Iterable[Cell] = (),
    ) -> None:
        vars(self).update(
            rows=tuple(tuple(_direction(arrow, "board") for arrow in row) for row in rows),
            start=as_cell(start, "start"),
            goal=as_cell(goal, "goal"),
            exit=_direction(exit, "exit"),
            locked=frozenset(as_cell(cell, "locked") for cell in locked),
        )
        if not self.arrows:
            raise InputError("the board has no arrows", key="board")
        if any(len(row) != self.width for row in self.rows):
            raise InputError("the board's rows differ in length", key="board")
        for key, cell in [("start", self.start), ("goal", self.goal), *(("locked", c) for c in self.locked)]:
            if cell not in self.arrows:
                inside = 0 <= cell[0] < self.width and 0 <= cell[1] < self.height
                where = (
                    "a missing cell" if inside else f"off the board, {self.width} wide and {self.height} high"
                )
                raise InputError(f"{key} {label(cell)} is {where} (a cell is [column, row], from 0)", key=key)

    def __getstate__(self) -> dict[str, object]:
        return {name: vars(self)[name] for name in ("rows", "start", "goal", "exit", "locked")}  # No caches.

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @cached_property
    def arrows(self) -> Mapping[Cell, int]:
        """The direction of each cell before any press, in row order."""
        return {
            (x, y): int(arrow)
            for y, row in enumerate(self.rows)
            for x, arrow in enumerate(row)
            if arrow is not None
        }

    @cached_property
    def free(self) -> tuple[Cell, ...]:
        """The cells that can be pressed, in row order."""
        return tuple(cell for cell in self.arrows if cell not in self.locked)

    @cached_property
    def turned_by(self) -> Mapping[Cell, tuple[Cell, ...]]:
        """For each free cell, the cells whose press turns it. They are also the cells that it turns."""
        free = set(self.free)
        return {
            (x, y): tuple(c for c in ((x, y - 1), (x - 1, y), (x, y), (x + 1, y), (x, y + 1)) if c in free)
            for x, y in self.free
        }

    def solution(self, presses: Mapping[Cell, int], path: Path | None = None) -> ArrowSolution:
        """Lay out press counts by row. The path defaults to wherever the turned arrows lead."""
        grid: list[list[int | None]] = [[None] * self.width for _ in self.rows]
        for cell in self.free:
            grid[cell[1]][cell[0]] = presses.get(cell, 0)
        return ArrowSolution(tuple(map(tuple, grid)), path or self._follow(self.after(presses)))

    def after(self, presses: Mapping[Cell, int]) -> dict[Cell, int]:
        """The direction of each cell once these presses are made."""
        arrows = dict(self.arrows)
        for cell, times in presses.items():
            if times:
                for turned in self.turned_by[cell]:
                    arrows[turned] = (arrows[turned] + times) % 8
        return arrows

    def pressed(self, solution: ArrowSolution) -> dict[Cell, int]:
        """The solution's press count for each free cell, checked against the board."""
        if not isinstance(solution, ArrowSolution):
            raise CheckError(f"{solution!r:.60} is not an ArrowSolution")
        if list(map(len, solution.presses)) != [self.width] * self.height:
            raise CheckError("the grid of presses is not the shape of the board")
        presses = {}
        for y, row in enumerate(solution.presses):
            for x, times in enumerate(row):
                if (x, y) in self.turned_by:
                    if type(times) is not int or not 0 <= times < 8:
                        raise CheckError(f"{label((x, y))} is pressed {times!r} times, not 0 to 7")
                    presses[x, y] = times
                elif times is not None:
                    raise CheckError(f"{label((x, y))} cannot be pressed")
        return presses

    def replay(self, solution: ArrowSolution, objective: str = Objective.ANY) -> int | None:
        """Make the presses and follow the arrows. Give the objective's value, or raise `CheckError`."""
        if objective not in self.objectives:
            raise UsageError(
                f"an arrow puzzle has no objective {objective!r:.40}; use {', '.join(self.objectives)}"
            )
        presses = self.pressed(solution)
        arrows = self.after(presses)
        path = self._follow(arrows)
        if len(path) < len(arrows):
            raise CheckError(f"the arrows visit {len(path)} of {len(arrows)} cells, up to {label(path[-1])}")
        if path[-1] != self.goal:
            raise CheckError(f"the path ends at {label(path[-1])}, not at the goal")
        if self.exit is not None and arrows[self.goal] != self.exit:
            raise CheckError(f"the goal points {Direction(arrows[self.goal]).name}, not {self.exit.name}")
        if solution.path != path:
            raise CheckError("the stated path is not the one that the arrows make")
        if objective == Objective.PRESSES:
            return sum(presses.values())
        return sum(map(bool, presses.values())) if objective == Objective.BUTTONS else None

    def _follow(self, arrows: Mapping[Cell, int]) -> Path:
        """The cells from the start until the arrows leave the board or come back."""
        unvisited, path, cell = dict(arrows), [], self.start
        while cell in unvisited:
            path.append(cell)
            dx, dy = STEPS[unvisited.pop(cell)]
            cell = cell[0] + dx, cell[1] + dy
        return tuple(path)


def _direction(value: int | str | None, key: str) -> Direction | None:
    try:
        return None if value is None else Direction[value] if isinstance(value, str) else Direction(value)
    except (KeyError, ValueError):
        names = " ".join(Direction.__members__)
        raise InputError(f"unknown arrow {value!r:.40}; use {names} or 0 to 7", key=key) from None
