"""The compiled inner loop of the branch and bound. It keeps its stack in arrays, so it can be resumed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegarrow.core.compiling import compiled

Numbers = NDArray[np.int32]

EXHAUSTED, FOUND, PAUSED = range(3)
NOWHERE, ANYWHERE = -1, -2  # In `Plan.target`: a direction that is not allowed; one that needs no link.


class Plan(NamedTuple):
    """Free cells are numbered in the order in which their presses are chosen. Lists end with -1."""

    price: Numbers  # By press count.
    initial: Numbers
    pressers: Numbers  # By cell: the five presses that turn it, padded with a slot that is always 0.
    target: Numbers  # By cell and direction: the cell that it then points at.
    finished: Numbers  # By depth: the cells whose last press this is.
    due: Numbers  # By depth: the cells that nothing can point at later.
    lower: Numbers  # By depth: the least that the presses from there on can cost.


class Stack(NamedTuple):
    press: Numbers
    spent: Numbers
    links: Numbers  # By depth: how many links stood before it.
    trail: Numbers  # By link: its two cells, and the two far ends of the fragments that it joined.
    other_end: Numbers
    entered: Numbers
    place: Numbers  # The depth, and the number of links.


@compiled()
def descend(plan: Plan, stack: Stack, first: int, upper: int, nodes: int) -> int:
    """Go on to the next choice of the presses from `first` on that costs less than `upper`."""
    price, initial, pressers, target, finished, due, lower = plan
    press, spent, links, trail, other_end, entered, place = stack
    depth, linked, outcome = place[0], place[1], PAUSED
    for _ in range(nodes):
        while linked > links[depth]:
            linked -= 1
            cell, following, head, tail = (
                trail[linked, 0],
                trail[linked, 1],
                trail[linked, 2],
                trail[linked, 3],
            )
            entered[following], other_end[head], other_end[tail] = 0, cell, following
        press[depth] += 1
        cost = spent[depth] + price[press[depth]]
        if press[depth] == 8 or cost + lower[depth + 1] >= upper:
            if depth == first:
                outcome = EXHAUSTED
                break
            depth -= 1
            continue
        fits, index = True, 0
        while fits and finished[depth, index] >= 0:
            cell = finished[depth, index]
            index += 1
            direction = initial[cell]
            for slot in range(5):
                direction += press[pressers[cell, slot]]
            following = target[cell, direction & 7]
            if following >= 0:
                head, tail = other_end[cell], other_end[following]
                fits = not entered[following] and head != following
                if fits:
                    trail[linked, 0], trail[linked, 1], trail[linked, 2], trail[linked, 3] = (
                        cell,
                        following,
                        head,
                        tail,
                    )
                    entered[following], other_end[head], other_end[tail] = 1, tail, head
                    linked += 1
            else:
                fits = following == ANYWHERE
        index = 0
        while fits and due[depth, index] >= 0:
            fits = entered[due[depth, index]] != 0
            index += 1
        if fits:
            spent[depth + 1] = cost
            if depth + 1 == len(initial):
                outcome = FOUND
                break
            depth += 1
            press[depth], links[depth] = -1, linked
    place[0], place[1] = depth, linked
    return outcome
