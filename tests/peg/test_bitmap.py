"""The bitmap count, against backtracking and the sweep, with chunks so small that every table has several rows."""

import tracemalloc
from itertools import combinations

import pytest
from hypothesis import given, settings

import pegarrow
from pegarrow import PegPuzzle, Stop
from pegarrow.peg import portfolio
from pegarrow.peg.analysis.window import Window
from pegarrow.peg.puzzle import can_end_early
from pegarrow.peg.search.bitmap import layout, method
from support import block, graph_puzzles, peg, peg_puzzles


@pytest.fixture(autouse=True)
def small_chunks_and_limbs(monkeypatch):
    monkeypatch.setattr(layout, "CHUNK_BITS", 3)
    monkeypatch.setattr(method, "LIMB_BITS", 5)


def by_bitmap(puzzle, **options):
    counted = pegarrow.count(puzzle, method="bitmap", **options)
    assert counted.status == "exact"
    return counted.count


@settings(max_examples=60)
@given((peg_puzzles(7) | graph_puzzles(8)).filter(lambda p: p.holes is not None and not can_end_early(p)))
def test_counts_are_those_of_backtracking(puzzle):
    assert by_bitmap(puzzle) == pegarrow.count(puzzle, method="backtracking").count


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize(("vacancy", "games"), [("a1", 29760), ("a3", 85258), ("b3", 1550)])
def test_the_triangle(vacancy, games, workers):
    assert by_bitmap(pegarrow.load("triangle", vacancy=vacancy), workers=workers) == games


@pytest.mark.parametrize("lattice", ["square", "triangular", "diagonal"])
def test_every_finish_of_a_board_with_several_chunks(lattice):
    start = peg("o.ooo/ooooo/ooooo", lattice=lattice)
    puzzles = [PegPuzzle(start.pegs, start.holes, lattice, target=[hole]) for hole in sorted(start.holes)]
    counts = [pegarrow.count(puzzle, method="sweep").count for puzzle in [start, *puzzles]]
    assert [by_bitmap(puzzle) for puzzle in [start, *puzzles]] == counts and any(counts)


def test_more_jumps_than_a_word_has_bits():
    puzzle = PegPuzzle(range(7), edges=combinations(range(8), 2))
    assert by_bitmap(puzzle) == pegarrow.count(puzzle, method="sweep").count


@pytest.mark.parametrize(
    ("puzzle", "cause"),
    [
        (block(2, 2), "bounded"),
        (pegarrow.load("wiegleb"), "42 holes"),
        (peg("oo.", "??o"), "one position"),
        (peg("#".join(["oo."] * 7)), "position classes"),
    ],
)
def test_it_says_why_it_declines(puzzle, cause):
    counted = pegarrow.count(puzzle, method="bitmap")
    assert (counted.status, counted.stop) == ("at-least", Stop.METHOD) and cause in counted.reason


def test_a_bitmap_that_does_not_fit_is_refused_at_once():
    counted = pegarrow.count(
        pegarrow.load("french", vacancy="c1", finish="e1"), method="bitmap", memory_limit=2000
    )
    assert (counted.status, counted.stop) == ("at-least", Stop.MEMORY)


def test_auto_gives_it_a_whole_game_with_no_symmetry(monkeypatch):
    monkeypatch.setattr(portfolio, "BITMAP_BOARDS", [(15, 1)])
    counts = [pegarrow.count(pegarrow.load("triangle", vacancy=vacancy)) for vacancy in ("a2", "a1")]
    assert [(each.method, each.count) for each in counts] == [("bitmap", 14880), ("sweep", 29760)]


def test_auto_leaves_a_narrow_board_to_the_sweep():
    line = peg("oo." + "o" * 37)  # Its bitmap would take 32 GB.
    counted = pegarrow.count(line, memory_limit=4000)
    assert (counted.status, counted.method) == ("exact", "sweep") and "bitmap" not in counted.stages
    assert counted.count == pegarrow.count(line, method="backtracking").count


def test_auto_goes_on_with_the_sweep_if_the_bitmap_does_not_fit(monkeypatch):
    monkeypatch.setattr(portfolio, "BITMAP_LEVEL_SHARE", 0)
    counted = pegarrow.count(peg("oo." + "o" * 37), memory_limit=4000)
    assert (counted.status, counted.method) == ("exact", "sweep")


def test_the_tables_of_a_dense_graph_take_under_a_byte_for_each_word_and_jump(monkeypatch):
    monkeypatch.setattr(layout, "CHUNK_BITS", 16)
    window = Window(PegPuzzle(range(15), edges=combinations(range(16), 2)))
    laid_out = layout.Layout(window)
    tracemalloc.start()
    laid_out.steps(False, lambda: None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < laid_out.words * len(window.jumps)
