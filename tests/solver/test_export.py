import io
import multiprocessing
import os
from fractions import Fraction

import brute
import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import FINNED, FINNED_TEXT, lattice, msa, positions, records

import msanalysis as ms
from msanalysis.model.budget import Budget
from msanalysis.solver.exact import export
from msanalysis.solver.exact.logic.cpsat import all_solutions

either = st.one_of(positions(hidden=8), positions(clues="ranked", hidden=7))


def found_by_brute_force(board):
    return [set(mines) for mines in brute.layouts(board)]


def counted_outside(board):
    """The projected models of a board's DIMACS."""
    lines = [line.split() for line in ms.dumps(board, "dimacs").splitlines()]
    (shown,) = [[int(word) for word in line[3:-1]] for line in lines if line[:3] == ["c", "p", "show"]]
    assert len(shown) == board.hidden.sum()
    counter = pytest.importorskip("pyganak").Counter()
    counter.new_vars(int(next(line for line in lines if line[0] == "p")[2]))
    counter.add_clauses([[int(word) for word in line[:-1]] for line in lines if line[0] not in "cp"])
    counter.set_sampling_set(shown)
    return counter.count()


@given(either)
def test_an_outside_counter_agrees_with_the_dimacs(board):
    assume(board.hidden.any())
    assert counted_outside(board) == len(brute.layouts(board))


def test_the_total_of_many_cells_has_another_encoding():
    codes = np.full((10, 11), ms.HIDDEN)
    codes[0, 0] = 1
    assert counted_outside(ms.Board.from_array(codes, 2)) == 3 * 106


@pytest.mark.parametrize("format", ["dimacs", "graphml"])
def test_constraints_are_not_taken_for_a_board(format):
    with pytest.raises(ms.BoardError, match="constraints, not a board"):
        ms.parse(ms.dumps(FINNED, format))


def test_a_component_too_wide_to_count_is_listed_with_the_others(monkeypatch):
    board = ms.parse("? 1 ? ? ? ? ?\n? ? ? ? ? 1 1")
    whole, count = ms.analyze(board).components, export.tally

    def first_is_too_wide(shape, budget):
        if sum(shape.sizes) == len(whole[0].cells):
            raise ms.BudgetError("the counting tables outgrew their memory cap")
        return count(shape, budget)

    monkeypatch.setattr(export, "tally", first_is_too_wide)
    assert ms.analyze(board).components == [(*whole[0][:2], None, None, None), whole[1]]


@given(either)
def test_the_cp_sat_model_has_just_the_layouts(board):
    model, mines = ms.cp_sat_model(board)
    solutions = {frozenset(cells) for cells in all_solutions(model, mines, Budget())}
    assert solutions == {frozenset(found & set(mines)) for found in found_by_brute_force(board)}


@given(either)
def test_the_graph_has_the_components_that_are_listed(board):
    graph, result = ms.constraint_graph(board), ms.analyze(board)
    cells = {node for node, kind in graph.nodes(data="kind") if kind == "cell"}
    assert cells | set(graph.graph["free"]) == {
        cell for cell in brute.hidden(board) if 0 < result.fraction(cell) < 1
    }
    assert sorted(map(sorted, nx.connected_components(graph))) == sorted(
        sorted(p.cells + p.clues) for p in result.components
    )
    for part in result.components if board.mines is None else ():
        ways = {frozenset(mines & set(part.cells)) for mines in found_by_brute_force(board)}
        assert (part.arrangements, part.fewest, part.most) == (
            len(ways),
            min(map(len, ways)),
            max(map(len, ways)),
        )
    assert len(nx.read_graphml(io.BytesIO(ms.dumps(board, "graphml").encode()))) == len(graph)


@given(either, st.data())
def test_given(board, data):
    cells = st.lists(st.sampled_from(brute.grid(board.rows, board.cols)), max_size=2)
    safe, mined = data.draw(cells), data.draw(cells)
    left = [mines for mines in found_by_brute_force(board) if mines >= set(mined) and not mines & set(safe)]
    result = ms.analyze(board).given(safe=safe, mined=mined)
    assert result.layouts == len(left)
    for cell in brute.hidden(board) if left else ():
        assert result.fraction(cell) == Fraction(sum(cell in mines for mines in left), len(left))


def test_a_cell_that_is_given_safe_does_not_open_and_change_ranks():
    board = ms.parse("???\n??1\n?2?", clues="ranked", cascade=False)
    found, result = found_by_brute_force(board), ms.analyze(board).given(safe=[(0, 1)])
    assert result.layouts == sum((0, 1) not in mines for mines in found) == 32
    both = sum((0, 1) not in mines and (0, 0) in mines for mines in found)
    assert (result.given(mined=[(0, 0)]).layouts, result.given(mined=[(0, 1)]).layouts) == (both, 0)


def test_given_with_no_time_left_is_unknown_and_raises_nothing():
    layout = ms.Deal(90, 90, 300, clues="ranked").layout(1)
    board = layout.position(sorted(set(brute.grid(60, 90)) - set(layout.mine_cells)))
    assert ms.analyze(board, budget=0).given(safe=[brute.hidden(board)[-1]]).status == "unknown"


@given(positions(hidden=8))
def test_numbers(board):
    found, result = found_by_brute_force(board), ms.analyze(board)
    for cell in brute.grid(board.rows, board.cols):
        shows = [
            len(mines & set(brute.around(board.rows, board.cols, cell)))
            for mines in found
            if cell not in mines
        ]
        assert result.numbers(cell) == {number: Fraction(shows.count(number), len(found)) for number in shows}


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_stack_of_positions(path, jobs, monkeypatch):
    monkeypatch.setattr("msanalysis.analysis.stacks._CHUNK_CELLS", 50)
    monkeypatch.setattr("msanalysis.analysis.stacks._FEW_CELLS", 20)
    boards = [ms.Deal(4, 4, 3 + seed % 3, start=(0, 0)).layout(seed).position() for seed in range(30)]
    chances = ms.probabilities_of(
        [board.to_array() for board in boards], [board.mines for board in boards], jobs
    )
    for board, ours in zip(boards, chances, strict=True):
        found = found_by_brute_force(board)
        assert ours.ravel() == pytest.approx(
            [np.mean([cell in mines for mines in found]) for cell in brute.grid(4, 4)]
        )
    with pytest.raises(ms.InconsistentError, match="position 1 of"):
        ms.probabilities_of([FINNED.to_array()] * 2, [4, 9])
    with pytest.raises(ms.BoardError, match="cell codes"):
        ms.probabilities_of([[[1, -1]]], 1)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_has_threads_of_its_own(warm_cache):
    stack = np.array([FINNED.to_array()] * 3000)
    expected = ms.probabilities_of(stack, 4, 2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply_async(ms.probabilities_of, (stack, 4, 2)).get(60), expected)


def test_the_command():
    (record,) = records(
        msa("analyze", "-", "--json", "--given", "4,3=mine", "--components", stdin=FINNED_TEXT)
    )
    assert record["given"]["fraction"] == "2/3" and [
        part["arrangements"] for part in record["components"]
    ] == ["2"]
    table = msa("analyze", "-", "--csv", "--components", stdin=FINNED_TEXT).stdout
    assert table.splitlines()[1].endswith(",5:3:2-2,classic")


def test_components_that_are_not_known_cost_nothing_else():
    done = msa("analyze", "-", "--json", "--components", "--budget", 0, stdin=ms.dumps(lattice(61)[0]))
    (record,) = records(done)
    assert done.returncode == 3 and record["components"] is None and record["rows"] == 61


def test_what_is_impossible_is_blamed_on_what_was_given():
    done = msa("analyze", "-", "--given", "1,1=mine", stdin=FINNED_TEXT)
    assert done.returncode == 1 and "both safe and a mine" in done.stdout and not done.stderr
