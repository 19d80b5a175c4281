from collections import Counter

import brute
import pytest
from hypothesis import assume, given
from support import FINNED, any_position

import msanalysis as ms
from msanalysis.analysis.position import solution_of
from msanalysis.solver.exact.counting.sampling import Sampler


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("mines: 4\n1????2?\n???????", {}),
        ("mines: 4\n?1???2?\n???????", {"safe": [(1, 1)], "mined": [(0, 6)]}),
        ("1???2\n?????", {}),
        ("mines: 3\nclues: ranked\n12???\n????1", {}),
    ],
)
def test_draws_are_uniform_by_chi_square(text, held):
    board = ms.parse(text)
    wanted = [
        m
        for m in brute.layouts(board)
        if m >= set(held.get("mined", [])) and not m & set(held.get("safe", []))
    ]
    drawn = Counter(
        frozenset(layout.mine_cells) for layout in ms.sample(board, 60 * len(wanted), seed=1, **held)
    )
    assert set(drawn) == set(wanted) and len(wanted) > 5
    freedom = len(wanted) - 1
    assert sum((count - 60) ** 2 / 60 for count in drawn.values()) < freedom + 4 * (2 * freedom) ** 0.5


@given(any_position)
def test_the_tables_list_every_layout_once(board):
    assume(found := brute.layouts(board))
    listed = [
        ms.Layout(board.rows, board.cols, cells) for cells in Sampler(solution_of(ms.analyze(board)).tables)
    ]
    assert Counter(frozenset(layout.mine_cells) for layout in listed) == Counter(found)


def test_a_large_position():
    board = ms.check(ms.Deal(100, 100, 2500).layout(2)).position
    opened = board.to_array() < ms.HIDDEN
    for layout in ms.sample(board, 3, seed=1):
        assert layout.mines == 2500 and (layout.counts == board.to_array())[opened].all()


def test_cells_that_cannot_be_held():
    with pytest.raises(ms.InconsistentError, match="held"):
        ms.sample(FINNED, safe=[(3, 2), (3, 3)])
