"""Fewest presses or buttons: the one-hot circuit model, with Russian-doll lower bounds as cuts.

rest[k]     what the presses from the k-th cell of an order onwards cost: rest[k] = cost[k] + rest[k + 1]
Bounds      rest[k] ≥ lower[k] for k ≥ 1, each proved on a relaxation (see `search.dolls`)
Objective   rest[0], branching on the presses in that order
"""

from typing import Any

from pegarrow.arrow.formulations import paths, rotations
from pegarrow.arrow.formulations.variables import Arrows, one_arc_out_and_one_in
from pegarrow.core.questions import Objective
from pegarrow.cpsat.formulation import Formulation
from pegarrow.cpsat.model import fixed_search

_DOLL_NODES = 300_000


def cost_above_the_dolls(board: Arrows) -> Any:
    from pegarrow.arrow.search.dolls import in_every_order  # Loaded late: it brings Numba.

    objective = board.question.objective
    cost = board.used if objective is Objective.BUTTONS else board.press
    if refutation := board.analysis.refutation:
        board.refutation = refutation
        return sum(cost.values())
    candidates = in_every_order(board.analysis, objective)
    for dolls in candidates:
        dolls.raise_bounds(_DOLL_NODES)
    dolls, dearest = max(candidates, key=lambda each: each.lower.sum()), 7 * len(cost)
    later: Any = 0
    for k, cell in reversed(list(enumerate(dolls.cells))):
        board.context.check()
        if dolls.lower[k] > dearest:
            board.refutation = "no presses make even a part of the arrows fit"
        rest = board.cp.new_int_var(min(int(dolls.lower[k]), dearest), dearest, f"rest{k}")
        board.cp.add(rest == cost[cell] + later)
        later = rest
    board.parameters = fixed_search(board.cp, [board.press[cell] for cell in dolls.cells])
    return later


FLOORS = Formulation(
    variables=Arrows,
    rules=[one_arc_out_and_one_in, paths.circuit, rotations.onehot],
    objectives={Objective.PRESSES: cost_above_the_dolls, Objective.BUTTONS: cost_above_the_dolls},
    decode=Arrows.solution,
    parameters={"linearization_level": 0},
)
