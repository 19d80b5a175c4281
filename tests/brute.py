"""The contract's definitions, by brute force. This shares no reasoning with the library."""

from fractions import Fraction
from functools import cache
from itertools import combinations

from msanalysis import BLANK, FLAG, HIDDEN, MINE


def grid(rows, cols):
    return [(r, c) for r in range(rows) for c in range(cols)]


@cache
def around(rows, cols, cell):
    return {(r, c) for r, c in grid(rows, cols) if max(abs(r - cell[0]), abs(c - cell[1])) == 1}


def flood(rows, cols, mines, opened):
    opened = set(opened)
    while (
        more := {n for c in opened if not around(rows, cols, c) & mines for n in around(rows, cols, c)}
        - opened
    ):
        opened |= more
    return opened


def three_bv(layout):
    """The fewest left clicks, found by clicking the zeros first."""
    mines, opened, clicks = set(layout.mine_cells), set(), 0
    for cell in sorted(set(grid(layout.rows, layout.cols)) - mines, key=lambda cell: layout.counts[cell]):
        clicks += cell not in opened
        opened = flood(layout.rows, layout.cols, mines, opened | {cell})
    return clicks


def display(rows, cols, mines, opened, clues):
    counts = {cell: len(around(rows, cols, cell) & mines) for cell in opened}
    if clues == "classic":
        return counts
    if clues == "capped":
        return {cell: min(count, 3) for cell, count in counts.items()}
    near = {cell: {counts[n] for n in around(rows, cols, cell) & opened} for cell in opened}
    return {c: 1 + sum(k < counts[c] for k in near[c]) if near[c] else counts[c] for c in opened}


def marked(board, *codes, cells=None):
    return [
        cell
        for cell, code in zip(grid(board.rows, board.cols), cells or board.cells, strict=True)
        if code in codes
    ]


def hidden(board):
    return marked(board, HIDDEN, FLAG)


def subsets(cells, sizes=None):
    return (frozenset(chosen) for k in sizes or range(len(cells) + 1) for chosen in combinations(cells, k))


def broken_clues(board, mines):
    """The clues that this layout would not show, now or in an earlier display."""
    rows, cols, broken = board.rows, board.cols, set()
    for cells in (*board.history, board.cells):
        clues, opened = (
            marked(board, *range(10), cells=cells),
            set(marked(board, *range(10), BLANK, cells=cells)),
        )
        shown = display(rows, cols, mines, opened, board.clues)
        for cell in clues:
            near = around(rows, cols, cell)
            uncascaded = board.clues == "ranked" and board.cascade and not near & mines and near - opened
            if shown[cell] != cells[cell[0] * cols + cell[1]] or uncascaded:
                broken.add(cell)
    return broken


def candidates(board):
    """Every way to fill the hidden cells, with the clues that it breaks."""
    known = frozenset(marked(board, MINE))
    return [(mines | known, broken_clues(board, mines | known)) for mines in subsets(hidden(board))]


def layouts(board):
    known = frozenset(marked(board, MINE))
    sizes = None if board.mines is None else [board.mines - len(known)]
    if sizes and sizes[0] < 0:
        return []
    return [
        mines | known for mines in subsets(hidden(board), sizes) if not broken_clues(board, mines | known)
    ]


def posteriors(board, found):
    return {cell: Fraction(sum(cell in mines for mines in found), len(found)) for cell in hidden(board)}


def pockets(board, found):
    chances, result = posteriors(board, found), []
    certain = {cell for cell in chances if chances[cell] == 1} | set(marked(board, MINE))
    for cells in subsets([cell for cell in chances if 0 < chances[cell] < 1]):
        if cells and not any(smaller <= cells for smaller, _ in result):
            inside, outside = {mines & cells for mines in found}, {mines - cells for mines in found}
            watchers = set(grid(board.rows, board.cols)) - cells - certain
            blind = all(
                len({len(around(board.rows, board.cols, w) & a) for a in inside}) == 1 for w in watchers
            )
            if blind and len(inside) * len(outside) == len(found):
                result.append((cells, len(inside)))
    return sorted((sorted(cells), count) for cells, count in result)


def win_chances(board, found):
    def opening(possible, closed, cell):
        groups = {}
        for mines in possible:
            if cell not in mines:
                groups.setdefault(len(around(board.rows, board.cols, cell) & mines), set()).add(mines)
        return sum(wins(frozenset(group), closed - {cell}) for group in groups.values())

    @cache
    def wins(possible, closed):
        return 1 if len(possible) == 1 else max(opening(possible, closed, cell) for cell in closed)

    cells = frozenset(hidden(board))
    return {cell: Fraction(opening(found, cells, cell), len(found)) for cell in cells}


def walk(layout):
    """The cells open when logic first gives out, and the number of guesses."""
    from msanalysis import Board

    rows, cols, mines = layout.rows, layout.cols, set(layout.mine_cells)
    opened, history, stuck, guesses = flood(rows, cols, mines, {layout.start}), (), None, 0
    while len(opened) + len(mines) < rows * cols:
        shown = display(rows, cols, mines, opened, layout.clues)
        cells = bytes(shown.get(cell, HIDDEN) for cell in grid(rows, cols))
        board = Board(rows, cols, cells, len(mines), clues=layout.clues, history=history)
        chances = posteriors(board, layouts(board))
        cell = min((cell for cell in chances if cell not in mines), key=chances.get)
        if chances[cell]:
            stuck, guesses = stuck or len(opened), guesses + 1
        opened, history = (
            flood(rows, cols, mines, opened | {cell}),
            (*history, cells) * (layout.clues == "ranked"),
        )
    return stuck or len(opened), guesses


def is_no_guess(rows, cols, mines, start):
    """Whether opening only the cells that are safe in every fitting layout clears this one."""
    mines, everywhere = frozenset(mines), set(grid(rows, cols))
    opened = flood(rows, cols, mines, {start})
    while True:
        closed, shown = sorted(everywhere - opened), display(rows, cols, mines, opened, "classic")
        fitting = [
            other
            for other in subsets(closed, [len(mines)])
            if all(len(around(rows, cols, cell) & other) == count for cell, count in shown.items())
        ]
        if not (safe := set(closed).difference(*fitting)):
            return len(closed) == len(mines)
        opened = flood(rows, cols, mines, opened | safe)
