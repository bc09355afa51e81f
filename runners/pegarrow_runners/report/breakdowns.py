"""What lies behind the scores: each instance, each entrant's model, and the settings that ran."""

import json

import pandas as pd

MODEL_MEASURES = [
    "variables",
    "constraints",
    "conflicts",
    "build_seconds",
    "translate_seconds",
    "solve_seconds",
]


def by_instance(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each instance and entrant, with the means over its seeds. `time` counts the limit if unsolved."""
    table = runs.groupby(["digest", "entrant"], sort=False).agg(
        instance=("instance", "first"),
        size=("size", "first"),
        runs=("solved", "size"),
        solved=("solved", "sum"),
        flagged=("flag", "count"),
        time=("capped", "mean"),
        **{name: (name, "mean") for name in MODEL_MEASURES},
    )
    return table.reset_index().sort_values(["size", "instance"], kind="stable", ignore_index=True)


def models(instances: pd.DataFrame) -> pd.DataFrame:
    """For each entrant that reports a model, the medians over the instances where it does."""
    measured = instances.dropna(subset=["variables", "constraints", "conflicts"], how="all")
    table = measured.groupby("entrant", sort=False).agg(
        instances=("digest", "size"), **{name: (name, "median") for name in MODEL_MEASURES}
    )
    return table.reset_index()


def settings(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each set of CP-SAT parameters that an entrant ran, and how many of its runs did."""
    calls = runs.assign(ran=runs["settings"].map(_parameter_sets)).explode("ran")
    table = calls.groupby(["entrant", "asked", "solver", "ran"], sort=False, dropna=False).size()
    return table.reset_index(name="runs")


def _parameter_sets(recorded: object) -> list[str]:
    if not isinstance(recorded, str):
        return ["not recorded"]
    return [
        " ".join(f"{name}={json.dumps(value)}" for name, value in sorted(call.items())) or "its defaults"
        for call in json.loads(recorded)
    ] or ["no call of CP-SAT"]
