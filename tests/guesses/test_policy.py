from collections import Counter

import brute
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import FINNED

import msanalysis as ms
from msanalysis.model.budget import UNLIMITED
from msanalysis.solver import paths, playouts
from msanalysis.solver.guesses import advice, policy
from msanalysis.solver.kernels import features


def stuck(deal, seeds):
    results = (ms.analyze(ms.check(deal.layout(seed)).position) for seed in seeds)
    return [result.board for result in results if result.status == "forced-guess"]


def ask(board, question):
    return advice.ask(board.rows, board.cols, board.cells, board.mines, UNLIMITED, question)


def choose(board):
    return ask(board, lambda adviser: policy.choose(adviser, board.rows, board.cols, UNLIMITED, search=False))


@given(st.integers(0, 10**6))
def test_the_look_ahead_agrees_with_brute_force(path, seed):
    boards = stuck(ms.Deal(4, 5, 6, start=(0, 0)), [seed])
    assume(boards and boards[0].hidden.sum() <= 12)
    board = boards[0]
    found, hidden = [set(mines) for mines in brute.layouts(board)], set(brute.hidden(board))
    places, rows = ask(
        board, lambda a: (places := a.shortlist(4), a.look_ahead(places, 2.0, UNLIMITED).copy())
    )
    for place, row in zip(places, rows, strict=True):
        cell, groups = divmod(advice.cell_at(place, board.cols), board.cols), {}
        safe = [mines for mines in found if cell not in mines]
        for mines in safe:
            groups.setdefault(len(mines & set(brute.around(board.rows, board.cols, cell))), []).append(mines)
        rest = hidden - {cell}
        leads = sum(len(g) for g in groups.values() if rest - set().union(*g) or rest <= set.intersection(*g))
        assert np.exp(row[features.LOG_SAFETY]) == pytest.approx(len(safe) / len(found))
        assert row[features.IS_DEAD] == pytest.approx(float(len(groups) == 1))
        assert row[features.PROGRESS] == pytest.approx(leads / len(safe))


def test_the_look_ahead_comes_close_to_perfect_play():
    """Made to take its worst candidate, it gives up several times as much."""
    boards = [b for b in stuck(ms.Deal(6, 6, 9), range(300)) if 10 < ms.analyze(b).layouts < 600][:50]
    regrets = []
    for board in boards:
        win = ms.best_move(board).win
        regrets.append(max(win.values()) - win[divmod(choose(board).cell, board.cols)])
    assert len(regrets) == 50 and sum(regrets) / 50 < 0.015


def test_both_paths_choose_alike():
    boards, chosen = stuck(ms.Deal.preset("expert"), range(15)), []
    for path in ("exact", "compiled"):
        with paths.forced(path):
            chosen.append([choose(board).cell for board in boards])
    assert len(boards) > 8 and chosen[0] == chosen[1]


@pytest.mark.parametrize("board", [FINNED, ms.parse("mines: 3\n1???\n??2?\n????"), ms.parse("1??\n???")])
def test_draws_are_uniform(path, board):
    ways = len(brute.layouts(board))
    counts = Counter(playouts.draw_layout(board, [], key, UNLIMITED) for key in range(60 * ways))
    chi_square = sum((count - 60) ** 2 / 60 for count in counts.values())
    assert len(counts) == ways and chi_square < ways + 5 * (2 * ways) ** 0.5
