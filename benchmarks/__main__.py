"""Runs the rows and prints the table. Records are kept, so the same command goes on after an interruption."""

import argparse
import sys
from pathlib import Path

from benchmarks import beside_peers, beside_release, beside_textbook, hard_questions, largest_jobs, scaling
from benchmarks.bench import Absent, Bench
from pegarrow import PegarrowError
from pegarrow_runners.study import provenance

ROWS = {
    "condenser": beside_peers.condenser,
    "block": beside_peers.block,
    "peg-task": beside_textbook.peg_task,
    "peg-english": beside_textbook.peg_english,
    "arrow-large": beside_textbook.arrow_large,
    "king": beside_peers.king,
    "ipc": beside_peers.ipc,
    "central-count": beside_release.central_count,
    "french": beside_release.french,
    "listing": beside_release.listing,
    "cpsat-moves": hard_questions.cpsat_moves,
    "cpsat-ipc": hard_questions.cpsat_ipc,
    "presses": hard_questions.presses,
    "presses-8x8": hard_questions.presses_8x8,
    "cpsat-presses": hard_questions.cpsat_presses,
    "intervals": hard_questions.intervals,
    "scattered": largest_jobs.scattered,
    "arrow-huge": largest_jobs.huge_arrow_boards,
    "english-counts": largest_jobs.english_counts,
    "french-count": largest_jobs.french_count,
    "french-proof": largest_jobs.french_proof,
    "records": largest_jobs.records,
    "cpsat-central": largest_jobs.central_game_by_cpsat,
    "start-up": beside_peers.start_up,
    "workers": scaling.workers,
    "growth": scaling.growth,
}


def _positive(word: str) -> int:
    if not word.isdecimal() or not int(word):
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not '{word}'")
    return int(word)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--row", action="append", choices=ROWS, help="repeatable; default: all")
    add("--out", type=Path, default=Path("build/bench"), help="keeps a study folder for each row")
    add("--seeds", type=_positive, default=3)
    add("--slow-seeds", type=_positive, default=1, help="for entrants whose runs take a minute")
    add("--arrow-program", type=Path, help="the original C++ program, compiled")
    add("--peg-program", type=Path, help="the task's C program, compiled")
    add("--pddl", type=Path, help="a folder of pegsol problems")
    add("--domain", type=Path, help="their domain; default: domain.pddl in that folder")
    add("--peers", type=Path, help="a Python that has the packages of benchmarks/peers.txt")
    add("--release", type=Path, help="the pegarrow command of commit 06fbfab")
    add("--previous", type=Path, help="the pegarrow command of commit c1b44c6")
    add("--counter", type=Path, help="a program that prints the English count, on one thread")
    return parser


def main() -> None:
    options = vars(_parser().parse_args())
    rows, bench = options.pop("row") or ROWS, Bench(**options)
    print(
        *(f"{name} {value}" for name, value in [*provenance.hardware(), *provenance.versions().items()]),
        sep="; ",
    )
    print("\n| Work | pegarrow | Beside | Ratio | Target |\n|---|---|---|---|---|", flush=True)
    for row in rows:
        try:
            for figure in ROWS[row](bench):
                target = figure.target + ": **missed**" * (figure.met is not None and not figure.met)
                print(
                    f"| {figure.work} | {figure.ours} | {figure.beside} | {figure.ratio} | {target} |",
                    flush=True,
                )
        except Absent as absence:
            print(f"skipped {row}: {absence}", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except (PegarrowError, OSError) as error:
        sys.exit(f"benchmarks: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
