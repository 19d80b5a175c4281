import re
from itertools import combinations, islice

import brute
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pypdf import PdfReader
from support import CASES, ROOT, cases, msa, records

import msanalysis as ms
from msanalysis.generating.printable import printable
from msanalysis.model.budget import Budget

PAIR = "start: 1,1\n..*\n...\n"


def needs_no_guess(layout):
    return ms.walk(layout).guesses == 0


def layout_with(mines, rows, cols, start):
    return ms.Layout(rows, cols, bytes(cell in mines for cell in brute.grid(rows, cols)), start)


@pytest.mark.parametrize(
    ("rows", "cols", "mines", "start", "keep", "sizes"),
    [
        (2, 5, 3, (0, 4), [], {0, 1, 2, 3}),
        (3, 4, 4, (0, 0), [(2, 3)], {0, 1, 2, 3}),
        (2, 4, 4, (0, 0), [(1, 1)], {None, 0, 1, 2}),
    ],
)
def test_a_mend_keeps_what_it_must_and_is_least(rows, cols, mines, start, keep, sizes):
    every = list(brute.subsets([cell for cell in brute.grid(rows, cols) if cell != start], [mines]))
    good, met = [one for one in every if brute.is_no_guess(rows, cols, one, start)], set()
    for before in every:
        layout = layout_with(before, rows, cols, start)
        least = min((len(before - one) for one in good if not (before ^ one) & set(keep)), default=None)
        met.add(least)
        if least is None:
            with pytest.raises(ms.ImpossibleError):
                ms.mend(layout, keep=keep)
            continue
        mended = ms.mend(layout, keep=keep)
        after = frozenset(mended.layout.mine_cells)
        assert after == before - {a for a, _ in mended.moved} | {b for _, b in mended.moved}
        assert after in good and not (before ^ after) & set(keep) and mended.layout.start == start
        assert (len(mended.moved), mended.least) == (least, True)
    assert met == sizes


@pytest.mark.parametrize("name", ["start-shows-two.txt", "start-shows-two-small.txt"])
def test_a_start_that_shows_a_number(name):
    mended = ms.mend(ms.load(CASES / name))
    assert needs_no_guess(mended.layout) and (len(mended.moved), mended.least) == (2, True)


def test_moving_only_the_mines_beside_the_start_is_least():
    rows = ["." * 16] * 16
    rows[0], rows[7], rows[15] = "*.." * 5 + "*", ".......***......", "*.." * 5 + "*"
    mended = ms.mend(ms.parse("start: 9,9\n" + "\n".join(rows)))
    assert (len(mended.moved), mended.least) == (3, True)


def test_expert_layouts_that_start_on_a_number():
    layouts = (ms.Deal(16, 30, 99, "safe", (8, 15)).layout(seed) for seed in range(100))
    for layout in islice((layout for layout in layouts if layout.counts[8, 15] > 2), 2):
        mended = ms.mend(layout, budget=120)
        assert needs_no_guess(mended.layout) and len(mended.moved) <= layout.counts[8, 15] + 3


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
    assert [sorted(found) for found in brute.layouts(printable(layout, Budget()).puzzle)] == [
        layout.mine_cells
    ]


@pytest.mark.parametrize("grade", [1, 2, 3, 4])
def test_a_booklet_has_the_grade_that_was_ordered(tmp_path, grade):
    book = tmp_path / "book.pdf"
    done = msa("generate", "--size", "9x9/18", "--grade", grade, "-n", 3, "--seed", 1, "--out", book)
    pages = " ".join(page.extract_text() for page in PdfReader(book).pages[1:])
    assert done.returncode == 0 and re.findall(r"grade (\d)", pages) == [str(grade)] * 3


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
