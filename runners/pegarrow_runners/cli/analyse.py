"""The `analyse` command."""

import json
import sys
import time
from dataclasses import replace
from typing import Any

import click

import pegarrow
from pegarrow import Analysis, Interrupted, Status, Stopped
from pegarrow.drawing import notation
from pegarrow.drawing.text import draw_finishes
from pegarrow.peg.holes import hole_name
from pegarrow_runners.cli import arguments as arg
from pegarrow_runners.cli import console, progress, supervision
from pegarrow_runners.cli.console import Exit
from pegarrow_runners.cli.help_text import INPUT, epilog

_WORDS = {Status.FEASIBLE: "can meet the goal", Status.INFEASIBLE: "cannot meet the goal", Status.UNKNOWN: ""}


class _Checkpoints:
    """An observer that sends the supervisor the analysis so far, but spends only about a tenth of the run on that.

    An analysis holds a whole game for each jump. With thousands of jumps, sending it after every one would take far
    longer than the work itself. If the run is killed, an outcome that was not yet sent is printed as `unknown`.
    """

    def __init__(self) -> None:
        self._began, self._spent = time.monotonic(), 0.0

    def __call__(self, analysis: Analysis) -> None:
        now = time.monotonic()
        if self._spent <= max(now - self._began, 1) / 10:
            supervision.checkpoint(analysis=analysis)
            self._spent += time.monotonic() - now


@click.command(epilog=epilog(INPUT, example='pegarrow analyse triangle --after "a3-a1 c3-a3"'))
@arg.puzzle
@arg.limits
@arg.workers
@arg.listing
@supervision.supervised
def analyse(
    time_limit: float | None, memory_limit: float | None, workers: int, form: arg.Listing, **given: Any
) -> None:
    """Give the best outcome after each legal jump, and the holes where a last peg can stand."""
    supervision.if_killed(_print_if_killed, form=form)
    puzzle = arg.read_puzzle(**given)
    try:
        with progress.live("analysing"):
            analysis = pegarrow.analyse(
                puzzle,
                time_limit=time_limit and max(0, time_limit - supervision.elapsed()),
                memory_limit=memory_limit,
                workers=workers,
                observer=_Checkpoints(),
            )
    except Interrupted as interruption:
        _print(interruption.result, form)
        sys.exit(Exit.INTERRUPTED)
    _print(analysis, form)
    sys.exit(Exit.SETTLED if analysis.settled else Exit.OPEN)


def _print_if_killed(stopped: Stopped, form: arg.Listing, analysis: Analysis | None = None) -> None:
    if analysis is None:
        console.tell(f"pegarrow: {stopped} before the puzzle was read")
    else:
        _print(replace(analysis, stop=stopped.stop, seconds=supervision.elapsed()), form)


def _print(analysis: Analysis, form: arg.Listing) -> None:
    supervision.lift_limits()
    console.emit(json.dumps(_record(analysis)) if form is arg.Listing.JSON else _text(analysis))


def _record(analysis: Analysis) -> dict[str, Any]:
    return {
        "objective": analysis.objective,
        "jumps": [{"jump": each.jump, "status": each.status, "value": each.value} for each in analysis.jumps],
        "finishes": analysis.finishes,
        "undecided": analysis.undecided,
        "seconds": round(analysis.seconds, 6),
        "stop": analysis.stop,
    }


def _text(analysis: Analysis) -> str:
    puzzle, undecided = analysis.puzzle, analysis.undecided
    rows = [
        (
            notation.jump_after(puzzle, None, each.jump),
            each.status,
            _WORDS[each.status]
            if each.value is None
            else notation.counted(each.value, "peg left", "pegs left"),
        )
        for each in analysis.jumps
    ]
    finishes, others = (
        " ".join(hole_name(puzzle, c) for c in some) for some in (analysis.finishes, undecided or ())
    )
    lines = (
        [f"A last peg can stand on {finishes}."]
        if finishes
        else ["No game leaves a single peg."] * (undecided == ())
    )
    if not analysis.settled:
        lines.append(
            f"Not all is settled: {Stopped(analysis.stop)}." + f" Undecided: {others}." * bool(others)
        )
    board = draw_finishes(puzzle, analysis.finishes, undecided or (), glyphs=console.has_glyphs())
    jumps = console.table(("jump", "status", "outcome"), rows) if rows else "There is no legal jump."
    return "\n\n".join([board, jumps, "\n".join(lines)])
