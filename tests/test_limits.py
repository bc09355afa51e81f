"""Limits and the library's behaviour on a cluster node."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given, settings

import pegarrow
from pegarrow import Answer, Method, PegPuzzle, PegSolution, Stop, Stopped
from pegarrow.core.errors import MissingExtra
from pegarrow.core.limits import default_memory_limit
from pegarrow.drawing import notation
from pegarrow.peg.analysis import groups, window
from pegarrow.peg.greedy import greedy_game
from support import block, peg, peg_puzzles


def test_every_error_survives_a_process_pool():
    counted = pegarrow.count(block(3, 3), time_limit=0)
    for error in (
        pegarrow.Incomplete(counted),
        pegarrow.Interrupted(counted),
        MissingExtra("this", "proofs"),
        pegarrow.InputError("bad", 3, source="file"),
        Stopped(Stop.TIME),
    ):
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))


def test_a_count_of_any_length_is_printed_and_read_back():
    counted = pegarrow.count(block(1, 2), method=Method("vast", "peg", count=lambda *_: 10**5000))
    record = json.loads(json.dumps(pegarrow.to_record(counted)))
    assert record["count"] == str(counted.count) == "1" + "0" * 5000 and record["count"] in repr(counted)
    assert pegarrow.from_record(record).count == 10**5000
    assert notation.claim(counted).startswith("exact: 100,000,")


@pytest.mark.parametrize("method", ["auto", "cpsat-textbook", "sweep", "networkx"])
def test_with_no_goal_a_limit_still_gives_a_game(method):
    for objective in ("pegs", "stuck"):
        result = pegarrow.solve(block(6, 6), objective, method=method, time_limit=0)
        assert (result.status, result.stop) == ("feasible", "time-limit") and result.value < 36
        assert pegarrow.verify(result.puzzle, result).checked


@given(peg_puzzles(7).filter(lambda puzzle: not puzzle.has_goal))
def test_the_greedy_game_goes_on_until_it_is_stuck(puzzle):
    game = greedy_game(puzzle)
    assert puzzle.replay(game, "stuck") == len(puzzle.pegs) - len(game.jumps)


@settings(max_examples=60)
@given(peg_puzzles(8))
def test_the_ways_for_many_pegs_give_the_same_window(puzzle):
    few = window.Window(puzzle)
    with pytest.MonkeyPatch.context() as patch:
        bits = few.bits(puzzle.pegs)
        patch.setattr(groups, "RINGS_FROM", 0)
        patch.setattr(window, "_FEW_CELLS", 0)
        many = window.Window(puzzle)
        assert (many.cells, many.bits(puzzle.pegs)) == (few.cells, bits)


@pytest.mark.parametrize(
    ("membership", "file"),
    [("0::/job/step", "job/memory.max"), ("4:cpu,memory:/job/step", "memory/job/memory.limit_in_bytes")],
)
def test_the_default_memory_limit_respects_the_cgroup(membership, file, tmp_path):
    files = {"proc/self/cgroup": membership, f"sys/fs/cgroup/{file}": str(300 * 2**20)}
    for name, text in (files | {"sys/fs/cgroup/job/step/memory.max": "max"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert default_memory_limit(tmp_path) == 150 < default_memory_limit(tmp_path / "absent")


def test_numpy_integers_from_a_users_method_are_integers():
    def solve(puzzle, question, context):
        context.prove(np.int64(1))
        context.spend(nodes=np.int32(3))
        return Answer("feasible", PegSolution((tuple(map(tuple, np.array([[0, 0], [2, 0]]))),)))

    mine = Method("numpy", "peg", objectives=["pegs"], solve=solve, count=lambda *_: np.int64(1))
    for result in (pegarrow.solve(peg("oo."), method=mine), pegarrow.count(peg("oo."), method=mine)):
        assert pegarrow.from_record(json.loads(json.dumps(pegarrow.to_record(result)))).settled
    level = pegarrow.load("condenser")
    best = pegarrow.solve(level).solution
    assert level.solution({cell: np.int8(n) for cell, n in level.pressed(best).items()}) == best


def test_an_engine_runs_with_nowhere_to_cache_it(monkeypatch):
    from numba.core import caching

    from pegarrow.core.compiling import compiled

    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", [])

    def solve(puzzle, question, context):
        assert compiled()(lambda n: n + 1)(1) == 2
        raise Stopped(Stop.TIME)

    result = pegarrow.solve(
        PegPuzzle([(0, 0)]), method=Method("cold", "peg", objectives=["pegs"], solve=solve)
    )
    assert "compiling" in result.reason
