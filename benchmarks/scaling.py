"""Rows that hold pegarrow against itself: a second worker, and ten times the input."""

from collections.abc import Iterator
from itertools import pairwise

import pandas as pd

import pegarrow
from benchmarks.bench import ARROW_LARGE, PEG_TASK, Absent, Bench, Figure, instances, seconds, times
from benchmarks.beside_release import listed_puzzles, lister
from benchmarks.beside_textbook import english_problems
from pegarrow.puzzles import Puzzle
from pegarrow_runners.study.provenance import usable_cores


def workers(bench: Bench) -> Iterator[Figure]:
    if usable_cores() < 2:
        raise Absent("there is only one core")
    sets: dict[str, dict[str, Puzzle]] = {
        "pegs": instances(PEG_TASK) | {f"{n}": pegarrow.generate_peg(n, 6, seed=n) for n in (14, 16)},
        "any": dict([*english_problems().items()][::3] + [*instances(ARROW_LARGE).items()][:6]),
        "presses": {f"5x5-{seed}": pegarrow.generate_arrow(5, seed=seed) for seed in range(4)},
    }
    entrants = [
        {"name": f"{method} {n}", "method": method, "workers": n}
        for method in ("cpsat", "auto")
        for n in (1, 2)
    ]
    for question, cases in sets.items():
        runs = bench.by_seed("workers", cases, entrants, questions=question)
    total = runs.groupby(["entrant", "seed"])["capped"].sum().groupby("entrant").mean()
    for method in ("cpsat", "auto"):
        one, two = total[f"{method} 1"], total[f"{method} 2"]
        yield Figure(
            f"`{method}` on {runs['case'].nunique()} mixed cases, total",
            f"two workers {seconds(two)}",
            f"one worker {seconds(one)}",
            f"{one / two:.2f}×",
            "at most 10% slower",
            two <= 1.1 * one,
        )


def _tenfold(work: str, runs: pd.DataFrame) -> Iterator[Figure]:
    # A method that stops itself at a limit counts as finished, so ask whether it settled its question.
    # A list that is cut short on purpose settles nothing.
    if not (runs["solved"] | (runs["question"] == "enumerate") & (runs["outcome"] == "finished")).all():
        raise pegarrow.CheckError(f"{work}: a run met its limit, so its growth is unknown")
    medians = runs.groupby("size")[["seconds", "peak_mb"]].median()
    for small, large in pairwise(medians.itertuples()):
        ours, beside = (f"{n.Index:,}: {seconds(n.seconds)}, {n.peak_mb:,.0f} MB" for n in (large, small))
        growth = f"{times(large.seconds / small.seconds)} time, {times(large.peak_mb / small.peak_mb)} memory"
        yield Figure(work, ours, beside, growth)


def growth(bench: Bench) -> Iterator[Figure]:
    seeds = list(range(bench.seeds))
    keys = {"entrants": "auto", "limits": {"time": 600}}
    boards = {"generator": "arrow", "sizes": [10, 32, 100], "seeds": seeds}
    yield from _tenfold(
        "Arrow cells", bench.run("growth-arrow", [{"instances": boards, "questions": "any", **keys}])
    )
    scattered = [  # One cell in 20 has a peg, so the groups stay small.
        {"generator": "peg", "sizes": n, "within": round((20 * n) ** 0.5), "seeds": seeds}
        for n in (100, 1000, 10_000)
    ]
    yield from _tenfold("Scattered pegs", bench.run("growth-peg", [{"instances": scattered, **keys}]))
    listers = [lister(str(n), n) for n in (1000, 10_000, 100_000)]
    for kind, puzzle in listed_puzzles().items():
        row = f"growth-{kind}-list"
        study = {"instances": bench.copies(row, {kind: puzzle}, 0), "questions": "enumerate"}
        runs = bench.run(row, [keys | study | {"entrants": listers, "seeds": seeds}])
        yield from _tenfold(
            f"{kind.title()} solutions listed, whole process", runs.assign(size=runs["entrant"].map(int))
        )
