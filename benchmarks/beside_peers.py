"""Rows that hold pegarrow against other programs. Each runs as a process of its own, on one core."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pegarrow
from benchmarks.bench import PEGARROW, Bench, Figure, command, given, script, seconds, times
from pegarrow import ArrowPuzzle, PegPuzzle

_LONG = {"time": 3600, "memory": 20_000}


def condenser(bench: Bench) -> Iterator[Figure]:
    answer = {"value": r"^(\d+) solutions", "timer": r"^solve time: (\S+) ms", "timer_unit": "ms"}
    programs = {"C++": [given(bench.arrow_program, "--arrow-program")]}
    programs |= {method: [*script("warm.py"), method, "{seed}"] for method in ("auto", "cpsat")}
    entrants = [{"name": name, "command": words, "answer": answer} for name, words in programs.items()]
    runs = bench.by_seed(
        "condenser", {"condenser": pegarrow.load("condenser")}, entrants, questions="enumerate"
    )
    median = runs.groupby("entrant")["capped"].median()
    for method, target in (("auto", 20), ("cpsat", 3)):
        ratio = median["C++"] / median[method]
        yield Figure(
            "All 64 solutions of `condenser`, warm",
            f"`{method}` {seconds(median[method])}",
            f"the original C++ {seconds(median['C++'])}",
            times(ratio),
            f"{target}×",
            ratio >= target,
        )


def block(bench: Bench) -> Iterator[Figure]:
    """The C program tries every game whatever the order, so it runs once."""
    program = [given(bench.peg_program, "--peg-program")]
    original = {"name": "C", "command": program, "input": "dat", "answer": {"value": r"(\d+)\s*$"}}
    pegs = PegPuzzle((x, y) for x in range(7) for y in range(2))
    bench.run(
        "block",
        [{"instances": bench.copies("block", {"2x7": pegs}, 0), "entrants": [original], "limits": _LONG}],
    )
    runs = bench.by_seed("block", {"2x7": pegs}, [command("auto", "solve")], limits=_LONG)
    median = runs.groupby("entrant")["capped"].median()
    ratio = median["C"] / median["auto"]
    yield Figure(
        "The 2×7 block, whole process",
        f"`auto` {seconds(median['auto'])}",
        f"the task's C {seconds(median['C'])}",
        times(ratio),
        "200×",
        ratio >= 200,
    )


def king(bench: Bench) -> Iterator[Figure]:
    """Presses can make any arrows on the unlocked 8×8 board, so its paths are those of the king graph."""
    bench.peer("graphillion")
    counter = script("king_paths.py", given(bench.peers, "--peers"))
    peer = {"name": "Graphillion", "command": counter, "answer": {"value": r"^(\d+)$"}}
    board = ArrowPuzzle([[0] * 8] * 8, (7, 0), (0, 7), "D")
    entrants = [peer, command("auto", "count", "--paths")]
    runs = bench.by_seed("king", {"8x8": board}, entrants, questions="paths", limits=_LONG)
    time, memory = (runs.groupby("entrant")[column].median() for column in ("capped", "peak_mb"))
    ratio = time["Graphillion"] / time["auto"]
    yield Figure(
        "Paths on the unlocked 8×8 board, whole process",
        f"`auto` {seconds(time['auto'])}, {memory['auto']:,.0f} MB",
        f"Graphillion {seconds(time['Graphillion'])}, {memory['Graphillion']:,.0f} MB",
        times(ratio),
        "3×, no more memory",
        ratio >= 3 and memory["auto"] <= memory["Graphillion"],
    )


def ipc(bench: Bench) -> Iterator[Figure]:
    """Blind A* expands every state cheaper than the optimum whatever the order, so it runs once on each."""
    folder = Path(given(bench.pddl, "--pddl"))
    domain = given(bench.domain or folder / "domain.pddl", "--domain")
    driver = [
        given(bench.peers, "--peers"),
        str(bench.peer("up_fast_downward") / "downward/fast-downward.py"),
    ]
    files = [file for file in sorted(folder.glob("*.pddl")) if not file.samefile(domain)]
    cases = {file.stem: pegarrow.load(file) for file in files}
    keys: dict[str, Any] = {"questions": "moves", "limits": {"time": 60, "memory": 8192}}
    planner = {
        "name": "Fast Downward",
        "answer": {"value": r"Plan cost: (\d+)", "timer": r"Total time: (\S+)s"},
    }
    studies = [
        {
            "instances": [copy],
            "entrants": [planner | {"command": [*driver, domain, str(file), "--search", "astar(blind())"]}],
            **keys,
        }
        for file, copy in zip(files, bench.copies("ipc", cases, 0), strict=True)
    ]
    bench.run("ipc", studies)
    process = command("auto, whole process", "solve", "--objective", "moves")
    runs = bench.by_seed("ipc", cases, ["auto", process], **keys)
    runs["whole"] = runs["capped"] + runs["startup_seconds"].fillna(0)
    solved = runs.groupby(["case", "entrant"])["solved"].all().unstack()
    for work, ours, column in (
        ("search time", "auto", "capped"),
        ("whole process", process["name"], "whole"),
    ):
        total = runs.groupby(["case", "entrant"])[column].mean().unstack()[solved.all(axis=1)].sum()
        ratio = total["Fast Downward"] / total[ours]
        yield Figure(
            f"IPC fewest moves, {work}, total where both prove it",
            f"`auto` {seconds(total[ours])}, {solved[ours].sum()} of {len(solved)}",
            f"Fast Downward {seconds(total['Fast Downward'])}, {solved['Fast Downward'].sum()} of {len(solved)}",
            times(ratio),
            "5×, all proved",
            ratio >= 5 and solved[ours].all(),
        )


def start_up(bench: Bench) -> Iterator[Figure]:
    """These give no answer, so the study asks for any solution and accepts any output."""
    programs = {
        "import": [sys.executable, "-c", "import ortools.sat.python.cp_model"],
        "pegarrow solve solitar": [PEGARROW, "solve", "solitar"],
        "pegarrow --help": [PEGARROW, "--help"],
    }
    entrants = [
        {"name": name, "command": words, "answer": {"value": "^"}} for name, words in programs.items()
    ]
    study = {
        "instances": "condenser",
        "questions": "any",
        "seeds": list(range(4 * bench.seeds)),
        "entrants": entrants,
    }
    median = bench.run("start-up", [study]).groupby("entrant")["capped"].median()
    for name in list(programs)[1:]:
        ratio = median["import"] / median[name]
        yield Figure(
            f"`{name}`, whole process",
            seconds(median[name]),
            f"importing CP-SAT {seconds(median['import'])}",
            times(ratio),
            "2×",
            ratio > 2,
        )
