from fractions import Fraction

import brute
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import FINNED, FINNED_TEXT, msa, positions, records

import msanalysis as ms

EXPERT = ms.Deal.preset("expert")
stuck = st.builds(
    lambda seed: ms.check(ms.Deal(4, 5, 6, start=(0, 0)).layout(seed)).position, st.integers(0, 10**6)
)


def shown(board, mines, cell):
    return len(mines & set(brute.around(board.rows, board.cols, cell)))


@pytest.fixture(scope="module")
def mid_game():
    results = (ms.analyze(ms.check(EXPERT.layout(1, k)).position) for k in range(50))
    return next(r.board for r in results if r.board.hidden.sum() > 300 and not r.pockets)


@given(st.one_of(positions(hidden=7), stuck))
def test_dead_cells_and_progress(board):
    assume(board.hidden.sum() <= 10 and ms.analyze(board).status != "solved")
    found, hidden = [set(mines) for mines in brute.layouts(board)], set(brute.hidden(board))
    best = ms.best_move(board)
    groups = {cell: {} for cell in hidden}
    for cell in hidden:
        for mines in (mines for mines in found if cell not in mines):
            groups[cell].setdefault(shown(board, mines, cell), []).append(mines)
    undecided = {cell for cell in hidden if 0 < sum(cell in mines for mines in found) < len(found)}
    assert best.dead == sorted(cell for cell in undecided if len(groups[cell]) == 1)
    for one in best.candidates:
        rest = hidden - {one.cell}
        leads = [
            g for g in groups[one.cell].values() if rest - set().union(*g) or rest <= set.intersection(*g)
        ]
        assert one.progress == pytest.approx(sum(map(len, leads)) / len(found))
        assert (one.win_chance, one.win_error) == (float(best.win[one.cell]), 0)


def test_symmetry_lets_an_empty_board_be_searched():
    best = ms.best_move(ms.parse("mines: 4\n" + "?????\n" * 5))
    assert best.exact and best.win[0, 0] == best.win[4, 4] > best.win[2, 2]


def test_an_estimate_is_labelled_ranked_and_repeatable(mid_game):
    best = ms.best_move(mid_game, error=0.05, seed=3)
    assert not best.exact and not best.win and 0 < best.win_error <= 0.05
    chances = [one.win_chance for one in best.candidates]
    assert len(chances) > 1 and chances == sorted(chances, reverse=True)
    assert best == ms.best_move(mid_game, error=0.05, seed=3) != ms.best_move(mid_game, error=0.05, seed=4)


def test_intervals_cover_the_exact_win_chance():
    results = (ms.analyze(ms.check(ms.Deal(6, 6, 9).layout(2, k)).position) for k in range(400))
    boards = [result.board for result in results if 20 < result.layouts < 400][:25]
    covered = []
    for board in boards:
        truth = ms.best_move(board).win
        estimates = ms.best_move(board, search=False, error=0.05).candidates
        covered += [abs(one.win_chance - truth[one.cell]) <= one.win_error for one in estimates]
    assert len(covered) > 60 and sum(covered) / len(covered) > 0.88


@pytest.mark.parametrize(
    "text", ["mines: 3\n1?s?\n?*??\n??2?", "mines: 3\n1F??\n????\nF?2?", "1??\n???\n??2"]
)
def test_playouts_take_known_mines_flags_and_no_total(text):
    exact, estimate = ms.best_move(ms.parse(text)), ms.best_move(ms.parse(text), search=False)
    assert estimate.win_chance == pytest.approx(exact.win_chance, abs=0.04)


def test_a_far_riskier_click_is_a_worse_guess(mid_game):
    result = ms.analyze(mid_game)
    cell = max((c for c in brute.hidden(mid_game) if result.fraction(c) < 1), key=result.fraction)
    verdict = ms.best_move(result, clicked=cell, error=0.04).clicked
    assert (verdict.kind, verdict.mine) == ("worse-guess", result.fraction(cell)) and verdict.cost > 0.05


@pytest.mark.parametrize(
    ("text", "cell", "kind", "cost"),
    [
        ("mines: 1\n??\n??", (0, 0), "first", 0),
        (FINNED_TEXT, (3, 3), "best-guess", 0),
        (FINNED_TEXT, (3, 2), "worse-guess", Fraction(1, 3)),
        ("mines: 2\n?????\ns121s", (0, 2), "safe", 0),
        ("mines: 2\n?????\ns121s", (0, 1), "provable-mine", 1),
        ("mines: 1\n1??\n???", (1, 0), "needless-guess", Fraction(1, 3)),
    ],
)
def test_verdicts(text, cell, kind, cost):
    verdict = ms.best_move(ms.parse(text), clicked=cell).clicked
    assert (verdict.kind, verdict.cost) == (kind, pytest.approx(float(cost)))


def test_a_pocket_may_be_guessed_while_safe_moves_remain():
    for number in range(200):
        layout = EXPERT.layout(5, number)
        result = ms.analyze(layout)
        if result.safe and (pairs := [pocket for pocket in result.pockets if pocket.pattern == "pair"]):
            break
    else:
        pytest.fail("no such position")
    verdict = ms.best_move(result, clicked=pairs[0].cells[0], error=0.1).clicked
    assert (verdict.kind, verdict.mine, verdict.cost) == ("best-guess", Fraction(1, 2), 0)


def test_the_command():
    (record,) = records(msa("analyze", "-", "--json", "--clicked", "4,3", stdin=FINNED_TEXT))
    assert (record["win_chance"], record["win_error"], record["candidates"][0]["cell"]) == (2 / 3, 0, [4, 4])
    assert (record["clicked"]["kind"], record["clicked"]["mine"]) == ("worse-guess", 2 / 3)
    assert f"4,4={2 / 3}" in msa("analyze", "-", "--csv", "--best", stdin=FINNED_TEXT).stdout
    with pytest.raises(ms.MinesweeperError, match="not hidden"):
        ms.best_move(FINNED, clicked=(0, 0))
