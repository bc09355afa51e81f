"""Short proofs that an arrow puzzle has no solution. Each gives its sentence, or None if it does not hold."""

from collections import Counter

from pegarrow.arrow.puzzle import ArrowPuzzle, ahead, heading
from pegarrow.certificates.certificate import Proof, read_weights
from pegarrow.core.cells import Cell, as_cell, label, labels


def _successors(puzzle: ArrowPuzzle) -> dict[Cell, set[Cell]]:
    return {
        cell: {
            following
            for way in ([arrow] if cell in puzzle.locked else range(8))
            if (following := ahead(cell, way)) in puzzle.arrows
            and following != puzzle.start
            and cell != puzzle.goal
        }
        for cell, arrow in puzzle.arrows.items()
    }


def _cells(proof: Proof) -> set[Cell]:
    return {as_cell(cell, "a cell") for cell in proof["cells"]}


def _exit(puzzle: ArrowPuzzle, proof: Proof) -> str | None:
    holds = puzzle.goal in puzzle.locked and puzzle.exit not in (None, puzzle.arrows[puzzle.goal])
    return "the goal is locked, and does not point at the exit" if holds else None


def _trap(puzzle: ArrowPuzzle, proof: Proof) -> str | None:
    cells, onward = _cells(proof), _successors(puzzle)
    if not cells or any(not onward[cell] <= cells for cell in cells):
        return None
    if puzzle.goal not in cells:
        return f"no arrow can lead out of {labels(cells)}, and the goal is elsewhere"
    if puzzle.start in cells and len(cells) < len(onward):
        return f"no arrows can lead from the start to {labels(onward.keys() - cells)}"
    return None


def _crowd(puzzle: ArrowPuzzle, proof: Proof) -> str | None:
    cells, onward = _cells(proof) - {puzzle.goal}, _successors(puzzle)
    room = {following for cell in cells for following in onward[cell]}
    return (
        f"{labels(cells)} need {len(cells)} successors, and have {len(room)}"
        if len(room) < len(cells)
        else None
    )


def _cut(puzzle: ArrowPuzzle, proof: Proof) -> str | None:
    cells, onward = _cells(proof), _successors(puzzle)
    doors = {end for a in onward for b in onward[a] if (a in cells) != (b in cells) for end in (a, b)} - cells
    if cells and cells <= onward.keys() - {puzzle.start, puzzle.goal} and len(doors) == 1:
        return f"{label(min(doors))} is the only way both into and out of {labels(cells)}"
    return None


def _directions(puzzle: ArrowPuzzle) -> dict[Cell, set[int]]:
    """Where each cell may point, once cells with one way out or one way in have taken it."""
    onward = _successors(puzzle)
    while True:
        ways_in = Counter(following for options in onward.values() for following in options)
        taken = {min(options) for options in onward.values() if len(options) == 1}
        narrowed = {
            cell: options if len(options) == 1 else {n for n in options if ways_in[n] == 1} or options - taken
            for cell, options in onward.items()
        }
        if narrowed == onward:
            break
        onward = narrowed
    directions = {
        cell: {heading(cell, following) for following in options} for cell, options in onward.items()
    }
    return directions | {puzzle.goal: set(range(8)) if puzzle.exit is None else {puzzle.exit}}


def _congruence(puzzle: ArrowPuzzle, proof: Proof) -> str | None:
    weights = read_weights(proof)
    if any(sum(weights.get(cell, 0) for cell in turned) % 8 for turned in puzzle.turned_by.values()):
        return None  # Some press would change the sum.
    directions, sums = _directions(puzzle), {0}
    for cell, weight in weights.items():
        sums = {(total + weight * way) % 8 for total in sums for way in directions[cell]}
    kept = sum(weight * puzzle.arrows[cell] for cell, weight in weights.items()) % 8
    if kept in sums:
        return None
    return f"no press changes a weighted sum of the arrows at {labels(weights)} from {kept} mod 8, as a path must"


ARGUMENTS = {"exit": _exit, "trap": _trap, "crowd": _crowd, "cut": _cut, "congruence": _congruence}
