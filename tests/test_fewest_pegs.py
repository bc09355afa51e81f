"""With no goal, no way of running or stopping a user's method makes a game with too many pegs optimal for moves."""

from dataclasses import replace

import pytest

import pegarrow
from pegarrow import CheckError, Interrupted, Method, PegPuzzle, PegSolution
from support import block

ROW = PegPuzzle([(0, 0), (1, 0), (3, 0)])
WHOLE = PegSolution([((0, 0), (2, 0)), ((2, 0), (4, 0))])


def idle(puzzle, question, context):
    context.offer(PegSolution([]))
    context.prove(0)
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    "method",
    [
        Method("mine", "peg", objectives=["moves"], solve=idle),
        replace(next(each for each in pegarrow.methods("peg") if each.name == "cpsat-moves"), solve=idle),
    ],
)
def test_no_one_sees_a_game_that_leaves_too_many(method):
    seen = []  # An observer's progress is what the command line prints after a kill.
    with pytest.raises(CheckError, match="leaves fewer pegs: 1"):
        pegarrow.solve(ROW, "moves", method=method, observer=seen.append)
    assert not seen


def test_a_sound_game_survives_ctrl_c():
    def sound(puzzle, question, context):
        context.offer(WHOLE)
        raise KeyboardInterrupt

    with pytest.raises(Interrupted) as caught:
        pegarrow.solve(ROW, "moves", method=Method("mine", "peg", objectives=["moves"], solve=sound))
    assert (caught.value.result.status, caught.value.result.value) == ("feasible", 1)


@pytest.mark.parametrize(
    "options",
    [{"hint": PegSolution([])}, {"method": Method("mine", "peg", objectives=["moves"], solve=idle)}],
)
def test_a_stop_before_the_fewest_are_known_gives_no_game(options, monkeypatch):
    result = pegarrow.solve(block(3, 2), "moves", time_limit=0, **options)
    assert (result.status, result.objective, result.stop) == ("unknown", "moves", "time-limit")

    def interrupt(self):
        raise KeyboardInterrupt

    monkeypatch.setattr(pegarrow.Limits, "check", interrupt)
    with pytest.raises(Interrupted) as caught:
        pegarrow.solve(block(3, 2), "moves", **options)
    result = caught.value.result
    assert (result.status, result.objective, result.solution) == ("unknown", "moves", None)
