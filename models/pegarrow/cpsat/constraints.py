"""Safe forms of two CP-SAT constraints that silently do the wrong thing at their edges."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from pegarrow.core.cells import Cell

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar, LinearExprT, LiteralT

K = TypeVar("K")


def add_remainder(
    model: CpModel, remainder: IntVar, value: LinearExprT, low: int, high: int, modulus: int
) -> None:
    """remainder = value mod modulus, from 0 up, for a value in low..high.

    `add_modulo_equality` follows C, where −3 mod 8 is −3, so the value is first lifted clear of 0.
    """
    lift = -(min(low, 0) // modulus) * modulus
    lifted = model.new_int_var(low + lift, high + lift, f"{remainder.name}_lifted")
    model.add(lifted == value + lift)
    model.add_modulo_equality(remainder, lifted, modulus)


def add_cycle(model: CpModel, nodes: Collection[K], arcs: Mapping[tuple[K, K], LiteralT]) -> None:
    """The true arcs form one cycle through all of two or more nodes.

    `add_circuit` ignores a node that is in no arc, raises if there is no arc at all, and skips a node with
    a true self-loop.
    """
    number = {node: index for index, node in enumerate(nodes)}
    circuit = []
    for (node, following), chosen in arcs.items():
        if node == following:
            model.add(chosen == 0)
        else:
            circuit.append((number[node], number[following], chosen))
    if len({node for arc in circuit for node in arc[:2]}) < len(nodes):
        model.add_bool_or([])
    else:
        model.add_circuit(circuit)


def add_path(
    model: CpModel,
    cells: Collection[Cell],
    arcs: Mapping[tuple[Cell, Cell], LiteralT],
    start: Cell,
    goal: Cell,
) -> None:
    """The true arcs form a path from start to goal through every cell. An extra node closes it to a cycle."""
    closed: dict[Any, LiteralT] = {**arcs, (goal, None): True, (None, start): True}
    add_cycle(model, [None, *cells], closed)
