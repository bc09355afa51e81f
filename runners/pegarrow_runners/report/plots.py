"""The five plots of a section. An entrant has one colour, marker and dash throughout, so none relies on colour."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from pegarrow_runners.report.scores import Section, per_instance

STYLE: Any = {
    "text.parse_math": False,  # A $ in a name is a dollar sign.
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e4e4e4",
    "pdf.fonttype": 42,
    "svg.hashsalt": "pegarrow",
}

_OKABE_ITO = ("#000000", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_MARKERS = "os^DvPX<"
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_MOST_PANELS = 24
_TRACED_INSTANCES = 6


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    figure: Figure


def _short(name: str, most: int = 40) -> str:
    name = "".join(sign if sign.isprintable() else " " for sign in name)
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-most // 2 :]}"


def _logarithmic(axes: Axes, which: str) -> None:
    for letter in which:
        getattr(axes, f"set_{letter}scale")("log")
        axis = getattr(axes, f"{letter}axis")
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        low, high = axis.get_view_interval()
        sparse = FuncFormatter(lambda value, _: f"{value:g}" if f"{value:e}"[0] in "25" else "")
        axis.set_minor_formatter(sparse if high < 30 * low else NullFormatter())


class Plotter:
    def __init__(self, section: Section, everyone: list[str], barred: set[str]) -> None:
        self.section, self.runs = section, section.runs
        self.entrants = [name for name in everyone if name in set(self.runs["entrant"])]
        self._number, self._barred = {name: n for n, name in enumerate(everyone)}, barred
        self.limit = float(self.runs["time_limit"].iloc[0])
        self.times = per_instance(self.runs, "capped")
        self.solved = per_instance(self.runs, "solved") > 0.5

    def plots(self) -> Iterator[Plot]:
        yield Plot(
            "cactus", "Instances solved within each time. Further right and lower is better.", self._cactus()
        )
        if len(self.entrants) > 1:
            caption = (
                "The share of instances solved within a factor of the fastest entrant. Higher is better."
            )
            yield Plot("profile", caption, self._profile())
            caption = "Each instance against the baseline. Below the diagonal is faster; dotted lines are the limit."
            yield Plot("scatter", caption, self._scatter())
        if self.runs["size"].nunique() > 1:
            yield Plot("growth", "Median capped time by size. The dotted line is the limit.", self._growth())
        if self.runs["incumbents"].map(bool).any():
            caption = "Best value (thick, with markers) and bound (thin) over time, on the slowest instances."
            yield Plot("bounds", caption, self._bounds())

    def _look(self, name: str, **changes: Any) -> dict[str, Any]:
        n = self._number[name]
        return {
            "color": _OKABE_ITO[n % len(_OKABE_ITO)],
            "marker": _MARKERS[n % len(_MARKERS)],
            "linestyle": _DASHES[n % len(_DASHES)],
            "markersize": 4.5,
            "markerfacecolor": "none",
            "linewidth": 1.3,
            **changes,
        }

    def _label(self, name: str, most: int = 40) -> str:
        return _short(name, most) + " (flagged)" * (name in self._barred)

    def _single(self, x: str, y: str) -> tuple[Figure, Axes]:
        figure = Figure((7, max(3.4, 0.2 * len(self.entrants) + 0.4)), layout="constrained")
        self._legend(figure)
        return figure, figure.add_subplot(xlabel=x, ylabel=y)

    def _legend(self, figure: Figure) -> None:
        handles = [Line2D([], [], **self._look(name)) for name in self.entrants]
        legend = figure.legend(
            handles, ["x"] * len(handles), loc="outside right upper", frameon=False, handlelength=3.5
        )
        for text, name in zip(legend.get_texts(), self.entrants, strict=True):
            text.set_text(self._label(name))  # Set afterwards, since a legend drops labels that begin with _.

    def _panels(self, count: int, columns: int, extra_width: float = 0) -> tuple[Figure, list[Axes]]:
        columns = min(columns, count)
        rows = ceil(count / columns)
        height = max(2.2 * rows + 0.3, 0.2 * len(self.entrants) + 0.4 if extra_width else 0)
        figure = Figure((2.2 * columns + 0.4 + extra_width, height), layout="constrained")
        return figure, [figure.add_subplot(rows, columns, n + 1) for n in range(count)]

    def _cactus(self) -> Figure:
        figure, axes = self._single("instances solved", "seconds")
        for name in self.entrants:
            times = np.sort(self.times.loc[self.solved[name], name])
            axes.plot(
                np.arange(1, len(times) + 1), times, markevery=max(1, len(times) // 20), **self._look(name)
            )
        axes.axhline(self.limit, color="grey", linestyle=":")
        axes.set_xlim(0, len(self.times) + 0.5)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        _logarithmic(axes, "y")
        return figure

    def _profile(self) -> Figure:
        figure, axes = self._single("factor of the fastest", "share of instances")
        times = self.times.where(self.solved)
        ratios = times.div(
            times[[n for n in self.entrants if n not in self._barred] or self.entrants].min(axis=1), axis=0
        )
        widest = 1.5 * max(2, ratios.fillna(1).max().max())
        for name in self.entrants:
            steps = np.sort(ratios[name].dropna().clip(lower=1))
            shares = np.arange(len(steps) + 1) / len(ratios)
            every = (1, max(1, len(steps) // 10))
            axes.step(
                [1, *steps, widest], [*shares, shares[-1]], where="post", markevery=every, **self._look(name)
            )
        axes.set(xlim=(0.95, widest), ylim=(-0.03, 1.03))
        _logarithmic(axes, "x")
        return figure

    def _scatter(self) -> Figure:
        baseline = self.section.baseline
        others = [name for name in self.entrants if name != baseline][:_MOST_PANELS]
        figure, panels = self._panels(len(others), 4)
        ends = (self.times.min().min() / 2, 2 * self.limit)
        for axes, name in zip(panels, others, strict=True):
            axes.plot(ends, ends, color="grey", linewidth=0.7)
            axes.plot([ends[0], self.limit, self.limit], [self.limit, self.limit, ends[0]], ":", color="grey")
            axes.plot(self.times[baseline], self.times[name], **self._look(name, linestyle="none"))
            axes.set(xlim=ends, ylim=ends)
            axes.set_title(self._label(name, 28), fontsize=8)
            _logarithmic(axes, "xy")
        figure.supxlabel(f"{_short(baseline, 28)}, seconds", fontsize=9)
        figure.supylabel("seconds", fontsize=9)
        return figure

    def _growth(self) -> Figure:
        figure, axes = self._single("cells" if self.runs["puzzle"].iloc[0] == "arrow" else "pegs", "seconds")
        medians = self.runs.groupby(["size", "entrant"])["capped"].median().unstack()
        for name in self.entrants:
            axes.plot(medians.index, medians[name], **self._look(name))
        axes.axhline(self.limit, color="grey", linestyle=":")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        _logarithmic(axes, "y")
        return figure

    def _bounds(self) -> Figure:
        traced = self.runs[self.runs["incumbents"].map(bool)]
        slowest = self.times.loc[traced["digest"].unique()].mean(axis=1).nlargest(_TRACED_INSTANCES).index
        figure, panels = self._panels(len(slowest), 3, extra_width=2.4)
        for axes, digest in zip(panels, slowest, strict=True):
            runs = traced[traced["digest"] == digest].drop_duplicates("entrant")
            for name, incumbents, seconds in zip(
                runs["entrant"], runs["incumbents"], runs["seconds"], strict=True
            ):
                events = [*incumbents, (max(seconds, incumbents[-1][0]), *incumbents[-1][1:])]
                trace = pd.DataFrame(events, columns=["at", "value", "bound"], dtype=float).clip(lower=1e-4)
                axes.step(trace["at"], trace["value"], where="post", markevery=[-1], **self._look(name))
                axes.step(
                    trace["at"], trace["bound"], where="post", **self._look(name, marker="", linewidth=0.6)
                )
            axes.set_title(_short(runs["instance"].iloc[0], 28), fontsize=8)
            axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
            axes.set_xlabel("seconds")
            _logarithmic(axes, "x")
        figure.supylabel(self.runs["question"].iloc[0], fontsize=9)
        self._legend(figure)
        return figure
