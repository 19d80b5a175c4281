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
from msanalysis.solver.kernels import candidates, outcomes


def stuck(deal, seeds):
    results = (ms.analyze(ms.check(deal.layout(seed)).position) for seed in seeds)
    return [result.board for result in results if result.status == "forced-guess"]


def ask(board, question):
    return advice.ask(board.rows, board.cols, board.cells, board.mines, UNLIMITED, question)


def choose(board):
    return playouts.promising_guesses(board, UNLIMITED)[0]


@given(st.integers(0, 10**6))
def test_the_look_ahead_agrees_with_brute_force(path, seed):
    boards = stuck(ms.Deal(4, 5, 6, start=(0, 0)), [seed])
    assume(boards and boards[0].hidden.sum() <= 12)
    board = boards[0]
    found, hidden = [set(mines) for mines in brute.layouts(board)], set(brute.hidden(board))
    cells, glances = ask(board, lambda adviser: adviser.candidates())
    most_safe = max(sum(cell not in mines for mines in found) for cell in hidden)
    for index, glance in zip(cells[:4].tolist(), glances, strict=False):
        cell, groups = divmod(index, board.cols), {}
        safe = [mines for mines in found if cell not in mines]
        for mines in safe:
            groups.setdefault(len(mines & set(brute.around(board.rows, board.cols, cell))), []).append(mines)
        assert np.exp(glance[candidates.LOG_SAFETY]) == pytest.approx(len(safe) / most_safe)
        rows = ask(board, lambda adviser: adviser.outcomes(index, UNLIMITED))  # noqa: B023
        assert rows[:, outcomes.CHANCE].sum() == pytest.approx(1)
        for row, (_, group) in zip(rows, sorted(groups.items()), strict=False):
            risks = [sum(other in mines for mines in group) / len(group) for other in hidden]
            uncertain = [risk for risk in risks if 0 < risk < 1]
            assert row[outcomes.CHANCE] == pytest.approx(len(group) / len(safe), abs=1 - outcomes.ENOUGH)
            assert row[outcomes.LEAST_RISK] == pytest.approx(min([0.5, *uncertain]))
            assert row[outcomes.MINES_LEFT] == pytest.approx(sum(uncertain))
            assert row[outcomes.VARIANCE] == pytest.approx(sum(risk * (1 - risk) for risk in uncertain))


def test_what_the_agent_sees_of_a_pair_that_may_be_walled_in(path):
    """The 1s share one mine. Only the cells at the pair's ends could tell where, and those are wall."""
    board = ms.parse("mines: 3\n11\n??\n??\n??")
    present = ask(board, lambda adviser: adviser.present())
    on_the_frontier = present[[outcomes.PAIRS + 2, outcomes.PAIR_BOUNDS + 2, outcomes.FRONTIER]]
    assert on_the_frontier.tolist() == pytest.approx([0.5, 1, 2])
    assert present[[outcomes.DENSITY, outcomes.COIN_FLIPS, outcomes.ONE_USEFUL]].tolist() == [0.5, 2, 0]


def test_the_look_ahead_comes_close_to_perfect_play():
    """Made to take its worst candidate, it gives up several times as much."""
    boards = [b for b in stuck(ms.Deal(6, 6, 9), range(300)) if 10 < ms.analyze(b).layouts < 600][:50]
    regrets = []
    for board in boards:
        win = ms.best_move(board).win
        regrets.append(max(win.values()) - win[divmod(choose(board), board.cols)])
    assert len(regrets) == 50 and sum(regrets) / 50 < 0.015


def test_both_paths_see_and_choose_alike():
    def view(adviser):
        return policy.best_first(adviser, UNLIMITED), policy.look_ahead(
            adviser, *policy.shortlist(adviser, 3), UNLIMITED
        )

    boards = stuck(ms.Deal.preset("expert"), range(12))
    assert len(boards) > 8
    for board in boards:
        with paths.forced("exact"):
            order, (_, _, rows) = ask(board, view)
        with paths.forced("compiled"):
            compiled = ask(board, view)
        assert compiled[0] == order and np.allclose(compiled[1][2], rows, rtol=0, atol=1e-7)


def test_far_cells_of_one_kind_are_one_candidate(path):
    board = ms.parse("mines: 40\n1" + "?" * 15 + "\n" + ("?" * 16 + "\n") * 15)
    cells = {divmod(cell, 16) for cell in ask(board, lambda adviser: adviser.candidates()[0].tolist())}
    assert len(cells & {(0, 15), (15, 0), (15, 15)}) == 1 and {(0, 1), (1, 1), (0, 2), (2, 2)} <= cells
    assert len(cells) < 25


@pytest.mark.parametrize("board", [FINNED, ms.parse("mines: 3\n1???\n??2?\n????"), ms.parse("1??\n???")])
def test_draws_are_uniform(path, board):
    ways = len(brute.layouts(board))
    counts = Counter(
        ask(board, lambda a: [playouts.draw_layout(a, [], key, UNLIMITED) for key in range(60 * ways)])
    )
    chi_square = sum((count - 60) ** 2 / 60 for count in counts.values())
    assert len(counts) == ways and chi_square < ways + 5 * (2 * ways) ** 0.5


class Scripted:
    """An adviser on a board of one row. Each guess has two outcomes, with these chances of progress."""

    def __init__(self, risks, progress=None, layouts=10**6, early=None):
        self.layouts, self._early = layouts, early
        self.map = np.array(risks)
        self._progress = progress or [0] * len(risks)

    def early_guess(self):
        return self._early

    def risk(self, cell):
        return self.map[cell]

    def candidates(self):
        cells = np.flatnonzero((self.map > 0) & (self.map < 1))
        glances = np.zeros((len(cells), candidates.COLUMNS))
        glances[:, candidates.LOG_SAFETY] = np.log(1 - self.map[cells])
        return cells, glances

    def present(self):
        return np.zeros(outcomes.COLUMNS)

    def outcomes(self, cell, budget):
        rows = np.zeros((2, outcomes.COLUMNS))
        rows[:, outcomes.CHANCE] = self._progress[cell], 1 - self._progress[cell]
        rows[0, outcomes.ONE_USEFUL] = 1
        return rows

    def play_perfectly(self, budget):
        return 2, 0.6

    def choice(self):
        return tuple(policy.choose(self, UNLIMITED))


@pytest.fixture
def plain_networks(monkeypatch):
    """A glance sees only safety, and progress doubles an outcome's value."""

    def network(name):
        linear = np.zeros(candidates.COLUMNS + (outcomes.COLUMNS + 1 if name == "value" else 0))
        inward = np.zeros((len(linear), 2))
        if name == "value":
            inward[candidates.COLUMNS + outcomes.ONE_USEFUL] = 3, -1
        else:
            linear[candidates.LOG_SAFETY] = 1
        return policy.Network(linear, inward, np.array([-2, 0]), np.array([np.log(2), 5]))

    monkeypatch.setattr(policy, "network", network)


def test_a_score_is_safety_times_the_mean_value_of_the_outcomes(plain_networks):
    adviser = Scripted([0.1, 0.25, 0.5], progress=[0, 0.5, 1])
    scores = np.exp(policy.scores(adviser, *policy.shortlist(adviser), UNLIMITED))
    assert scores / scores[0] == pytest.approx(np.array([0.9, 0.75 * 1.5, 0.5 * 2]) / 0.9)
    assert policy.best_first(adviser, UNLIMITED) == [1, 2, 0] and adviser.choice() == (1, 0.75, None)


def test_only_the_shortlist_is_looked_ahead_from(plain_networks):
    risks = [0.2] + [0.1] * policy.SHORTLIST
    assert Scripted(risks, progress=[1] + [0] * policy.SHORTLIST).choice() == (1, 0.9, None)
    assert Scripted(risks[:-1], progress=[1] + [0] * policy.SHORTLIST).choice() == (0, 0.8, None)


def test_the_order_in_which_the_agent_thinks(plain_networks):
    risks, few = [0.3, 0.1, 0.25, 0.4], policy.ENDGAME_LAYOUTS
    assert Scripted(risks, layouts=few, early=3).choice() == (2, 0.75, 0.6)
    assert Scripted(risks, layouts=few + 1, early=3).choice() == (3, 0.6, None)
    assert Scripted(risks, layouts=few + 1).choice() == (1, 0.9, None)
    assert Scripted([0.3] * 63, layouts=63).choice() == (0, 0.7, None)
    assert Scripted([1, 0.5]).choice() == (1, 0.5, None)


def guess_safest(adviser, budget):
    risks = [round(adviser.risk(cell), 9) for cell in range(12)]
    cell = risks.index(min(risk for risk in risks if 0 < risk < 1))
    return policy.Guess(cell, 1 - adviser.risk(cell))


def test_playouts_that_share_their_far_mines_are_still_unbiased(monkeypatch):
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
    monkeypatch.setattr(policy, "choose", guess_safest)
    wins = [playouts.play_out(board, [11], key, UNLIMITED, {}) for key in range(1500)]
    assert abs(np.mean(wins) - truth) < 3 * np.std(wins) / 1500**0.5 < 0.03


def test_two_moves_on_one_key_share_most_of_their_luck():
    board = ms.parse("mines: 30\n1???????????\n" + "????????????\n" * 11)
    first, second = (
        [playouts.play_out(board, [cell], key, UNLIMITED, {}) for key in range(150)] for cell in (1, 12)
    )
    assert np.corrcoef(first, second)[0, 1] > 0.5
