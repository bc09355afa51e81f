"""`solve`."""

from pathlib import Path
from typing import Any

import click

import pegarrow
from pegarrow import Task
from pegarrow.core.storage import check_destination
from pegarrow.formats import classic
from pegarrow.puzzles import ask
from pegarrow_runners.cli import arguments as arg
from pegarrow_runners.cli.answers import answer
from pegarrow_runners.cli.arguments import Format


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
    answer(lambda given: pegarrow.solve(puzzle, objective, **given), options, certificate, form, brief)
