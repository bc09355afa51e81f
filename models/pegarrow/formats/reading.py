"""Finds an instance, tells its format from its content, and reads it.

Every character of a file is used, or is clearly a comment or prose, or the file is refused with its line.
"""

import os
import re
from pathlib import Path

from pegarrow.core.cells import Cell
from pegarrow.core.errors import InputError
from pegarrow.formats import pddl, prose, tatham, text
from pegarrow.peg.board import Hole
from pegarrow.peg.holes import with_vacancy_and_finish
from pegarrow.peg.puzzle import PegPuzzle
from pegarrow.puzzles import Puzzle


def load(
    source: str | os.PathLike[str],
    *,
    legend: str | None = None,
    vacancy: str | int | Cell | None = None,
    finish: str | int | Cell | None = None,
) -> Puzzle:
    """Read a puzzle from a file or, if there is no file of that name, from the bundled instances.

    The format is told from the content. Lines of prose are named in a warning on the logger `pegarrow`.

    Args:
        source: A path, a name from `pegarrow instances`, or a case of a suite, written SUITE/CASE.
        legend: A picture's marks for a peg, an empty hole and no hole, such as "o.#".
        vacancy: On a peg board, the one hole that starts empty: "d4", (3, 3), or a number from 1 in reading order.
            On a graph it is the hole's name, also if that is a number. The file's own pegs and goal are then dropped.
        finish: The hole in which the last peg must end, or "anywhere" for no goal.

    Returns:
        An `ArrowPuzzle` or a `PegPuzzle`.

    Raises:
        InputError: If there is no such puzzle, or it cannot be read. The error names the line and the cause.
        UsageError: If `vacancy` or `finish` is not a hole of a bounded peg board.
    """
    name = os.fspath(source)
    return parse_named(content_of(name), name, legend, vacancy, finish)


def content_of(name: str) -> str | bytes:
    """Return the content of the file, or else of the bundled instance, that has this name."""
    with text.naming(name):
        return text.read_file(Path(name)) if os.path.isfile(name) else _other_than_a_file(name)


def _other_than_a_file(name: str) -> str | bytes:
    import pegarrow_data  # Loaded late: a file needs no catalogue.

    if pegarrow_data.is_instance(name):
        return pegarrow_data.instance_text(name)
    if os.path.exists(name):
        return text.read_file(Path(name))
    if (suite := re.split("[/:]", name)[0]) in pegarrow_data.suites():
        raise InputError(f"expected one case of the suite, as `pegarrow instances {suite}` names them")
    for suite in pegarrow_data.suites():
        if pegarrow_data.is_instance(f"{suite}/{name}"):
            raise InputError(f"no such file; a bundled case is named with its suite, as in {suite}/{name}")
    raise InputError("no such file, and no bundled instance of that name (`pegarrow instances`)")


def parse(content: str | bytes, *, legend: str | None = None) -> Puzzle:
    """Read a puzzle from text, in any format that `load` knows.

    Args:
        content: The text, or the bytes of a file.
        legend: A picture's marks for a peg, an empty hole and no hole, such as "o.#".

    Returns:
        An `ArrowPuzzle` or a `PegPuzzle`.

    Raises:
        InputError: If the text cannot be read. The error names the line and the cause.
    """
    return parse_named(content, "", legend)


def parse_named(
    content: str | bytes,
    name: str,
    legend: str | None,
    vacancy: Hole | None = None,
    finish: Hole | None = None,
    *,
    only_the_board: bool = False,
) -> Puzzle:
    """Read a puzzle as `load` does, from the `content` of the file that errors and warnings should call `name`.

    If `only_the_board` will be used, a graph needs no start.
    """
    with text.naming(name):
        text.check_size(len(content), text.MAX_BYTES, "bytes")
        cleaned = text.clean(content)
        puzzle: Puzzle
        if pddl.recognise(cleaned):
            puzzle, skipped = pddl.parse(cleaned)
        elif tatham.recognise(cleaned):
            puzzle, skipped = tatham.parse(cleaned)
        else:
            from pegarrow.formats import keyed  # Loaded late: it is most of the readers' code.

            puzzle, skipped = keyed.parse(cleaned, legend)
    prose.report(name, skipped)
    needs_a_start = vacancy is None and not only_the_board
    if needs_a_start and isinstance(puzzle, PegPuzzle) and puzzle.is_graph and puzzle.pegs == puzzle.holes:
        prose.warn(
            name, "every hole of the graph has a peg; choose the empty one with --vacancy, or list the pegs"
        )
    return with_vacancy_and_finish(puzzle, vacancy, finish)
