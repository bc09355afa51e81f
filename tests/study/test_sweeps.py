"""Sweeps, shared settings, suites and CPU time."""

import sys

import pytest

from pegarrow import Answer, InputError, Method, PegSolution, Status
from pegarrow_runners import suites
from pegarrow_runners.report import report
from pegarrow_runners.study import compare
from pegarrow_runners.study.plan import plan

BURN = "import time\nwhile time.process_time() < 0.2: pass\nprint('kulor: 2')"


def program(name, *command):
    return {"name": name, "command": list(command), "answer": {"value": r"kulor: (\d+)"}}


def entrants(*listed, **keys):
    jobs = plan({"instances": "solitar", "entrants": list(listed), **keys})
    return {job.entrant.name: job.entrant for job in jobs}


def test_a_sweep_makes_a_named_entrant_of_each_combination():
    sweep = {"switches": {"class": [True, False]}, "options": {"horizon": [4, 6]}}
    made = entrants(
        {"name": "steps", "method": "cpsat-steps", "switches": {"split": False}, "sweep": sweep},
        sweep={"parameters": {"linearization_level": [0, 2]}},
    )
    assert len(made) == 8 and [entrant.position for entrant in made.values()] == list(range(8))
    one = made["steps class=off horizon=4 linearization_level=2"]
    assert one.switches == {"split": False, "class": False}
    assert (one.options, one.parameters) == ({"horizon": 4}, {"linearization_level": 2})


def test_solver_settings_pass_over_entrants_with_no_solver():
    made = entrants(
        "cpsat-steps",
        "backtracking",
        program("echo", "echo"),
        settings={"tuned": False},
        sweep={"solver": ["cp-sat", "highs"]},
    )
    assert {name: (entrant.solver, entrant.tuned) for name, entrant in made.items()} == {
        "cpsat-steps solver=cp-sat": ("cp-sat", False),
        "cpsat-steps solver=highs": ("highs", False),
        "backtracking": (None, True),
        "echo": (None, True),
    }


@pytest.mark.parametrize(
    ("entrant", "keys", "complaint"),
    [
        ("auto", {"sweep": {"solver": "highs"}}, "'auto solver=highs': auto is not one model"),
        ("cpsat", {"sweep": {"solver": ["cp-sat", "nope"]}}, "'cpsat solver=nope': unknown solver"),
        (
            "cpsat",
            {"sweep": {"solver": ["cp-sat", "scip"]}, "settings": {"parameters": {"symmetry_level": 0}}},
            "'cpsat solver=scip': 'symmetry_level' is a CP-SAT parameter",
        ),
        ("cpsat-steps", {"sweep": {"options": {"horizon": [3, "far"]}}}, "'cpsat-steps horizon=far'"),
        ("cpsat-textbook", {"sweep": {"switches": {"class": True}}}, "class=on': .* has no switch"),
        ({"method": "cpsat", "tuned": True}, {"settings": {"tuned": False}}, "tuned is given twice"),
        ("cpsat", {"sweep": {"tuned": [True, True]}}, "has the name or the settings of 'cpsat tuned'"),
        ("cpsat", {"sweep": {"solver": []}}, "sweep, solver"),
        ("cpsat", {"sweep": {"horizon": [1]}}, "horizon: unknown key"),
        (program("echo", "echo") | {"sweep": {"solver": "highs"}}, {}, "a command has no"),
        ("cpsat", {"instances": {"suite": "nope"}}, "no such suite"),
        ("cpsat", {"instances": {"suite": "peg-any", "grade": "nope"}}, "unknown grade"),
    ],
)
def test_what_cannot_run_is_refused_by_name(entrant, keys, complaint):
    with pytest.raises(InputError, match=complaint):
        entrants(entrant, **keys)


@pytest.mark.parametrize("named", [{"suite": "peg-stuck", "grade": "easy"}, "peg-stuck:easy"])
def test_a_suite_brings_its_cases_and_its_question(named):
    jobs = plan({"instances": [named], "entrants": "backtracking"})
    assert [job.instance.name for job in jobs] == [case.name for case in suites.cases("peg-stuck:easy")]
    assert {(job.question, job.instance.suite, job.instance.grade) for job in jobs} == {
        ("stuck", "peg-stuck", "easy")
    }


def test_a_suites_known_answer_is_checked(tmp_path):
    case = suites.cases("peg-stuck:easy")[-1]
    said = [program(str(off), "echo", f"kulor: {case.answer - off}") for off in (0, 1)]
    compare({"instances": case.name, "entrants": said}, tmp_path, jobs=1)
    flagged = report(tmp_path).flagged
    assert flagged["entrant"].item() == "1" and "the known answer" in flagged["why"].item()


@pytest.mark.slow
def test_records_hold_the_settings_that_ran_and_the_cpu_time(tmp_path):
    def delegate(puzzle, question, context):
        import subprocess

        subprocess.run([sys.executable, "-c", BURN])
        return Answer(Status.FEASIBLE, PegSolution(()))

    listed = [
        {"method": "cpsat-steps", "sweep": {"tuned": [True, False]}},
        {"name": "other", "method": "cpsat-steps", "solver": "cadical"},
        Method("delegate", "peg", objectives=["pegs"], solve=delegate),
        program("busy", sys.executable, "-c", BURN),
        program("idle", "sh", "-c", "sleep 0.2; echo kulor: 2"),
    ]
    compare({"instances": "solitar", "entrants": listed}, tmp_path, jobs=1)
    scored = report(tmp_path, time="deterministic")
    runs, ran = scored.runs.set_index("entrant"), scored.settings.set_index("entrant")["ran"]
    assert list(runs["solved"]) == [True, True, True, False, True, True]
    assert ran["cpsat-steps untuned"] == "num_workers=1" and "linearization_level" in ran["cpsat-steps tuned"]
    assert (runs.loc["other", "solver"], ran["other"]) == ("cadical", "no call of CP-SAT")
    assert runs.loc["other", "seconds"] < runs.loc["other", "startup_seconds"]  # Its process starts first.
    assert runs.loc[["delegate", "busy"], "cpu_seconds"].between(0.2, 0.6).all()
    assert runs.loc["idle", "cpu_seconds"] < 0.1 < runs.loc["idle", "seconds"]
    assert list(scored.sections[0].runs["entrant"]) == ["cpsat-steps tuned", "cpsat-steps untuned"]
