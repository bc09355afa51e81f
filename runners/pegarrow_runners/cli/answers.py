"""What `solve` and `count` share: the run, its certificate, the output and the exit status."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import pegarrow
from pegarrow import Interrupted, Result, Unproved
from pegarrow.core.results import AnyResult
from pegarrow.drawing import notation
from pegarrow.formats import classic
from pegarrow.runs.options import Options
from pegarrow_runners.cli import console, progress
from pegarrow_runners.cli.arguments import Format
from pegarrow_runners.cli.console import Exit


def answer(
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
