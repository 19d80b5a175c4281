"""Answers that were computed independently. These skip where ../shared is absent."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from support import cases, msa, msa_here, one_based, records, shared

import msanalysis as ms
from msanalysis.formats.options import ReadOptions
from msanalysis.formats.sources import read_text
from msanalysis.solver.guesses.patterns import NAMES


def matches(case):
    board = ms.parse(case["board"])
    result = ms.analyze(board)
    assert result.exact
    if "layouts_with_any_total" in case:
        assert ms.analyze(replace(board, mines=None)).layouts == int(case["layouts_with_any_total"])
    if "layouts" in case:
        lengths = len(result.safe), len(result.certain_mines), len(result.optimal)
        assert (result.layouts, result.status) == (int(case["layouts"]), case["status"])
        assert lengths == (case["n_safe"], case["n_certain_mines"], case["n_optimal"])
        assert (result.mine_probability[board.hidden] ** 2).sum() == pytest.approx(
            case["sum_of_squares"], abs=1e-6
        )
    assert np.allclose(ms.probabilities(board), result.mine_probability, rtol=0, atol=1e-10)


@pytest.mark.parametrize("tier", ["expert", "dense", "large", "scattered"])
def test_positions(tier):
    for case in cases("cases/positions.jsonl"):
        if case["tier"] == tier:
            matches(case)


def test_layouts():
    for case in cases("cases/layouts.jsonl"):
        layout = ms.parse(case["id"])
        result = ms.check(layout)
        assert (result.verdict, result.opened, ms.walk(layout).guesses) == (
            case["verdict"],
            case["opened"],
            case["guesses"],
        )


def test_pockets():
    for case in cases("cases/pockets.jsonl"):
        result = ms.analyze(ms.parse(case["board"]))
        found = [
            (p.pattern if p.pattern in NAMES else "other", one_based(p.cells), p.arrangements, p.win)
            for p in result.pockets
        ]
        wanted = [(p["pattern"], p["cells"], p["arrangements"], Fraction(p["win"])) for p in case["pockets"]]
        assert result.status == case["status"]
        assert sorted(found) == sorted(wanted) if case["complete"] else all(p in found for p in wanted)


def test_endgames():
    for case in cases("cases/endgames.jsonl"):
        best = ms.best_move(ms.parse(case["board"]))
        assert best.exact and best.win == {(r - 1, c - 1): Fraction(win) for r, c, win in case["win"]}


def test_ranked():
    for case in cases("cases/ranked.jsonl"):
        matches(case)
        if "true_mines" in case:
            safe = one_based(ms.analyze(ms.parse(case["board"])).safe)
            assert all(cell in safe for cell in case["safe_at_least"])
            assert not any(cell in safe for cell in case["true_mines"])


def test_published_pencil_puzzles():
    for case in cases("public/pencil.jsonl"):
        result = ms.analyze(ms.parse(case["board"]))
        assert result.unique and one_based(result.certain_mines) == case["mines"]


def test_tathams_layouts_are_no_guess():
    done = msa("check", shared("public/tatham-no-guess.txt"), "--expect", "no-guess", "--json")
    assert done.returncode == 0 and len(records(done)) == 100


def test_the_reported_board_is_explained_to_its_end():
    assert "Solved with no guess" in msa("explain", shared("public/reported.txt"), "--steps").stdout


def test_inputs():
    for case in cases("inputs/expected.jsonl"):
        done = msa_here(*case.pop("run"), shared("inputs") / case.pop("file"), "--json")
        assert done.returncode == case.pop("exit", 0)
        if cause := case.pop("cause", None):
            assert " ".join(cause.split()[:2]).rstrip(",") in done.stderr
        assert {key: records(done)[0][key] for key in case} == case


@pytest.mark.parametrize("folder", ["notations", "faults/pasted"])
def test_notations(folder):
    for case in cases(f"{folder}/expected.jsonl"):
        done = msa_here("convert", shared(folder) / case["file"], *case["args"])
        if done.returncode == 2 and not case["must_read"]:
            assert case["file"] in done.stderr and not done.stdout
        else:
            assert boards_in(done.stdout) == boards_in(case["clean"]), case["file"]


def boards_in(text):
    return [entry.board for entry in read_text("", text, ReadOptions())]


def test_variants():
    for case in cases("cases/variants.jsonl"):
        if "layout" in case:
            checked = ms.check(ms.parse(case["layout"]))
            assert (checked.verdict, checked.opened) == (case["verdict"], case["opened"])
        if "board" in case:
            result = ms.analyze(ms.parse(case["board"]))
            assert result.layouts == int(case["layouts"])
            for row, col, chance in case.get("chances", []):
                assert result.fraction((row - 1, col - 1)) == Fraction(chance)
            squares = (result.mine_probability[result.board.hidden] ** 2).sum()
            assert squares == pytest.approx(case.get("sum_of_squares", squares), abs=1e-6)


def test_staggered_text_is_hexagons():
    result = ms.analyze(ms.load(shared("faults/staggered.txt")))
    assert str(result.board.variant) == "hex" and not {(1, 6), (3, 5)} & set(result.safe)
