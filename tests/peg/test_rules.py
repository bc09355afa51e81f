import pytest

import pegarrow
from pegarrow import CheckError, InputError, PegPuzzle, PegSolution
from support import peg

RIGHT = ((0, 0), (2, 0))
ONWARD = ((2, 0), (4, 0))


def test_replay_measures_a_game():
    puzzle, game = peg("oo.o."), PegSolution((RIGHT, ONWARD))
    assert [puzzle.replay(game, objective) for objective in puzzle.objectives] == [1, 1, 1]
    assert game.moves == [[(0, 0), (2, 0), (4, 0)]]


@pytest.mark.parametrize(
    ("puzzle", "jumps", "complaint"),
    [
        (peg(".o."), [RIGHT], "no peg to move"),
        (peg("o.."), [RIGHT], "no peg to jump over"),
        (peg("ooo"), [RIGHT], "no empty hole"),
        (peg("oo#"), [RIGHT], "no empty hole"),
        (peg("o../.o./..."), [((0, 0), (2, 2))], "two steps in a line"),
        (peg("oo.o.", reach=[2, 0]), [RIGHT, ONWARD], "after the cell is reached"),
        (peg("oo.o.", "....o"), [RIGHT], "does not meet the goal"),
        (peg("oo.o."), [RIGHT], "still has a jump"),
    ],
)
def test_replay_rejects(puzzle, jumps, complaint):
    with pytest.raises(CheckError, match=complaint):
        puzzle.replay(PegSolution(tuple(jumps)), "stuck")


def test_the_triangular_lattice_adds_one_diagonal():
    puzzle = peg("o.o/.o./...", lattice="triangular")
    assert list(puzzle.jumps(puzzle.pegs)) == [((0, 0), (2, 2))]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"pegs": [(0, 0), (0, 0)]}, "twice"),
        ({"pegs": [(0, 0.5)]}, "whole numbers"),
        ({"pegs": [(0, 0)], "holes": [(1, 0)]}, "not a hole"),
        ({"pegs": [(0, 0)], "target": [], "reach": (0, 0)}, "not both"),
    ],
)
def test_the_constructor_checks_its_arguments(arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        PegPuzzle(**arguments)


def test_the_diagonal_lattice_has_eight_directions_and_no_position_class():
    puzzle = peg("...../.ooo./.ooo./.ooo./.....", lattice="diagonal")
    assert sum(origin == (2, 2) for origin, _ in puzzle.jumps(puzzle.pegs)) == 8
    assert (puzzle.lattice.colourings, len(puzzle.lattice.symmetries)) == ((), 8)
    assert pegarrow.parse(pegarrow.dumps(puzzle)) == puzzle
