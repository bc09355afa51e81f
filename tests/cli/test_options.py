"""A method's own options, in `methods` and in audits."""

import json
import shlex

import pytest
from click.testing import CliRunner

import pegarrow
from pegarrow import Method, UsageError
from pegarrow_runners.audit import RowVerdict, audit
from pegarrow_runners.cli import app
from support import block, run

GIVES_UP = """
from pegarrow import Answer, Method, Option, PegSolution, Status
def solve(puzzle, question, context):
    return Answer(Status.OPTIMAL if context.options["boast"] else Status.FEASIBLE, PegSolution(()))
METHOD = Method("idle", "peg", objectives=["pegs"], solve=solve, options=(Option("boast", "", bool),))
"""


def test_methods_lists_the_options():
    assert any("horizon" in line and "cpsat-steps" in line for line in run("methods").stdout.splitlines())
    methods = {(m["puzzle"], m["name"]): m for m in json.loads(run("methods", "--format", "json").stdout)}
    horizon = methods["peg", "cpsat-steps"]["options"]["horizon"]
    assert (horizon["type"], horizon["default"], horizon["least"]) == ("int", None, 0)
    assert methods["peg", "backtracking"]["options"] == {}


def test_an_option_applies_to_the_methods_that_have_it():
    report = audit(["solitar"], ["cpsat-steps"], questions=["pegs"], options={"horizon": 1})
    verdicts = {row.method: row.verdict for row in report.rows}
    assert verdicts["backtracking"] is RowVerdict.AGREES
    assert verdicts["cpsat-steps"] is RowVerdict.INCONCLUSIVE


@pytest.mark.parametrize(
    ("options", "why"), [({"nope": 1}, "unknown option"), ({"horizon": "x"}, "whole number")]
)
def test_a_bad_option_is_refused_and_blames_no_method(options, why):
    with pytest.raises(UsageError, match=why):
        audit(["solitar"], ["cpsat-steps"], options=options)


def test_a_campaign_takes_no_option():
    done = run("audit", "--option", "horizon=1")
    assert done.returncode == 2 and "give an INPUT" in done.stderr


def test_the_command_repeats_the_settings_of_the_methods_that_it_names(tmp_path):
    (tmp_path / "mine.py").write_text(GIVES_UP)
    words = "audit - --method mine.py:METHOD --method cpsat-steps --question pegs --format json"
    words += " --option boast=on --option horizon=3 --switch class=off"
    done = run(*words.split(), stdin=b"0 0\n1 0", cwd=tmp_path)
    (found,) = json.loads(done.stdout)["disagreements"]
    assert "--option=boast=on" in found["command"]
    again = run(*shlex.split(found["command"])[1:], cwd=tmp_path)
    assert again.returncode == 1 and found["description"] in again.stdout


def test_the_command_does_not_name_a_method_object():
    impostor = Method("sweep", "peg", objectives=["pegs"], solve=lambda *_: 1 / 0)
    (found,) = audit([block(1, 2)], [impostor], questions=["pegs"]).disagreements
    assert "--method=sweep" not in found.command
    assert "--method=FILE.py:NAME" in found.command and "where you define 'sweep'" in found.command


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("solve solitar --method backtracking --untuned", "backtracking has no solver, so --untuned"),
        ("export solitar --out m.lp --answer said --bound 2", "--bound"),
        ("count solitar --method cpsat-sequence --solver cadical --seed 1", "cadical has no seed, so --seed"),
    ],
)
def test_a_setting_that_can_have_no_effect_is_refused(words, named):
    done = CliRunner().invoke(app, words.split())
    assert isinstance(done.exception, pegarrow.UsageError) and named in str(done.exception)
