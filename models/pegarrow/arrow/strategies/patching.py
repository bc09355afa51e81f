"""Finds a path on a large board in small pieces, since one `add_circuit` over thousands of cells thrashes.

CP-SAT first gives each cell a successor, loops allowed. Then, a loop at a time, it redraws the arrows in a
small window so that the loop joins its largest neighbour. The path counts as a loop, closed from the goal
to the start. Throughout, the given congruences hold.
"""

from collections import deque
from collections.abc import Sequence

from pegarrow.arrow.analysis.algebra import Congruence
from pegarrow.arrow.analysis.analysis import Analysis
from pegarrow.arrow.analysis.graph import matching
from pegarrow.arrow.formulations.rotations import add_congruence
from pegarrow.arrow.formulations.variables import Arrows, successors
from pegarrow.arrow.puzzle import Path, ahead, heading
from pegarrow.core.cells import Cell
from pegarrow.core.chance import Chance
from pegarrow.cpsat import solver
from pegarrow.cpsat.constraints import add_cycle

_RADII = (2, 2, 3, 3, 4, 5, 7, 9, 12)  # Tried in turn on a loop that will not join.
_EFFORT = 0.3


class Cover:
    """A successor for every cell."""

    def __init__(
        self, analysis: Analysis, congruences: Sequence[Congruence], successor: dict[Cell, Cell]
    ) -> None:
        self.analysis, self.congruences, self.puzzle = analysis, congruences, analysis.puzzle
        self.successor = successor | {self.puzzle.goal: self.puzzle.start}
        self.loop_of: dict[Cell, set[Cell]] = {}
        for cell in self.successor:
            if cell not in self.loop_of:
                loop = set(self._round(cell))
                self.loop_of.update(dict.fromkeys(loop, loop))

    def patch(self, chance: Chance) -> Path | None:
        """The path, once all loops are one; None if some loop will not join."""
        waiting = deque((cell, 0) for cell in sorted({min(loop) for loop in self._loops()}))
        while waiting:
            cell, attempt = waiting.popleft()
            while self.loop_of[cell] is not self.loop_of[self.puzzle.start]:
                if attempt == len(_RADII):
                    return None
                if not self._join(self.loop_of[cell], _RADII[attempt], chance):
                    waiting.append((cell, attempt + 1))  # Its surroundings may be kinder later.
                    break
        return self._round(self.puzzle.start)

    def _loops(self) -> list[set[Cell]]:
        return list({id(loop): loop for loop in self.loop_of.values()}.values())

    def _round(self, first: Cell) -> Path:
        cells = [first]
        while self.successor[cells[-1]] != first:
            cells.append(self.successor[cells[-1]])
        return tuple(cells)

    def _join(self, loop: set[Cell], radius: int, chance: Chance) -> bool:
        ways_out = [(a, b) for a in sorted(loop) for b in self.analysis.arcs[a] if b not in loop]
        if not ways_out:
            return False
        (x, y), beyond = max(chance.shuffled(ways_out), key=lambda arc: len(self.loop_of[arc[1]]))
        other = self.loop_of[beyond]
        near = ((x + dx, y + dy) for dx in range(-radius, radius + 1) for dy in range(-radius, radius + 1))
        window = [cell for cell in near if (cell in loop or cell in other) and cell != self.puzzle.goal]
        if loop.isdisjoint(window) or other.isdisjoint(window) or not self._redraw(window):
            return False
        other |= loop
        self.loop_of.update(dict.fromkeys(loop, other))
        return True

    def _redraw(self, window: list[Cell]) -> bool:
        """Swap successors among these cells so that all lie on one loop."""
        inside, comes_back_at = set(window), {}
        for cell in window:
            end = self.successor[cell]
            while end not in inside:
                end = self.successor[end]
            comes_back_at[self.successor[cell]] = end
        cp = solver.new_model()
        arcs = {
            (a, b): cp.new_bool_var("") for a in window for b in self.analysis.arcs[a] if b in comes_back_at
        }
        add_cycle(cp, window, {(a, comes_back_at[b]): chosen for (a, b), chosen in arcs.items()})
        for congruence in self.congruences:
            if not inside.isdisjoint(congruence.weights):
                points = {
                    a: {heading(a, b): arcs[a, b] for b in self.analysis.arcs[a] if (a, b) in arcs}
                    for a in inside
                }
                fixed = {
                    c: heading(c, self.successor[c]) for c in congruence.weights if c != self.puzzle.goal
                }
                add_congruence(cp, congruence, points, self.analysis.known | fixed)
        values = solver.search(cp, self.analysis.context, solver.SMALL_MODEL, effort=_EFFORT).values
        if values is not None:
            self.successor |= successors(arcs, values)
        return values is not None


def patched_path(
    arrows: Arrows, congruences: Sequence[Congruence], chance: Chance, radius: int | None
) -> Path | None:
    """A path, if patching finds one. `arrows` must already hold the congruences. None proves nothing.

    With a `radius`, only cells that near a congruence choose their successor. The rest keep networkx's matching.
    """
    cp = arrows.cp
    if radius is not None:
        near = {cell for congruence in congruences for cell in congruence.weights}
        for _ in range(radius):
            arrows.context.check()
            near |= {ahead(cell, way) for cell in near for way in range(8)} & arrows.puzzle.arrows.keys()
        cp = cp.clone()
        cp.add_bool_and(
            [arrows.arc[arc] for arc in matching(arrows.analysis.arcs).items() if arc[0] not in near]
        )
    parameters = {**solver.SMALL_MODEL, "random_seed": chance.below(2**31)}
    values = solver.search(cp, arrows.analysis.context, parameters, effort=len(arrows.arc) / 500).values
    if values is None:
        return None
    return Cover(arrows.analysis, congruences, successors(arrows.arc, values)).patch(chance)
