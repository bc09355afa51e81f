"""`report`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click import option

from pegarrow_runners.cli import arguments as arg
from pegarrow_runners.cli import console, progress
from pegarrow_runners.cli.console import Exit

if TYPE_CHECKING:
    from pegarrow_runners.report import Report

_MOST_FLAGS_SHOWN = 20


@click.command()
@click.argument("folder", type=arg.PATH, metavar="DIR")
@option("--out", type=arg.PATH, metavar="DIR", help="Default: DIR/report.")
@option("--baseline", metavar="ENTRANT", help="For speed ratios. Default: the first.")
def report(folder: Path, out: Path | None, baseline: str | None) -> None:
    """Check and score a study, and write its report."""
    from pegarrow_runners.report import report as analyse

    with progress.live("reporting"):
        result = analyse(folder, baseline)
        page = result.save(out or folder / "report")
    status = show_scores(result)
    console.tell(f"wrote {page}, with CSV, LaTeX and figures beside it")
    sys.exit(status)


def show_scores(result: "Report") -> Exit:
    from pegarrow_runners.report import tables

    header, flags = tables.flags_table(result.flagged)
    if flags:
        console.emit(f"{len(result.flagged)} runs are wrong or disputed, and their entrants are not ranked:")
        console.emit_table(header, flags[:_MOST_FLAGS_SHOWN])
    else:
        console.emit("Every solution replays, and no answer contradicts another or a known one.")
    for note in result.notes:
        console.emit("note: " + " ".join(note.split()))
    for section in result.sections:
        console.emit(f"\n{section.title} (times in seconds; speed against {section.baseline})")
        console.emit_table(*tables.scores_table(section))
    return Exit.FAILED if flags else Exit.SETTLED
