import pytest

import pegarrow
from pegarrow import InputError
from support import peg

PDDL = """; a row of three
(define (problem row) (:domain pegsolitaire)
  (:objects pos-0-0 pos-0-1 pos-0-2 - location)
  (:init (move-ended) (= (total-cost) 0)
    (IN-LINE pos-0-0 pos-0-1 pos-0-2) (IN-LINE pos-0-2 pos-0-1 pos-0-0)
    (occupied pos-0-0) (occupied pos-0-1) (free pos-0-2))
  (:goal (and (occupied pos-0-2) (free pos-0-0) (free pos-0-1))))
"""


def test_pddl_targets_and_cells_to_reach():
    assert pegarrow.parse(PDDL) == peg("oo.", "..o")
    assert pegarrow.parse(PDDL.replace(" (free pos-0-0) (free pos-0-1)", "")) == peg("oo.", reach=[2, 0])


@pytest.mark.parametrize("text", ["3x2:PPHOPH", "Pegs\n 3X2:pph\noph\n", "pegs.html#3x2%3APPHOPH"])
def test_tatham_ids(text):
    assert pegarrow.parse(text) == peg("oo./#o.")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (PDDL.replace(" (free pos-0-1)", ""), "line 7: the goal must cover"),
        (PDDL.replace(" (IN-LINE pos-0-2 pos-0-1 pos-0-0)", ""), "not the jumps of this board"),
        (PDDL.replace("(occupied pos-0-1)", "(occupied b)"), "line 6: cannot read"),
        (PDDL.replace("(free pos-0-2)", "(free pos-0-1)"), "both occupied and free"),
        (PDDL[:-30], "cut short"),
        ("(define (domain pegs))", "domain file"),
        ("3x2:PPHOP", "6 marks, not 5"),
        ("3x2:PPHOPX", "unknown mark 'X'"),
        ("7x7cross#12345", "random seed"),
    ],
)
def test_faults_are_named(text, complaint):
    with pytest.raises(InputError, match=complaint):
        pegarrow.parse(text)


def with_wishes(weights, sense="maximize", term="(- 9 (+ {}))"):
    wishes = " ".join(f"(preference g{x} (free pos-0-{x}))" for x in range(len(weights)))
    costs = " ".join(f"(* (is-violated g{x}) {weight})" for x, weight in enumerate(weights))
    return PDDL[: PDDL.index("(:goal")] + f"(:goal (and {wishes}))\n(:metric {sense} {term.format(costs)}))"


def test_a_like_wish_for_every_hole_to_be_free_asks_for_the_fewest_pegs():
    assert pegarrow.parse(with_wishes([2, 2, 2])) == peg("oo.")
    assert pegarrow.parse(with_wishes([1, 1, 1], "minimize", "(+ {})")) == peg("oo.")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (with_wishes([1, 3, 1]), "line 8: the metric does not weigh every hole alike"),
        (with_wishes([1, 1, 1], "minimize"), "line 8: the metric"),
        (with_wishes([1, 1]), "line 7: preferences are read only"),
        (PDDL.replace("(and (occupied", "(or (occupied"), "line 7: cannot read"),
        (PDDL.replace("(move-ended)", "(blocked pos-0-1)"), "line 4: cannot read"),
        (PDDL.replace("(:goal", "(:constraints (always (free pos-0-2))) (:goal"), "line 7: the section"),
        (PDDL + "(free pos-0-3)", "line 8: .*neither"),
    ],
)
def test_no_part_of_a_problem_is_dropped(text, complaint):
    with pytest.raises(InputError, match=complaint):
        pegarrow.parse(text)
