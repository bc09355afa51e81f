"""The arrow methods that are made of formulations, strategies and portfolios."""

from pegarrow.arrow import portfolio
from pegarrow.arrow.formulations.combinations import COMBINATIONS
from pegarrow.arrow.formulations.suffix_bounds import SUFFIX_BOUNDS
from pegarrow.arrow.formulations.textbook import TEXTBOOK
from pegarrow.arrow.puzzle import ArrowPuzzle
from pegarrow.arrow.strategies import repair
from pegarrow.arrow.switches import PRUNE
from pegarrow.core.independence import Part
from pegarrow.core.method import Method
from pegarrow.core.questions import Objective
from pegarrow.cpsat.model_methods import directly, formulation

_USES = (Part.CP_SAT, Part.NETWORKX, Part.ALGEBRA)

METHODS = [
    Method(
        "auto",
        "arrow",
        "cheap refutations, then whatever answers soonest",
        ArrowPuzzle.objectives,
        solve=portfolio.solve_automatically,
        solutions=portfolio.list_automatically,
        count=portfolio.count_automatically,
        solutions_at=portfolio.list_at,
        count_at=portfolio.count_at,
        paths=True,
        uses=(*_USES, Part.BRANCHING, Part.INTERVAL),
    ),
    formulation(
        "cpsat",
        "arrow",
        portfolio.build_for_cpsat,
        ArrowPuzzle.objectives,
        summary="the best formulation for the question",
        paths=True,
        switches=(PRUNE,),
        uses=(*_USES, Part.BRANCHING),
        strategy=portfolio.solve_with_cpsat,
    ),
    TEXTBOOK.method(
        "cpsat-textbook",
        "the direct model: add_modulo_equality and add_circuit",
        strategy=directly(TEXTBOOK.build),
    ),
    *(
        model.method(
            f"cpsat-{rotations}-{path}",
            f"rotations by {rotations}, the path by {path}",
            paths=rotations == "congruence",
            uses=_USES,
            strategy=directly(model.build),
        )
        for (rotations, path), model in COMBINATIONS.items()
    ),
    SUFFIX_BOUNDS.method(
        "cpsat-floors",
        "onehot and circuit, with suffix lower bounds and the cycle lemma as cuts",
        counts=False,
        switches=(),
        uses=(*_USES, Part.BRANCHING),
        strategy=directly(SUFFIX_BOUNDS.build),
    ),
    Method(
        "cpsat-repair",
        "arrow",
        "a path by circuit, then local reroutes that mend the long congruences",
        [Objective.ANY],
        solve=repair.find_any,
        switches=(PRUNE,),
        uses=_USES,
    ),
]
