"""Every question that the solver takes, on both paths. The reference is brute force or, where a board is too
large for that, `plain_walk`: the exact engine asked afresh at each step."""

import brute
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import FINNED, layouts, positions

import msanalysis as ms
from msanalysis import play, solver
from msanalysis.model.budget import Budget
from msanalysis.solver import paths

pytestmark = pytest.mark.usefixtures("path")


def plain_walk(layout):
    """The cells open when logic first gives out, the guesses, and each pocket as it is first met."""
    clicks, stuck, guesses, pockets = [layout.start], None, 0, {}
    with paths.forced("exact"):
        while (result := ms.analyze(board := layout.position(clicks))).status != "solved":
            if result.safe:
                clicks += result.safe
                continue
            stuck, guesses = stuck or int((~board.hidden).sum()), guesses + 1
            for pocket in result.pockets:
                pockets.setdefault(tuple(pocket.cells), pocket)
            hidden = [cell for cell in brute.hidden(board) if not layout.to_array()[cell]]
            clicks.append(min(hidden, key=result.fraction))
    return stuck or layout.cells.count(0), guesses, list(pockets.values())


def conforms(layout):
    walked = ms.walk(layout)
    assert (ms.check(layout).opened, walked.guesses, walked.pockets) == plain_walk(layout)


@given(st.one_of(positions(), positions(corrupt=True)))
def test_float_posteriors(board):
    if not (found := brute.layouts(board)):
        with pytest.raises(ms.InconsistentError):
            ms.probabilities(board)
        return
    chances = ms.probabilities(board)
    assert chances.dtype == np.float64 and not chances[board.to_array() < ms.HIDDEN].any()
    for cell, chance in brute.posteriors(board, found).items():
        assert chances[cell] == pytest.approx(float(chance), abs=1e-12 if chance else 0)


@given(positions())
def test_safe_cells_are_safe_and_missing_only_if_there_are_none(board):
    chances = brute.posteriors(board, brute.layouts(board))
    game = solver.GameSolver(board.rows, board.cols, board.mines, board.variant)
    game.see(board)
    safe = {board.index(cell) for cell, chance in chances.items() if not chance}
    found = game.safe_cells(Budget())
    assert set(found) <= safe and bool(found) == bool(safe)


@given(st.one_of(layouts(4), layouts(4, "ranked")))
def test_check_and_walk(layout):
    assume(layout.rows * layout.cols < 16 or layout.mines < 5)
    opened, guesses = brute.walk(layout)
    result = ms.check(layout)
    assert (result.opened, result.verdict) == (opened, "forced-guess" if guesses else "no-guess")
    assert ms.walk(layout).guesses == guesses
    assert (result.position.to_array() < ms.HIDDEN).sum() == opened


@settings(max_examples=100)
@given(st.sampled_from([(5, 5, 7), (6, 6, 10), (9, 9, 20), (16, 30, 99)]), st.integers(0, 10**6))
def test_larger_walks_and_their_pockets(size, seed):
    conforms(ms.Deal(*size).layout(seed))


@pytest.mark.parametrize("path", ["compiled"], indirect=True)
def test_what_is_too_wide_goes_to_the_exact_engine_and_back(path, monkeypatch):
    workspace, deal = paths.workspace(FINNED.variant, 12, 12), ms.Deal(12, 12, 40)
    handed_over = []
    monkeypatch.setattr(workspace._sweep, "most_nodes", 40)
    monkeypatch.setattr(
        paths, "standing_in", lambda *_, real=paths.standing_in: handed_over.append(1) or real()
    )
    for number in range(25):
        conforms(deal.layout(1, number))
    assert len(handed_over) > 25


@pytest.mark.parametrize("path", ["compiled"], indirect=True)
def test_kernels_that_pause_go_on_where_they_were(path, monkeypatch):
    for module in "workspace", "checker", "walker":
        monkeypatch.setattr(f"msanalysis.solver.kernels.{module}.FUEL", 1)
    for number in range(10):
        conforms(ms.Deal(16, 30, 110).layout(1, number))


def test_games_that_share_a_workspace_do_not_disturb_each_other():
    boards = [ms.Deal(9, 9, 22).layout(1, number) for number in range(6)]
    alone = [list(ms.walk(layout).positions()) for layout in boards]
    walks = [ms.walk(layout).positions() for layout in boards]
    for step in range(max(map(len, alone))):
        assert [next(walk, None) for walk in walks] == [
            found[step] if found[step:] else None for found in alone
        ]


def test_a_large_board_does_not_overflow():
    board = ms.check(ms.Deal(100, 100, 2100).layout(5)).position
    assert np.allclose(ms.probabilities(board), ms.analyze(board).mine_probability, rtol=0, atol=1e-11)


@pytest.mark.parametrize("grade", [1, 2, 3, 4])
def test_grades_are_those_of_the_steps(grade):
    for number in range(4):
        layout = ms.Recipe(ms.Deal(9, 9, 18), grade=grade, method="uniform").make(1, number)
        assert max([1, *(step.grade for step in ms.solve_steps(layout).steps)]) == grade


@pytest.mark.parametrize(
    ("recipe", "first_release"),
    [
        (ms.Recipe(ms.Deal(9, 9, 16)), "9x9:3,3,u202290200000d4832a000"),
        (ms.Recipe(ms.Deal(9, 9, 30), method="repair"), "9x9:3,3,u383ad0281008490913bf8"),
        (ms.Recipe(ms.Deal(9, 9, 25), grade=2, method="repair"), "9x9:3,3,u6a22902820105dc7a2000"),
        (ms.Recipe(ms.Deal(9, 9, 16), "forced-guess", guesses=2), "9x9:3,3,u3010411000218c0e02020"),
        (
            ms.Recipe(ms.Deal(9, 9, 16), "forced-guess", guesses=3, method="repair"),
            "9x9:3,3,u00a08080082113018c120",
        ),
        (ms.Recipe(ms.Deal(9, 9, 16), "forced-guess", pattern="box"), "9x9:3,3,u30501040500000680b180"),
    ],
)
def test_a_seed_makes_the_boards_that_it_always_did(recipe, first_release):
    assert ms.dumps(recipe.make(7, 1), "tatham").strip() == first_release


def test_a_seed_plays_the_games_that_it_always_did():
    (score,) = play.simulate(ms.Deal(9, 9, 16), "safest", 40, seed=3)
    (steered,) = play.simulate(ms.Deal(9, 9, 12), "random", 40, rules="lenient", bias=1, seed=3)
    assert (score.wins, score.games_with_guess, round(steered.progress, 6)) == (31, 24, 0.514855)
