"""Rows for the two hardest questions: fewest moves by CP-SAT alone, and fewest presses."""

from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

import pegarrow
from benchmarks.bench import Bench, Figure, command, given, instances, seconds
from benchmarks.beside_release import ONE, RELEASE, TWO, ahead, release, with_workers
from benchmarks.largest_jobs import MOVES, PREVIOUS, previous
from pegarrow.puzzles import Puzzle
from pegarrow_runners import suites


def _boards(side: int, number: int = 10) -> dict[str, Puzzle]:
    return {f"{side}x{side}-{seed}": pegarrow.generate_arrow(side, seed=seed) for seed in range(number)}


def cpsat_moves(bench: Bench) -> Iterator[Figure]:
    selection = "peg-fewest-moves/english-*"
    words = (*MOVES, "--method", "cpsat")
    entrants = [command("cpsat", *words), *([previous(bench, *words)] if bench.previous else [])]
    runs = bench.by_seed(
        "cpsat-moves", instances(selection), [], entrants, questions="moves", limits={"time": 60}
    )
    best = {case.name.partition("/")[2]: case.answer for case in suites.cases(selection)}
    over = (runs["value"] - runs["case"].map(best)).groupby(runs["entrant"])
    said = {
        name: f"`{name}` {own.median():g} over in the median, at most {own.max():g}; "
        f"{runs['solved'][own.index].sum()} proved"
        for name, own in over
    }
    work, met = "21 English problems, fewest moves in 60 s", over.max()["cpsat"] <= 2
    yield Figure(work, said["cpsat"], said.get(PREVIOUS, "the optimum"), "", "at most 2 over", met)


def _proved(
    bench: Bench, row: str, work: str, cases: dict[str, Puzzle], method: str, limit: int, least: int
) -> Figure:
    question = "presses" if next(iter(cases.values())).kind == "arrow" else "moves"
    runs = bench.by_seed(row, cases, [method], questions=question, limits={"time": limit})
    proved = runs.groupby("case")["solved"].all()
    slowest = f", the slowest in {seconds(runs.loc[runs['solved'], 'seconds'].max())}" * bool(proved.any())
    ours = f"`{method}` proves {proved.sum()} of {len(proved)}{slowest}"
    return Figure(f"{work} in {limit} s", ours, "", "", f"{least} proved", proved.sum() >= least)


def cpsat_ipc(bench: Bench) -> Iterator[Figure]:
    files = sorted(Path(given(bench.pddl, "--pddl")).glob("p*.pddl"))
    cases = {file.stem: pegarrow.load(file) for file in files}
    yield _proved(bench, "cpsat-ipc", "IPC fewest moves", cases, "cpsat", 60, len(cases))


def presses(bench: Bench) -> Iterator[Figure]:
    entrants = [*with_workers("solve"), release(bench, "solve")]
    runs = bench.by_seed("presses", _boards(7), entrants, questions="presses", limits={"time": 120})
    time = runs.groupby("entrant")["capped"].apply(geometric_mean)
    work = "Fewest presses on ten 7×7 boards, geometric mean"
    yield ahead(work, time, ONE, RELEASE, 5)
    yield ahead(work, time, TWO, ONE, 1.6)


def presses_8x8(bench: Bench) -> Iterator[Figure]:
    yield _proved(bench, "presses-8x8", "Fewest presses on ten 8×8 boards", _boards(8), "auto", 120, 5)


def cpsat_presses(bench: Bench) -> Iterator[Figure]:
    cases = instances("arrow-fewest-presses/quarter-7x7*")
    yield _proved(
        bench, "cpsat-presses", "Fewest presses on the suite's 7×7 boards", cases, "cpsat", 120, len(cases)
    )


def intervals(bench: Bench) -> Iterator[Figure]:
    for question in ("presses", "buttons"):
        runs = bench.by_seed(
            f"interval-{question}", _boards(20, 2), [], ["auto"], questions=question, limits={"time": 60}
        )
        ends = ", ".join(f"{run.bound:.0f} to {run.value:.0f}" for run in runs.itertuples())
        met = runs["bound"].min() >= 200 and runs["value"].max() < 750
        target = ("bound 200, value under 750", met) if question == "presses" else ()
        yield Figure(f"Fewest {question} on two 20×20 boards in 60 s", f"`auto` {ends}", "", "", *target)
