import brute
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from msanalysis.solver.playthrough import Playthrough
from support import layouts, positions

import msanalysis as ms
from msanalysis.analysis import checking
from msanalysis.analysis.walking import trace_exactly
from msanalysis.model.budget import Budget
from msanalysis.solver.kernels import solver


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


@given(st.one_of(layouts(4), layouts(4, "ranked")))
def test_check_and_walk(layout):
    assume(layout.rows * layout.cols < 16 or layout.mines < 5)
    opened, guesses = brute.walk(layout)
    result = ms.check(layout)
    assert (result.opened, result.verdict) == (opened, "forced-guess" if guesses else "no-guess")
    assert ms.walk(layout).guesses == guesses
    assert (result.position.to_array() < ms.HIDDEN).sum() == opened


@given(st.sampled_from([(5, 5, 7), (6, 6, 10), (9, 9, 20), (16, 30, 99)]), st.integers(0, 10**6))
def test_the_compiled_walk_is_the_exact_one(size, seed):
    layout = ms.Deal(*size).layout(seed)
    walked, play = ms.walk(layout), Playthrough(layout, Budget(), helped=False)
    assert (walked.guesses, walked._sightings) == trace_exactly(layout, 30)
    assert (play.advance(), play.opened) == (walked.guesses == 0, ms.check(layout).opened)


def test_hard_positions_go_to_the_exact_engine_and_back():
    deal = ms.Deal(12, 12, 40)
    dealt = deal.arrays(1, 0, 4000)
    out, _ = solver.solver_for(12, 12).walk(dealt, np.eye(144, dtype=np.uint8)[[deal.start_index] * 4000])
    hard = [deal.wrap(mines) for mines in dealt[out[:, solver.STATUS] != solver.OK]]
    assert len(hard) > 5
    for layout in hard[:20]:
        walked = ms.walk(layout)
        assert (walked.guesses, walked._sightings) == trace_exactly(layout, 30)


def test_a_large_board_does_not_overflow():
    board = ms.check(ms.Deal(100, 100, 2100).layout(5)).position
    assert np.allclose(ms.probabilities(board), ms.analyze(board).mine_probability, rtol=0, atol=1e-11)


def test_grades_agree_between_the_kernels_the_exact_engine_and_the_steps():
    for grade in (1, 2, 3, 4):
        for number in range(6):
            layout = ms.Recipe(ms.Deal(9, 9, 18), grade=grade).make(1, number)
            assert max([1, *(step.grade for step in ms.solve_steps(layout).steps)]) == grade
            assert checking._grade_exactly(layout, Budget()) == max(grade, 3)


def test_dealing_is_uniform_and_keeps_the_opening_clear():
    deal = ms.Deal(3, 4, 3, start=(0, 0))
    dealt = deal.arrays(7, 0, 11_200)
    counts = np.unique(dealt, axis=0, return_counts=True)[1]
    assert len(counts) == 56 and not dealt[:, [0, 1, 4, 5]].any()
    assert ((counts - 200) ** 2 / 200).sum() < 93  # the 99.9% point for 55 degrees of freedom
    assert deal.layout(7, 123).cells == dealt[123].tobytes()
