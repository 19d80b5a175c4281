"""Finding every pocket pattern of a few touching cells, and a board that shows each.

A cell beside a pocket is either a certain mine, or shows the same count in every arrangement and so may as
well be open. A pattern is therefore a *fixed point*: take the counts on which all its arrangements agree, the
total included, and exactly those arrangements fit them. CP-SAT lists the fixed points of each shape.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..model.board import Board
from ..model.budget import DEFAULT_SECONDS, Budget, remembered
from ..model.cells import HIDDEN, MINE, Cell
from ..model.errors import MinesweeperError
from ..model.geometry import SQUARE_OFFSETS, SQUARES, geometry_of
from ..solver import BOX, NAMES, Pattern, find_pockets, solve_board, symmetries, touching

MOST_CELLS = 8
_MOST_LOOKED_UP = 12
_KEY = re.compile(
    r"(?:p(?P<rows>[0-9a-f]{1,2}(?:\.[0-9a-f]{1,2}){0,7})|far\d+)-(?P<count>\d{1,5})-[0-9a-f]{10}"
)

# The commonest form of each named pattern.
NAMED = {
    "pair": Pattern.of([(0, 0), (0, 1)], [0b01, 0b10]),
    "box": BOX,
    "chain": Pattern.of([(0, 0), (0, 1), (0, 3), (0, 4)], [0b0101, 0b1010]),
    "finned-box": Pattern.of([(0, 0), (0, 1), (1, 0), (1, 1), (1, 2)], [0b10001, 0b01001, 0b00110]),
}


def is_pattern_name(name: str) -> bool:
    return name in NAMES or bool(_KEY.fullmatch(name))


def check_name(name: str) -> None:
    if not is_pattern_name(name):
        raise MinesweeperError(f"a pattern is {', '.join(NAMES)} or a key from msa patterns; not {name!r}")


@remembered
def lookup(name: str, budget: Budget) -> Pattern:
    """The pattern with this name or key."""
    check_name(name)
    if (key := _KEY.fullmatch(name)) is None:
        return NAMED[name]
    rows = key["rows"].split(".") if key["rows"] else []
    cells = [(r, c) for r, row in enumerate(rows) for c in range(8) if int(row, 16) >> c & 1]
    if not 0 < len(cells) <= _MOST_LOOKED_UP:
        raise MinesweeperError(
            f"only patterns of up to {_MOST_LOOKED_UP} cells within 8x8 can be built from a key"
        )
    for pattern in _fixed_points(cells, budget, int(key["count"])):
        if pattern.key == name:
            return pattern
    raise MinesweeperError(f"no pattern has the key {name}; check it against msa patterns")


def enumerate_patterns(cells: int, *, budget: float = 10 * DEFAULT_SECONDS) -> Iterator[Pattern]:
    """Yields each pattern of up to this many touching cells, once, smallest first. Raises BudgetError."""
    if not 2 <= cells <= MOST_CELLS:
        raise MinesweeperError(f"patterns are enumerated for 2 to {MOST_CELLS} cells, not {cells}")
    limit, shapes = Budget(budget), [[(0, 0)]]
    for _ in range(cells - 1):
        shapes = _shapes_one_cell_larger(shapes)
        for shape in shapes:
            found = set(_fixed_points(shape, limit))
            ordered = sorted(found, key=lambda p: (len(p.arrangements), p.arrangements))
            yield from (pattern for pattern in ordered if _is_one_pocket(pattern, limit))


def _shapes_one_cell_larger(shapes: list[list[Cell]]) -> list[list[Cell]]:
    larger = {tuple(min(map(sorted, symmetries([*shape, cell])))) for shape in shapes for cell in ring(shape)}
    return [list(shape) for shape in sorted(larger)]


def ring(cells: Sequence[Cell]) -> list[Cell]:
    """The cells that touch these."""
    return sorted({(r + dr, c + dc) for r, c in cells for dr, dc in SQUARE_OFFSETS} - set(cells))


def walls(cells: Sequence[Cell], arrangements: Sequence[int]) -> list[Cell]:
    """The cells around a pocket that would tell its arrangements apart, and so must be mines."""
    masks = {cell: touching(cells, cell) for cell in ring(cells)}
    return [cell for cell, mask in masks.items() if len({(a & mask).bit_count() for a in arrangements}) > 1]


def witness(pattern: Pattern) -> Board:
    """A small position that is this pocket and nothing else."""
    cells = [(r + 1, c + 1) for r, c in pattern.cells]
    mines = np.zeros(np.max(cells, axis=0) + 2, np.uint8)
    for cell in walls(cells, pattern.arrangements):
        mines[cell] = 1
    known = mines > 0
    for k, cell in enumerate(cells):
        mines[cell] = pattern.arrangements[0] >> k & 1
    codes = np.where(known, MINE, geometry_of(SQUARES, *mines.shape).count_around(mines)).astype(np.uint8)
    codes[tuple(np.transpose(cells))] = HIDDEN
    return Board(len(codes), len(codes[0]), codes.tobytes(), int(mines.sum()), title=pattern.name)


def _is_one_pocket(pattern: Pattern, budget: Budget) -> bool:
    """Whether the solver finds this very pocket. A fixed point may instead split into smaller ones."""
    board = witness(pattern)
    solution = solve_board(board, budget)
    return [found for _, found in find_pockets(board, solution, budget)] == [pattern]


def _fixed_points(cells: Sequence[Cell], budget: Budget, count: int | None = None) -> Iterator[Pattern]:
    from ..solver.exact.logic.cpsat import all_solutions, cp_model

    size = len(cells)
    masks = sorted({mask for cell in ring(cells) if (mask := touching(cells, cell)).bit_count() > 1})
    for mines in range(1, size):
        model = cp_model.CpModel()
        member = {a: model.new_bool_var("") for a in range(1 << size) if a.bit_count() == mines}
        excluded_by: dict[int, list[Any]] = {a: [] for a in member}
        for mask in masks:
            for shown in range(1, mask.bit_count()):
                others, fixed = [a for a in member if (a & mask).bit_count() != shown], model.new_bool_var("")
                model.add_bool_and([~member[a] for a in others]).only_enforce_if(fixed)
                model.add_bool_or([fixed, *(member[a] for a in others)])
                for a in others:
                    excluded_by[a].append(fixed)
        for a, variable in member.items():
            model.add_bool_or([variable, *excluded_by[a]])
        for k in range(size):
            for value in (0, 1):
                model.add_bool_or([variable for a, variable in member.items() if a >> k & 1 == value])
        if count is not None:
            model.add(sum(member.values()) == count)
        for chosen in all_solutions(model, member, budget):
            yield Pattern.of(cells, chosen)
