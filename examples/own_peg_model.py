"""A peg formulation of your own, after CSPLib problem 037: the jump of each step is one integer.

The window is proved to hold every game, so the model is sound on the unbounded grid.

pegarrow solve solitar --method examples/own_peg_model.py:METHOD
pegarrow solve solitar --method examples/own_peg_model.py:METHOD --option horizon=5
"""

from pegarrow.modelling import Formulation, peg


def each_step_picks_a_jump(game: peg.Timeline) -> None:
    """choice[t] is the number of step t's jump, or 0 once the game has stopped."""
    for t, step in enumerate(game.jump):
        choice = game.cp.new_int_var(0, len(step), f"choice{t}")
        game.cp.add_map_domain(choice, [game.stop[t], *step.values()])
        if t:
            game.cp.add(choice == 0).only_enforce_if(game.stop[t - 1])
        if game.puzzle.reach is not None and game.puzzle.reach in game.peg[t]:
            game.cp.add(choice == 0).only_enforce_if(game.peg[t][game.puzzle.reach])


def a_jump_moves_a_peg_and_takes_one(game: peg.Timeline) -> None:
    """As a sum for each cell. With one jump a step, a cell that stays within 0 and 1 makes the jump legal."""
    for step, before, after in zip(game.jump, game.peg, game.peg[1:], strict=False):
        for cell in game.window.cells:
            lands = sum(made for jump, made in step.items() if jump.landing == cell)
            leaves = sum(made for jump, made in step.items() if cell in (jump.origin, jump.over))
            game.cp.add(after[cell] == before[cell] + lands - leaves)


METHOD = Formulation(
    variables=peg.Timeline,
    rules=[
        each_step_picks_a_jump,
        a_jump_moves_a_peg_and_takes_one,
        peg.ends_at_the_goal,
        peg.independent_jumps_in_order,  # Its switch turns it off for counts and for fewest moves.
        peg.first_jump_up_to_symmetry,
    ],
    objectives={"pegs": peg.pegs_not_taken, "moves": peg.moves_begun, "any": None},
    decode=peg.Timeline.game,
).method("csplib")
