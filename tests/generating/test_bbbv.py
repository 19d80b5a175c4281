"""Layouts made to a range of 3BV."""

from collections import Counter

import brute
import pytest
from support import msa_here, records

import msanalysis as ms


@pytest.mark.parametrize(
    ("bbbv", "more", "is_uniform"),
    [
        ((10, 14), {}, True),
        (38, {}, False),
        ((12, 12), {"method": "repair", "random_start": True}, False),
        ((45, 50), {"kind": "forced-guess", "guesses": 1}, False),
        (30, {"kind": "forced-guess", "pattern": "box"}, False),
        (37, {"grade": 2}, False),
    ],
)
def test_a_layout_is_in_the_range_and_of_its_kind(bbbv, more, is_uniform):
    recipe = ms.Recipe(ms.Deal(8, 8, 10), bbbv=bbbv, **more)
    low, high = bbbv if isinstance(bbbv, tuple) else (bbbv, bbbv)
    for number in range(2):
        layout = recipe.make(1, number)
        assert (
            low <= brute.three_bv(layout) <= high and layout.mines == 10 and not layout.counts[layout.start]
        )
        assert ms.check(layout).verdict == recipe.kind and ms.walk(layout).guesses == more.get(
            "guesses", ms.walk(layout).guesses
        )
        assert "grade" not in more or ms.check(layout).grade == 2
    assert recipe.uniform == is_uniform and (recipe.caveat is None) == (is_uniform or "pattern" in more)


def test_moved_mines_keep_a_placement():
    recipe = ms.Recipe(ms.Deal(6, 6, 9, variant="triplet"), "forced-guess", bbbv=17, method="repair")
    assert [brute.three_bv(recipe.make(1, number)) for number in range(3)] == [17] * 3


def test_dealt_layouts_are_uniform_over_those_that_fit():
    deal = ms.Deal(3, 4, 2, "safe", (0, 0))
    every = [
        deal.wrap(bytes(cell in mines for cell in brute.grid(3, 4)))
        for mines in brute.subsets(brute.grid(3, 4)[1:], [2])
    ]
    fit = {
        one.cells
        for one in every
        if 2 <= brute.three_bv(one) <= 3 and brute.is_no_guess(3, 4, one.mine_cells, (0, 0))
    }
    recipe = ms.Recipe(deal, bbbv=(2, 3))
    made = Counter(recipe.make(1, number).cells for number in range(40 * len(fit)))
    assert set(made) == fit and min(made.values()) > 20


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"bbbv": (9, 3)}, "runs upward"),
        ({"bbbv": (1, 2, 3)}, "a pair"),
        ({"bbbv": 2.5}, "whole"),
        ({"bbbv": 9, "kind": "pencil"}, "only a layout"),
        ({"bbbv": 0}, "impossible"),
        ({"bbbv": (55, 99)}, "its 54 safe cells"),
    ],
)
def test_refusals(more, cause):
    with pytest.raises(ms.MinesweeperError, match=cause):
        ms.Recipe(ms.Deal(8, 8, 10), **more).make(1)


def test_the_command():
    made = records(
        msa_here("generate", "--preset", "beginner", "--3bv", "20-22", "-n", 3, "--seed", 1, "--json")
    )
    assert [20 <= board["bbbv"] <= 22 for board in made] == [True] * 3
