import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pegarrow
from pegarrow import ArrowPuzzle
from pegarrow.arrow.analysis import graph
from pegarrow.arrow.analysis.algebra import Algebra, directions_along
from support import arrow_puzzles, every_solution


def unlocked(side):
    return ArrowPuzzle([[0] * side] * side, (side - 1, 0), (0, side - 1), "D")


@pytest.mark.parametrize(("side", "size"), [(3, 1), (4, 256), (5, 64), (6, 1), (9, 65536)])
def test_kernel_sizes(side, size):
    assert Algebra(unlocked(side)).kernel_size == size


def test_condenser_has_nine_paths_and_reaches_four():
    puzzle = pegarrow.load("condenser")
    algebra = Algebra(puzzle)
    paths = graph.hamiltonian_paths(puzzle, graph.possible_arrows(puzzle), lambda: None)
    assert sorted(len(list(algebra.solutions(path))) for path in paths) == [0] * 5 + [16] * 4


@settings(max_examples=30)
@given(arrow_puzzles(4))
def test_the_kernel_is_every_vector_that_changes_nothing(puzzle):
    vectors = product(range(8), repeat=len(puzzle.free))
    idle = sum(puzzle.after(dict(zip(puzzle.free, v, strict=True))) == puzzle.arrows for v in vectors)
    assert Algebra(puzzle).kernel_size == idle


@settings(max_examples=150)
@given(arrow_puzzles(7), st.data())
@pytest.mark.slow
def test_congruences_admit_exactly_the_paths_that_backtracking_finds(puzzle, data):
    arcs = graph.possible_arrows(puzzle)
    if graph.refute(puzzle, arcs):
        return
    reachable = {solution.path for solution in every_solution(puzzle)}
    at_goal = {} if puzzle.exit is None else {puzzle.goal: puzzle.exit}
    for path in graph.hamiltonian_paths(puzzle, arcs, lambda: None):
        directions = directions_along(path) | at_goal
        known = {cell: way for cell, way in directions.items() if data.draw(st.booleans())}
        assert all(c.holds(directions) for c in Algebra(puzzle).congruences(known)) == (path in reachable)


@pytest.mark.parametrize(("width", "height", "share"), [(19, 19, 0), (50, 50, 0.25), (300, 3, 0.1)])
def test_presses_for_given_directions_at_scale(width, height, share):
    chance = random.Random(1)
    locked = [(x, y) for x in range(width) for y in range(height) if chance.random() < share]
    puzzle = ArrowPuzzle([[3] * width] * height, (0, 0), (1, 0), "U", locked)
    wanted = puzzle.after({cell: chance.randrange(8) for cell in puzzle.free})
    algebra = Algebra(puzzle)
    assert puzzle.after(algebra.presses(wanted)) == wanted
    congruences = algebra.congruences()
    assert all(congruence.holds(wanted) for congruence in congruences)
    wanted[next(iter(congruences[0].weights))] += 1
    assert algebra.presses(wanted) is None
