"""OR-Tools' types, for annotations elsewhere. Import it only under `TYPE_CHECKING`: loading takes most of a second."""

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr, LiteralT

__all__ = ["CpModel", "IntVar", "LinearExpr", "LiteralT"]
