"""Playing on after some moves, and the outcome of each jump, against backtracking."""

import json
from functools import reduce
from types import SimpleNamespace

import pytest
from hypothesis import given, settings

import pegarrow
from pegarrow import PegPuzzle, UsageError
from pegarrow.peg import backtracking, portfolio
from pegarrow.peg.board import play
from pegarrow.peg.puzzle import puzzle_on
from pegarrow_runners.cli import analyse as analyse_command
from support import graph_puzzles, pattern_puzzles, peg_puzzles, referee, run

ENGLISH = pegarrow.load("english")


def agrees(puzzle):
    analysis = pegarrow.analyse(puzzle)
    assert analysis.settled and sorted(each.jump for each in analysis.jumps) == sorted(
        puzzle.jumps(puzzle.pegs)
    )
    for each in analysis.jumps:
        known = referee(pegarrow.after(puzzle, pegarrow.PegSolution([each.jump])))
        assert (each.status, each.value) == (known.status, known.value)
        assert each.game is None if known.solution is None else each.game.jumps[0] == each.jump
    free = puzzle_on(puzzle.board, puzzle.pegs)
    ends = (position for position, _ in backtracking.positions(free, pegarrow.Context(None, None, "test")))
    assert set(analysis.finishes) == {cell for end in ends if len(end) == 1 for cell in end}


@pytest.mark.parametrize("by_sweep", [False, True])
def test_each_jump_agrees_with_backtracking(by_sweep, monkeypatch):
    if by_sweep:
        monkeypatch.setattr(portfolio, "QUICK", [])
    puzzles = peg_puzzles(5) | graph_puzzles(6) | pattern_puzzles(4)
    settings(max_examples=24)(given(puzzles)(lambda puzzle: agrees(puzzle)))()
    agrees(pegarrow.after(pegarrow.load("triangle", vacancy="a1", finish="a1"), "a3-a1 c3-a3 a4-a2 a1-a3"))


@pytest.mark.slow
@pytest.mark.parametrize("quick_stages", [portfolio.QUICK, []])
def test_each_first_jump_on_the_triangle(quick_stages, monkeypatch):
    monkeypatch.setattr(portfolio, "QUICK", quick_stages)
    agrees(pegarrow.load("triangle", vacancy="b3", finish="c5"))
    agrees(pegarrow.load("triangle", vacancy="a1"))


def test_a_limit_leaves_a_jump_unknown():
    analysis = pegarrow.analyse(ENGLISH, time_limit=0)
    assert [each.status for each in analysis.jumps] == ["unknown"] * 4
    assert (analysis.settled, analysis.stop, analysis.finishes) == (False, "time-limit", ())


def test_the_command():
    done = run("analyse", "triangle", "--after", "a3-a1 c3-a3", "--format", "json")
    expected = pegarrow.analyse(pegarrow.after(pegarrow.load("triangle"), "a3-a1 c3-a3"))
    record = json.loads(done.stdout)
    assert done.returncode == 0 and record["finishes"] == list(map(list, expected.finishes))
    assert [each["value"] for each in record["jumps"]] == [each.value for each in expected.jumps]
    assert "only a peg puzzle" in run("analyse", "condenser").stderr


def test_moves_are_played_first():
    jumps = [((3, 1), (3, 3)), ((5, 2), (3, 2))]
    assert pegarrow.after(ENGLISH, "d2-d4 f3-d3") == PegPuzzle(
        reduce(play, jumps, ENGLISH.pegs), ENGLISH.holes, target=ENGLISH.target
    )
    for wrong, cause in {
        "d2-d4 d2-d4": "move 2.*no peg to move",
        "d2": "not part of a move",
        "d2-d4 banana": "banana",
        "z9-z7": "not a hole",
    }.items():
        with pytest.raises(UsageError, match=cause):
            pegarrow.after(ENGLISH, wrong)


def test_presses_are_made_first():
    board = pegarrow.load("condenser")
    best = pegarrow.solve(board).solution
    cells = " ".join(f"({x},{y})" for (x, y), times in board.pressed(best).items() for _ in range(times))
    grid = " / ".join(" ".join("x" if n is None else str(n) for n in row) for row in best.presses)
    assert pegarrow.after(board, cells) == pegarrow.after(board, grid) == pegarrow.after(board, best)
    assert pegarrow.solve(pegarrow.after(board, cells)).value == 0
    with pytest.raises(UsageError, match="cannot be pressed"):
        pegarrow.after(board, "({},{})".format(*min(board.locked)))


def test_ctrl_c_keeps_what_is_known():
    def interrupt(so_far):
        if so_far.finishes and not stopped:
            stopped.append(so_far)
            raise KeyboardInterrupt

    stopped = []
    with pytest.raises(pegarrow.Interrupted) as caught:
        pegarrow.analyse(pegarrow.load("triangle"), observer=interrupt)
    assert (caught.value.result.stop, caught.value.result.finishes) == ("interrupted", stopped[0].finishes)


def test_the_command_spends_a_tenth_of_its_time_on_checkpoints(monkeypatch):
    clock, sent = SimpleNamespace(now=0.0), []

    def checkpoint(analysis):
        clock.now += 1
        sent.append(analysis)

    monkeypatch.setattr(analyse_command, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(analyse_command.supervision, "checkpoint", checkpoint)
    observer = analyse_command._Checkpoints()
    for step in range(90):
        observer(step)
        clock.now += 1
    assert sent == list(range(0, 90, 9))
