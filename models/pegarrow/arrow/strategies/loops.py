"""The loops that a successor for every cell makes, kept in order so that joining two needs no walk round either."""

from collections.abc import Callable, Iterable, Mapping

from pegarrow.arrow.puzzle import Path
from pegarrow.core.cells import Cell


class Loops:
    """Each loop is an array of cell numbers, so that NumPy does the splicing and renumbering."""

    def __init__(self, successor: dict[Cell, Cell], check: Callable[[], None]) -> None:
        import numpy as np  # Loaded late, with OR-Tools: a small board needs neither.

        self.successor = successor
        self.loop_of: dict[Cell, int] = {}
        self._cells: list[Cell] = []
        self._order = {}
        self._place = np.zeros(len(successor), np.intp)  # By cell number: its index in its loop's order.
        for cell in successor:
            loop = len(self._cells)
            while cell not in self.loop_of:
                check()
                self.loop_of[cell] = loop
                self._cells.append(cell)
                cell = successor[cell]
            if size := len(self._cells) - loop:
                self._order[loop] = np.arange(loop, loop + size)
                self._place[loop : loop + size] = np.arange(size)
        self._number = {cell: number for number, cell in enumerate(self._cells)}

    def one_of_each(self) -> list[Cell]:
        return [self._cells[order[0]] for order in self._order.values()]

    def size(self, cell: Cell) -> int:
        return len(self._order[self.loop_of[cell]])

    def round(self, first: Cell) -> Path:
        cells = [first]
        while self.successor[cells[-1]] != first:
            cells.append(self.successor[cells[-1]])
        return tuple(cells)

    def stretches(self, window: Iterable[Cell]) -> dict[Cell, Cell]:
        """From the successor of each of these cells, the first of them that its loop comes to."""
        by_loop: dict[int, list[Cell]] = {}
        for cell in sorted(window, key=self._index):
            by_loop.setdefault(self.loop_of[cell], []).append(cell)
        return {
            self.successor[cells[n - 1]]: end for cells in by_loop.values() for n, end in enumerate(cells)
        }

    def join(self, swapped: Mapping[Cell, Cell]) -> None:
        """These cells have swapped successors in such a way that their loops are now one."""
        import numpy as np

        end_of, pieces = self.stretches(swapped), []
        cell = next(iter(swapped))
        for _ in swapped:
            begin = swapped[cell]
            cell = end_of[begin]
            order, low, high = self._order[self.loop_of[cell]], self._index(begin), self._index(cell) + 1
            pieces += [order[low:high]] if low < high else [order[low:], order[:high]]
        *smaller, largest = sorted(
            {self.loop_of[c] for c in swapped}, key=lambda loop: len(self._order[loop])
        )
        for loop in smaller:
            self.loop_of.update((self._cells[number], largest) for number in self._order.pop(loop).tolist())
        self._order[largest] = joined = np.concatenate(pieces)
        self._place[joined] = np.arange(len(joined))
        self.successor.update(swapped)

    def _index(self, cell: Cell) -> int:
        return int(self._place[self._number[cell]])
