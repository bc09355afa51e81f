"""A board that stands under no key: finds its rows among the comments and prose around it."""

import re
from itertools import groupby

from pegarrow.errors import InputError
from pegarrow.formats import arrow_board, prose
from pegarrow.formats.rows import Row, unbracketed

_WORD = re.compile(r"""[^\s,;|:()\[\]{}"']+""")
_OPENING = re.compile(r"[\[({]")
_SIZE = re.compile(r"\s*([0-9]{1,6})(?:(?:\s*[x×,]\s*|\s+)([0-9]{1,6}))?")


def arrow_rows(lines: list[Row]) -> tuple[list[Row], list[Row]]:
    """The rows, and the prose around them."""
    lines = [prose.without_remark(row, marks="nesw" + "udlr") for row in lines if not prose.is_rule(row.text)]
    others = [
        row for row in lines if prose.is_prose(row.text) and arrow_board.share_of_arrows(row.text) < 0.5
    ]
    rows = _without(lines, others)
    arrows = max(2, min((len(_WORD.findall(row.text)) for row in rows), default=0))

    def doubtful(row: Row) -> bool:
        shares = map(arrow_board.share_of_arrows, _WORD.findall(row.text))
        return not row.text.lstrip().startswith("//") and sum(share == 1 for share in shares) >= arrows

    return rows, prose.around(rows, others, doubtful)


def peg_rows(lines: list[Row], legend: str) -> tuple[list[Row], list[Row]]:
    """The rows, and the prose around them."""
    marks = legend.lower() or "ox"
    lines = [prose.without_remark(row, marks) for row in lines]
    others = [row for row in lines if prose.is_prose(row.text, marks)]
    rows = _without_size(_without_rules(_without(lines, others), {row.line for row in others}, marks))
    if not rows:
        raise InputError("no puzzle here: expected peg coordinates, TOML, or a picture with a known legend")
    skipped = prose.around(rows, others, _Lookalike(rows))
    listed = any(_OPENING.search(row.text) for row in rows)
    filled = [row for row in rows if not listed or _WORD.search(row.text)]
    blocks = [list(run) for _, run in groupby(enumerate(filled), lambda pair: pair[1].line - pair[0])]
    if len(tall := [block for block in blocks if len(block) > 1]) > 1:
        cause = (
            "this looks like several boards; for a start and a target, give two pictures as board and target"
        )
        raise InputError(cause, tall[1][0][1].line)
    return rows, skipped


def _without(lines: list[Row], others: list[Row]) -> list[Row]:
    numbers = {row.line for row in others}
    return [row for row in lines if row.line not in numbers]


def _without_rules(rows: list[Row], titles: set[int], marks: str) -> list[Row]:
    """A line of hyphens is a row where a hyphen may be an empty hole, unless it underlines a title."""
    drawn = [row for row in rows if not prose.is_rule(row.text)]
    signs = set("".join(row.text for row in drawn).lower()) - set(" \t")
    if "-" not in marks and not (signs <= set("o-#") and "o" in signs):
        return drawn
    widths = {len(row.text) for row in drawn}
    return [
        row
        for row in rows
        if not prose.is_rule(row.text)
        or (not row.text.strip("- ") and (row.line - 1 not in titles or len(row.text) in widths))
    ]


def _without_size(rows: list[Row]) -> list[Row]:
    """Data files often begin with the board's height and width."""
    size = _SIZE.fullmatch(rows[0].text) if len(rows) > 1 else None
    if size is None or max(int(size[1]), int(size[2] or 0)) < 2:
        return rows
    rest = unbracketed(rows[1:])
    width = max((len(re.findall(r"""-1|[^\s,;|"']""", row.text)) for row in rest), default=0)
    return rows[1:] if sorted([int(size[1]), int(size[2] or size[1])]) == sorted([len(rest), width]) else rows


class _Lookalike:
    """Whether a line of words also has a run of the board's marks that could be one more row."""

    def __init__(self, rows: list[Row]) -> None:
        words = [_WORD.findall(prose.CONSTANT.sub("#", row.text).lower().replace("-1", "#")) for row in rows]
        self._marks = {mark for row in words for word in row for mark in word} | {"#"}
        self._spaced = all(len(word) == 1 for row in words for word in row)
        self._listed = any(_OPENING.search(row.text) for row in rows)
        self._narrowest = min((len("".join(row)) for row in words if row), default=1)

    def __call__(self, row: Row) -> bool:
        words = _WORD.findall(prose.CONSTANT.sub("#", row.text).lower().replace("-1", "#"))
        runs = [("".join(run) if fits else "") for fits, run in groupby(words, self._fits)]
        least = min(3, max(1, self._narrowest - 1))
        if self._listed and re.search(r"[\[{].*,", row.text):
            least = 1
        if prose.is_comment(row.text):  # Only its # could begin a row.
            runs, least = runs[:1], self._narrowest
        return any(len(run) >= least and run.strip("#") for run in runs)

    def _fits(self, word: str) -> bool:
        return set(word) <= self._marks and (len(word) == 1 or not self._spaced)
