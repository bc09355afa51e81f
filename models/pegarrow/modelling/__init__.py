"""The parts that the shipped formulations are made of, for writing your own.

`modelling.peg` and `modelling.arrow` have those of each puzzle.
"""

from pegarrow.core.cells import Cell
from pegarrow.cpsat.formulation import Formulation, Rule, Variables, switched
from pegarrow.cpsat.solver import Values

__all__ = ["Cell", "Formulation", "Rule", "Values", "Variables", "switched"]
