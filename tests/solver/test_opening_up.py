import io
import multiprocessing
import os
from fractions import Fraction

import brute
import networkx as nx
import numpy as np
import pyganak
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import FINNED, FINNED_TEXT, msa, positions, records

import msanalysis as ms
from msanalysis.model.budget import Budget
from msanalysis.solver.logic.cpsat import all_solutions

either = st.one_of(positions(hidden=8), positions(clues="ranked", hidden=7))


def found_by_brute_force(board):
    return [set(mines) for mines in brute.layouts(board)]


@given(either)
def test_an_outside_counter_agrees_with_the_dimacs(board):
    lines = [line.split() for line in ms.dumps(board, "dimacs").splitlines()]
    (shown,) = [[int(word) for word in line[3:-1]] for line in lines if line[:3] == ["c", "p", "show"]]
    assume(shown)
    counter = pyganak.Counter()
    counter.new_vars(int(next(line for line in lines if line[0] == "p")[2]))
    counter.add_clauses([[int(word) for word in line[:-1]] for line in lines if line[0] not in "cp"])
    counter.set_sampling_set(shown)
    assert counter.count() == len(brute.layouts(board)) and len(shown) == board.hidden.sum()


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
