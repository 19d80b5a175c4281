from contextlib import contextmanager
from dataclasses import replace
from itertools import permutations

import brute
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import FINNED, any_position, lattice, layouts, positions

import msanalysis as ms
from msanalysis.analysis.position import rule_that_fits
from msanalysis.model.budget import Budget
from msanalysis.model.cells import where
from msanalysis.model.constraints import UNDECIDED
from msanalysis.solver.estimation import estimate
from msanalysis.solver.exact import components, engine
from msanalysis.solver.exact.counting import descent, plan, tally
from msanalysis.solver.exact.local_deduction import after_easy_steps
from msanalysis.solver.exact.logic.backbone import Backbone


def problem_of(board):
    return board.variant.problem(board, Budget())


@contextmanager
def as_if_large(narrow_bytes, very_long_bits):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine, "_NARROW_BYTES", narrow_bytes)
        patch.setattr(engine, "_FEW_SUMS", 0)
        patch.setattr(plan, "_FEW_BOXES", 0)
        patch.setattr(components, "_SHORT_CELLS", 0)
        patch.setattr(descent, "_VERY_LONG_BITS", very_long_bits)
        patch.setattr(tally, "memo", {})
        yield


def test_the_finned_box():
    result = ms.analyze(FINNED)
    assert (result.status, result.layouts, result.exact) == ("forced-guess", 3, True)
    assert result.optimal == [(3, 3), (4, 2), (4, 3), (4, 4)]
    assert [str(result.fraction(cell)) for cell in [(3, 2), (3, 3)]] == ["2/3", "1/3"]
    assert [(p.pattern, p.arrangements, str(p.win)) for p in result.pockets] == [("finned-box", 3, "2/3")]


def holds_to_brute_force(board):
    found, result = brute.layouts(board), ms.analyze(board)
    assert result.layouts == len(found)
    if not found:
        assert result.status == "inconsistent"
        return
    chances = brute.posteriors(board, found)
    least = min(chances.values(), default=1)
    assert {cell: result.fraction(cell) for cell in chances} == chances
    assert all(result.mine_probability[cell] == float(chance) for cell, chance in chances.items())
    assert result.optimal == [cell for cell in chances if chances[cell] == least < 1]
    assert result.status == ("safe-move" if least == 0 else "solved" if least == 1 else "forced-guess")
    assert result.certain_mines == [cell for cell in chances if chances[cell] == 1]
    assert result.unique == (len(found) == 1)


@given(any_position)
def test_counts_and_posteriors(board):
    holds_to_brute_force(board)


@pytest.mark.parametrize("limits", [(0, 0), (10**6, 0), (10**6, 10**6)])
@given(any_position)
def test_counts_by_the_routes_for_large_components(limits, board):
    with as_if_large(*limits):
        holds_to_brute_force(board)


@given(positions(totals=[True]))
def test_pockets_by_the_route_for_large_components(board):
    with as_if_large(10**6, 0):
        found = ms.analyze(board).pockets
    assert found == ms.analyze(board).pockets


@given(st.integers(0, 10**6))
def test_two_clues_prove_only_what_is_forced_and_leave_no_pair_undone(seed):
    layout = ms.Deal(7, 7, 14, "safe").layout(seed)
    is_open = ms.Deal(7, 7, 24, "safe").layout(seed, 1).to_array() > layout.to_array()
    before = problem_of(ms.Board.from_array(np.where(is_open, layout.counts, ms.HIDDEN)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine, "_FEW_SUMS", 10**6)  # so that the reference compares no pairs itself
        problem, forced = after_easy_steps(before, Budget()), engine.solve(before, Budget()).state
    assert all(found in (truth, UNDECIDED) for found, truth in zip(problem.state, forced, strict=True))
    needs = [(set(cells), domain.bit_length() - 1 - base) for cells, base, domain in problem.sums.values()]
    for (ours, need), (theirs, their_need) in permutations(needs, 2):
        assert ours == theirs or need - their_need < len(ours - theirs) or not ours & theirs


@given(any_position)
def test_sat_and_cp_sat_prove_all_that_is_forced(board):
    found = brute.layouts(board)
    try:
        solution = engine._prove(engine._Counter(problem_of(board)), Budget(), "")
    except ms.InconsistentError:
        assert not found
        return
    chances = brute.posteriors(board, found)
    assert solution.complete
    assert {c: solution.state[board.index(c)] for c in chances} == {
        c: p if p in (0, 1) else 2 for c, p in chances.items()
    }


@given(positions(totals=[False]))
def test_the_sat_backbone(board):
    problem, backbone = problem_of(board), Backbone()
    backbone.find(problem, Budget())
    state = problem.assuming(backbone.cells, Budget()).state
    for cell, chance in brute.posteriors(board, brute.layouts(board)).items():
        assert state[board.index(cell)] == (chance if chance in (0, 1) else 2)


@given(st.one_of(positions(hidden=8, corrupt=True), positions("ranked", 7, True)))
def test_a_conflict_clashes_and_is_minimal(board):
    result = ms.analyze(board)
    assume(result.status == "inconsistent")
    total, clues = board.mines if result.conflict_uses_total else None, set(result.conflict)
    broken = [cells & clues for mines, cells in brute.candidates(board) if total in (None, len(mines))]
    assert all(broken)
    assert all({clue} in broken for clue in clues)


@given(layouts(4, "ranked"), st.randoms(use_true_random=True))
def test_ranked_displays_and_their_history(layout, rng):
    safe, mines = where(layout.to_array() == 0), set(layout.mine_cells)
    clicks = rng.sample(safe, min(len(safe), 4))
    displays = [layout.position(clicks[: k + 1]) for k in range(len(clicks))]
    opened = brute.flood(layout.rows, layout.cols, mines, set(clicks))
    shown = {cell: displays[-1].to_array()[cell] for cell in opened}
    assert shown == brute.display(layout.rows, layout.cols, mines, opened, "ranked")
    holds_to_brute_force(displays[-1].with_history(displays[:-1]))


def test_ranks_read_as_counts_get_a_hint():
    board = ms.Deal(9, 9, 10, clues="ranked").layout(1).position()
    assert rule_that_fits(ms.analyze(replace(board, clues="classic"))) == "ranked"


def test_past_the_budget_cells_are_proved_and_posteriors_missing():
    board, truth = lattice(41)
    result = ms.analyze(board, budget=2)
    assert (result.exact, result.layouts, result.error) == (False, None, None)
    assert np.isnan(result.mine_probability).any()
    assert result.safe and not any(truth.to_array()[cell] for cell in result.safe)
    with pytest.raises(ms.BudgetError):
        ms.probabilities(board, budget=0.2)


def test_the_memory_cap_ends_counting():
    solution = engine.solve(problem_of(lattice(15)[0]), Budget(60, memory=50_000))
    assert solution.count is None and "memory" in solution.reason


def wide_ranked_position():
    boards = [ms.Deal(16, 16, 50, clues="ranked").layout(seed).position() for seed in range(30)]
    return max(boards, key=lambda board: len(np.unique(ms.analyze(board).mine_probability)))


@pytest.mark.parametrize("clues", ["classic", "ranked"])
def test_the_estimate_is_held_to_exact_answers(clues):
    board = lattice(9)[0] if clues == "classic" else wide_ranked_position()
    exact = ms.analyze(board).mine_probability.ravel()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("msanalysis.solver.estimation._TARGET_ERROR", 0.05)
        chances, error = estimate(problem_of(board), Budget(200), window=20 * (clues == "classic"))
    assert 0 < error.max() <= 0.05
    distinct = np.unique(exact, return_index=True)[1]
    assert (abs(chances - exact) <= error + 1e-9)[distinct].mean() > 0.8
    assert abs(chances - exact).max() < 0.08


def test_arrays_go_in_and_come_out():
    grid = FINNED.to_array().astype(int)
    assert ms.Board.from_array(np.where(grid == ms.HIDDEN, -1, grid), 4, hidden=-1) == FINNED
    with pytest.raises(ms.BoardError, match="hidden="):
        ms.Board.from_array([[-1]])
