"""Every variant's definition, by brute force. This shares no reasoning with the library.

A *position* here is a dict from each cell that exists to a symbol, or to its clue as text.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import networkx as nx

GRIDS = ["", "hex", "triangle", "orthogonal", "diagonal", "cross", "knight", "radius-2"]
RULES = ["", "liar", "multiple", "negation", "parity", "wall", "partition", "eyesight"]
PLACEMENTS = ["quad", "triplet", "dual", "balance", "connected", "outside", "snake"]
SIDES = [(0, 1), (1, 0), (0, -1), (-1, 0)]
RING = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]


def _corners(row, col):
    tip, base = (row, row + 1) if (row + col) % 2 == 0 else (row + 1, row)
    return {(tip, col + 1), (base, col), (base, col + 2)}


def _touches(grid, one, other):
    (r, c), (s, d) = one, other
    down, across = abs(r - s), abs(c - d)
    return {
        "": max(down, across) == 1,
        "hex": 0.75 * down**2 + (c + r % 2 / 2 - d - s % 2 / 2) ** 2 == 1,
        "triangle": bool(_corners(r, c) & _corners(s, d)),
        "orthogonal": down + across == 1,
        "diagonal": down == across == 1,
        "cross": down * across == 0 and down + across <= 2,
        "knight": down * across == 2,
        "radius-2": max(down, across) <= 2,
    }[grid]


def _joined(cells, steps):
    graph = nx.Graph()
    graph.add_nodes_from(cells)
    graph.add_edges_from(
        ((r, c), (r + a, c + b)) for r, c in cells for a, b in steps if (r + a, c + b) in cells
    )
    return graph


def subsets(cells, size=None):
    sizes = range(len(cells) + 1) if size is None else [size] if size >= 0 else []
    return (frozenset(chosen) for k in sizes for chosen in combinations(cells, k))


@dataclass(frozen=True)
class Game:
    rows: int
    cols: int
    grid: str = ""
    wrap: bool = False
    rule: str = ""
    placements: tuple = ()
    holes: frozenset = frozenset()
    offsets: tuple | None = None
    shows: object = None

    @property
    def words(self):
        return " ".join(filter(None, [*self.placements, self.rule, "wrap" * self.wrap, self.grid]))

    @property
    def cells(self):
        return [cell for cell in product(range(self.rows), range(self.cols)) if cell not in self.holes]

    @cache  # noqa: B019
    def around(self, cell):
        near = [step for step in product(range(-2, 3), repeat=2) if step != (0, 0)]
        steps = self.offsets or [
            (a, b) for a, b in near if _touches(self.grid, cell, (cell[0] + a, cell[1] + b))
        ]
        found = {}
        for a, b in steps:
            r, c = cell[0] + a, cell[1] + b
            other = (r % self.rows, c % self.cols) if self.wrap else (r, c)
            if other in self.cells and other != cell and other not in found.values():
                found[a, b] = other
        return found

    def clues(self, cell, mines):
        """What a safe cell may show, as a set of texts."""
        around = {step: other in mines for step, other in self.around(cell).items()}
        count = sum(around.values())
        odd = sum(sum(other) % 2 for other in self.around(cell).values() if other in mines)
        if self.shows:
            return {str(self.shows(around))}
        if self.rule == "liar":
            return {str(k) for k in (count - 1, count + 1) if k >= 0}
        if self.rule in ("wall", "partition"):
            ring = nx.cycle_graph(RING).subgraph(step for step in RING if around.get(step))
            runs = sorted(map(len, nx.connected_components(ring)))
            return {"+".join(map(str, runs)) or "0" if self.rule == "wall" else str(len(runs))}
        if self.rule == "eyesight":
            safe, seen = set(self.cells) - mines, 1
            for a, b in SIDES:
                r, c = cell[0] + a, cell[1] + b
                while (r, c) in safe:
                    r, c, seen = r + a, c + b, seen + 1
            return {str(seen)}
        parity = 0 if not count else 1 if count % 2 else 2
        return {
            str(
                {"": count, "multiple": count + odd, "negation": abs(count - 2 * odd), "parity": parity}[
                    self.rule
                ]
            )
        }

    @cache  # noqa: B019
    def obeys(self, placement, mines):
        cells, rows, cols = self.cells, self.rows, self.cols
        if placement == "quad":
            blocks = [(r, c) for r, c in cells if r and c]
            return all({(r, c), (r - 1, c), (r, c - 1), (r - 1, c - 1)} & mines for r, c in blocks)
        if placement == "triplet":
            return not any({(r - a, c - b), (r + a, c + b)} <= mines for r, c in mines for a, b in RING)
        if placement == "balance":
            lines = ((0, rows), (1, cols))
            return all(len({sum(m[axis] == k for m in mines) for k in range(n)}) == 1 for axis, n in lines)
        sides = _joined(mines, SIDES)
        degrees = sorted(degree for _, degree in sides.degree)
        if placement == "dual":
            return set(degrees) <= {1}
        if placement == "connected":
            return nx.number_connected_components(_joined(mines, RING)) <= 1
        if placement == "snake":
            return degrees[:2] == [1, 1] and set(degrees[2:]) <= {2} and nx.is_connected(sides)
        edge = {(r, c) for r, c in cells if r in (0, rows - 1) or c in (0, cols - 1)}
        is_one_room = nx.number_connected_components(_joined(set(cells) - mines, SIDES)) <= 1
        return is_one_room and all(group & edge for group in nx.connected_components(sides))

    def allows(self, mines):
        return all(self.obeys(placement, mines) for placement in self.placements)

    def layouts(self, position, total, clues=None, placements=None):
        """The layouts that fit. ``clues`` and ``placements`` may name the only ones that count."""
        known = frozenset(cell for cell in position if position[cell] == "*")
        clues = (
            [cell for cell in position if position[cell] not in ("?", "*", "s")] if clues is None else clues
        )
        choices = subsets(hidden(position), None if total is None else total - len(known))
        return [
            mines
            for mines in (known | more for more in choices)
            if all(position[cell] in self.clues(cell, mines) for cell in clues)
            and all(self.obeys(one, mines) for one in (self.placements if placements is None else placements))
        ]

    def opens(self, cell, clue):
        """Whether this clue alone proves the cell's neighbours safe."""
        others = (
            [one for one in self.cells if one != cell]
            if self.rule == "eyesight"
            else self.around(cell).values()
        )
        risky = (mines for mines in subsets(list(others)) if mines & set(self.around(cell).values()))
        return self.rule != "liar" and not any(clue in self.clues(cell, mines) for mines in risky)

    def opened(self, position, cell, truth):
        """The position after a click. ``truth`` has every safe cell's clue."""
        position, waiting = dict(position), [cell]
        while waiting:
            if position[cell := waiting.pop()] == "?":
                position[cell] = truth[cell]
                is_clear = truth[cell] != "s" and all(other in truth for other in self.around(cell).values())
                waiting += self.around(cell).values() if is_clear and self.opens(cell, truth[cell]) else []
        return position

    def walk(self, truth, start):
        """The cells open when logic first gives out, and the number of guesses."""
        total, stuck, guesses = len(self.cells) - len(truth), None, 0
        position = self.opened(dict.fromkeys(self.cells, "?"), start, truth)
        while len(hidden(position)) > total:
            risks = chances(position, self.layouts(position, total))
            cell = min((cell for cell in risks if cell in truth), key=risks.get)
            if risks[cell]:
                stuck, guesses = stuck or len(self.cells) - len(risks), guesses + 1
            position = self.opened(position, cell, truth)
        return stuck or len(truth), guesses

    def played(self, position, truth, total):
        """A level's position once logic gives out. In ``truth``, a cell that gives no number is s."""
        while safe := set(hidden(position)).difference(*self.layouts(position, total)):
            position = position | {cell: truth[cell] for cell in safe}
        return position

    def is_cleared_at(self, grade, position, truth, total):
        """Whether steps up to a grade clear a level. Below grade 3, placements are left out."""
        while set(cells := hidden(position)) & set(truth):
            clues = [cell for cell in position if position[cell] not in ("?", "*", "s")]
            if grade > 2:
                views = [self.layouts(position, total if grade == 4 else None)]
            else:
                groups = [group for size in range(1, grade + 1) for group in combinations(clues, size)]
                views = (self.layouts(position, None, group, ()) for group in groups)
            settled = (
                [cell for cell in cells if len({cell in one for one in found}) == 1] for found in views
            )
            is_counted = total == [*position.values()].count("*")
            if not (proved := cells if is_counted else next(filter(None, settled), None)):
                return False
            position = position | {cell: truth.get(cell, "*") for cell in proved}
        return True

    def less_one_placement(self):
        return [replace(self, placements=tuple(set(self.placements) - {one})) for one in self.placements]

    def pockets(self, position, found):
        risks, pockets = chances(position, found), []
        unread = {cell for cell in position if position[cell] in ("?", "s")}
        for cells in subsets([cell for cell in risks if 0 < risks[cell] < 1]):
            inside, outside = {mines & cells for mines in found}, {mines - cells for mines in found}
            if (
                not cells
                or len(inside) * len(outside) != len(found)
                or any(less <= cells for less, _ in pockets)
            ):
                continue
            watchers = ((cell, rest) for rest in outside for cell in unread - cells - rest)
            if all(
                len({frozenset(self.clues(cell, rest | one)) for one in inside}) == 1
                for cell, rest in watchers
            ):
                pockets.append((cells, len(inside)))
        return sorted((sorted(cells), ways) for cells, ways in pockets)

    def win_chances(self, cells, found):
        """For each of these cells, the chance of winning by opening it first. Each lie is a fair toss."""

        def opening(weights, closed, cell):
            groups = {}
            for mines, weight in weights:
                for clue in (clues := () if cell in mines else self.clues(cell, mines)):
                    groups.setdefault(clue, set()).add((mines, weight / len(clues)))
            return sum(wins(frozenset(group), closed - {cell}) for group in groups.values())

        @cache
        def wins(weights, closed):
            if len(weights) == 1:
                return next(iter(weights))[1]
            return max(opening(weights, closed, cell) for cell in closed)

        start = [(mines, Fraction(1, len(found))) for mines in found]
        return {cell: opening(start, frozenset(cells), cell) for cell in cells}


def hidden(position):
    return [cell for cell in position if position[cell] == "?"]


def chances(position, found):
    return {cell: Fraction(sum(cell in mines for mines in found), len(found)) for cell in hidden(position)}
