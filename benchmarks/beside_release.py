"""Rows that hold the engines against those of commit 06fbfab, and two workers against one, as whole processes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

import pegarrow
from benchmarks.bench import PEGARROW, Bench, Entrant, Figure, command, given, seconds, times
from pegarrow.puzzles import Puzzle

_LIMITS = {"time": 3600, "memory": 20_000}
_COUNTERS_LEAD = 4.6  # Over the commit, where both were timed.
ONE, TWO, RELEASE = "one worker", "two workers", "06fbfab"


def with_workers(*words: str) -> list[Entrant]:
    return [command(ONE, *words), command(TWO, *words, "--workers", "2") | {"workers": 2}]


def release(bench: Bench, *words: str) -> Entrant:
    return command(RELEASE, *words, program=given(bench.release, "--release"))


def _medians(
    bench: Bench, row: str, cases: Mapping[str, Puzzle], entrants: Sequence[Entrant], **keys: Any
) -> tuple[pd.Series, pd.Series]:
    runs = bench.by_seed(row, cases, entrants, limits=_LIMITS, **keys).groupby("entrant")
    return runs["capped"].median(), runs["peak_mb"].max()


def ahead(work: str, time: pd.Series, ours: str, beside: str, target: float) -> Figure:
    ratio = time[beside] / time[ours]
    sides = (f"{name} {seconds(time[name])}" for name in (ours, beside))
    return Figure(work, next(sides), next(sides), times(ratio), f"{target}×", ratio >= target)


def central_count(bench: Bench) -> Iterator[Figure]:
    if bench.counter is None:
        peer, target = release(bench, "count"), _COUNTERS_LEAD
    else:
        program = [given(bench.counter, "--counter")]
        peer, target = {"name": bench.counter.name, "command": program, "answer": {"value": r"(\d{15,})"}}, 1
    cases, work = {"english": pegarrow.load("english")}, "Counting the English central game"
    time, memory = _medians(bench, "central-count", cases, [*with_workers("count"), peer], questions="count")
    ours, beside = (f"{name} {seconds(time[name])}, {memory[name]:,.0f} MB" for name in (ONE, peer["name"]))
    ratio = time[peer["name"]] / time[ONE]
    yield Figure(
        work, ours, beside, times(ratio), f"{target}×, under 300 MB", ratio >= target and memory[ONE] < 300
    )
    yield ahead(work, time, TWO, ONE, 1.6)


def french(bench: Bench) -> Iterator[Figure]:
    cases, words = (
        {"french": pegarrow.load("french", vacancy="c1", finish="e1")},
        ("solve", "--objective", "moves"),
    )
    time, _ = _medians(
        bench, "french", cases, [command(ONE, *words), release(bench, *words)], questions="moves"
    )
    yield ahead("French c1 to e1, 20 moves proved", time, ONE, RELEASE, 5)


def listed_puzzles() -> dict[str, Puzzle]:
    return {"arrow": pegarrow.generate_arrow(6, locks=0), "peg": pegarrow.load("english")}


def lister(name: str, limit: int, program: str = PEGARROW) -> Entrant:
    words = [program, "enumerate", "{instance}", "--limit", str(limit)]
    return {"name": name, "command": words, "answer": {"value": r"(\d+) solutions", "proves": False}}


def listing(bench: Bench) -> Iterator[Figure]:
    ours, old = lister(ONE, 100_000), lister(RELEASE, 100_000, given(bench.release, "--release"))
    for kind, puzzle in listed_puzzles().items():
        runs = bench.by_seed(
            f"listing-{kind}", {kind: puzzle}, [ours, old], questions="enumerate", limits=_LIMITS
        )
        if (
            runs["outcome"] != "finished"
        ).any():  # A list that is cut short on purpose never counts as solved.
            raise pegarrow.CheckError(f"a list of {kind} solutions met its limit")
        time = runs.groupby("entrant")["seconds"].median()
        yield ahead(f"Listing 100,000 {kind} solutions", time, ONE, RELEASE, 5)
