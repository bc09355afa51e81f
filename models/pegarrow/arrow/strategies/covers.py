"""Gives every cell of a large board a successor of its own, so that some congruences hold.

That is a *cycle cover*: the arrows form closed loops, and one path from the start to the goal. A perfect matching is
the first cover. Each congruence that it breaks is then mended in a *neighbourhood*, which is some cells near it that
CP-SAT lets exchange their successors. A neighbourhood that is too small is widened, and the rest of the board is left
alone. So the time follows the number of congruences.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from heapq import heappop, heappush, nsmallest
from math import dist
from typing import TYPE_CHECKING, Any

from pegarrow.arrow.analysis.algebra import Arc, Congruence
from pegarrow.arrow.analysis.analysis import Analysis
from pegarrow.arrow.analysis.matching import Ways
from pegarrow.arrow.parts.rotations import add_congruence
from pegarrow.arrow.parts.variables import successors
from pegarrow.arrow.puzzle import heading
from pegarrow.core.cells import Cell
from pegarrow.core.chance import Chance
from pegarrow.cpsat import solver

if TYPE_CHECKING:
    from pegarrow.cpsat.types import CpModel

_NEIGHBOURHOODS = (16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192)  # About so many cells, tried in turn.
_SEARCHED_CELLS = 10  # For each cell of a neighbourhood: how far to look for one alternating cycle.
_CONGRUENCE_LENGTH = 4  # In such a cycle, a cell of a congruence counts as so many others.
_HINTED_CELLS = 48  # A larger neighbourhood starts its search from the cover as it is.
_DETERMINISTIC_TIME = 0.0007  # For each cell of a neighbourhood.
# The linear relaxation sees at once when some cells have too few successors, which is hard for clause learning.
_RELAXED = {**solver.SMALL_MODEL, "linearization_level": 1, "add_lp_constraints_lazily": False}
_RELAXED_CELLS = 400  # In a larger neighbourhood it costs more than it saves.


class CycleCover:
    """A different successor for every cell but the goal, and what it makes of some congruences.

    Attributes:
        analysis: The board's analysis.
        ways: The possible successors of each cell.
        successor: The cell that follows each cell.
        owner: The cell that each cell follows.
        chance: The source of random choices.
    """

    def __init__(
        self,
        analysis: Analysis,
        ways: Ways,
        successor: Mapping[Cell, Cell],
        congruences: Sequence[Congruence],
        chance: Chance,
    ) -> None:
        self.analysis, self.ways, self.chance = analysis, ways, chance
        self._congruences = sorted(congruences, key=lambda congruence: len(congruence.weights))
        self.successor = dict(successor)
        self.owner = {following: cell for cell, following in successor.items()}
        self._congruences_of: dict[Cell, list[int]] = {}  # For a cell with a choice, those that it is in.
        self._errors = []  # For each congruence, its sum minus what that should be.
        # For a cell, the loops of `keep_open` that it is in.
        self._opened: dict[Cell, list[frozenset[Cell]]] = {}
        known = analysis.known
        for number, congruence in enumerate(self._congruences):
            analysis.context.check()
            error = -congruence.total
            for cell, weight in congruence.weights.items():
                error += weight * (known[cell] if cell in known else self._direction(cell))
                if len(ways[cell]) > 1:
                    self._congruences_of.setdefault(cell, []).append(number)
            self._errors.append(error % congruence.modulus)

    def mend(self) -> bool:
        """Make every congruence hold, the shortest first. Tell whether that worked. Failure proves nothing."""
        return all(not self._errors[n] or self._mend(n) for n in range(len(self._congruences)))

    def _mend(self, number: int) -> bool:
        cells = [cell for cell in self._congruences[number].weights if cell in self._congruences_of]
        for neighbourhood in self.widening(cells):
            if changes := self.solve(*self.model(neighbourhood, mending=number), neighbourhood):
                self.change(self.needed(changes, cells))
                return True
        return False

    def keeps_congruences(self, changes: Mapping[Cell, Cell]) -> bool:
        """Tell whether giving some cells other successors, out of their `ways`, would keep each congruence's sum."""
        return not any(self._shifts(changes).values())

    def change(self, changes: Mapping[Cell, Cell]) -> None:
        """Give some cells new successors, which they must have exchanged among themselves."""
        for number, shift in self._shifts(changes).items():
            self._errors[number] = (self._errors[number] + shift) % self._congruences[number].modulus
        self.successor.update(changes)
        self.owner.update((following, cell) for cell, following in changes.items())

    def needed(self, changes: Mapping[Cell, Cell], cells: Iterable[Cell]) -> dict[Cell, Cell]:
        """Return the part of a neighbourhood's solution that the changes at some cells depend on.

        CP-SAT also changes much that it need not, which would make new loops.
        """
        kept: dict[Cell, Cell] = {}
        waiting = list(cells)
        for cell in waiting:
            if cell in changes and cell not in kept:
                kept[cell] = changes[cell]
                waiting.append(self.owner[changes[cell]])
                waiting += (c for tied in self._tied_to(cell, len(self.ways)) for c in tied if c in changes)
        return kept

    def keep_open(self, loop: Iterable[Cell]) -> None:
        """Note that some cells have formed a loop. Once an arc leaves them, no later change may close it again."""
        cells = frozenset(loop)
        for cell in cells:
            self._opened.setdefault(cell, []).append(cells)

    def _direction(self, cell: Cell) -> int:
        return heading(cell, self.successor[cell])

    def _shifts(self, changes: Mapping[Cell, Cell]) -> dict[int, int]:
        """Return what new successors would add to the sum of each congruence that they touch."""
        shifts: dict[int, int] = {}
        for cell, following in changes.items():
            for number in self._congruences_of.get(cell, ()):
                congruence, turn = self._congruences[number], heading(cell, following) - self._direction(cell)
                shifts[number] = (
                    shifts.get(number, 0) + congruence.weights[cell] * turn
                ) % congruence.modulus
        return shifts

    # Choosing a neighbourhood.

    def widening(self, cells: Sequence[Cell]) -> Iterator[list[Cell]]:
        """Yield ever larger neighbourhoods round some cells, up to one that could hold the whole board."""
        for size in _NEIGHBOURHOODS if cells else ():
            yield self.neighbourhood(cells, size)
            if size >= len(self.ways):
                return

    def neighbourhood(self, cells: Sequence[Cell], size: int) -> list[Cell]:
        """Return a neighbourhood of about `size` cells, which grows from some of the given cells that lie together.

        For each cell, it takes in those that must give way if that cell is to take another successor, and those that
        share a constraint with it. Among many locks these can be far away, while most cells nearby are of no help.
        """
        centre = self.chance.choice(cells)
        neighbourhood = nsmallest(size // 4, cells, key=lambda cell: dist(cell, centre))
        inside, seeds = set(neighbourhood), len(neighbourhood)
        for index, cell in enumerate(neighbourhood):
            if len(neighbourhood) >= size:
                break
            more = [
                other
                for tied in self._tied_to(cell, size // 2)
                for other in tied
                if len(self.ways[other]) > 1
            ]
            for following in self.ways[cell]:
                rival = self.owner[following]
                if rival != cell and (index < seeds or rival not in inside):
                    more += self._alternating_cycle(cell, rival, _SEARCHED_CELLS * size)
            neighbourhood += dict.fromkeys(other for other in more if other not in inside)
            inside.update(more)
        return neighbourhood

    def _tied_to(self, cell: Cell, most: int) -> list[Collection[Cell]]:
        """Return the cells of each congruence and opened loop that a cell is in, if it has no more than `most`."""
        congruences = (self._congruences[number].weights for number in self._congruences_of.get(cell, ()))
        return [tied for tied in (*congruences, *self._opened.get(cell, ())) if len(tied) <= most]

    def _alternating_cycle(self, first: Cell, rival: Cell, most: int) -> list[Cell]:
        """Return the fewest cells that must pass their successors round for `first` to get that of `rival`.

        This is Dijkstra's algorithm. The list is empty if it finds no way among `most` cells.
        """
        waiting, displaced_by = [(0, rival)], {rival: first}
        while waiting and len(displaced_by) <= most:
            self.analysis.context.check()
            length, cell = heappop(waiting)
            for following in self.ways[cell]:
                if (other := self.owner[following]) == first:
                    cycle = [cell]
                    while cycle[-1] != rival:
                        cycle.append(displaced_by[cycle[-1]])
                    return cycle
                if other not in displaced_by:
                    displaced_by[other] = cell
                    step = _CONGRUENCE_LENGTH if other in self._congruences_of else 1
                    heappush(waiting, (length + step, other))
        return []

    # Solving in a neighbourhood.

    def model(self, neighbourhood: list[Cell], mending: int | None = None) -> tuple[CpModel, dict[Arc, Any]]:
        """Build a model in which a neighbourhood's cells exchange successors, so that the congruences hold.

        Args:
            neighbourhood: The cells.
            mending: The number of a congruence that is being mended. Later ones are left out, even if they hold: within
                the neighbourhood one may be the same sum as this one, and then could not be kept.

        Returns:
            The model, and the Boolean of each arc.
        """
        cp = solver.new_model()
        arcs: dict[Arc, Any] = {}
        points: dict[Cell, dict[int, Any]] = {cell: {} for cell in neighbourhood}
        entering: dict[Cell, list[Any]] = {self.successor[cell]: [] for cell in neighbourhood}
        for cell in neighbourhood:
            self.analysis.context.check()
            for following in self.ways[cell]:
                if following in entering:
                    arcs[cell, following] = points[cell][heading(cell, following)] = chosen = cp.new_bool_var(
                        ""
                    )
                    entering[following].append(chosen)
            cp.add_exactly_one(points[cell].values())
        for a, b in arcs:
            # Loops of two cells are too common to join one by one. But one that is
            # there already may be more than this neighbourhood can mend.
            if a < b and (b, a) in arcs and (self.successor[a], self.successor[b]) != (b, a):
                cp.add_bool_or(~arcs[a, b], ~arcs[b, a])
        for rivals in entering.values():
            cp.add_exactly_one(rivals)
        for number in sorted(
            {number for cell in neighbourhood for number in self._congruences_of.get(cell, ())}
        ):
            if mending is None or number <= mending:
                add_congruence(cp, self._within(points, number), points, {})
        for loop in dict.fromkeys(loop for cell in neighbourhood for loop in self._opened.get(cell, ())):
            exits = [cell for cell in loop if cell not in self.successor or self.successor[cell] not in loop]
            if exits and all(cell in points for cell in exits):
                cp.add_bool_or([chosen for (a, b), chosen in arcs.items() if a in loop and b not in loop])
        return cp, arcs

    def _within(self, neighbourhood: Collection[Cell], number: int) -> Congruence:
        """Return what a congruence asks of a neighbourhood's cells, while the other cells stay as they are."""
        whole = self._congruences[number]
        weights = {cell: weight for cell, weight in whole.weights.items() if cell in neighbourhood}
        total = sum(weight * self._direction(cell) for cell, weight in weights.items()) - self._errors[number]
        return Congruence(weights, total % whole.modulus, whole.modulus)

    def solve(self, cp: CpModel, arcs: dict[Arc, Any], neighbourhood: list[Cell]) -> dict[Cell, Cell]:
        """Solve a neighbourhood's model, and return the successors that it changes. There are none if it fails."""
        if len(neighbourhood) > _HINTED_CELLS:
            for (cell, following), chosen in arcs.items():
                cp.add_hint(chosen, following == self.successor[cell])
        settings = _RELAXED if len(neighbourhood) <= _RELAXED_CELLS else solver.SMALL_MODEL
        parameters = {**settings, "use_sat_inprocessing": False, "random_seed": self.chance.below(2**31)}
        budget = _DETERMINISTIC_TIME * len(neighbourhood)
        values = solver.search(cp, self.analysis.context, parameters, deterministic_time=budget).values
        found = {} if values is None else successors(arcs, values)
        return {cell: following for cell, following in found.items() if following != self.successor[cell]}
