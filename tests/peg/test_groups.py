"""Groups that cannot meet, and every question that is answered group by group, against plain backtracking."""

from collections import Counter
from functools import cache
from itertools import islice, pairwise
from math import factorial, prod

import pytest

import pegarrow
from pegarrow import Context, Objective, PegPuzzle, PegSolution
from pegarrow.core.chance import Chance
from pegarrow.peg import portfolio
from pegarrow.peg.analysis import groups as grouping
from pegarrow.peg.analysis.groups import golden_groups, groups
from pegarrow.peg.backtracking import positions
from pegarrow.peg.board import play
from pegarrow.peg.puzzle import puzzle_on
from pegarrow.peg.search import packing
from pegarrow_runners.audit import audit
from pegarrow_runners.audit.peg_puzzles import random_groups, random_peg
from pegarrow_runners.audit.puzzles import stream
from support import peg, referee

SIZES = [range(12), pytest.param(range(12, 60), marks=pytest.mark.slow)]


def as_a_graph(puzzle):
    """The start of a bounded puzzle, on a graph with a line for each jump."""
    lines = [tuple(map(str, jump)) for jump in puzzle.board.jumps_within(puzzle.holes) if jump[0] < jump[2]]
    return PegPuzzle(map(str, puzzle.pegs), map(str, puzzle.holes), lines=lines)


def on_a_tree(chance):
    """A few pegs on a path with some side branches."""
    edges = [*pairwise(range(14)), *((chance.below(14), leaf) for leaf in range(14, 17))]
    return PegPuzzle(chance.shuffled(range(17))[:7], edges=edges)


@cache
def drawn(seed):
    chance = Chance(seed)
    if seed % 8 == 0:
        return on_a_tree(chance)
    puzzle = random_groups(chance, 6 + seed % 3)
    return as_a_graph(puzzle) if seed % 4 == 1 and puzzle.holes else puzzle


def reachable(board, pegs):
    return [position for position, _ in positions(puzzle_on(board, pegs), Context(None, None, "test"))]


def every_game(puzzle, position, made=()):
    yield PegSolution(made), position
    for jump in puzzle.jumps(position):
        yield from every_game(puzzle, play(position, jump), (*made, jump))


def values_of(puzzle, objective):
    """Every solution with its value, by the rules alone."""
    games = dict(every_game(puzzle, puzzle.pegs))
    fewest = min(map(len, games.values()))
    counts = {"pegs": lambda end: True, "stuck": lambda end: not any(puzzle.jumps(end))}.get(
        objective, puzzle.meets_goal if puzzle.has_goal else lambda end: len(end) == fewest
    )
    return {game: puzzle.replay(game, objective) for game, end in games.items() if counts(end)}


@pytest.mark.parametrize("steps", [0, 60, grouping.TIGHT_STEPS_A_PEG])
def test_each_group_stays_in_its_window_and_plays_alone(steps, monkeypatch):
    monkeypatch.setattr(grouping, "TIGHT_STEPS_A_PEG", steps)
    kinds = Counter()
    for puzzle in map(drawn, range(120)):
        if found := groups(puzzle):
            alone = [reachable(puzzle.board, group.pegs) for group in found]
            assert all(set().union(*own) <= group.window for group, own in zip(found, alone, strict=True))
            assert prod(map(len, alone)) == len(reachable(puzzle.board, puzzle.pegs))
            kinds.update(group.is_tight for group in found if len(group.pegs) > 1)
    assert (kinds[True] > 20, kinds[False] > 20) == (steps > 0, steps <= 60)


def test_groups_that_just_meet_and_that_just_do_not():
    assert groups(peg("oo..oo", unbounded=True)) is None
    assert len(groups(peg("oo...o.o", unbounded=True))) == 3
    beside = peg("oo.o/..../.o.o", unbounded=True)
    assert len(groups(beside)) > len(golden_groups(beside))


def test_campaigns_draw_puzzles_with_several_groups_that_can_move():
    found = (groups(puzzle) or [] for puzzle in islice(stream("peg", Chance(0)), 240))
    assert sum(sum(len(group.pegs) > 1 for group in each) > 1 for each in found) >= 12


@pytest.mark.parametrize("puzzles", SIZES)
def test_every_value_is_counted_and_listed(puzzles):
    for puzzle in map(drawn, puzzles):
        plain = values_of(puzzle, "any")
        assert pegarrow.count(puzzle).count == len(plain)
        assert Counter(pegarrow.solutions(puzzle)) == Counter(plain.keys())
        for objective in set(puzzle.objectives) - {Objective.ANY}:
            values = values_of(puzzle, objective)
            ordered = sorted(values.values(), reverse=objective.sign < 0)
            counts = [(each.value, each.count) for each in pegarrow.count_by_value(puzzle, objective)]
            assert counts == list(Counter(ordered).items())
            assert pegarrow.count(puzzle, objective).count == sum(count for _, count in counts[:1])
            listed = pegarrow.k_best(puzzle, len(values) + 1, objective)
            assert [values[game] for game in listed] == ordered and set(listed) == set(values)


def test_whole_moves_interleave_and_longer_games_do_not_add():
    twice = peg("oo.o.........oo.o", unbounded=True)
    counts = {each.value: each.count for each in pegarrow.count_by_value(twice, "moves")}
    assert counts == Counter(values_of(twice, "moves").values())
    assert (sum(counts.values()), counts[2]) == (24, 2)


def test_an_audit_may_ask_for_any_value_with_no_best_game_in_hand():
    puzzles = [peg("oo.o.........oo.o", unbounded=True), PegPuzzle([(0, 0)], target=[(9, 1)])]
    report = audit(puzzles, ["auto"], questions=[f"count:moves={value}" for value in (1, 2, 3)])
    assert report.passed and [row.verdict for row in report.rows if row.method == "auto"] == ["agrees"] * 6


def test_a_group_may_pass_through_its_own_goal():
    pegs = [(0, 0), (1, 0), (3, 0), (20, 0), (21, 0)]
    puzzle = PegPuzzle(pegs, target=[(22, 0)], dont_care=[(x, 0) for x in (0, 1, 3, 4)])
    assert pegarrow.count(puzzle).count == len(values_of(puzzle, "any")) > 1
    assert {each.status for each in pegarrow.analyse(puzzle).jumps} == {"feasible", "infeasible"}


@pytest.mark.parametrize("puzzles", SIZES)
@pytest.mark.parametrize("quick_stages", [portfolio.QUICK, []])
def test_each_jump_is_judged_within_its_group(puzzles, quick_stages, monkeypatch):
    monkeypatch.setattr(portfolio, "QUICK", quick_stages)
    for puzzle in filter(groups, map(drawn, puzzles)):
        analysis = pegarrow.analyse(puzzle)
        assert analysis.settled and not analysis.finishes
        assert sorted(each.jump for each in analysis.jumps) == sorted(puzzle.jumps(puzzle.pegs))
        for each in analysis.jumps:
            known = referee(pegarrow.after(puzzle, PegSolution([each.jump])))
            assert (each.status, each.value) == (known.status, known.value)
            assert each.game is None if known.solution is None else each.game.jumps[0] == each.jump


@pytest.mark.parametrize("puzzles", [100, pytest.param(600, marks=pytest.mark.slow)])
def test_packing_agrees_with_backtracking_even_where_families_conflict(puzzles, monkeypatch):
    outcomes, try_to_play = [], packing._Player.play
    monkeypatch.setattr(
        packing._Player, "play", lambda *given: outcomes.append(try_to_play(*given)) or outcomes[-1]
    )
    for seed in range(puzzles):
        start = random_peg(Chance(seed), 7) if seed % 2 else pegarrow.generate_peg(9, (7, 3), seed=seed)
        puzzle = puzzle_on(start.board, start.pegs)
        result = pegarrow.solve(puzzle, method="packing")
        assert (result.status, result.value) == ("optimal", referee(puzzle).value)
    assert {1, 2} <= {len(each) for each in outcomes if not isinstance(each, PegSolution)}


def test_auto_goes_on_when_packing_is_over_its_budget(monkeypatch):
    monkeypatch.setattr(packing, "_STEPS_A_STATE", 10**9)
    puzzle = peg("oo.o.oo.o", unbounded=True)
    result = pegarrow.solve(puzzle)
    assert (result.status, result.value) == ("optimal", referee(puzzle).value)
    assert "packing" not in result.stages


def test_a_cloud_is_solved_analysed_and_listed():
    cloud = pegarrow.generate_peg(150, 36, seed=2)
    result = pegarrow.solve(cloud)
    assert result.status == "optimal" and result.value == pegarrow.solve(cloud, method="packing").value
    assert min(each.value for each in pegarrow.analyse(cloud).jumps) == result.value
    assert {cloud.replay(game, "pegs") for game in pegarrow.k_best(cloud, 5)} == {result.value}


def test_many_pairs_are_counted_by_the_formula():
    pairs = PegPuzzle([(10 * n + x, 0) for n in range(60) for x in (0, 1)])
    for objective in (None, "stuck"):
        assert pegarrow.count(pairs, objective).count == 2**60 * factorial(60)


@pytest.mark.slow
def test_packing_agrees_with_the_sweep_on_the_groups_of_a_cloud():
    found = groups(pegarrow.generate_peg(1000, 89, seed=1))
    puzzles = [PegPuzzle(group.pegs) for group in found if 11 <= len(group.pegs) <= 20]
    assert len(puzzles) > 3
    for puzzle in puzzles:
        assert pegarrow.solve(puzzle, method="packing").value == pegarrow.solve(puzzle, method="sweep").value


@pytest.mark.parametrize("solvable", [False, True])
def test_the_generator_takes_a_rectangle_too_large_to_list(solvable):
    puzzle = pegarrow.generate_peg(40, (10**6, 7), solvable=solvable, seed=1)
    assert len(puzzle.pegs) == 40 and all(0 <= x < 10**6 and 0 <= y < 7 for x, y in puzzle.pegs)
    assert pegarrow.parse(pegarrow.dumps(puzzle)) == puzzle


def test_k_best_tries_no_value_that_a_group_cannot_have():
    """Each walled-in pair might seem to have two values, which would make 2^25 ways to share out an excess."""
    pairs = [(3 * number + x, 0) for number in range(25) for x in (0, 1)]
    assert list(pegarrow.k_best(PegPuzzle(pairs, pairs), 2, "stuck")) == [PegSolution(())]
