"""The verdict on a move: against brute force where it is exact, and on scripted playouts where it is not."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import brute
import pytest
from support import FINNED, FINNED_TEXT, msa, records

import msanalysis as ms
from msanalysis.analysis.best import evaluation, perfect_play
from msanalysis.analysis.best.evaluation import Effort, error_for
from msanalysis.analysis.best.verdict import judge
from msanalysis.model.budget import Budget
from msanalysis.solver import solve_board

OPEN = ms.parse("mines: 9\n1??????\n" + "???????\n" * 5)
SAFE_BESIDE_OPEN = ms.parse("mines: 9\n1??????\n1??????\n" + "???????\n" * 4)
# The finned box, over a part of the board that has a guess of its own, or a safe move.
BOX = "00000\n11111\n1*22*\ns2??2\nss???\ns****\n*****\n?????\n"
BOX_AND_GUESS = ms.parse(f"mines: 15\n{BOX}1????")
BOX_AND_SAFE = ms.parse(f"mines: 15\n{BOX}0????")


def judged(board, cell, targets=None, seconds=30, **options):
    targets = [board.index(target) for target in targets or [cell]]
    return judge(ms.analyze(board), cell, targets, Budget(seconds), **options)


def small_positions():
    """At the first click, and where logic gives out."""
    for seed in range(60):
        layout = ms.Deal(3, 4, 3, "safe", (0, 0)).layout(seed)
        for board in {layout.position(), ms.check(layout).position}:
            if 3 < board.hidden.sum() <= 8:
                yield board


def test_exact_verdicts_agree_with_brute_force():
    kinds = set()
    for board in set(small_positions()):
        found = brute.layouts(board)
        risks, wins = brute.posteriors(board, found), brute.win_chances(board, found)
        pocketed = {cell for cells, _ in brute.pockets(board, found) for cell in cells}
        for cell, risk in risks.items():
            verdict, cost = judged(board, cell), max(wins.values()) - wins[cell]
            needless = min(risks.values()) == 0 and cell not in pocketed
            kind = "best-guess" if not cost else "needless-guess" if needless else "worse-guess"
            kind = {0: "safe", 1: "provable-mine"}.get(risk, kind)
            kinds.add(kind)
            assert (verdict.kind, verdict.mine, verdict.cost_error) == (kind, risk, 0)
            assert verdict.cost == float(cost) and not verdict.cut_short and not verdict.is_chord
            assert verdict == ms.best_move(board, clicked=cell).clicked
            if risk:
                assert (verdict.win_chance, verdict.error) == (float(max(wins.values())), 0)
                assert wins[verdict.best] == max(wins.values())
                assert (verdict.best == cell) == (kind == "best-guess")
    assert kinds == {"safe", "best-guess", "worse-guess", "needless-guess", "provable-mine"}


def test_exact_candidates_are_ranked_and_include_the_safest():
    best = ms.best_move(ms.parse("mines: 3\n1???\n????\n????"))
    shown = [(-one.win_chance, round(one.mine, 9)) for one in best.candidates]
    assert shown == sorted(shown) and len(shown) in (8, 9) and best.reason == "perfect play"
    assert all(one.tied == (one.win_chance == best.win_chance) for one in best.candidates)


def test_a_chord_is_judged_on_the_cells_that_it_risked():
    board = ms.parse("mines: 2\n1???\n1???")
    for targets in combinations(brute.hidden(board), 2):
        verdict = judged(board, (0, 0), targets)
        assert verdict.mine == Fraction(sum(bool(set(targets) & m) for m in brute.layouts(board)), 8)
        assert verdict.is_chord and verdict.guessed == targets
    verdict = judged(SAFE_BESIDE_OPEN, (1, 0), [(0, 1), (2, 0)], seconds=0)
    assert str(verdict).startswith(
        "The chord on 2,1 relied on an unproved flag, so opening 1,2 was a needless 50.0% guess: 3,1 was"
    )
    assert str(judged(board, (0, 0), [(0, 1), (1, 1)])).startswith("The chord on 1,1 relied on a wrong flag")


@pytest.mark.parametrize(
    ("cell", "kind", "words"),
    [((4, 4), "best-guess", "no cell was safer"), ((3, 2), "worse-guess", "4,4 was safer.")],
)
def test_by_safety(cell, kind, words):
    verdict = judged(FINNED, cell, by_safety=True)
    assert (verdict.kind, verdict.cost) == (kind, None) and words in str(verdict)
    assert judged(SAFE_BESIDE_OPEN, (0, 1), by_safety=True).kind == "needless-guess"


def test_ranked_clues_go_by_safety():
    board = ms.parse("clues: ranked\nmines: 2\n1??\n???\n???")
    verdict = judged(board, (0, 1))
    assert (verdict.kind, verdict.cost, verdict.cut_short) == ("worse-guess", None, False)
    assert ms.best_move(board, clicked=(0, 1)).clicked == verdict


def test_a_hit_on_a_board_that_was_uncovered_afterwards_is_not_judged():
    board = replace(ms.parse("mines: 1\n1?\n11"), clicked=(0, 1))
    assert ms.best_move(board).clicked is None
    assert str(ms.best_move(board, clicked=(0, 1)).clicked) == "1,2 hit a provable mine."


def test_a_small_budget_still_gives_the_risk_and_says_what_is_missing():
    verdict = judged(OPEN, (0, 1), seconds=0)
    assert (verdict.kind, verdict.mine, verdict.cut_short) == ("unknown", Fraction(1, 3), True)
    assert str(verdict) == "1,2 was a 33.3% guess, which the budget left no time to compare with others."
    verdict = judged(SAFE_BESIDE_OPEN, (0, 1), seconds=0)
    assert (verdict.kind, verdict.cost) == ("needless-guess", None) and "The budget cut" in str(verdict)


def test_a_position_that_was_not_counted():
    board = ms.parse("mines: 9\n1??????\nss?????\n" + "???????\n" * 3 + "0??????")
    result = ms.Analysis(board, replace(solve_board(board, Budget()), count=None, odds=[]), 30)
    guess, mine = (judge(result, cell, [board.index(cell)], Budget()) for cell in ((3, 3), (0, 1)))
    assert (guess.kind, guess.mine, guess.cut_short) == ("unknown", None, True)
    assert str(guess) == "4,4 could not be judged within the budget."
    assert (mine.kind, mine.best, mine.cost, mine.cut_short) == ("provable-mine", (4, 0), None, True)


@pytest.fixture
def script(monkeypatch):
    """Playouts that make each move win as often as the script says, give or take some noise of its own."""
    wins, draws = {}, {}

    def play_out(board, cells, key, budget, chosen):
        cell = divmod(cells[0], board.cols)
        number = draws.setdefault(cell, {}).setdefault(key, len(draws[cell]))
        win, noise = wins.get(cell, (0.3, 0))
        if number >= wins.get("draws", 10**6):
            raise ms.BudgetError("out of time")
        return (win + noise * (-1) ** number) / safety(board, cells)

    def safety(board, cells):
        if (key := (board, *cells)) not in draws:
            result = ms.analyze(board)
            draws[key] = result.given(safe=[divmod(c, board.cols) for c in cells]).layouts / result.layouts
        return draws[key]

    monkeypatch.setattr(evaluation, "play_out", play_out)
    monkeypatch.setattr(perfect_play, "is_worth_searching", lambda *_: False)
    wins["played"] = draws
    return wins


@pytest.mark.parametrize(
    ("win", "kind", "words"),
    [
        (0.26, "worse-guess", "was better. It cost 4.0 ± 2.0 points of win chance."),
        (0.29, "close-guess", "looks better, but by too little to be sure. The gap is 1.0 ± 2.0 points"),
        (0.30, "best-guess", "guess, and no move looks better."),
        (0.31, "best-guess", "guess, and no move looks better."),
    ],
)
def test_an_estimated_guess(script, win, kind, words):
    advice = ms.best_move(OPEN).cell
    script[3, 3] = win, 0.2
    verdict = judged(OPEN, (3, 3))
    assert (verdict.kind, verdict.cost) == (kind, pytest.approx(max(0, 0.3 - win))) and words in str(verdict)
    assert verdict.best == ((3, 3) if kind == "best-guess" else advice) and not verdict.cut_short
    assert verdict.win_chance == pytest.approx(max(0.3, win)) and 0 < verdict.cost_error <= 0.02
    best = ms.best_move(OPEN, clicked=(3, 3))
    assert best.clicked == verdict and best.cell == ((3, 3) if win > 0.3 else advice)
    assert [one.tied for one in best.candidates if one.cell == (3, 3)] == [kind != "worse-guess"]


def test_the_advice_is_the_rival_that_wins_most_and_is_never_scolded(script):
    cells = [one.cell for one in ms.best_move(OPEN).candidates]
    assert 4 <= len(cells) <= 5 and set(ms.analyze(OPEN).optimal) & set(cells)
    script.update({cells[2]: (0.4, 0), cells[3]: (0.35, 0)})
    best = ms.best_move(OPEN, clicked=cells[2])
    assert [one.cell for one in best.candidates[:2]] == cells[2:4] and len(best.candidates) == len(cells)
    assert (best.clicked.kind, best.clicked.cost) == ("best-guess", 0) and ms.explain(OPEN).cell == cells[2]
    assert best.clicked.cost_error == pytest.approx(1 / 96)


def test_a_mine_costs_the_whole_win_chance(script):
    board = ms.parse("mines: 9\n1??????\nss?????\n" + "???????\n" * 4)
    best = ms.best_move(board, clicked=(0, 1))
    assert (best.clicked.kind, best.clicked.cost) == ("provable-mine", pytest.approx(0.3))
    assert f"1,2 hit a provable mine; {best.cell[0] + 1},{best.cell[1] + 1} was the move." in str(
        best.clicked
    )
    assert best.clicked.best == best.cell and (0, 1) not in [one.cell for one in best.candidates]


@pytest.mark.parametrize(("win", "cost"), [(0.1, 0.2), (0.35, 0)])
def test_no_guess_beats_a_safe_move(script, win, cost):
    script[0, 1] = win, 0
    best = ms.best_move(SAFE_BESIDE_OPEN, clicked=(0, 1))
    assert (best.clicked.kind, best.clicked.cost) == ("needless-guess", pytest.approx(cost))
    assert best.cell == best.clicked.best == (2, 0) and best.exact
    assert [one.win_chance for one in best.candidates] == pytest.approx([0.3, min(win, 0.3)])


def test_two_cells_at_once_are_never_the_advice(script):
    script[0, 1] = 0.32, 0
    result = ms.analyze(OPEN)
    found = evaluation.evaluate(result, [OPEN.index((0, 1)), OPEN.index((1, 0))], Effort(), Budget())
    assert all(len(move.cells) == 1 for move in found.moves) and found.moves[0].win == pytest.approx(0.3)


def test_a_lost_game_is_not_kept_waiting_for_the_cost_of_a_needless_guess(script):
    verdict = judged(SAFE_BESIDE_OPEN, (0, 1), with_cost=False)
    assert (verdict.kind, verdict.cost, verdict.cut_short) == ("needless-guess", None, False)
    assert not script["played"] and judged(OPEN, (3, 3), with_cost=False).cost == 0


def test_an_endgame_is_searched_even_without_the_cost():
    assert judged(ms.parse("mines: 1\n1??\n???"), (1, 0), with_cost=False).cost == pytest.approx(1 / 3)


def test_playouts_that_the_budget_ended_say_so(script):
    script.update({"draws": 20, (3, 3): (0.29, 0.2)})
    best = ms.best_move(OPEN, clicked=(3, 3))
    assert best.cut_short and best.clicked.cut_short and best.clicked.cost_error > 0.05
    assert str(best.clicked).endswith("The budget cut this short; a larger one gives a surer answer.")
    hint = ms.explain(OPEN)
    assert hint.cut_short and "The budget cut the comparison short." in hint.text


@pytest.mark.parametrize("board", [BOX_AND_GUESS, BOX_AND_SAFE])
def test_a_pocket_is_judged_exactly_whatever_the_playouts_say(script, board):
    script.update({(3, 3): (0.1, 0), (4, 4): (0.5, 0)})
    right, wrong = judged(board, (3, 3)), judged(board, (4, 4))
    assert (right.kind, right.best, right.cost, right.cost_error) == ("best-guess", (3, 3), 0, 0)
    assert (wrong.kind, wrong.cost) == ("worse-guess", pytest.approx(wrong.win_chance / 2))
    assert wrong.cost_error == pytest.approx(wrong.error / 2)
    assert wrong.best == ((4, 2) if board is BOX_AND_SAFE else ms.best_move(board).cell) != (4, 4)
    assert ms.best_move(board, clicked=(4, 4)).cell != (4, 4)


@pytest.mark.parametrize("board", [BOX_AND_GUESS, BOX_AND_SAFE])
def test_a_pocket_with_a_search_and_with_no_time(board):
    wins, wrong = ms.best_move(board).win, judged(board, (4, 4))
    assert (wrong.kind, wrong.cost) == ("worse-guess", float(max(wins.values()) - wins[4, 4]))
    hurried = judged(board, (4, 4), seconds=0)
    assert (hurried.kind, hurried.best, hurried.cost) == ("worse-guess", (4, 2), None)


def test_a_larger_budget_asks_for_a_smaller_error():
    assert [error_for(seconds) for seconds in (1, 30, 120, 10**9)] == [0.02, 0.02, 0.01, 0.002]


def test_the_record_of_a_verdict():
    (record,) = records(msa("analyze", "-", "--json", "--clicked", "4,3", stdin=FINNED_TEXT))
    assert record["clicked"] == {
        "cell": [4, 3],
        "kind": "worse-guess",
        "mine": 2 / 3,
        "cost": 1 / 3,
        "cost_error": 0,
        "guessed": [[4, 3]],
        "cut_short": False,
        "best": [4, 4],
        "win_chance": 2 / 3,
        "win_error": 0,
    }


def test_a_budget_that_ends_before_the_move_is_played_keeps_the_advice(script, monkeypatch):
    def too_slow(*_):
        raise ms.BudgetError("out of time")

    advice = ms.best_move(OPEN).cell
    monkeypatch.setattr(evaluation.Race, "price", too_slow)
    best = ms.best_move(OPEN, clicked=(3, 3))
    assert (best.cell, best.win_chance, best.cut_short) == (advice, pytest.approx(0.3), True)
    assert (best.clicked.kind, best.clicked.cost, best.clicked.best) == ("unknown", None, None)


def test_whether_to_search_goes_by_the_budget_that_was_granted():
    result = ms.analyze(ms.parse("mines: 4\n" + "???????\n" * 4))
    assert result.layouts == 20_475 and perfect_play.is_worth_searching(
        result, Budget(30).share(0.01).at_most(1)
    )
    assert not perfect_play.is_worth_searching(result, Budget(20).at_least(100))


def test_the_first_move_has_no_risk():
    assert str(judged(ms.parse("mines: 1\n??\n??"), (0, 0))) == "1,1 was the first move."


def test_a_guess_beside_a_safe_move_is_no_mistake_if_the_search_finds_no_cost():
    board = ms.parse("mines: 4\n??2?\n?3?3\n???2")
    verdict = judged(board, (2, 0))
    assert ms.analyze(board).safe and not ms.analyze(board).pockets
    assert (verdict.kind, verdict.cost, verdict.error) == ("best-guess", 0, 0)
    assert str(verdict).endswith("guess, and no safe move could have spared it.")
