"""What makes large boards quick, each part against a simple version, and how often a large board checks its limits."""

import random
import sys
from itertools import pairwise, product

import networkx as nx
import pytest
from hypothesis import given, settings

import pegarrow
from pegarrow import ArrowPuzzle, Context, Objective, Question, Task, generate_arrow
from pegarrow.arrow.analysis import graph
from pegarrow.arrow.analysis.algebra import Algebra, directions_along
from pegarrow.arrow.analysis.analysis import Analysis
from pegarrow.arrow.analysis.matching import in_no_matching
from pegarrow.arrow.analysis.vectors import pack
from pegarrow.arrow.strategies import patching, repair
from pegarrow.arrow.strategies.covers import CycleCover
from pegarrow.arrow.strategies.loops import Loops
from pegarrow.arrow.strategies.narrowing import narrowed
from pegarrow.arrow.strategies.shifts import CongruenceSums, Ladder
from pegarrow.core.chance import Chance
from support import arrow, arrow_puzzles, referee


def unlimited():
    pass


def analyse(puzzle):
    return Analysis(puzzle, Context(Question(Task.SOLVE, Objective.ANY), puzzle.replay, "test"))


def thinned(seed):
    """A board and some of its arcs."""
    chance = random.Random(seed)
    puzzle = generate_arrow(chance.randint(2, 6), chance.randint(2, 6), locks=chance.random() / 2, seed=seed)
    arcs, share = graph.possible_arrows(puzzle), chance.random() / 4
    arcs.remove_edges_from([arc for arc in arcs.edges if chance.random() < share])
    return puzzle, arcs


def most_successors(edges):
    sides = nx.Graph((("out", a), ("in", b)) for a, b in edges)
    return len(nx.bipartite.hopcroft_karp_matching(sides, [n for n in sides if n[0] == "out"])) // 2


@pytest.mark.parametrize("seed", range(30))
def test_the_matching_stays_as_large_as_networkx_finds_while_arcs_go(seed):
    puzzle, arcs = thinned(seed)
    while arcs.number_of_edges():
        successor = graph.matching(arcs, unlimited)
        assert all(arcs.has_edge(*arc) for arc in successor.items())
        assert len(set(successor.values())) == len(successor) == most_successors(arcs.edges)
        crowd = graph.hall_violator(puzzle, arcs)
        assert bool(crowd) == (len(successor) < len(arcs) - 1)
        assert not crowd or len({b for a in crowd for b in arcs[a]}) < len(crowd)
        arcs.remove_edges_from(list(successor.items())[::2])


def test_pruning_removes_exactly_the_arcs_that_are_in_no_matching():
    removed = 0
    for _, arcs in map(thinned, range(25)):
        successor = graph.matching(arcs, unlimited)
        if len(successor) == len(arcs) - 1:
            edges = list(arcs.edges)
            rest = {(a, b): most_successors(e for e in edges if e[0] != a and e[1] != b) for a, b in edges}
            useless = {arc for arc in edges if rest[arc] < len(arcs) - 2}
            assert set(in_no_matching(dict(arcs.adjacency()), successor, unlimited)) == useless
            removed += len(useless)
    assert removed > 50


def test_a_cut_vertex_is_found_over_one_way_arcs():
    puzzle = ArrowPuzzle([[0, 0, 0], [None, 4, None], [0, 0, 0]], (0, 0), (2, 0), locked=[(1, 1)])
    assert graph.cut_vertex(puzzle, graph.possible_arrows(puzzle)) == ((1, 1), {(0, 2), (1, 2), (2, 2)})


def test_a_shift_is_the_change_in_the_error():
    puzzle, chance = generate_arrow(14, locks=0.4), random.Random(0)
    sums = CongruenceSums(Algebra(puzzle).congruences(), unlimited)
    for _ in range(20):
        before, after = ({cell: chance.randrange(8) for cell in puzzle.arrows} for _ in range(2))
        (shift,) = sums.shifts(before, [after])
        assert sums.error(before) + shift & sums.mask == sums.error(after) != 0


@pytest.mark.parametrize("seed", range(10))
def test_a_ladder_cancels_exactly_the_errors_that_its_rungs_can(seed):
    chance, mask = random.Random(seed), pack([7, 1, 3, 7])
    ladder = Ladder(mask)
    for key in range(chance.randint(8, 24)):
        shifts = (chance.choice([1, 2, 4]) * pack(chance.choices(range(8), k=4)) & mask for _ in range(3))
        ladder.offer(key, {shift: (key, shift) for shift in shifts})
    span = {0}
    for shift, _ in ladder._rungs:
        span |= {total + shift & mask for total in span}
    assert len(span) == 2 ** len(ladder._rungs) > 2
    for error in map(pack, product(range(8), range(2), range(4), range(8))):
        assert (not ladder.lacking(error)) == (error in span)
        if error in span:
            chosen = ladder.cancel(error)
            assert len(dict(chosen)) == len(chosen) and not error + sum(dict(chosen).values()) & mask


@pytest.mark.parametrize("seed", range(10))
def test_loops_agree_with_walking_round_them(seed):
    chance, cells = random.Random(seed), [(x, 0) for x in range(60)]
    successor = dict(zip(cells, chance.sample(cells, 60), strict=True))
    loops = Loops(successor, unlimited)

    def walk(first):
        loop = [first]
        while successor[loop[-1]] != first:
            loop.append(successor[loop[-1]])
        return loop

    for _ in range(9):
        neighbourhood = chance.sample(cells, 6)
        begins = [successor[cell] for cell in neighbourhood]
        walked = {begin: next(cell for cell in walk(begin) if cell in neighbourhood) for begin in begins}
        assert loops.segment_ends(neighbourhood) == walked
        changes = dict(zip(neighbourhood, chance.sample(begins, 6), strict=True))
        successor |= changes
        made = [min(walk(cell)) for cell in loops.change(changes)]
        assert sorted(made) == sorted({min(walk(cell)) for cell in neighbourhood})
        assert sorted(cell for first in loops.one_of_each() for cell in walk(first)) == cells
        for cell in cells:
            assert list(loops.cells_from(cell)) == walk(cell) and loops.size(cell) == len(walk(cell))
            assert {c for c in cells if loops.loop_of(c) == loops.loop_of(cell)} == set(walk(cell))


def test_narrowing_keeps_the_arcs_of_every_solution():
    removed = 0
    for seed in range(25):
        analysis = analyse(generate_arrow(4, locks=0.4, seed=seed))
        ways, _ = narrowed(analysis, analysis.congruences)
        for path in graph.hamiltonian_paths(
            analysis.puzzle, graph.possible_arrows(analysis.puzzle), unlimited
        ):
            assert not any(analysis.algebra.solutions(path)) or all(b in ways[a] for a, b in pairwise(path))
        removed += analysis.arcs.number_of_edges() - sum(map(len, ways.values()))
    assert removed > 5


@pytest.mark.parametrize("prune", [True, False])
def test_repair_agrees_with_backtracking(prune):
    def agrees(puzzle):
        result = pegarrow.solve(puzzle, "any", method="cpsat-repair", switches={"prune": prune})
        assert result.status == referee(puzzle, "any").status

    agrees(arrow("R* R*", (0, 0), (1, 0), "D"))  # There is a path, but the goal is locked the wrong way.
    settings(max_examples=60)(given(arrow_puzzles(7))(agrees))()


@pytest.mark.parametrize("without", [None, "_swap", "_join"])
@pytest.mark.parametrize("seed", range(3))
def test_a_patched_path_meets_its_congruences(monkeypatch, seed, without):
    """Without swaps, neighbourhoods must join every loop. Without those too, the loops must be opened."""
    if without:
        monkeypatch.setattr(patching, without, lambda *_: {})
    puzzle = generate_arrow(16, locks=0.4, seed=seed)
    analysis = analyse(puzzle)
    short = [c for c in analysis.congruences if len(c.weights) <= 24]
    cover = CycleCover(analysis, *narrowed(analysis, short), short, Chance(0))
    assert cover.mend()
    path = patching.patched_path(cover)
    graph.check_path(puzzle, graph.possible_arrows(puzzle), path)
    assert short and all(c.holds(analysis.known | directions_along(path)) for c in short)


def test_a_ladder_mends_the_long_congruences_as_on_a_vast_board(monkeypatch):
    monkeypatch.setattr(repair, "SCHEDULE", repair.Schedule(pooled_bits=0, segments_per_bit=0))
    monkeypatch.delattr(repair, "decide")  # The complete model must not be needed.
    rerouted, cancel = [], Ladder.cancel
    monkeypatch.setattr(Ladder, "cancel", lambda *given: rerouted.append(cancel(*given)) or rerouted[-1])
    for puzzle in (generate_arrow(24), generate_arrow(24, locks=0)):
        assert pegarrow.solve(puzzle, "any", method="cpsat-repair").status == "feasible"
    assert max(map(len, rerouted)) > 1


@pytest.mark.parametrize("seed", [84, 92, 136])
def test_rerouting_does_not_turn_a_cell_that_a_short_congruence_has_fixed(monkeypatch, seed):
    """On these boards, an arc that narrowing has removed would mend the long congruences and break a short one."""
    schedule = repair.Schedule(short_cells=4, local_cells=0, pooled_bits=0, segments_per_bit=0)
    monkeypatch.setattr(repair, "SCHEDULE", schedule)
    puzzle = generate_arrow(10, locks=0.4, seed=seed)
    assert pegarrow.solve(puzzle, "any", method="cpsat-repair").status == "feasible"


@pytest.mark.slow
@pytest.mark.parametrize("locks", [0.25, 0.5, 0.7])
def test_a_large_board_needs_no_complete_model(monkeypatch, locks):
    monkeypatch.delattr(repair, "decide")
    assert pegarrow.solve(generate_arrow(80, locks=locks), "any").status == "feasible"


def test_no_call_into_networkx_runs_long_without_a_check(monkeypatch):
    """Work is counted in calls from within networkx, whose algorithms know nothing of limits."""
    analysis, calls = analyse(generate_arrow(24, locks=0.1)), [0]
    monkeypatch.setattr(analysis.context, "check", lambda: calls.append(0))
    assert not analyse(generate_arrow(3)).refutation  # networkx compiles its decorators at first use.

    def count(frame, event, argument):
        calls[-1] += event in ("call", "c_call") and "networkx" in frame.f_code.co_filename

    sys.setprofile(count)
    try:
        assert not analysis.refutation
    finally:
        sys.setprofile(None)
    assert sum(calls) > 20 * 24**2 and max(calls) < 3 * 24**2
