"""Short games by the beam over moves, its turns with the proof, and the packing of Merson regions."""

import pytest
from hypothesis import given, settings

import pegarrow
from pegarrow import PegPuzzle
from pegarrow.peg import portfolio
from pegarrow.peg.analysis import regions
from pegarrow.peg.analysis.window import Window
from pegarrow.peg.search.move_beam import Scoring, beam_for
from pegarrow.peg.strategies import taking_turns
from support import peg_puzzles, referee


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("finish", ["a1", "anywhere"])
def test_a_beam_that_drops_nothing_finds_the_fewest_moves(finish, backwards):
    puzzle = pegarrow.load("triangle", vacancy="a1", finish=finish)
    game = beam_for(puzzle, pegarrow.Context(None, None, "test"))._pass(Scoring(backwards), 5_000, 14).game
    assert puzzle.replay(game, "moves") == referee(puzzle, "moves").value


@settings(max_examples=20)
@given(peg_puzzles(8))
def test_taking_turns_under_packed_regions_agrees_with_backtracking(puzzle):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("BEAM_JUMPS", "BACKTRACKING_PEGS", "MEETING_JUMPS", "PROVABLE_JUMPS"):
            patch.setattr(portfolio, name, 0)
        patch.setattr(taking_turns, "FIRST_TURN", 0.001)
        patch.setattr(regions, "PACKED_CELLS", range(30))
        found, known = pegarrow.solve(puzzle, "moves"), referee(puzzle, "moves")
    assert (found.status, found.value) == (known.status, known.value)


def test_packing_fits_more_regions_than_the_smallest_first(monkeypatch):
    holes = [(x, y) for y in range(11) for x in range(y + 1)]
    window = Window(PegPuzzle(set(holes) - {(0, 1)}, holes, "triangular", target=[(9, 10)]))
    packed = regions.regions_to_break(window)
    monkeypatch.setattr(regions, "PACKED_CELLS", ())
    assert len(packed) > len(regions.regions_to_break(window))
    assert sum(map(len, packed)) == len(frozenset().union(*packed))
