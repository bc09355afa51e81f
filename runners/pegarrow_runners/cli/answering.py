"""`solve`, `count` and `enumerate`."""

import json
import sys
from collections.abc import Callable
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, NoReturn

import click

import pegarrow
from pegarrow import ArrowSolution, Incomplete, Interrupted, PegPuzzle, PegSolution, Result, Task, Unproved
from pegarrow.core.results import AnyResult
from pegarrow.core.storage import check_destination
from pegarrow.drawing import notation
from pegarrow.formats import classic, records
from pegarrow.puzzles import Puzzle, Solution, ask
from pegarrow.runs.options import Options
from pegarrow_runners.cli import arguments as arg
from pegarrow_runners.cli import console, progress
from pegarrow_runners.cli.arguments import Format
from pegarrow_runners.cli.console import Exit


@click.command(epilog=arg.INPUT_HELP)
@arg.objective
@arg.run
@arg.certificate
@arg.puzzle
@arg.form
@click.option("--brief", is_flag=True, help="In text, the claim without the boards.")
def solve(objective: str | None, certificate: Path | None, form: Format, brief: bool, **shared: Any) -> None:
    """Find the best solution, or prove that there is none."""
    puzzle, options = arg.read_and_configure(**shared)
    if form is Format.CLASSIC:
        classic.check_fits(puzzle, ask(puzzle, Task.SOLVE, objective))
    if certificate is not None:
        check_destination(certificate, shared["source"])
    _answer(lambda given: pegarrow.solve(puzzle, objective, **given), options, certificate, form, brief)


@click.command(epilog=arg.INPUT_HELP)
@arg.paths
@arg.run
@arg.certificate
@arg.puzzle
@arg.form
def count(paths: bool, certificate: Path | None, form: Format, **shared: Any) -> None:
    """Count the solutions exactly."""
    puzzle, options = arg.read_and_configure(**shared)
    if certificate is not None:
        check_destination(certificate, shared["source"])
    _answer(lambda given: pegarrow.count(puzzle, paths=paths, **given), options, certificate, form)


@click.command("enumerate", epilog=arg.INPUT_HELP)
@click.option("--limit", type=click.IntRange(0, 2**62), metavar="N", help="Stop after so many.")
@arg.paths
@arg.run
@arg.puzzle
@arg.form
def enumerate_solutions(limit: int | None, paths: bool, form: Format, **shared: Any) -> None:
    """Stream every solution. With --format json, one object a line."""
    puzzle, options = arg.read_and_configure(**shared)
    if form is Format.CLASSIC:
        classic.check_fits(puzzle, ask(puzzle, Task.ENUMERATE))
    listed, status = 0, Exit.SETTLED
    try:
        with (
            progress.live(
                "listing", shown=not sys.stdout.isatty()
            ) as line,  # Or the solutions are the progress.
            closing(pegarrow.solutions(puzzle, paths=paths, **options)) as stream,
        ):
            line.describe = lambda: f"{listed:,} so far"
            for solution in islice(stream, limit):
                console.emit(_entry(puzzle, solution, form))
                listed += 1
    except Incomplete as error:
        console.tell(f"pegarrow: {error}")
        status = Exit.OPEN
    except KeyboardInterrupt:
        status = Exit.INTERRUPTED
    total = classic.total(listed, exact=status is Exit.SETTLED and listed != limit)
    (console.tell if form is Format.JSON else console.emit)(total)
    sys.exit(status)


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


def _answer(
    run: Callable[[Options], AnyResult],
    options: Options,
    certificate: Path | None,
    form: Format,
    brief: bool = False,
) -> NoReturn:
    try:
        with progress.live("working") as line:
            result = run({**options, "observer": line.observe})
    except Interrupted as interruption:
        _print(interruption.result, form, brief)
        sys.exit(Exit.INTERRUPTED)
    try:
        if certificate is not None:
            limit = options["time_limit"]
            with progress.live("certifying"):
                left = None if limit is None else max(limit - result.seconds, 0)
                proof = pegarrow.certify(result, time_limit=left, memory_limit=options["memory_limit"])
            proof.save(certificate)
            result = proof.result
    except Unproved as error:
        console.tell(f"pegarrow: {error}")
        sys.exit(Exit.OPEN)
    finally:
        _print(result, form, brief)  # Whatever became of the certificate, the answer is not lost.
    sys.exit(Exit.SETTLED if result.settled else Exit.OPEN)


def _print(result: AnyResult, form: Format, brief: bool) -> None:
    if form is Format.JSON:
        console.emit(json.dumps(pegarrow.to_record(result)))
    elif form is Format.CLASSIC:
        if output := classic.render(result):
            console.emit(output)
        if not result.settled:
            console.tell(f"pegarrow: not proved: {notation.summary(result)}")
    else:
        if isinstance(result, Result) and not brief:
            console.emit_board(result.puzzle, result.solution)
            console.emit("")
        console.emit(notation.summary(result))
