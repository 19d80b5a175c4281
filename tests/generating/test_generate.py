from collections import Counter
from dataclasses import replace
from itertools import islice

import brute
import pytest

import msanalysis as ms
from msanalysis.solver import paths

EXPERT = ms.Deal.preset("expert")


def some(recipe, count):
    return list(islice(ms.generate(recipe, seed=1), count))


@pytest.mark.parametrize(
    ("deal", "uniform"),
    [
        (EXPERT, True),
        (ms.Deal(9, 9, 35), False),
        (ms.Deal(16, 30, 170), False),
        (ms.Deal(100, 100, 2000), None),
        (ms.Deal(1, 9, 2, "safe", (0, 8)), True),
        (ms.Deal(9, 9, 10, clues="ranked"), True),
    ],
)
def test_no_guess_layouts_pass_the_exact_engine(deal, uniform):
    recipe = ms.Recipe(deal)
    assert uniform in (None, recipe.uniform) and (recipe.caveat is None) == recipe.uniform
    for layout in some(recipe, 2):
        assert (layout.mines, layout.start) == (deal.mines, deal.start_cell)
        assert not any(layout.cells[cell] for cell in deal.kept_clear)
        with paths.forced("exact"):
            assert ms.check(layout).verdict == "no-guess"


@pytest.mark.parametrize("method", ["uniform", "repair"])
def test_small_layouts_pass_brute_force(method):
    deal = ms.Deal(4, 4, 4, start=(0, 0))
    for layout in some(ms.Recipe(deal, method=method), 25):
        assert brute.is_no_guess(4, 4, layout.mine_cells, (0, 0))
    for layout in some(ms.Recipe(deal, "forced-guess", guesses=1, method=method), 6):
        assert brute.walk(layout)[1] == 1


def test_small_pencil_puzzles_pass_brute_force():
    assert all(
        len(brute.layouts(board)) == 1 for board in some(ms.Recipe(ms.Deal(4, 4, 4, "safe"), "pencil"), 8)
    )


def test_rejection_is_uniform_over_no_guess_layouts():
    deal = ms.Deal(3, 4, 3, start=(0, 0))
    every = {deal.layout(2, k) for k in range(1500)}
    wanted = {layout for layout in every if brute.is_no_guess(3, 4, layout.mine_cells, (0, 0))}
    made, freedom = Counter(some(ms.Recipe(deal), 100 * len(wanted))), len(wanted) - 1
    assert len(every) == 56 and set(made) == wanted
    assert sum((count - 100) ** 2 / 100 for count in made.values()) < freedom + 4 * (2 * freedom) ** 0.5


@pytest.mark.parametrize("grade", [1, 2, 3, 4])
def test_repaired_boards_meet_their_grade(grade):
    assert {ms.check(layout).grade for layout in some(ms.Recipe(ms.Deal(9, 9, 35), grade=grade), 3)} == {
        grade
    }


@pytest.mark.parametrize("method", ["uniform", "repair"])
def test_an_exact_number_of_guesses(method):
    recipe = ms.Recipe(EXPERT, "forced-guess", guesses=3, method=method)
    assert [ms.walk(layout).guesses for layout in some(recipe, 3)] == [3, 3, 3]


@pytest.mark.parametrize(
    ("name", "count"), [("finned-box", 100), ("pair", 5), ("box", 5), ("chain", 5), ("p7.3-3-839f033aab", 5)]
)
def test_a_planted_pocket_is_all_that_logic_leaves(name, count):
    for layout in some(ms.Recipe(EXPERT, "forced-guess", pattern=name), count):
        assert name in [pocket.pattern for pocket in ms.walk(layout).pockets]
        stuck = ms.analyze(ms.check(layout).position)
        assert [(p.pattern, p.arrangements) for p in stuck.pockets] == [(name, stuck.layouts)]


@pytest.mark.parametrize("total", [True, False])
@pytest.mark.parametrize(
    "deal", [ms.Deal(8, 8, 16, "safe"), ms.Deal(1, 6, 2, "safe"), ms.Deal(3, 3, 0, "safe")]
)
def test_pencil_puzzles_are_unique_and_need_every_clue(deal, total):
    for board in some(ms.Recipe(deal, "pencil", total=total), 3):
        assert ms.analyze(board).layouts == 1 and board.mines == (deal.mines if total else None)
        for k in (k for k, code in enumerate(board.cells) if code != ms.HIDDEN):
            assert (
                ms.analyze(
                    replace(board, cells=board.cells[:k] + bytes([ms.HIDDEN]) + board.cells[k + 1 :])
                ).layouts
                > 1
            )


def test_a_large_pencil_puzzle():
    assert ms.analyze(ms.Recipe(ms.Deal(25, 25, 130), "pencil").make(1, budget=120)).layouts == 1


@pytest.mark.parametrize(
    "recipe",
    [
        ms.Recipe(ms.Deal(2, 2, 1, "safe")),
        ms.Recipe(ms.Deal(9, 9, 0), "forced-guess"),
        ms.Recipe(ms.Deal(2, 30, 2), "forced-guess", pattern="p7.3-3-839f033aab"),
    ],
)
def test_an_impossible_request_is_refused(recipe):
    with pytest.raises(ms.ImpossibleError):
        recipe.make(1)


def test_the_end_of_the_budget_gives_no_board():
    with pytest.raises(ms.BudgetError):
        ms.Recipe(ms.Deal(16, 30, 200), method="uniform").make(1, budget=0.2)
