"""`instances`."""

import json
from typing import Any

import click

import pegarrow
import pegarrow_data
from pegarrow_runners.cli import arguments as arg
from pegarrow_runners.cli import console


@click.command()
@arg.listing
def instances(form: arg.Listing) -> None:
    """List the bundled instances and their known answers."""
    entries: list[dict[str, Any]] = [
        {"name": name, "puzzle": pegarrow.parse(pegarrow_data.instance_text(name)).kind}
        | {key: entry[key] for key in ("about", "known", "basis")}
        for name, entry in pegarrow_data.instances().items()
    ]
    if form is arg.Listing.JSON:
        console.emit(json.dumps(entries))
        return
    rows = [
        (
            e["name"],
            e["puzzle"],
            e["about"],
            " ".join(f"{ask}={answer}" for ask, answer in e["known"].items()),
        )
        for e in entries
    ]
    console.emit_table(("name", "puzzle", "what it is", "known"), rows)
