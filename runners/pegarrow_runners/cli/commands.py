"""The group of commands, and how each kind of failure ends."""

import io
import sys

import click  # Not Typer, whose imports would double the time of a small solve.

from pegarrow import CheckError, PegarrowError
from pegarrow_runners.cli import signals, supervision
from pegarrow_runners.cli.audit import audit
from pegarrow_runners.cli.compare import compare
from pegarrow_runners.cli.console import Exit, tell
from pegarrow_runners.cli.count import count
from pegarrow_runners.cli.enumerate import enumerate_
from pegarrow_runners.cli.export import export
from pegarrow_runners.cli.generate import generate
from pegarrow_runners.cli.instances import instances
from pegarrow_runners.cli.methods import methods
from pegarrow_runners.cli.report import report
from pegarrow_runners.cli.show import show
from pegarrow_runners.cli.solve import solve
from pegarrow_runners.cli.verify import verify
from pegarrow_runners.failures import describe, users_place

app = click.Group(
    "pegarrow",
    [solve, count, enumerate_, verify, audit, compare, report, generate, show, export, methods, instances],
    help="Constraint-programming models for the arrow puzzle and peg solitaire.",
    epilog="Exit status: 0 settled, 1 a check failed, 2 bad input, 3 a limit came first, 130 interrupted.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.path.append("")  # So that MODULE:NAME finds a user's method in the current folder.
    try:
        app(prog_name="pegarrow", standalone_mode=False)  # Or Ctrl-C would exit with 1.
    except click.ClickException as error:
        error.show()
        sys.exit(Exit.BAD_INPUT)
    except PegarrowError as error:
        tell(f"pegarrow: {error}")
        sys.exit(Exit.FAILED if isinstance(error, CheckError) else Exit.BAD_INPUT)
    except (KeyboardInterrupt, click.Abort):
        sys.exit(Exit.INTERRUPTED)
    except Exception as error:
        if signals.received:  # A library that was loading has turned the interrupt into an error of its own.
            supervision.give_up()
        if users_place(error):  # A fault in the user's own method.
            tell(f"pegarrow: {describe(error)}")
            sys.exit(Exit.FAILED)
        if not isinstance(error, OSError):
            raise
        tell(f"pegarrow: {error.filename}: {error.strerror}" if error.filename else f"pegarrow: {error}")
        sys.exit(Exit.BAD_INPUT)
