"""A formulation from nothing but OR-Tools: the arrow path as "which cell is visited at each step".

pegarrow solve condenser --method examples/own_method.py:METHOD
pegarrow audit --method examples/own_method.py:METHOD --budget 10
"""

from ortools.sat.python import cp_model

import pegarrow
from pegarrow import ArrowPuzzle, Context, Model, Question

STEPS = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]


def build(puzzle: ArrowPuzzle, question: Question, context: Context) -> Model:
    cp, cells = cp_model.CpModel(), list(puzzle.arrows)
    press = {cell: cp.new_int_var(0, 7, f"press{cell}") for cell in puzzle.free}
    step = {cell: cp.new_int_var(0, len(cells) - 1, f"step{cell}") for cell in cells}
    cp.add_all_different(step.values())
    cp.add(step[puzzle.start] == 0)
    cp.add(step[puzzle.goal] == len(cells) - 1)
    for (x, y), initial in puzzle.arrows.items():
        points = [cp.new_bool_var(f"points{x, y}{way}") for way in range(8)]
        cp.add_exactly_one(points)
        quotient = cp.new_int_var(0, 5, f"quotient{x, y}")
        turns = sum(press[other] for other in puzzle.turned_by.get((x, y), ()))
        cp.add(initial + turns == 8 * quotient + sum(way * flag for way, flag in enumerate(points)))
        for way, (dx, dy) in enumerate(STEPS):
            if (x, y) == puzzle.goal:
                cp.add(points[way] <= (puzzle.exit in (None, way)))
            elif (x + dx, y + dy) in step:
                cp.add(step[x + dx, y + dy] == step[x, y] + 1).only_enforce_if(points[way])
            else:
                cp.add(points[way] == 0)
    if question.objective == "presses":
        cp.minimize(sum(press.values()))
    return Model(cp, lambda values: puzzle.solution({cell: values[n] for cell, n in press.items()}))


METHOD = pegarrow.formulation("by-steps", "arrow", build, objectives=["presses", "any"])
