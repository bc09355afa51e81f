"""The rules of peg solitaire, and the replay that checks a solution against them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from pegarrow.core.cells import Cell, as_cell, by_rows, is_frozen, label
from pegarrow.core.errors import CheckError, InputError, UsageError
from pegarrow.core.notebook import Pictured, PicturedOnAPuzzle
from pegarrow.core.questions import Objective
from pegarrow.peg.lattice import Lattice

Position = frozenset[Cell]
Jump = tuple[Cell, Cell]  # From and to.

_OBJECTIVES = (Objective.PEGS, Objective.MOVES, Objective.STUCK, Objective.ANY)


class Triple(NamedTuple):
    """A jump with the cell that it passes."""

    origin: Cell
    over: Cell
    landing: Cell

    @property
    def ends(self) -> Jump:
        return self.origin, self.landing


def jumped(jump: Jump) -> Cell:
    (x, y), (far_x, far_y) = jump
    return (x + far_x) // 2, (y + far_y) // 2


def play(position: Position, jump: Jump) -> Position:
    return position ^ {*jump, jumped(jump)}


def _as_jump(cells: Iterable[Cell]) -> Jump:
    visited = [as_cell(cell, "a jump's cell") for cell in cells]
    if len(visited) < 2 or visited[1:-1] not in ([], [jumped((visited[0], visited[-1]))]):
        raise InputError(f"a jump is (from, to) or (from, over, to), not {visited!r:.60}")
    return visited[0], visited[-1]


@dataclass(frozen=True, slots=True)
class PegSolution(PicturedOnAPuzzle):
    """The jumps, each as (from, to) or as (from, over, to), in any kind of sequence."""

    jumps: tuple[Jump, ...]

    def __post_init__(self) -> None:
        if not (is_frozen(self.jumps) and all(len(jump) == 2 for jump in self.jumps[:1])):
            object.__setattr__(self, "jumps", tuple(map(_as_jump, self.jumps)))

    @staticmethod
    def of_tuples(jumps: tuple[Jump, ...]) -> PegSolution:
        """With no conversion, for an engine that lists games by the million."""
        solution = object.__new__(PegSolution)
        object.__setattr__(solution, "jumps", jumps)
        return solution

    @property
    def moves(self) -> list[list[Cell]]:
        """Runs of consecutive jumps by one peg, each as the cells that the peg visits."""
        moves: list[list[Cell]] = []
        for origin, landing in self.jumps:
            if not moves or moves[-1][-1] != origin:
                moves.append([origin])
            moves[-1].append(landing)
        return moves


@dataclass(frozen=True, init=False)
class PegPuzzle(Pictured):
    """Pegs on a board, whose `holes` include those with pegs, or on the unbounded grid if it is None."""

    kind: ClassVar[Literal["peg"]] = "peg"

    pegs: Position
    holes: frozenset[Cell] | None
    lattice: Lattice
    target: Position | None
    reach: Cell | None

    def __init__(
        self,
        pegs: Iterable[Cell],
        holes: Iterable[Cell] | None = None,
        lattice: str = Lattice.SQUARE,
        target: Iterable[Cell] | None = None,
        reach: Cell | None = None,
    ) -> None:
        if lattice not in tuple(Lattice):
            raise InputError(f"unknown lattice {lattice!r:.40}; use {', '.join(Lattice)}", key="lattice")
        vars(self).update(
            pegs=_distinct(pegs, "peg"),
            holes=None if holes is None else _distinct(holes, "hole"),
            lattice=Lattice(lattice),
            target=None if target is None else _distinct(target, "target"),
            reach=None if reach is None else as_cell(reach, "reach"),
        )
        if not self.pegs:
            raise InputError("there are no pegs", key="board")
        if self.target is not None and self.reach is not None:
            raise InputError("give a target or a cell to reach, not both", key="reach")
        if self.holes is not None:
            if any(min(hole) < 0 for hole in self.holes):
                raise InputError("a board's holes cannot have negative coordinates", key="board")
            named = {"peg": self.pegs, "target": self.target or (), "reach": filter(None, [self.reach])}
            for key, cells in named.items():
                for cell in set(cells) - self.holes:
                    raise InputError(f"{key} {label(cell)} is not a hole of the board", key=key)

    @property
    def has_goal(self) -> bool:
        return self.target is not None or self.reach is not None

    @property
    def goal_cells(self) -> list[Cell]:
        """Those on which the goal wants a peg."""
        return sorted(self.target or filter(None, [self.reach]))

    @property
    def objectives(self) -> tuple[Objective, ...]:
        """Those that make sense here, the default first."""
        if self.has_goal:
            return Objective.ANY, Objective.MOVES
        return Objective.PEGS, Objective.MOVES, Objective.STUCK

    def is_hole(self, cell: Cell) -> bool:
        return self.holes is None or cell in self.holes

    def meets_goal(self, position: Set[Cell]) -> bool:
        return self.reach in position or position == self.target

    def jumps(self, position: Set[Cell]) -> Iterator[Jump]:
        """The legal jumps. There are none once a peg is on the cell to reach, since that ends the game."""
        if self.reach in position:
            return
        steps = self.lattice.steps
        for x, y in position:
            for dx, dy in steps:
                if (x + dx, y + dy) in position:
                    landing = x + 2 * dx, y + 2 * dy
                    if landing not in position and self.is_hole(landing):
                        yield (x, y), landing

    def replay(self, solution: PegSolution, objective: str = Objective.ANY) -> int | None:
        """Play the jumps. Give the objective's value, or raise `CheckError`."""
        if objective not in _OBJECTIVES:
            raise UsageError(f"a peg puzzle has no objective {objective!r:.40}; use {', '.join(_OBJECTIVES)}")
        if not isinstance(solution, PegSolution):
            raise CheckError(f"{solution!r:.60} is not a PegSolution")
        position = set(self.pegs)
        for number, jump in enumerate(solution.jumps, 1):
            if fault := self.fault(position, jump):
                raise CheckError(f"jump {number}, {label(jump[0])} to {label(jump[1])}, {fault}")
            position ^= {*jump, jumped(jump)}
        if self.has_goal and not self.meets_goal(position):
            raise CheckError("the last position does not meet the goal")
        if objective == Objective.STUCK and any(self.jumps(position)):
            raise CheckError("the last position still has a jump")
        if objective == Objective.MOVES:
            return len(solution.moves)
        return None if objective == Objective.ANY else len(position)

    def fault(self, position: Set[Cell], jump: Jump) -> str | None:
        """Why the jump is illegal there, as the end of a sentence; None if it is legal."""
        (x, y), landing = jump
        if self.reach in position:
            return "comes after the cell is reached"
        if all(landing != (x + 2 * dx, y + 2 * dy) for dx, dy in self.lattice.steps):
            return "is not two steps in a line"
        if (x, y) not in position:
            return "has no peg to move"
        if jumped(jump) not in position:
            return "has no peg to jump over"
        if landing in position or not self.is_hole(landing):
            return "has no empty hole to land in"
        return None


def most_jumps(puzzle: PegPuzzle) -> int:
    """Each jump takes a peg, and at least one stays."""
    return max(0, len(puzzle.pegs) - len(puzzle.target or "o"))


def jumps_within(puzzle: PegPuzzle, cells: Iterable[Cell]) -> list[Triple]:
    """The jumps that have all three of their cells among these, row by row."""
    inside = set(cells)
    return [
        Triple((x, y), (x + dx, y + dy), (x + 2 * dx, y + 2 * dy))
        for x, y in by_rows(inside)
        for dx, dy in puzzle.lattice.steps
        if (x + dx, y + dy) in inside and (x + 2 * dx, y + 2 * dy) in inside
    ]


def _distinct(cells: Iterable[Cell], key: str) -> frozenset[Cell]:
    seen: set[Cell] = set()
    for value in cells:
        cell = as_cell(value, key)
        if cell in seen:
            raise InputError(f"{key} {label(cell)} is given twice", key=key)
        seen.add(cell)
    return frozenset(seen)
