"""`export`."""

from pathlib import Path
from typing import Any

import click
from click import option

import pegarrow
from pegarrow.core.storage import check_destination
from pegarrow_runners.cli import arguments as arg
from pegarrow_runners.cli import console, supervision


@click.command(epilog=arg.INPUT_HELP)
@option(
    "--out", type=arg.PATH, required=True, metavar="FILE", help="Text if it ends in txt, otherwise binary."
)
@arg.objective
@arg.method("cpsat")
@option("--counting", is_flag=True, help="The model that count and enumerate use.")
@arg.switches
@arg.options
@arg.puzzle
@arg.limits
@supervision.supervised
def export(out: Path, objective: str | None, counting: bool, **shared: Any) -> None:
    """Write a formulation's model as a CP-SAT proto file."""
    puzzle, options = arg.read_and_configure(**shared)
    check_destination(out, shared["source"])
    built = pegarrow.build(
        puzzle,
        objective,
        method=options["method"],
        counting=counting,
        switches=options["switches"],
        options=options["options"],
    )
    supervision.release()
    built.export(out)
    proto = built.model.proto
    console.tell(
        f"{out}: {built.method}, {len(proto.variables):,} variables, {len(proto.constraints):,} constraints"
    )
