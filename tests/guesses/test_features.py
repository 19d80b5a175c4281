"""What the `best` agent sees. Both paths run the same code for this, so neither can check the other."""

from itertools import product

import brute
import numpy as np
import pytest

import msanalysis as ms
from msanalysis.model.budget import UNLIMITED
from msanalysis.solver.guesses import advice
from msanalysis.solver.kernels import candidates


def adviser_on(board):
    adviser = advice.ExactAdviser(board.rows, board.cols)
    adviser.begin(board.cells, board.mines, UNLIMITED)
    return adviser


def images_of(board):
    """Each turn and mirror of a board, with the index on the board itself of each of its cells."""
    indices = np.arange(len(board.cells)).reshape(board.rows, board.cols)
    for side, turns in product((indices, indices.T), range(4)):
        image = np.rot90(side, turns)
        yield ms.Board.from_array(board.to_array().ravel()[image], board.mines), image.ravel()


def scattered(rows, cols, mines, seed):
    """A position with three safe cells open, and nothing deduced."""
    layout = ms.Deal(rows, cols, mines, "safe").layout(seed)
    safe = np.flatnonzero((layout.to_array() == 0) & (layout.counts > 0))
    return layout.position(divmod(int(cell), cols) for cell in np.random.default_rng(seed).choice(safe, 3))


@pytest.mark.parametrize("seed", range(12))
def test_a_turned_or_mirrored_position_looks_the_same(seed):
    """With three rows, no cell is so far in the open that its fifty-fifties are passed over."""
    board = scattered(3, 7, 8, seed)
    adviser = adviser_on(board)
    glances = dict(zip(*adviser.candidates(), strict=True))
    for image, origins in images_of(board):
        other = adviser_on(image)
        assert other.present() == pytest.approx(adviser.present())
        for cell, glance in zip(*other.candidates(), strict=True):
            assert glance[candidates.IS_FAR] or glance == pytest.approx(glances[origins[cell]])


@pytest.mark.parametrize("seed", range(8))
def test_the_candidates_are_the_nearly_safest_cells_with_one_of_each_far_kind(seed):
    board = scattered(7, 8, 14, seed)
    risks = ms.analyze(board).mine_probability
    uncertain = {cell for cell in brute.hidden(board) if 0 < risks[cell] < 1}
    room = {cell: brute.around(7, 8, cell) & uncertain for cell in uncertain}
    bound = {cell for cell in uncertain if not all(board.hidden[one] for one in brute.around(7, 8, cell))}
    least, expected = min(risks[cell] for cell in uncertain), {}
    for cell in sorted(cell for cell in uncertain if 1 - risks[cell] > 0.7 * (1 - least) + 1e-9):
        is_far = not bound & {cell, *room[cell]}
        kind = ("far", len(room[cell]), sum(len(room[one]) for one in room[cell])) if is_far else cell
        flips = sum(abs(risks[one] - 0.5) < 0.1501 for one in room[cell] & bound)
        expected.setdefault(kind, (board.index(cell), is_far, len(room[cell]), flips))
    cells, glances = adviser_on(board).candidates()
    columns = glances[:, [candidates.IS_FAR, candidates.ROOM, candidates.COIN_FLIPS]]
    assert list(zip(cells, *columns.T, strict=True)) == list(expected.values())


def test_a_walled_in_pair_is_guessed_early_whichever_side_its_clue_is_on():
    for image, origins in images_of(ms.parse("mines: 10\n*4**\n*??*\n****")):
        assert origins[adviser_on(image).early_guess()] in (5, 6)
