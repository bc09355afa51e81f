"""Short proofs about a peg puzzle. Each gives its sentence, or None if it does not hold."""

from collections import Counter
from collections.abc import Iterable
from itertools import product

from pegarrow.certificates.certificate import Proof, read_weights
from pegarrow.certificates.checking.claims import Rival
from pegarrow.certificates.checking.golden import is_out_of_reach, usable_holes
from pegarrow.certificates.checking.peg_cnf import legal_jumps
from pegarrow.core.cells import Cell, as_cell, label
from pegarrow.core.questions import Objective
from pegarrow.peg.lattice import Lattice
from pegarrow.peg.puzzle import PegPuzzle, jumped


def _parities(lattice: Lattice, pegs: Iterable[Cell]) -> list[int]:
    """A jump changes the pegs on each of three diagonal colours by one, so their differences keep their parity."""
    colourings = lattice.colourings
    on = Counter(((a, b), (a * x + b * y) % 3) for x, y in pegs for a, b in colourings)
    return [(on[colouring, colour] - on[colouring, 0]) % 2 for colouring in colourings for colour in (1, 2)]


def _position_class(puzzle: PegPuzzle, rival: Rival, proof: Proof) -> str | None:
    lattice, start = puzzle.lattice, _parities(puzzle.lattice, puzzle.pegs)
    if puzzle.target is not None and _parities(lattice, puzzle.target) != start:
        return "no jump changes the position class, and the target's is not the start's"
    places = puzzle.holes or product(range(3), repeat=2)  # The colours repeat every three cells.
    if (rival.objective, rival.value) == (Objective.PEGS, 2) and all(
        _parities(lattice, [(x, y)]) != start for x, y in places
    ):
        return "no jump changes the position class, and no single peg has the start's"
    return None


def _golden(puzzle: PegPuzzle, rival: Rival, proof: Proof) -> str | None:
    cell = as_cell(proof["cell"], "a cell")
    if cell in puzzle.goal_cells and is_out_of_reach(puzzle, cell):
        return f"Conway's golden-ratio pagoda function about {label(cell)} starts below the 1 of a peg there"
    return None


def _pagoda(puzzle: PegPuzzle, rival: Rival, proof: Proof) -> str | None:
    weight = Counter(read_weights(proof))
    jumps = legal_jumps(puzzle, usable_holes(puzzle, lambda: None))
    if not puzzle.has_goal or any(weight[jump[0]] + weight[jumped(jump)] < weight[jump[1]] for jump in jumps):
        return None
    if puzzle.target is None and any(value < 0 for value in weight.values()):
        return None  # The other pegs of the last position could then lower its total.
    start, end = (sum(weight[cell] for cell in cells) for cells in (puzzle.pegs, puzzle.goal_cells))
    return (
        f"a pagoda function, which no jump raises, is {start} at the start and {end} at the goal"
        if start < end
        else None
    )


ARGUMENTS = {"class": _position_class, "golden": _golden, "pagoda": _pagoda}
