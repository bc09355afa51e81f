"""Rows that hold `cpsat` against `cpsat-textbook`, on build and solve time. A run at the limit counts 60 s."""

from collections.abc import Iterator, Mapping
from statistics import geometric_mean

import pegarrow
from benchmarks.bench import ARROW_LARGE, PEG_TASK, Bench, Figure, instances, seconds, times
from pegarrow.puzzles import Puzzle

# Up to symmetry, every solvable problem with one vacancy and one last peg.
_ENGLISH = {
    "c1": "c1 c4 c7 f4",
    "c2": "c2 c5 f5",
    "c3": "c3 f3",
    "d1": "a4 d1 d4 d7",
    "d2": "a5 d2 d5",
    "d3": "a3 d3 d6",
    "d4": "d1 d4",
}


def english_problems() -> dict[str, Puzzle]:
    return {
        f"{vacancy}-to-{finish}": pegarrow.load("english", vacancy=vacancy, finish=finish)
        for vacancy, finishes in _ENGLISH.items()
        for finish in finishes.split()
    }


def _against_textbook(
    bench: Bench,
    row: str,
    work: str,
    cases: Mapping[str, Puzzle],
    target: int,
    *,
    total: bool = False,
    textbook_is_slow: bool = False,
) -> Figure:
    """Compare the `total` times for the fewest pegs, or else the geometric means for any solution."""
    entrants, slow = (
        (["cpsat"], ["cpsat-textbook"]) if textbook_is_slow else (["cpsat-textbook", "cpsat"], [])
    )
    runs = bench.by_seed(
        row, cases, entrants, slow, questions="pegs" if total else "any", limits={"time": 60}
    )
    overall = (
        runs.groupby(["case", "entrant"])["capped"].mean().unstack().apply(sum if total else geometric_mean)
    )
    ours, beside = (
        f"`{name}` {seconds(overall[name])}, {solved.sum()} of {len(solved)} runs"
        for name in ("cpsat", "cpsat-textbook")
        for solved in [runs.loc[runs["entrant"] == name, "solved"]]
    )
    ratio = overall["cpsat-textbook"] / overall["cpsat"]
    work += ", total" if total else ", geometric mean"
    return Figure(work, ours, beside, times(ratio), f"{target}×", ratio >= target)


def peg_task(bench: Bench) -> Iterator[Figure]:
    work = "18 cases of the peg task"
    yield _against_textbook(bench, "peg-task", work, instances(PEG_TASK), 10, total=True)


def peg_english(bench: Bench) -> Iterator[Figure]:
    yield _against_textbook(bench, "peg-english", "21 English problems, any solution", english_problems(), 30)


def arrow_large(bench: Bench) -> Iterator[Figure]:
    work = "9 arrow boards of 12×12 to 50×50, any solution"
    yield _against_textbook(bench, "arrow-large", work, instances(ARROW_LARGE), 20, textbook_is_slow=True)
