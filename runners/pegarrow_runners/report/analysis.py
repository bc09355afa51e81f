"""From a study folder to a table of runs, and from that to scores for each question."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from pegarrow import Count, InputError, Objective, Result, UsageError
from pegarrow_runners.report import scores
from pegarrow_runners.report.correctness import Run, judge
from pegarrow_runners.report.scores import Section
from pegarrow_runners.study import folder
from pegarrow_runners.study.records import Outcome

_STATISTICS = (
    "build_seconds",
    "solve_seconds",
    "deterministic_time",
    "variables",
    "constraints",
    "conflicts",
)
_MEASURES = ("seconds", "startup_seconds", "compile_seconds", "peak_mb")


@dataclass(frozen=True)
class Report:
    title: str
    runs: pd.DataFrame = field(repr=False)
    sections: list[Section]
    notes: list[str]

    @property
    def flagged(self) -> pd.DataFrame:
        """The runs that are wrong or disputed."""
        return self.runs[self.runs["flag"].notna()]

    def save(self, out: str | os.PathLike[str]) -> Path:
        """Write the page, the tables and the figures into a folder, and give the page's path."""
        from pegarrow_runners.report import files  # Loaded late: it brings Matplotlib.

        return files.write(Path(out), self.title, self.runs, self.sections, self.notes)


def dataframe(study_folder: str | os.PathLike[str]) -> pd.DataFrame:
    """A row for each run, with wrong and disputed ones flagged."""
    return _load(Path(study_folder))[0]


def report(study_folder: str | os.PathLike[str], baseline: str | None = None) -> Report:
    """Speed ratios are against `baseline`, by default the study's first entrant."""
    runs, notes = _load(Path(study_folder))
    if baseline is not None and baseline not in set(runs["entrant"]):
        raise UsageError(
            f"there is no entrant '{baseline}'; there are: {', '.join(runs['entrant'].unique())}"
        )
    barred, sections = set(runs.loc[runs["flag"].notna(), "entrant"]), []
    for (kind, question, seconds, megabytes), part in runs.groupby(
        ["puzzle", "question", "time_limit", "memory_limit"]
    ):
        title = f"{kind}, {question}, {seconds:g} s, {megabytes:g} MB"
        shared = part[part.groupby("digest")["entrant"].transform("nunique") == part["entrant"].nunique()]
        if left_out := part["digest"].nunique() - shared["digest"].nunique():
            notes.append(
                f"{title}: {left_out} instances are not scored, since not every entrant has run them"
            )
        if len(shared):
            against = baseline if baseline in set(shared["entrant"]) else shared["entrant"].iloc[0]
            shared = scores.with_penalties(shared)
            sections.append(Section(title, str(against), shared, scores.score(shared, str(against), barred)))
    return Report(", ".join(runs["study"].unique()), runs, sections, [*notes, *_cautions(runs)])


def _cautions(runs: pd.DataFrame) -> Iterator[str]:
    for (entrant, outcome), part in runs[~runs["outcome"].isin([Outcome.FINISHED, Outcome.WRONG])].groupby(
        ["entrant", "outcome"]
    ):
        detail = part["detail"].dropna()
        yield f"{entrant}: {len(part)} × {outcome}" + (f", such as: {detail.iloc[0]}" if len(detail) else "")
    for entrant, versions in runs.groupby("entrant")["source"].nunique().items():
        if versions > 1:
            yield f"{entrant}: its runs come from {versions} versions of its code"
    if runs["hardware"].nunique() > 1:
        yield "the runs were made on different hardware, so their times may not compare"


def _load(path: Path) -> tuple[pd.DataFrame, list[str]]:
    every, errors = folder.load_all(path)
    current = list(folder.current(every).values())
    runs = [Run(record, *folder.contents(record)) for record in current]
    if not runs:
        raise (
            errors[0]
            if errors
            else InputError("no run records here; `pegarrow compare` makes them", source=str(path))
        )
    judge(runs)
    table = pd.DataFrame(map(_row, runs)).assign(
        flag=[run.flag for run in runs], why=[run.why for run in runs]
    )
    table = table.astype(
        {"value": "Int64", "bound": "Int64", **dict.fromkeys([*_STATISTICS, *_MEASURES], float)}
    )
    table["solved"] = table["settled"] & table["flag"].isna() & (table["seconds"] <= table["time_limit"])
    table["primal_integral"] = _primal_integrals(table)
    notes = [*(f"left out {error}" for error in errors), *_unused_parameters(runs)]
    if len(every) > len(current):
        notes.append(f"{len(every) - len(current)} records are copies, or replaced by runs of other code")
    return table.sort_values(["position", "entrant", "size", "instance", "seed"], ignore_index=True), notes


def _unused_parameters(runs: list[Run]) -> Iterator[str]:
    """Only a run shows whether a portfolio, or a user's method, reaches the solver."""
    unused = Counter(
        (run.entrant, ", ".join(run.record.entrant.parameters))
        for run in runs
        if run.record.entrant.parameters and run.result and "conflicts" not in run.result.statistics
    )
    for (entrant, names), times in unused.items():
        yield f"{entrant}: {names} had no effect on the {times} of its runs that did not call CP-SAT"


def _row(run: Run) -> dict[str, object]:
    record, result, machine = run.record, run.result, run.record.hardware
    incumbents = record.incumbents
    if isinstance(result, Result) and result.value is not None and not incumbents:
        incumbents = [(record.seconds, result.value, result.bound)]
    return {
        "study": record.study,
        "instance": record.instance.name,
        "digest": record.instance.digest,
        "puzzle": run.puzzle.kind,
        "size": record.instance.size,
        "question": record.question,
        "entrant": run.entrant,
        "position": record.entrant.position,
        "seed": record.seed,
        "time_limit": record.limits.time,
        "memory_limit": record.limits.memory,
        "outcome": str(record.outcome),
        "detail": record.detail,
        "status": result and str(result.status),
        "stop": result and str(result.stop),
        "settled": result is not None and result.settled,
        "value": result.value if isinstance(result, Result) else None,
        "bound": result.bound if isinstance(result, Result) else None,
        "count": str(result.count) if isinstance(result, Count) else None,  # Counts pass 2^63.
        **{name: getattr(record, name) for name in _MEASURES},
        **{name: result and result.statistics.get(name) for name in _STATISTICS},
        "incumbents": incumbents,
        "source": record.entrant.source,
        "hardware": f"{machine.processor}, {machine.cores} cores, {machine.memory_mb} MB, {machine.system}",
        "versions": ", ".join(f"{name} {version}" for name, version in record.versions.items()),
    }


def _primal_integrals(table: pd.DataFrame) -> list[float]:
    """Against the best value of any run that is not flagged."""
    trusted = table[table["flag"].isna()].dropna(subset="value").groupby(["digest", "question"])["value"]
    least, most = trusted.min().to_dict(), trusted.max().to_dict()
    integrals = []
    for digest, question, incumbents, limit, flag in table[
        ["digest", "question", "incumbents", "time_limit", "flag"]
    ].itertuples(index=False):
        best = (most if question == Objective.STUCK else least).get((digest, question))
        integrals.append(
            float("nan")
            if best is None
            else scores.primal_integral(incumbents if pd.isna(flag) else [], best, limit)
        )
    return integrals
