"""Writes a report: one self-contained page, CSV and LaTeX tables, and figures as PDF and SVG."""

import base64
import io
import re
import warnings
from pathlib import Path

import jinja2
import matplotlib.style
import pandas as pd

from pegarrow.core.storage import write_atomically
from pegarrow_runners.report import plots, tables
from pegarrow_runners.report.scores import SHIFT_SECONDS, Section


def write(out: Path, title: str, runs: pd.DataFrame, sections: list[Section], notes: list[str]) -> Path:
    flagged = runs.dropna(subset="flag")
    (out / "figures").mkdir(parents=True, exist_ok=True)
    write_atomically(out / "runs.csv", tables.csv(runs.drop(columns=["incumbents", "position"])))
    if sections:
        scores = pd.concat([section.scores.assign(section=section.title) for section in sections])
        write_atomically(out / "scores.csv", tables.csv(scores))
    shown = [
        (section, tables.scores_table(section), _figures(runs, flagged, section, out)) for section in sections
    ]
    write_atomically(
        out / "scores.tex", "\n".join(tables.latex(section.title, table) for section, table, _ in shown)
    )
    pages = jinja2.Environment(loader=jinja2.PackageLoader("pegarrow_runners.report"), autoescape=True)
    page = pages.get_template("report.html").render(
        title=title,
        runs=runs,
        notes=notes,
        sections=shown,
        flags=tables.flags_table(flagged),
        shift=SHIFT_SECONDS,
    )
    write_atomically(out / "report.html", page)
    return out / "report.html"


def _figures(runs: pd.DataFrame, flagged: pd.DataFrame, section: Section, out: Path) -> list[tuple[str, str]]:
    """Save a section's figures, and give each one's caption and data URL."""
    plotter = plots.Plotter(section, list(runs["entrant"].unique()), set(flagged["entrant"]))
    stem, embedded = re.sub(r"[^a-z0-9]+", "-", section.title.lower()), []
    # From the defaults, since a user's own settings may need TeX or fonts, and would read names as markup.
    with matplotlib.style.context(plots.STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for plot in plotter.plots():
            for suffix, undated in (("pdf", "CreationDate"), ("svg", "Date")):
                content = io.BytesIO()
                plot.figure.savefig(content, format=suffix, metadata={undated: None})
                plot.figure.set_layout_engine("none")  # Laid out once is enough.
                write_atomically(out / "figures" / f"{stem}-{plot.name}.{suffix}", content.getvalue())
            embedded.append(
                (plot.caption, "data:image/svg+xml;base64," + base64.b64encode(content.getvalue()).decode())
            )
    return embedded
