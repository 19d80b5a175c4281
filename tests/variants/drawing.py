"""Random variants and boards, as the reference and as the library each hold them."""

import os
import warnings
from itertools import islice, product
from random import Random

import pytest
from reference import GRIDS, PLACEMENTS, RULES, Game

import msanalysis as ms

# For a deeper search, set this to 10 or more.
DEPTH = int(os.environ.get("MSA_VARIANT_DEPTH", "1"))
OWN_RULES = [
    lambda around: sum(around.values()) // 2,
    lambda around: ["none", "odd", "even"][any(around.values()) and 2 - sum(around.values()) % 2],
    lambda around: sum(row * 7 + col for (row, col), is_mine in around.items() if is_mine),
    lambda around: "x" if any(is_mine and row < 0 for (row, _), is_mine in around.items()) else len(around),
]


def any_game(rng: Random, most_cells=12) -> Game:
    while True:
        rows, cols = rng.choice(
            [(r, c) for r in range(1, 6) for c in range(1, 7) if most_cells / 2 < r * c <= most_cells]
        )
        rule, shows = (rng.choice(RULES), None) if rng.random() < 0.8 else ("", rng.choice(OWN_RULES))
        rule = rule if rng.random() < 0.8 else ""
        placements = tuple(rng.sample(PLACEMENTS, rng.choice([0, 0, 0, 1, 1, 2])))
        grid, offsets, wrap = "", None, False
        if rule not in ("wall", "partition", "eyesight") and rng.random() < (0.3 if placements else 0.8):
            grid, wrap = rng.choice(GRIDS), not placements and rng.random() < 0.4
            if rng.random() < 0.25:
                steps = [step for step in product(range(-2, 3), repeat=2) if any(step)]
                grid, offsets = "", tuple(rng.sample(steps, rng.randint(1, 7)))
        cells = list(product(range(rows), range(cols)))
        holes = frozenset(rng.sample(cells, 0 if placements else rng.choice([0, 0, 1, 3])))
        is_odd = (grid == "hex" and rows % 2) or (grid == "triangle" and (rows % 2 or cols % 2))
        if not (
            (wrap and is_odd)
            or (placements and grid in ("hex", "triangle"))
            or (shows and grid == "radius-2")
        ):
            game = Game(rows, cols, grid, wrap, rule, placements, holes, offsets, shows)
            if any_mines(game, rng) is not None:
                return game


def any_mines(game, rng):
    tries = (frozenset(rng.sample(game.cells, rng.randint(1, len(game.cells) * 2 // 3))) for _ in range(400))
    return next(islice(filter(game.allows, tries), 1), None)


def any_truth(game, rng):
    """Each safe cell's clue, in some layout."""
    while (mines := any_mines(game, rng)) is None:
        pass
    return {cell: rng.choice(sorted(game.clues(cell, mines))) for cell in game.cells if cell not in mines}


def any_position(game, rng, most_hidden=9):
    """A position and its total, which may be None. Some layout fits it."""
    truth = any_truth(game, rng)
    hidden = rng.sample(game.cells, min(len(game.cells), rng.randint(most_hidden // 2, most_hidden)))
    shown = {
        cell: "*" if cell not in truth else truth[cell] if rng.random() < 0.75 else "s" for cell in game.cells
    }
    return shown | dict.fromkeys(hidden, "?"), len(game.cells) - len(truth) if rng.random() < 0.75 else None


def variant_of(game):
    return ms.Variant(game.words, name="test", offsets=game.offsets, shows=game.shows, holes=game.holes)


def text_of(game, symbols, **headers):
    rows = [" ".join(symbols.get((r, c), "~") for c in range(game.cols)) for r in range(game.rows)]
    headers = {"size": f"{game.cols}x{game.rows}"} | headers
    return "\n".join(
        [*(f"{name}: {value}" for name, value in headers.items() if value is not None), *rows, ""]
    )


def board_of(game, position, total):
    return ms.parse(text_of(game, position, mines=total, kind="position"), variant=variant_of(game))


def layout_of(game, truth, start):
    symbols, place = dict.fromkeys(game.cells, "*") | truth, f"{start[0] + 1},{start[1] + 1}"
    if game.rule != "liar":
        symbols |= dict.fromkeys(truth, ".")
    return ms.parse(text_of(game, symbols, start=place, kind="layout"), variant=variant_of(game))


def level_of(game, start, truth, total):
    solution = text_of(game, dict.fromkeys(game.cells, "*") | truth).partition("\n")[2]
    with warnings.catch_warnings(action="ignore"):
        return ms.parse(f"{text_of(game, start, mines=total)}solution:\n{solution}", variant=variant_of(game))


def position_of(game, board):
    symbols = {ms.HIDDEN: "?", ms.FLAG: "?", ms.MINE: "*", ms.BLANK: "s"}
    return {cell: symbols.get(board.to_array()[cell]) or str(board.clue(cell)) for cell in game.cells}


def truth_of(game, layout):
    """Each safe cell's clue in one of the library's layouts, which must be one that the rule allows."""
    mines, shown = frozenset(layout.mine_cells), position_of(game, layout.uncovered())
    truth = {cell: clue for cell, clue in shown.items() if cell not in mines}
    assert game.allows(mines) and not mines & game.holes
    assert all(clue in game.clues(cell, mines) for cell, clue in truth.items())
    return truth


def seeded(count):
    """Runs a test on many seeds, in a few batches. A failure names its seed and its variant."""

    def decorate(test):
        @pytest.mark.parametrize("batch", range(2 * DEPTH))
        def run(batch):
            for seed in range(batch * count // 2, (batch + 1) * count // 2):
                rng = Random(f"{test.__name__} {seed}")
                game = any_game(rng, 16 if "position" in test.__name__ and seed % 2 else 12)
                try:
                    test(game, rng)
                except Exception as error:
                    error.add_note(f"seed {seed}: {game}")
                    raise

        return run

    return decorate
