"""The `generate` command."""

import re
from pathlib import Path

import click
from click import option

import pegarrow
from pegarrow import ArrowPuzzle, UsageError
from pegarrow.core.storage import write_atomically
from pegarrow.peg.lattice import Lattice
from pegarrow.puzzles import Puzzle
from pegarrow_runners.cli import arguments as arg
from pegarrow_runners.cli import console, supervision
from pegarrow_runners.cli.help_text import epilog

_out = option("--out", type=arg.PATH, metavar="FILE", help="Write to this file. Default: standard output.")


@click.group(epilog=epilog(example="pegarrow generate arrow --size 6"))
def generate() -> None:
    """Write a random puzzle. The same seed gives the same one."""


@generate.command(epilog=epilog(example="pegarrow generate arrow --size 6x5 --locks 0.2 --seed 1"))
@option("--size", default="5", metavar="N|WxH", show_default=True, help="The numbers of columns and rows.")
@option(
    "--locks", default=0.25, metavar="SHARE", show_default=True, help="The share of locked cells, 0 to 1."
)
@option("--unique", is_flag=True, help="Lock more cells, until one path is reachable.")
@arg.seed
@_out
@arg.limits
@supervision.supervised
def arrow(size: str, locks: float, unique: bool, seed: int, out: Path | None, **limits: float | None) -> None:
    """Write a random arrow board, which always has a solution."""
    _write(pegarrow.generate_arrow(*_sides(size), locks=locks, seed=seed, unique=unique), out)


@generate.command(epilog=epilog(example="pegarrow generate peg --pegs 12 --board english --solvable"))
@option("--pegs", default=10, metavar="N", show_default=True, help="The number of pegs.")
@option(
    "--size",
    metavar="N|WxH",
    help="Place the pegs within this part of the unbounded grid. "
    "Default: a square with 2.5 cells for each peg, and at least 10x10.",
)
@option("--board", metavar="INPUT", help="Place the pegs on this puzzle's board instead.")
@option("--lattice", type=arg.one_of(Lattice), default=Lattice.SQUARE, help="Default: square.")
@option("--solvable", is_flag=True, help="Make a position that can leave one peg, by playing backwards.")
@arg.seed
@_out
@arg.limits
@supervision.supervised
def peg(
    pegs: int,
    size: str | None,
    board: str | None,
    lattice: Lattice,
    solvable: bool,
    seed: int,
    out: Path | None,
    **limits: float | None,
) -> None:
    """Write a random peg puzzle."""
    holes = None if board is None else arg.read_puzzle(board)
    if isinstance(holes, ArrowPuzzle):
        raise UsageError(f"--board needs a peg board, and {board} is an arrow puzzle")
    sides = None if size is None else _sides(size)
    _write(
        pegarrow.generate_peg(pegs, sides, board=holes, lattice=lattice, solvable=solvable, seed=seed), out
    )


def _sides(size: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"([0-9]{1,9})(?:[xX×]([0-9]{1,9}))?", size.strip())):
        raise UsageError(f"--size is a number, or columns and rows as in 4x3, not '{size}'")
    return int(match[1]), int(match[2] or match[1])


def _write(puzzle: Puzzle, out: Path | None) -> None:
    supervision.lift_limits()
    if out is None:
        console.emit(pegarrow.dumps(puzzle).rstrip("\n"))
    else:
        write_atomically(out, pegarrow.dumps(puzzle))
