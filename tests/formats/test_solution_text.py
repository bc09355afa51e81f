import json

import pytest

import pegarrow
from pegarrow import CheckError, InputError, PegSolution, parse_solution
from support import peg, referee, run

ROW = peg("oo.o./.oo../.....")
GAME = PegSolution([((0, 0), (2, 0)), ((2, 0), (4, 0)), ((1, 1), (3, 1))])
CONDENSER = pegarrow.load("condenser")


@pytest.mark.parametrize(
    "text",
    [
        "a1-c1-e1 b2-d2",
        "a1-c1-e1, b2-d2.",
        "a1-c1-\ne1; b2–d2",
        "My game\n\n1. A1 -> C1\n2. C1 → E1\n3) B2 to D2  # the last",
        "a1 over b1 to c1\nc1 x e1\nb2 d2",
        "a1c1 c1e1 b2d2",
        "3 jumps in 2 moves: a1-c1-e1 b2-d2",
        "(0,0)>(2,0)>(4,0) (1, 1) -> (3, 1)",
        "1-3-5, 7-9",
        "0-2\n2-4\n6-8",
        "(jump-new-move pos-0-0 pos-0-1 pos-0-2)\n(jump-continue-move pos-0-2 pos-0-3 pos-0-4)\n(end-move pos-0-4)\n"
        "(JUMP-NEW-MOVE POS-1-1 POS-1-2 POS-1-3)\n; cost = 2 (general cost)",
        '{"jumps": [[[0, 0], [2, 0]], [[2, 0], [4, 0]], [[1, 1], [3, 1]]]}',
    ],
)
def test_games_as_people_write_them(text):
    assert parse_solution(ROW, text) == parse_solution(ROW, text.encode("utf-16")) == GAME


@pytest.mark.parametrize(
    "text",
    [
        "0 3 x 2\nx 0 4 0\n3 2 x 0",
        "03x2\nx040\n32x0",
        "[[0,3,None,2],[None,0,4,0],[3,2,0,0]]",
        ".,3,*,2\n*,.,4,.\n3,2,*,.",
    ],
)
def test_presses_as_people_write_them(text):
    assert CONDENSER.replay(parse_solution(CONDENSER, text), "presses") == 14


@pytest.mark.parametrize(
    ("puzzle", "text", "error", "complaint"),
    [
        (ROW, "1. A1 -> C1\n2. B1 -> D1", CheckError, "move 2, 'B1 -> D1' on line 2: it has no peg to move"),
        (ROW, "a1-c1-c3-a3", CheckError, "c3 to a3 has no peg to jump over"),
        (ROW, "a1-c1 z9-z7", CheckError, "z9 is not a hole"),
        (ROW, "a1-c1 b2-", InputError, "line 1: 'b2' is not part of a move"),
        (ROW, "1-3, 7/9", InputError, "not part of a move"),
        (ROW, "1-3 7:9", InputError, "not part of a move"),
        (ROW, "no idea", InputError, "no moves here"),
        (CONDENSER, "0 3 1 2\nx 0 4 0\n3 2 x 0", CheckError, "column 3 of line 1 cannot be pressed"),
        (CONDENSER, "0 3 x 2\nx 0 4\n3 2 x 0", InputError, "line 2: this row has 3"),
    ],
)
def test_the_first_fault_is_named_as_it_was_written(puzzle, text, error, complaint):
    with pytest.raises(error, match=complaint):
        parse_solution(puzzle, text)


@pytest.mark.parametrize(
    "words",
    [
        ["solve", "condenser"],
        ["solve", "condenser", "--format=classic"],
        ["solve", "triangle"],
        ["enumerate", "solitar", "--limit=1"],
        ["enumerate", "condenser", "--limit=1"],
    ],
)
def test_what_we_print_reads_back(words):
    puzzle = pegarrow.load(words[1])
    value = puzzle.replay(parse_solution(puzzle, run(*words).stdout), puzzle.objectives[0])
    assert value == referee(puzzle).value or words[:2] == ["enumerate", "condenser"]


def test_a_published_game_is_valued_and_settled(tmp_path):
    game = pegarrow.solve(pegarrow.load("triangle")).solution
    (tmp_path / "game.txt").write_text(run("solve", "triangle").stdout)
    verdict = json.loads(
        run("verify", "triangle", "game.txt", "--objective=moves", "--format=json", cwd=tmp_path).stdout
    )
    assert (verdict["value"], verdict["evidence"]) == (len(game.moves), "claimed")
    done = run(
        "solve", "triangle", "--objective=moves", "--hint=game.txt", "--certificate=proof.json", cwd=tmp_path
    )
    assert done.returncode == 0 and "optimal: 10 moves" in done.stdout and "certified" in done.stdout
