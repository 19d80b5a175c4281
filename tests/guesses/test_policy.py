from collections import Counter

import brute
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import FINNED

import msanalysis as ms
from msanalysis.model.budget import UNLIMITED
from msanalysis.solver import paths
from msanalysis.solver.guesses import advice, playouts, policy
from msanalysis.solver.kernels import features


def stuck(deal, seeds):
    results = (ms.analyze(ms.check(deal.layout(seed)).position) for seed in seeds)
    return [result.board for result in results if result.status == "forced-guess"]


def ask(board, question):
    return advice.ask(board.rows, board.cols, board.cells, board.mines, UNLIMITED, question)


def choose(board):
    return ask(board, lambda adviser: policy.choose(adviser, UNLIMITED, search=False))


@given(st.integers(0, 10**6))
def test_the_look_ahead_agrees_with_brute_force(path, seed):
    boards = stuck(ms.Deal(4, 5, 6, start=(0, 0)), [seed])
    assume(boards and boards[0].hidden.sum() <= 12)
    board = boards[0]
    found, hidden = [set(mines) for mines in brute.layouts(board)], set(brute.hidden(board))
    cells, rows = ask(board, lambda a: (cells := a.shortlist(4), a.look_ahead(cells, 2.0, UNLIMITED).copy()))
    for index, row in zip(cells, rows, strict=True):
        cell, groups = divmod(index, board.cols), {}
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
    counts = Counter(
        ask(board, lambda a: [playouts.draw_layout(a, [], key, UNLIMITED) for key in range(60 * ways)])
    )
    chi_square = sum((count - 60) ** 2 / 60 for count in counts.values())
    assert len(counts) == ways and chi_square < ways + 5 * (2 * ways) ** 0.5


class Scripted:
    """An adviser on a board of one row, whose cells have these risks and these values of one feature."""

    def __init__(self, risks, progress=None, layouts=10**6, early=None):
        self.size, self.layouts, self._early = len(risks), layouts, early
        self.map = np.array(risks)
        self._progress = progress or [0] * len(risks)

    def early_guess(self):
        return self._early

    def risk(self, cell):
        return self.map[cell]

    def shortlist(self, most):
        return [place for place, risk in enumerate(self.map) if 0 < risk < 1][:most]

    def look_ahead(self, places, enough, budget):
        rows = np.zeros((len(places), features.FEATURES))
        rows[:, features.PROGRESS] = [self._progress[place] for place in places]
        return rows

    def play_perfectly(self, budget):
        return 2, 0.6

    def choice(self, **options):
        return tuple(policy.choose(self, UNLIMITED, **options))


def test_the_phases_of_a_game():
    assert policy.phases(Scripted([0, 0.2, 1, 0.7, 0.5, features.OPEN] * 40)).tolist() == [1, 0.25, 1 / 16]


def test_a_score_is_safety_times_the_weighted_features(monkeypatch):
    weights = np.zeros((features.FEATURES, 3))
    weights[features.PROGRESS, 0] = np.log(2)
    monkeypatch.setattr(policy, "fitted_weights", lambda: weights)
    adviser = Scripted([0.1, 0.25, 0.5], progress=[0, 1, 1])
    assert policy.best_first(adviser, [0, 1, 2], UNLIMITED) == [1, 2, 0]
    assert adviser.choice() == (1, 0.75, None)


def test_the_order_in_which_the_agent_thinks():
    risks = [0.3, 0.1, 0.25, 0.4]
    assert Scripted(risks, layouts=1500, early=3).choice() == (2, 0.75, 0.6)
    assert Scripted(risks, layouts=1500, early=3).choice(search=False) == (3, 0.6, None)
    assert Scripted(risks, layouts=1501).choice() == (1, 0.9, None)
    assert Scripted([0.3] * 63, layouts=63).choice() == (0, 0.7, None)
    assert Scripted([1, 0.5]).choice() == (1, 0.5, None)


def guess_safest(adviser, budget):
    risks = [round(adviser.risk(cell), 9) for cell in range(adviser.size)]
    cell = risks.index(min(risk for risk in risks if 0 < risk < 1))
    return policy.Guess(cell, 1 - adviser.risk(cell))


def test_playouts_that_share_their_far_mines_are_still_unbiased():
    """Against the wins of the same way of guessing on every layout, played by brute force."""
    board = ms.parse("mines: 3\n1???\n????\n????")

    def won(layouts, hidden):
        risks = {cell: sum(cell in mines for mines in layouts) for cell in hidden}
        if len(layouts) == 1:
            return 1
        cell, groups = min(sorted(hidden), key=risks.get) if len(hidden) < 11 else (2, 3), {}
        for mines in (mines for mines in layouts if cell not in mines):
            groups.setdefault(len(mines & brute.around(3, 4, cell)), []).append(mines)
        return sum(won(group, hidden - {cell}) for group in groups.values())

    found = brute.layouts(board)
    truth = won(found, set(brute.hidden(board))) / sum((2, 3) not in mines for mines in found)
    wins = [playouts.play_out(board, [11], key, UNLIMITED, guess_safest) for key in range(1500)]
    assert abs(np.mean(wins) - truth) < 3 * np.std(wins) / 1500**0.5 < 0.03


def test_two_moves_on_one_key_share_most_of_their_luck():
    board = ms.parse("mines: 30\n1???????????\n" + "????????????\n" * 11)
    first, second = (
        [playouts.play_out(board, [cell], key, UNLIMITED) for key in range(150)] for cell in (1, 12)
    )
    assert np.corrcoef(first, second)[0, 1] > 0.5
