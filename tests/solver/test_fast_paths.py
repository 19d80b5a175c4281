"""The kernels that answer a whole question in one call, held to brute force and to the exact engine."""

import pickle
from itertools import islice

import brute
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import positions

import msanalysis as ms
from msanalysis import solver
from msanalysis.analysis.checking import quick_record
from msanalysis.analysis.position import solution_of
from msanalysis.analysis.three_bv import three_bv
from msanalysis.model.budget import Budget
from msanalysis.solver import paths


@pytest.fixture(autouse=True)
def compiled():
    with paths.forced("compiled"):
        yield


def exactly(work, *arguments):
    with paths.forced("exact"):
        return work(*arguments)


def figures(board):
    result = ms.analyze(board)
    cells = result.optimal, result.safe, result.certain_mines
    return result.status, result.layouts, result.mine_probability.tobytes(), *cells


def is_by_kernels(board, **options):
    return type(solution_of(ms.analyze(board, **options))) is not solver.Solution


@given(st.one_of(positions(), positions(corrupt=True)))
def test_an_analysis_is_exact_and_correctly_rounded(board):
    found, result = brute.layouts(board), ms.analyze(board)
    assert result.layouts == len(found)
    if found:
        chances = brute.posteriors(board, found)
        assert is_by_kernels(board) and all(
            result.mine_probability[c] == float(p) for c, p in chances.items()
        )
        least = min(chances.values(), default=1)
        assert result.optimal == sorted(cell for cell, chance in chances.items() if chance == least < 1)


@pytest.mark.parametrize("size", [(9, 9, 30), (16, 30, 99), (16, 30, 130), (40, 40, 330)])
def test_played_positions_are_the_same_to_the_bit(size):
    walks = (ms.walk(ms.Deal(*size).layout(3, number)) for number in range(8))
    boards = [board for walked in walks for _, board in islice(walked.positions(), 0, 12, 3)]
    boards += [ms.Board(board.rows, board.cols, board.cells) for board in boards[:4]]
    assert len(boards) > 10 and all(map(is_by_kernels, boards))
    assert list(map(figures, boards)) == [exactly(figures, board) for board in boards]


def lattice(clues, mines=None):
    """Clues that share no cell, each with 70 arrangements."""
    text = "???" * clues + "?\n" + "?4?" * clues + "?\n" + "???" * clues + "?"
    return ms.parse(f"mines: {mines}\n{text}" if mines else text)


@pytest.mark.parametrize(("clues", "fits"), [(16, True), (17, False)])
def test_counts_past_100_bits_go_to_the_exact_engine(clues, fits):
    board = lattice(clues, 4 * clues + 1)
    assert is_by_kernels(board) == fits and ms.analyze(board).layouts == 3 * 70**clues
    assert ms.analyze(lattice(clues)).layouts == 8 * 70**clues


def test_a_huge_board_or_no_time_is_left_to_the_exact_engine():
    assert is_by_kernels(ms.Deal(50, 50, 99).layout(1).position())
    assert not is_by_kernels(ms.Deal(50, 51, 99).layout(1).position())
    assert is_by_kernels(lattice(3)) and not is_by_kernels(lattice(3), budget=0)


def test_the_rest_of_an_analysis_is_worked_out_on_demand():
    board = ms.check(ms.Deal.preset("expert").layout(1)).position
    result, exact = pickle.loads(pickle.dumps(ms.analyze(board))), exactly(ms.analyze, board)
    cell = result.optimal[0]
    assert result.status == "forced-guess" and result.fraction(cell) == exact.fraction(cell)
    assert (result.numbers(cell), result.components) == (exact.numbers(cell), exact.components)


def checked(layout):
    result = ms.check(layout)
    return result.verdict, result.opened, result.grade, three_bv(layout)


SIZES = [(1, 12, 2), (12, 1, 2), (2, 9, 3), (5, 5, 4), (9, 9, 16), (16, 16, 45), (16, 30, 99)]
# Bitboards hold up to 58 cells a side.
SIZES += [(4, 58, 25), (58, 4, 25), (4, 59, 25), (59, 4, 25)]


@settings(max_examples=250)
@given(st.sampled_from(SIZES), st.integers(0, 10**6), st.booleans())
def test_a_check_in_one_call(size, seed, is_from_a_corner):
    layout = ms.Deal(*size, start=(size[0] - 1, size[1] - 1) if is_from_a_corner else None).layout(seed)
    verdict, opened, _, (bbbv, _) = found = checked(layout)
    assert found == exactly(checked, layout)
    record = {"verdict": verdict, "opened": opened, "safe_cells": layout.safe_cells, "bbbv": bbbv}
    assert quick_record(layout) == (None if 59 in size else record)


@pytest.mark.parametrize("fuel", [10_000_000, 1000])
@pytest.mark.parametrize("grade", [None, 1, 2, (3, 4)])
def test_dealing_in_one_call_gives_a_seed_the_same_boards(grade, fuel, monkeypatch):
    monkeypatch.setattr("msanalysis.solver.kernels.checker.FUEL", fuel)
    recipe = ms.Recipe(ms.Deal(9, 9, 19), grade=grade, method="uniform")
    assert [recipe.make(1, number) for number in range(6)] == [exactly(recipe.make, 1, n) for n in range(6)]


def test_other_work_in_the_middle_of_a_game_does_not_disturb_it():
    layout, other = (ms.Deal(9, 9, 28).layout(1, number) for number in range(2))
    alone = list(solver.GameSolver.of(layout).forced_guesses(30, Budget()))
    guesses = []
    for cell in solver.GameSolver.of(layout).forced_guesses(30, Budget()):
        guesses.append(cell)
        checked(other), figures(other.position()), ms.Recipe(ms.Deal(9, 9, 12)).make(1)
    assert guesses == alone != []
