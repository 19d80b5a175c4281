"""PAFG, the published baseline: a corner First, then Primary and Advanced reasoning, then a Guess.

Primary reasoning is single clues. Advanced reasoning is Gaussian elimination, with every solution listed
for groups of up to 20 cells. It reads any clue as a count, so under ranked rules its conclusions are wrong.
"""

import networkx as nx
import numpy as np

from ...model.board import Board
from ...model.cells import FLAG, HIDDEN, MINE, Array, Cell, is_clue, to_cells
from ...model.errors import MinesweeperError
from ...model.variant import CLUES, Variant
from ..moves import Observation

_LARGEST_GROUP = 20
_SLACK = 1e-9

Equation = tuple[list[int], int]


def check_can_read(variant: Variant) -> None:
    if variant.rule.name not in CLUES:
        raise MinesweeperError(f"pafg reads every clue as a count, so it cannot play {variant.rule.name}")


class Pafg:
    def __init__(self) -> None:
        self._mines: set[int] = set()

    def act(self, observation: Observation) -> list[Cell]:
        board = observation.board
        check_can_read(board.variant)
        if not observation.started:
            return [board.geometry.nearest((0, 0)) if board.variant.holes else (0, 0)]
        hidden = np.flatnonzero(board.hidden).tolist()
        while unknown := [cell for cell in hidden if cell not in self._mines]:
            equations = self._equations(board)
            chances = _primary(equations) or _advanced(equations)
            if safe := [cell for cell, chance in chances.items() if chance == 0]:
                return to_cells(safe, board.cols)
            if not (mines := {cell for cell, chance in chances.items() if chance == 1}):
                left = (board.mines or 0) - len(self._mines) - sum(chances.values())
                elsewhere = left / max(len(unknown) - len(chances), 1)
                return to_cells([min(unknown, key=lambda cell: chances.get(cell, elsewhere))], board.cols)
            self._mines |= mines
        return to_cells(hidden[:1], board.cols)

    def _equations(self, board: Board) -> list[Equation]:
        equations, geometry, hidden = [], board.geometry, board.hidden
        for clue in np.flatnonzero(is_clue(board.to_array()) & (geometry.count_around(hidden) > 0)).tolist():
            around = [cell for cell in geometry.neighbours(clue) if board.cells[cell] in (HIDDEN, FLAG, MINE)]
            if cells := [cell for cell in around if cell not in self._mines]:
                equations.append((cells, int(board.clue_at(clue)) - len(around) + len(cells)))
        return equations


def _primary(equations: list[Equation]) -> dict[int, float]:
    return {cell: need > 0 for cells, need in equations if need in (0, len(cells)) for cell in cells}


def _advanced(equations: list[Equation]) -> dict[int, float]:
    graph = nx.Graph()
    for cells, _ in equations:
        nx.add_path(graph, cells)
    chances: dict[int, float] = {}
    for group in map(sorted, nx.connected_components(graph)):
        rows = [[*(cell in cells for cell in group), need] for cells, need in equations if cells[0] in group]
        chances.update(zip(group, _solve(np.array(rows, float)).tolist(), strict=True))
    return chances


def _solve(system: Array) -> Array:
    """P(mine) for each column of an augmented matrix: exact for a small group, local for a large one."""
    cells = system[:, :-1]
    chances = np.clip((cells * (system[:, -1] / cells.sum(axis=1))[:, None]).max(axis=0), 0.01, 0.99)
    reduced, pivots = _eliminate(system)
    if len(chances) <= _LARGEST_GROUP:
        free = [k for k in range(len(chances)) if k not in pivots]
        choices = np.arange(1 << len(free))[:, None] >> np.arange(len(free)) & 1
        bound = reduced[:, -1] - choices @ reduced[:, free].T
        fits = (np.minimum(abs(bound), abs(bound - 1)) < _SLACK).all(axis=1)
        if fits.any():
            chances[free], chances[pivots] = choices[fits].mean(axis=0), bound[fits].round().mean(axis=0)
        return chances
    for *row, need in reduced:
        plus, minus = np.array(row) > _SLACK, np.array(row) < -_SLACK
        for mined, clear in ((plus, minus), (minus, plus)):
            if abs(np.array(row)[mined].sum() - need) < _SLACK:
                chances[mined], chances[clear] = 1, 0
    return chances


def _eliminate(system: Array) -> tuple[Array, list[int]]:
    """The reduced row echelon form, and its pivot columns."""
    matrix = system.copy()
    pivots: list[int] = []
    for column in range(matrix.shape[1] - 1):
        top = len(pivots)
        if top < len(matrix) and abs(matrix[top:, column]).max() > _SLACK:
            row = top + int(abs(matrix[top:, column]).argmax())
            pivot = matrix[row] / matrix[row, column]
            matrix[row] = matrix[top]
            matrix -= np.outer(matrix[:, column], pivot)
            matrix[top] = pivot
            pivots.append(column)
    return matrix[: len(pivots)], pivots
