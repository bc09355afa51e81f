"""A new path encoding beside the shipped rotations: each cell's place on the path, all different.

pegarrow solve condenser --method examples/own_path_encoding.py:METHOD
"""

from pegarrow.modelling import Formulation, arrow


def places_rise_along_the_arcs(board: arrow.Arrows) -> None:
    """No closed loop can rise all the way round."""
    cells = board.puzzle.arrows
    place = {cell: board.cp.new_int_var(0, len(cells) - 1, f"place{cell}") for cell in cells}
    board.cp.add_all_different(place.values())
    for (cell, following), chosen in board.arc.items():
        board.cp.add(place[cell] < place[following]).only_enforce_if(chosen)


METHOD = Formulation(
    variables=arrow.Arrows,
    rules=[arrow.one_arc_out_and_one_in, places_rise_along_the_arcs, arrow.modulo],
    objectives=arrow.OBJECTIVES,
    decode=arrow.Arrows.solution,
).method("places")
