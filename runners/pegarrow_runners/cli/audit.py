"""`audit`."""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import pegarrow
from pegarrow import UsageError
from pegarrow.drawing.notation import counted
from pegarrow_runners.cli import arguments as arg
from pegarrow_runners.cli import console, progress
from pegarrow_runners.cli.console import Exit

if TYPE_CHECKING:
    from pegarrow_runners.audit import AuditReport

_NAMES_SHOWN = 4


@click.command(epilog="Each INPUT is an instance or a folder. With none, it runs a seeded campaign.")
@click.argument("sources", metavar="[INPUT]...", nargs=-1)
@arg.methods
@arg.questions
@click.option(
    "--transform", "transforms", metavar="NAME", multiple=True, help="Also audit, say, the `rotated` puzzle."
)
@click.option(
    "--time-limit",
    "--budget",
    type=arg.AMOUNT,
    metavar="S",
    help="For each run (10), or for a whole campaign (60).",
)
@arg.workers
@arg.seed
@arg.switches
@arg.options
@arg.parameters
@click.option(
    "--out", type=arg.PATH, default="disagreements", metavar="DIR", help="Where disagreements are saved."
)
@arg.listing
def audit(
    sources: Sequence[str],
    methods: Sequence[str],
    questions: Sequence[str],
    transforms: Sequence[str],
    time_limit: float | None,
    out: Path,
    form: arg.Listing,
    **settings: Any,
) -> None:
    """Hold the methods against each other and against known answers."""
    from pegarrow_runners import audit as audits

    given = arg.run_options(**settings)
    tuned = given["switches"] or given["options"] or given["parameters"] or given["workers"] != 1
    if not sources and (questions or transforms or tuned):
        raise UsageError(
            "a campaign chooses its own questions, transforms and settings; give an INPUT to set them"
        )
    with progress.live("auditing") as line:

        def watch(so_far: "AuditReport") -> None:
            line.describe = lambda: f"{so_far.puzzles} puzzles, {len(so_far.disagreements)} disagreements"

        if sources:
            report = audits.audit(
                [arg.read_puzzle("-") if source == "-" else source for source in sources],
                methods or None,
                questions=questions or None,
                transforms=transforms,
                time_limit=10 if time_limit is None else time_limit,
                workers=given["workers"],
                seed=given["seed"],
                parameters=given["parameters"],
                switches=given["switches"],
                options=given["options"],
                out=out,
                watcher=watch,
            )
        else:
            budget = 60 if time_limit is None else time_limit
            report = audits.campaign(
                methods or None, budget=budget, seed=given["seed"], out=out, watcher=watch
            )
    if form is arg.Listing.JSON:
        console.emit(json.dumps(report.to_record()))
    else:
        (_by_answer if sources else _by_method)(report)
        _conclude(report)
    if report.disagreements:
        sys.exit(Exit.FAILED)
    sys.exit(Exit.INTERRUPTED if report.interrupted else Exit.SETTLED if report.passed else Exit.OPEN)


def _by_answer(report: "AuditReport") -> None:
    groups = defaultdict(list)
    for row in report.rows:
        groups[row.instance, row.question, row.answer, row.verdict].append(row)
    table = []
    for key, rows in groups.items():
        names = [row.method for row in rows]
        more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
        evidence = max(row.evidence for row in rows)
        table.append([*key, evidence, ", ".join(names[:_NAMES_SHOWN]) + more])
    console.emit_table(("instance", "question", "answer", "verdict", "evidence", "methods"), table)


def _by_method(report: "AuditReport") -> None:
    from pegarrow_runners.audit import RowVerdict

    tally = Counter((row.method, row.verdict) for row in report.rows)
    names = dict.fromkeys(row.method for row in report.rows)
    console.emit_table(
        ("method", *RowVerdict), [[name, *(tally[name, v] for v in RowVerdict)] for name in names]
    )


def _conclude(report: "AuditReport") -> None:
    for each in report.disagreements:
        puzzle = pegarrow.dumps(each.puzzle)
        console.emit(f"\nDISAGREEMENT: {each.description}\n{puzzle}To repeat it: {each.command}")
    console.emit(
        f"\n{counted(report.puzzles, 'puzzle')}: {counted(report.conclusive, 'conclusive comparison')}, "
        f"{len(report.rows) - report.conclusive:,} inconclusive, {counted(len(report.disagreements), 'disagreement')}"
    )
