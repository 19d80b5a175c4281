"""Geometry and the game state against their definitions, on squares and on grids of random offsets."""

import pickle
from dataclasses import replace
from itertools import product

import brute
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import msanalysis as ms
from msanalysis.analysis.three_bv import three_bv
from msanalysis.batch.checkpoint import settings_of
from msanalysis.model import game_state
from msanalysis.model.game_state import GameState
from msanalysis.model.geometry import SQUARE_OFFSETS, SQUARES, Grid
from msanalysis.model.variant import Variant

STEPS = [step for step in product(range(-2, 3), repeat=2) if any(step)]


class Odd(Grid):
    """Each kind of cell has offsets of its own, so a cell need not count those that count it."""

    name = "odd"

    def __init__(self, steps):
        self.steps = steps

    def offsets(self, odd_row, odd_col):
        return self.steps[2 * odd_row + odd_col]


def on(grid):
    return Variant()._with(grid=grid)


def around(layout, cell):
    steps = layout.variant.grid.offsets(cell[0] % 2, cell[1] % 2)
    return {(cell[0] + dr, cell[1] + dc) for dr, dc in steps} & set(brute.grid(layout.rows, layout.cols))


@st.composite
def layouts(draw, most=7, densities=(0.05, 0.15, 0.3)):
    rng = draw(st.randoms(use_true_random=True))
    random_grid = Odd(tuple(tuple(rng.sample(STEPS, rng.randint(1, 8))) for _ in range(4)))
    grid = rng.choice([SQUARES, Odd((SQUARE_OFFSETS[1:-1],) * 4), random_grid, random_grid])
    rows, cols = rng.randint(1, most), rng.randint(1, most)
    mines = int(rows * cols * rng.choice(densities))
    return ms.Deal(rows, cols, mines, "safe", variant=on(grid)).layout(rng.getrandbits(30))


@given(layouts())
def test_neighbours(layout):
    geometry, cells, mines = layout.geometry, brute.grid(layout.rows, layout.cols), set(layout.mine_cells)
    near = [sorted(map(cells.index, around(layout, cell))) for cell in cells]
    beside = geometry.beside(layout.to_array())
    for index, cell in enumerate(cells):
        assert list(geometry.neighbours(index)) == near[index]
        assert list(geometry.counted_by(index)) == [
            other for other in range(len(cells)) if index in near[other]
        ]
        assert layout.counts[cell] == len(around(layout, cell) & mines)
        assert beside[cell] == any(cell in around(layout, mine) for mine in mines)


def test_symmetries():
    def count(grid, rows, cols):
        return len({image.tobytes() for image in on(grid).geometry(rows, cols).symmetries()})

    sideways, leftward = Odd((((0, -1), (0, 1)),) * 4), Odd((((0, -1),),) * 4)
    assert (count(SQUARES, 3, 3), count(SQUARES, 3, 4), count(Odd((SQUARE_OFFSETS,) * 4), 3, 3)) == (8, 4, 8)
    assert (count(sideways, 3, 3), count(leftward, 3, 3)) == (4, 2)


@given(layouts(), st.sampled_from([1, 48]), st.booleans(), st.randoms(use_true_random=True))
def test_moves_and_their_undoing(monkeypatch, layout, many_zeros, flags_stop, rng):
    monkeypatch.setattr(game_state, "_MANY_ZEROS", many_zeros)
    game, cells, mines = GameState.of(layout), brute.grid(layout.rows, layout.cols), set(layout.mine_cells)
    opened, flags, boards = set(), set(), []
    for cell in rng.choices(cells, k=12):
        action, closed = rng.choice(["open", "flag", "flag", "chord"]), set(cells) - opened - flags
        is_met = cell in opened and len(around(layout, cell) & flags) == len(around(layout, cell) & mines)
        wanted = {"open": {cell}, "flag": set(), "chord": around(layout, cell) if is_met else set()}[action]
        if not (wanted := wanted & closed) and (action != "flag" or cell in opened):
            with pytest.raises(ms.IllegalMoveError):
                game.targets(action, cells.index(cell))
            continue
        assert game.targets(action, cells.index(cell)) == sorted(map(cells.index, wanted))
        boards.append(game.flagged_board)
        game.begin_turn()
        if action == "flag":
            game.toggle_flags([cells.index(cell)])
            flags ^= {cell}
        game.open(map(cells.index, wave := wanted - mines), flags_stop_cascades=flags_stop)
        while wave:
            opened |= wave
            wave = {other for one in wave if not around(layout, one) & mines for other in around(layout, one)}
            wave -= opened | (flags if flags_stop else set())
        flags -= opened
        shown = {cell: len(around(layout, cell) & mines) for cell in opened} | dict.fromkeys(flags, ms.FLAG)
        assert game.flagged_board.cells == bytes(shown.get(cell, ms.HIDDEN) for cell in cells)
        assert game.opened == len(opened)
    for board in reversed(boards):
        game.undo()
        assert game.flagged_board == board


@given(layouts(4, [0.2, 0.3]))
def test_solving_and_explaining_on_any_grid(monkeypatch, layout):
    assume(layout.rows * layout.cols <= 12)
    monkeypatch.setattr(brute, "around", lambda rows, cols, cell: around(layout, cell))
    assert (ms.check(layout).opened, ms.walk(layout).guesses) == brute.walk(layout)
    solved = ms.solve_steps(layout)
    assert (solved.end == "cleared") == (ms.check(layout).verdict == "no-guess")
    assert {cell for step in solved.steps for cell in step.mines} <= set(layout.mine_cells)
    assert next(ms.sample(layout)).variant == layout.variant


@given(layouts())
def test_3bv_is_the_same_on_squares_by_another_name(layout):
    squares = ms.Layout(layout.rows, layout.cols, layout.cells)
    renamed, top = replace(squares, variant=on(Odd((SQUARE_OFFSETS,) * 4))), np.tri(7) > 0
    among = top[: layout.rows, : layout.cols]
    assert three_bv(squares) == three_bv(renamed) and three_bv(squares, among) == three_bv(renamed, among)


def test_a_variant_travels_by_value():
    deal = ms.Deal(5, 5, 3, variant=Variant("wrap", offsets=SQUARE_OFFSETS[:3], holes=[(0, 0)]))
    assert pickle.loads(pickle.dumps(deal)) == deal != ms.Deal(5, 5, 3)
    assert str(replace(deal, clues="ranked").variant) == "own wrap ranked"
    assert str(replace(ms.Deal(5, 5, 3, variant="liar"), variant="hex").variant) == "hex"
    assert type(deal.clues) is str and replace(replace(deal, clues="ranked"), clues="classic") == deal
    assert "variant" not in settings_of(ms.Deal(5, 5, 3, clues="ranked"))
    others = [
        Variant("wrap", offsets=SQUARE_OFFSETS[:3]),
        Variant("wrap", offsets=SQUARE_OFFSETS[:4], holes=[(0, 0)]),
    ]
    assert all(settings_of(deal) != settings_of(replace(deal, variant=other)) for other in others)
