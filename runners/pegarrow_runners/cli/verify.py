"""`verify`."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Any

import click

import pegarrow
from pegarrow import CheckError, Evidence
from pegarrow_runners.cli import arguments as arg
from pegarrow_runners.cli import console, progress
from pegarrow_runners.cli.console import Exit


class Check(StrEnum):
    VERIFIED = "verified"
    UNCHECKED = "unchecked"
    REJECTED = "rejected"


_EXITS = {Check.VERIFIED: Exit.SETTLED, Check.UNCHECKED: Exit.OPEN, Check.REJECTED: Exit.FAILED}


@click.command(epilog=arg.INPUT_HELP + " FILE is a certificate, or a result saved with --format json.")
@arg.puzzle
@click.argument("file", type=arg.PATH)
@click.option("--dimacs", type=arg.PATH, metavar="DIR", help="Also write each CNF and DRAT proof here.")
@arg.listing
def verify(file: Path, dimacs: Path | None, form: arg.Listing, **given: Any) -> None:
    """Check a certificate or a saved result, with no solver."""
    puzzle = arg.read_puzzle(**given)
    try:
        with progress.live("verifying"):
            verdict = pegarrow.verify(puzzle, file, dimacs=dimacs)
    except CheckError as error:
        check, evidence, why = Check.REJECTED, None, str(error)
    else:
        check = Check.VERIFIED if verdict.checked else Check.UNCHECKED
        evidence, why = verdict.evidence, verdict.explanation
    if form is arg.Listing.JSON:
        console.emit(json.dumps({"verdict": check, "evidence": evidence, "explanation": why}))
    else:
        replayed_only = check is Check.VERIFIED and evidence is Evidence.CLAIMED
        words = "only the solution was checked" if replayed_only else check
        console.emit(f"{words}{f' ({evidence})' * bool(evidence)}: {why}")
    sys.exit(_EXITS[check])
