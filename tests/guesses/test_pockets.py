from dataclasses import replace
from itertools import product

import brute
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import FINNED, positions

import msanalysis as ms
from msanalysis.analysis import atlas
from msanalysis.model.budget import Budget
from msanalysis.solver.guesses import endgame

stuck = st.builds(
    lambda seed: ms.check(ms.Deal(4, 5, 6, start=(0, 0)).layout(seed)).position, st.integers(0, 10**6)
)


@given(st.one_of(positions(), stuck))
def test_pockets(board):
    assume(board.hidden.sum() <= 12)
    found = [(pocket.cells, pocket.arrangements) for pocket in ms.analyze(board).pockets]
    assert found == brute.pockets(board, brute.layouts(board))


@given(st.one_of(positions(hidden=7), stuck))
def test_win_chances(path, board):
    assume(board.hidden.sum() <= 9 and ms.analyze(board).status != "solved")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(endgame, "_TINY", 0)
        best = ms.best_move(board)
    assert best.exact and best.win == brute.win_chances(board, brute.layouts(board))
    assert best.win[best.cell] == max(best.win.values())


def test_keys_are_stable_and_ignore_turns_and_mirrors():
    for turns, mirror in product(range(4), (1, -1)):
        board = ms.Board.from_array(np.rot90(FINNED.to_array(), turns)[::mirror], 4)
        assert ms.analyze(board).pockets[0].key == "p7.3-3-5c69952955"


def test_a_pocket_is_found_while_safe_moves_remain():
    result = ms.analyze(ms.parse("mines: 3\n??*20?\n13*20?"))
    assert result.status == "safe-move" and [pocket.pattern for pocket in result.pockets] == ["pair"]


def test_ranked_boards_have_no_pockets():
    assert ms.analyze(replace(FINNED, clues="ranked")).pockets is None


def test_the_atlas_is_confirmed_by_its_witnesses_and_misses_nothing_that_play_meets():
    found = list(atlas.enumerate_patterns(4))
    keys = {pattern.key for pattern in found}
    assert len(keys) == len(found) == 128
    for pattern in found:
        board = atlas.witness(pattern)
        assert [pocket.key for pocket in ms.analyze(board).pockets] == [pattern.key]
        assert [count for _, count in brute.pockets(board, brute.layouts(board))] == [
            len(pattern.arrangements)
        ]
    met = {p for k in range(3000) for _, p in ms.walk(ms.Deal(6, 6, 12).layout(1, k))._sightings.values()}
    small = {p.key for p in met if len(p.cells) <= 4 and touch(p.cells)}
    assert len(small) > 10 and small <= keys
    assert atlas.lookup(found[-1].key, Budget()) == found[-1]


def touch(cells):
    reached = {cells[0]}
    for _ in cells:
        reached |= set(atlas.ring(list(reached))) & set(cells)
    return len(reached) == len(cells)
