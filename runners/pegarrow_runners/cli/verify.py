"""The `verify` command."""

import json
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Any

import click

import pegarrow
from pegarrow import CheckError, Evidence, Stopped, UsageError, Verdict
from pegarrow.core.questions import OBJECTIVES
from pegarrow.formats import records, text
from pegarrow.formats.reading import content_of
from pegarrow.puzzles import Puzzle
from pegarrow_runners.cli import arguments as arg
from pegarrow_runners.cli import console, progress, supervision
from pegarrow_runners.cli.console import Exit
from pegarrow_runners.cli.help_text import INPUT, epilog


class Check(StrEnum):
    VERIFIED = "verified"
    UNCHECKED = "unchecked"
    REJECTED = "rejected"


_WEAKEST_FIRST = (Evidence.CLAIMED, Evidence.CROSS_CHECKED, Evidence.CERTIFIED)
_EXITS = {Check.VERIFIED: Exit.SETTLED, Check.UNCHECKED: Exit.OPEN, Check.REJECTED: Exit.FAILED}


@click.command(
    epilog=epilog(
        INPUT,
        "FILE is a certificate, a result saved as JSON, a study's run record, or a solution as text. "
        "The first three hold their own puzzle, so they may stand alone in place of INPUT.",
        example="pegarrow verify condenser proof.json --require certified",
    )
)
@arg.puzzle
@click.argument("file", type=arg.PATH, required=False)
@click.option(
    "--objective",
    type=click.Choice(OBJECTIVES, case_sensitive=False),
    help="What to value a solution as text by. Default: presses for arrows; for pegs, army if it lists one, "
    "moves if there is a goal, and otherwise pegs.",
)
@click.option("--dimacs", type=arg.PATH, metavar="DIR", help="Also write each CNF and DRAT proof here.")
@click.option(
    "--require",
    type=click.Choice([str(each) for each in _WEAKEST_FIRST], case_sensitive=False),
    help="Exit with 3 unless the check itself gives at least this evidence. A file's own word does not count.",
)
@arg.limits
@arg.listing
@supervision.supervised
def verify(
    file: Path | None,
    objective: str | None,
    dimacs: Path | None,
    require: str | None,
    time_limit: float | None,
    memory_limit: float | None,
    form: arg.Listing,
    **given: Any,
) -> None:
    """Check a certificate, a saved result or a solution, with no solver."""
    supervision.if_killed(_print_if_killed, form=form)
    try:
        puzzle = arg.read_puzzle(**given) if file else _puzzle_in(**given)
        file = file or Path(given["source"])
        with progress.live("verifying"):
            limits = {"time_limit": time_limit, "memory_limit": memory_limit}
            verdict = pegarrow.verify(puzzle, file, dimacs=dimacs, objective=objective, **limits)
    except CheckError as error:
        sys.exit(_print(Check.REJECTED, None, str(error), form))
    status = _print(
        Check.VERIFIED if verdict.checked else Check.UNCHECKED, verdict, verdict.explanation, form
    )
    if require is not None and _WEAKEST_FIRST.index(verdict.evidence) < _WEAKEST_FIRST.index(
        Evidence(require)
    ):
        console.tell(
            f"pegarrow: {require} was required, but the evidence is only '{verdict.evidence}'; "
            "`solve` and `count` write a proof with --certificate FILE"
        )
        status = Exit.OPEN
    sys.exit(status)


def _puzzle_in(source: str, **variations: object) -> Puzzle:
    """Return the puzzle that a saved claim holds."""
    from pegarrow.certificates.checking.verifier import (  # Loaded late, for `--help`.
        is_saved_claim,
        parse_claim,
    )

    if source != "-" and not os.path.exists(source):
        content_of(source)  # It raises an error that names the cause, unless this is a bundled instance.
    with text.naming(source):
        data = text.read_file(Path(source), records.MAX_BYTES) if os.path.isfile(source) else b""
        if not is_saved_claim(data) or any(variations.values()):
            raise UsageError(
                "give INPUT and FILE; only a certificate, a result or a run record can stand alone"
            )
        saved = parse_claim(data)
    puzzle: Puzzle = (saved.result if isinstance(saved, pegarrow.Certificate) else saved).puzzle
    return puzzle


def _print_if_killed(stopped: Stopped, form: arg.Listing) -> None:
    _print(Check.UNCHECKED, Verdict(Evidence.CLAIMED, "", checked=False), str(stopped), form)


def _print(check: Check, verdict: Verdict | None, why: str, form: arg.Listing) -> Exit:
    supervision.lift_limits()
    evidence = verdict and verdict.evidence
    if form is arg.Listing.JSON:
        measured = {"objective": verdict and verdict.objective, "value": verdict and verdict.value}
        console.emit(json.dumps({"verdict": check, "evidence": evidence, "explanation": why, **measured}))
    else:
        replayed_only = check is Check.VERIFIED and evidence is Evidence.CLAIMED
        words = "only the solution was checked" if replayed_only else check
        console.emit(f"{words}{f' ({evidence})' * bool(evidence)}: {why}")
    return _EXITS[check]
