"""Rows for the largest jobs that pegarrow can do, each beside commit c1b44c6. All are timed as whole processes."""

from collections.abc import Iterator
from math import isqrt
from typing import Any

import pandas as pd

import pegarrow
from benchmarks.bench import Bench, Entrant, Figure, command, given, instances, seconds, times
from benchmarks.beside_release import ONE, TWO, with_workers
from pegarrow.puzzles import Puzzle

PREVIOUS, PREVIOUS_ON_TWO = "c1b44c6", "c1b44c6 on two workers"
MOVES = ("solve", "--objective", "moves")


def previous(bench: Bench, *words: str) -> Entrant:
    return command(PREVIOUS, *words, program=given(bench.previous, "--previous"))


def _previous_on_two(bench: Bench, *words: str) -> Entrant:
    return previous(bench, *words, "--workers", "2") | {"name": PREVIOUS_ON_TWO, "workers": 2}


def _limits(time: float) -> dict[str, float]:
    return {"time": time, "memory": 16_000}


def _cost(runs: pd.DataFrame, entrant: str) -> str:
    own = runs[runs["entrant"] == entrant]
    unfinished = "" if own["solved"].all() else "over "
    return f"{entrant} {unfinished}{seconds(own['seconds'].median())}, {own['peak_mb'].max():,.0f} MB"


def _speed_up(runs: pd.DataFrame, ours: str, beside: str) -> tuple[str, float]:
    """Return the ratio of the median times, as text and as a number. A run that met its limit makes it a bound."""
    time, solved = runs.groupby("entrant")["seconds"].median(), runs.groupby("entrant")["solved"].all()
    if not solved[ours]:
        return "", 0
    return ("" if solved[beside] else "over ") + times(time[beside] / time[ours]), time[beside] / time[ours]


def scattered(bench: Bench) -> Iterator[Figure]:
    entrants = [command(ONE, "solve"), previous(bench, "solve")]
    for pegs, cells_a_peg in ((200, 8), (1000, 10), (10_000, 14), (1000, 8)):
        side = isqrt(pegs * cells_a_peg)
        cases = {f"{pegs}-{seed}": pegarrow.generate_peg(pegs, side, seed=seed) for seed in range(5)}
        row = f"scattered-{pegs}-{cells_a_peg}"
        runs = bench.by_seed(row, cases, entrants, questions="pegs", limits=_limits(10))
        proved = runs.groupby(["entrant", "case"])["solved"].all().groupby("entrant").sum()
        work = f"Five clouds of {pegs:,} pegs, one cell in {cells_a_peg}, proved in 10 s"
        yield Figure(work, str(proved[ONE]), f"{PREVIOUS} {proved[PREVIOUS]}", "", "all", proved[ONE] == 5)


def huge_arrow_boards(bench: Bench) -> Iterator[Figure]:
    words = ("solve", "--objective", "any")
    now, then = command(ONE, *words), previous(bench, *words)
    smallest = None
    for side, boards, limit, most, quick, slow in (
        (100, 6, 60, None, [now, then], []),
        (200, 6, 120, 6, [now], [then]),
        (500, 2, 300, 50, [], [now, then]),
    ):
        cases = {f"{side}-{seed}": pegarrow.generate_arrow(side, seed=seed) for seed in range(boards)}
        runs = bench.by_seed(f"arrow-{side}", cases, quick, slow, questions="any", limits=_limits(limit))
        ours = runs[runs["entrant"] == ONE]
        smallest = smallest or ours["capped"].median()
        growth = ours["capped"].max() / smallest
        met = (
            None
            if most is None
            else ours["solved"].all() and growth <= most and ours["peak_mb"].max() <= 4000
        )
        yield Figure(
            f"Any solution of {boards} arrow boards of {side}×{side}",
            f"{_cost(runs, ONE)}; the slowest takes {times(growth)} the median of 100×100",
            _cost(runs, PREVIOUS),
            _speed_up(runs, ONE, PREVIOUS)[0],
            f"{most}× that median, in 4 GB" if most else "",
            met,
        )


def _problem(board: str, vacancy: str, finish: str) -> dict[str, Puzzle]:
    return {board: pegarrow.load(board, vacancy=vacancy, finish=finish)}


def _second_worker(work: str, runs: pd.DataFrame) -> Iterator[Figure]:
    """Give our gain from a second worker, and the commit's if it also ran on two."""
    text, ratio = _speed_up(runs, TWO, ONE)
    yield Figure(work, _cost(runs, TWO), _cost(runs, ONE), text, "1.7×", ratio >= 1.7)
    if (runs["entrant"] == PREVIOUS_ON_TWO).any():
        text = _speed_up(runs, PREVIOUS_ON_TWO, PREVIOUS)[0]
        yield Figure(work, _cost(runs, PREVIOUS_ON_TWO), _cost(runs, PREVIOUS), text)


def english_counts(bench: Bench) -> Iterator[Figure]:
    keys: dict[str, Any] = {"questions": "count", "limits": _limits(600)}
    entrants = [command(ONE, "count"), previous(bench, "count")]
    runs = bench.by_seed("count-d4-d4", _problem("english", "d4", "d4"), entrants, **keys)
    work, memory = "Counting the English central game", runs.groupby("entrant")["peak_mb"].max()
    text, ratio = _speed_up(runs, ONE, PREVIOUS)
    met = ratio >= 1 and memory[ONE] < 200
    yield Figure(work, _cost(runs, ONE), _cost(runs, PREVIOUS), text, "no slower, under 200 MB", met)

    entrants = [*with_workers("count"), previous(bench, "count"), _previous_on_two(bench, "count")]
    runs = bench.by_seed("count-c3-f3", _problem("english", "c3", "f3"), entrants, **keys)
    work, memory = "Counting English games from c3 to f3", runs.groupby("entrant")["peak_mb"].max()
    text, ratio = _speed_up(runs, ONE, PREVIOUS)
    met = ratio >= 2 and 2 * memory[ONE] <= memory[PREVIOUS]
    yield Figure(work, _cost(runs, ONE), _cost(runs, PREVIOUS), text, "2×, in half the memory", met)
    yield from _second_worker(work, runs)


def french_count(bench: Bench) -> Iterator[Figure]:
    cases, entrants = _problem("french", "c1", "e1"), [*with_workers("count"), previous(bench, "count")]
    runs = bench.by_seed("french-count", cases, [], entrants, questions="count", limits=_limits(600))
    work, ours = "Counting French games from c1 to e1", runs[runs["entrant"] == ONE]
    met = ours["solved"].all() and ours["capped"].max() <= 300 and ours["peak_mb"].max() <= 6000
    text = _speed_up(runs, ONE, PREVIOUS)[0]
    yield Figure(work, _cost(runs, ONE), _cost(runs, PREVIOUS), text, "5 minutes and 6 GB", met)
    yield from _second_worker(work, runs)


def french_proof(bench: Bench) -> Iterator[Figure]:
    entrants = [*with_workers(*MOVES), previous(bench, *MOVES), _previous_on_two(bench, *MOVES)]
    cases = _problem("french", "c1", "e1")
    runs = bench.by_seed("french-proof", cases, entrants, questions="moves", limits=_limits(600))
    yield from _second_worker("French c1 to e1, 20 moves proved", runs)


def records(bench: Bench) -> Iterator[Figure]:
    """The commit has twice the time, since the target is to be twice as fast."""
    now, then = with_workers(*MOVES)[1], _previous_on_two(bench, *MOVES)
    for name, best in (("triangle-11", 22), ("triangle-12", 25), ("square-9", 30)):
        cases = instances(f"peg-fewest-moves/record-{name}")
        ours = bench.by_seed(name, cases, [], [now], questions="moves", limits={"time": 60})
        theirs = bench.by_seed(f"{name}-previous", cases, [], [then], questions="moves", limits={"time": 120})
        yield Figure(
            f"Moves for `record-{name}` on two workers, median",
            f"{ours['value'].median():g} in 60 s",
            f"{PREVIOUS} {theirs['value'].median():g} in 120 s",
            "",
            str(best),
            ours["value"].median() <= best,
        )


def central_game_by_cpsat(bench: Bench) -> Iterator[Figure]:
    cases = {"english": pegarrow.load("english")}
    words = (*MOVES, "--method", "cpsat")
    entrants = [command(ONE, *words), previous(bench, *words)]
    runs = bench.by_seed("cpsat-central", cases, [], entrants, questions="moves", limits=_limits(3600))
    text, ratio = _speed_up(runs, ONE, PREVIOUS)
    work = "`cpsat` finds and proves the central game's 18 moves"
    yield Figure(work, _cost(runs, ONE), _cost(runs, PREVIOUS), text, "4×", ratio >= 4)
