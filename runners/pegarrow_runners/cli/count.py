"""`count`."""

from pathlib import Path
from typing import Any

import click

import pegarrow
from pegarrow.core.storage import check_destination
from pegarrow_runners.cli import arguments as arg
from pegarrow_runners.cli.answers import answer
from pegarrow_runners.cli.arguments import Format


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
    answer(lambda given: pegarrow.count(puzzle, paths=paths, **given), options, certificate, form)
