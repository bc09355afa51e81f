"""Tables as text cells, and their CSV and LaTeX forms, in which users' names stay text."""

import re
import unicodedata
from collections.abc import Sequence

import pandas as pd

from pegarrow_runners.report.scores import VIRTUAL_BEST, Section

Table = tuple[Sequence[str], list[list[str]]]

_LATEX = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "×": r"$\times$", "–": "--",
}  # fmt: skip


def number(value: float) -> str:
    return "" if pd.isna(value) else f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _span(low: float, high: float) -> str:
    return "" if pd.isna(low) or low == high else f"{number(low)} to {number(high)}"


def scores_table(section: Section) -> Table:
    header = [
        "rank",
        "entrant",
        "solved",
        "PAR2",
        "over seeds",
        "SGM",
        "primal integral",
        "speed",
        "95% interval",
    ]
    rows = [
        [
            "" if row["entrant"] == VIRTUAL_BEST else "flagged" if pd.isna(row["rank"]) else str(row["rank"]),
            row["entrant"],
            f"{round(row['solved'], 1):g}/{row['instances']}",
            number(row["par2"]),
            _span(row["par2_low"], row["par2_high"]),
            number(row["sgm"]),
            number(row["primal_integral"]),
            number(row["speed"]),
            _span(row["speed_low"], row["speed_high"]),
        ]
        for row in section.scores.to_dict("records")
    ]
    used = [column for column in range(len(header)) if any(row[column] for row in rows)]
    return [header[column] for column in used], [[row[column] for column in used] for row in rows]


def flags_table(flagged: pd.DataFrame) -> Table:
    header = ["flag", "entrant", "instance", "question", "why"]
    return header, flagged[header].drop_duplicates().astype(str).to_numpy().tolist()


def csv(table: pd.DataFrame) -> str:
    """A spreadsheet runs a cell that begins with =, +, - or @, so such text gets an apostrophe first."""

    def inert(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and re.match(r"[\t\r\n]|\s*[=+\-@]", cell) else cell

    words = table.select_dtypes(exclude=["number", "bool"])
    return str(
        table.assign(**{str(name): words[name].map(inert) for name in words}).to_csv(
            index=False, lineterminator="\r\n"
        )
    )


def latex(title: str, table: Table) -> str:
    """Needs the booktabs package."""

    def escaped(text: str) -> str:
        return "".join(" " if unicodedata.category(sign) == "Cc" else _LATEX.get(sign, sign) for sign in text)

    header, rows = table
    head, *body = (" & ".join(map(escaped, row)) + r" \\" for row in (header, *rows))
    columns = "".join("l" if name == "entrant" else "r" for name in header)
    opening = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{escaped(title)}}}",
        rf"\begin{{tabular}}{{{columns}}}",
    ]
    return "\n".join(
        [
            *opening,
            r"\toprule",
            head,
            r"\midrule",
            *body,
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
            "",
        ]
    )
