from dataclasses import replace
from itertools import combinations, product

import brute
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pypdf import PdfReader
from support import ROOT, cases, msa, records

import msanalysis as ms
from msanalysis.generating.clueing import on_paper
from msanalysis.model.budget import Budget

SMALL = ms.Deal(4, 4, 4, start=(0, 0))
PAIR = "start: 1,1\n..*\n...\n"


def needs_no_guess(layout):
    return ms.walk(layout).guesses == 0


@given(st.integers(0, 10**6))
def test_a_mend_keeps_what_it_must_and_is_least(seed):
    layout = SMALL.layout(seed)
    mended = ms.mend(layout, keep=[(3, 3)], seed=seed)
    before, after = set(layout.mine_cells), set(mended.layout.mine_cells)
    assert needs_no_guess(mended.layout) and mended.layout.start == layout.start and len(after) == 4
    assert after == before - {a for a, _ in mended.moved} | {b for _, b in mended.moved}
    assert ((3, 3) in before) == ((3, 3) in after) and bool(mended.moved) != needs_no_guess(layout)
    if len(mended.moved) == 2 and mended.least:
        for a, b in product(before - {(3, 3)}, set(brute.grid(4, 4)) - before - {(0, 0), (3, 3)}):
            cells = bytes(cell in before - {a} | {b} for cell in brute.grid(4, 4))
            assert not needs_no_guess(replace(layout, cells=cells))


@given(st.integers(0, 10**6), st.booleans())
def test_a_puzzle_gets_the_fewest_clues(seed, total):
    solution = ms.Deal(3, 3, 3, "safe", (0, 0)).layout(seed)
    safe = [cell for cell in brute.grid(3, 3) if cell not in solution.mine_cells]

    def showing(cells):
        codes = [solution.counts[cell] if cell in cells else ms.HIDDEN for cell in brute.grid(3, 3)]
        return ms.Board(3, 3, bytes(codes), 3 if total else None)

    assume(len(brute.layouts(showing(safe))) == 1)
    mended = ms.mend(showing(safe[:1]), solution=solution)
    assert mended.least and [sorted(found) for found in brute.layouts(mended.puzzle)] == [solution.mine_cells]
    for fewer in combinations(safe[1:], len(mended.added) - 1) if mended.added else ():
        assert len(brute.layouts(showing([safe[0], *fewer]))) > 1


def test_the_command():
    done = msa("mend", "-", "--json", stdin=PAIR)
    (record,) = records(done)
    assert len(record["moved"]) == 1 and "moved 1 mine (proved least)" in done.stderr
    assert msa("check", "-", "--expect", "no-guess", stdin=done.stdout).returncode == 0
    assert msa("mend", "-", "--keep", "1,3", stdin=PAIR).returncode == 3
    assert msa("mend", "-", "--budget", 0, stdin=PAIR).returncode == 3


def test_shared_layouts():
    forced = [case for case in cases("cases/layouts.jsonl") if case["verdict"] == "forced-guess"][:4]
    mended = [ms.mend(ms.parse(case["id"])) for case in forced]
    assert all(needs_no_guess(one.layout) for one in mended) and sum(len(one.moved) for one in mended) <= 8


@given(st.integers(0, 10**6))
def test_a_score_goes_with_the_grade(seed):
    layout = ms.Deal(7, 7, 10).layout(seed)
    found = ms.difficulty(layout)
    assert (found and found.grade) == ms.check(layout).grade
    assert found is None or (found.score > 0) == (found.grade > 1)


def test_fewer_open_moves_score_higher():
    assert ms.Difficulty([(3, 1)]).score > ms.Difficulty([(3, 9)]).score > ms.Difficulty([(2, 1)]).score


@pytest.mark.parametrize(("kind", "grades"), [("no-guess", "3-4"), ("pencil", "1"), ("pencil", "2-3")])
def test_grades_to_order(kind, grades):
    made = records(
        msa("generate", "--kind", kind, "--size", "7x7/12", "--grade", grades, "-n", 3, "--seed", 1, "--json")
    )
    assert len(made) == 3 and all(
        int(grades[0]) <= one["grade"] <= int(grades[-1]) and one["seed"] == 1 for one in made
    )


def test_random_starts():
    made = records(
        msa("generate", "--preset", "beginner", "--start", "random", "-n", 8, "--seed", 1, "--json")
    )
    assert len({tuple(one["start"]) for one in made}) > 4 and all(one["bbbv"] for one in made)


@given(st.integers(0, 10**6))
def test_a_printed_layout_has_one_solution(seed):
    layout = ms.Deal(3, 4, 3, "safe", (0, 0)).layout(seed)
    assert [sorted(found) for found in brute.layouts(on_paper(layout, Budget()))] == [layout.mine_cells]


def test_a_booklet(tmp_path):
    book = tmp_path / "book.pdf"
    assert (
        msa("generate", "--kind", "pencil", "--size", "6x6/9", "-n", 5, "--seed", 1, "--out", book).returncode
        == 0
    )
    rules, puzzles, solutions = (page.extract_text() for page in PdfReader(book).pages)
    assert "Rules" in rules and puzzles.count("9 mines") == 5 and "Solutions" in solutions
    assert msa("convert", ROOT / "puzzles/pencil", "--out", book).returncode == 2
    done = msa(
        "convert", ROOT / "puzzles/finned-box.txt", "--out", tmp_path / "other.pdf", "--paper", "letter"
    )
    assert "several solutions" in done.stderr and not (tmp_path / "other.pdf").exists()
