"""Russian-doll lower bounds for the cost of presses, and the search that they prune.

Presses are chosen cell by cell, line by line. Doll k is the smaller problem that has only the presses from
k on, and only the arrows that those presses alone turn; every other arrow may point anywhere. A solution
of the puzzle also solves each doll, so a cost that doll k cannot get below is a lower bound on what the presses
from k on cost. Dolls are taken from the smallest up, each pruned by the lower bounds before it. Doll 0 is the puzzle.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from pegarrow.arrow.analysis import graph
from pegarrow.arrow.analysis.analysis import Analysis
from pegarrow.arrow.puzzle import heading
from pegarrow.arrow.search.branching_kernel import (
    ANYWHERE,
    EXHAUSTED,
    FOUND,
    NOWHERE,
    Numbers,
    Plan,
    Stack,
    descend,
)
from pegarrow.core.cells import SWEEP_ORDERS, Cell
from pegarrow.core.questions import Objective

NODES_A_TURN = 100_000
_LARGEST_DOLL = 60  # Larger ones raise no bound within any budget worth spending.


class Dolls:
    """The dolls for one order of the free cells. It needs an analysis with no refutation."""

    def __init__(self, analysis: Analysis, objective: Objective, cells: Sequence[Cell]) -> None:
        self.analysis, self.cells = analysis, cells
        self.lower: Numbers = np.zeros(len(cells) + 1, np.int32)
        puzzle = analysis.puzzle
        self._number = {cell: index for index, cell in enumerate([*cells, *puzzle.locked])}
        self._pressers = [[self._number[other] for other in puzzle.turned_by[cell]] for cell in cells]
        self._chains = graph.forced_chains(analysis.arcs, analysis.context.check)
        self._loose = {chain[-1] for chain in self._chains} - {puzzle.goal}  # Not linked from the outset.
        self._price = np.array(
            [min(n, 1) if objective is Objective.BUTTONS else n for n in range(9)], np.int32
        )
        self._target = self._targets()

    def raise_bounds(self, nodes: int) -> None:
        """Lift each lower bound for as long as `nodes` are enough to show that its doll cannot meet it.

        A large doll is harder than the puzzle, since its first line is unconstrained, so none is solved at any price.
        """
        lower, size = self.lower, len(self.cells)
        for first in reversed(range(1, size)):
            lower[first] = max(lower[first], lower[first + 1])
            if size - first <= _LARGEST_DOLL:
                plan = self._plan(first)
                while lower[first] <= self._price[7] * size:
                    self.analysis.context.check()
                    if descend(plan, self._stack(first), first, int(lower[first]) + 1, nodes) != EXHAUSTED:
                        break
                    lower[first] += 1

    def search(self, upper: int) -> Iterator[None]:
        """Offer ever better solutions that cost less than `upper`, pausing often. Ends when none is left."""
        context, plan, stack = self.analysis.context, self._plan(0), self._stack(0)
        while True:
            context.check()
            upper = upper if context.value is None else min(upper, context.value)
            outcome = descend(plan, stack, 0, upper, NODES_A_TURN)
            if outcome == EXHAUSTED:
                return
            if outcome == FOUND:
                context.offer(
                    self.analysis.puzzle.solution(dict(zip(self.cells, stack.press.tolist(), strict=False)))
                )
            yield

    def _targets(self) -> Numbers:
        puzzle, target = self.analysis.puzzle, np.full((len(self.cells), 8), NOWHERE, np.int32)
        for index, cell in enumerate(self.cells):
            self.analysis.context.check()
            for following in self.analysis.arcs[cell]:
                target[index, heading(cell, following)] = (
                    self._number[following] if cell in self._loose else ANYWHERE
                )
            if cell == puzzle.goal:
                target[index, self.analysis.goal_directions()] = ANYWHERE
        return target

    def _plan(self, first: int) -> Plan:
        size = len(self.cells)
        inside = {self.cells[i]: max(ps) for i, ps in enumerate(self._pressers) if min(ps) >= first}
        finished: list[list[int]] = [[] for _ in range(size)]
        due: list[list[int]] = [[] for _ in range(size)]
        for cell, depth in inside.items():
            finished[depth].append(self._number[cell])
        for head, *_ in self._chains:
            self.analysis.context.check()
            before = list(self.analysis.arcs.pred[head])
            if before and all(cell in inside for cell in before):
                due[max(inside[cell] for cell in before)].append(self._number[head])
        initial = np.array([self.analysis.puzzle.arrows[cell] for cell in self.cells], np.int32)
        pressers = _padded(self._pressers, size)
        return Plan(
            self._price, initial, pressers, self._target, _padded(finished, -1), _padded(due, -1), self.lower
        )

    def _stack(self, first: int) -> Stack:
        def zeros(*shape: int) -> Numbers:
            return np.zeros(shape, np.int32)

        depths, cells = len(self.cells) + 1, len(self._number)
        stack = Stack(
            zeros(depths), zeros(depths), zeros(depths), zeros(cells, 4), zeros(cells), zeros(cells), zeros(2)
        )
        stack.press[first], stack.place[0] = -1, first
        for chain in self._chains:
            head, tail = self._number[chain[0]], self._number[chain[-1]]
            stack.other_end[head], stack.other_end[tail] = tail, head
        return stack


def _padded(lists: list[list[int]], filler: int) -> Numbers:
    width = max(5, *map(len, lists)) + 1
    return np.array([row + [filler] * (width - len(row)) for row in lists], np.int32)


def in_every_order(analysis: Analysis, objective: Objective) -> list[Dolls]:
    orders = dict.fromkeys(tuple(sorted(analysis.puzzle.free, key=order)) for order in SWEEP_ORDERS)
    return [Dolls(analysis, objective, order) for order in orders]
