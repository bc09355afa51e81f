"""`enumerate`."""

import json
import sys
from contextlib import closing
from itertools import islice
from typing import Any

import click

import pegarrow
from pegarrow import ArrowSolution, Incomplete, PegPuzzle, PegSolution, Stopped, Task
from pegarrow.drawing import notation
from pegarrow.formats import classic, records
from pegarrow.puzzles import Puzzle, Solution, ask
from pegarrow_runners.cli import arguments as arg
from pegarrow_runners.cli import console, progress, supervision
from pegarrow_runners.cli.arguments import Format
from pegarrow_runners.cli.console import Exit


@click.command("enumerate", epilog=arg.INPUT_HELP)
@click.option("--limit", type=click.IntRange(0, 2**62), metavar="N", help="Stop after so many.")
@arg.paths
@arg.run
@arg.puzzle
@arg.form
@supervision.supervised
def enumerate_(limit: int | None, paths: bool, form: Format, **shared: Any) -> None:
    """Stream every solution. With --format json, one object a line."""
    supervision.keep(last_words=_cut_short, form=form, listed=0)
    puzzle, options = arg.read_and_configure(**shared)
    if form is Format.CLASSIC:
        classic.check_fits(puzzle, ask(puzzle, Task.ENUMERATE))
    listed, status = 0, Exit.SETTLED
    try:
        with (  # On a terminal, the solutions are the progress.
            progress.live("listing", shown=not sys.stdout.isatty()) as line,
            closing(pegarrow.solutions(puzzle, paths=paths, **options)) as stream,
        ):
            line.describe = lambda: f"{listed:,} so far"
            for solution in islice(stream, limit):
                console.emit(_entry(puzzle, solution, form))
                listed += 1
                if listed < 100 or not listed % 100:
                    supervision.keep(listed=listed)
    except Incomplete as error:
        console.tell(f"pegarrow: {error}")
        status = Exit.OPEN
    except KeyboardInterrupt:
        status = Exit.INTERRUPTED
    supervision.release()
    total = classic.total(listed, exact=status is Exit.SETTLED and listed != limit)
    (console.tell if form is Format.JSON else console.emit)(total)
    sys.exit(status)


def _cut_short(stopped: Stopped, form: Format, listed: int) -> None:
    console.tell(f"pegarrow: {stopped}; there may be more")
    (console.tell if form is Format.JSON else console.emit)(classic.total(listed, exact=False))


def _entry(puzzle: Puzzle, solution: Solution, form: Format) -> str:
    if form is Format.JSON:
        return json.dumps(records.solution_record(solution))
    if isinstance(puzzle, PegPuzzle) and isinstance(solution, PegSolution):
        return " ".join(notation.moves(puzzle, solution)) or "(no jump)"
    assert isinstance(solution, ArrowSolution)
    if form is Format.CLASSIC:
        return classic.block(solution)
    rows = (" ".join("x" if times is None else str(times) for times in row) for row in solution.presses)
    return " / ".join(rows) + "   path " + " ".join(f"{x},{y}" for x, y in solution.path)
