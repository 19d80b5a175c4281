import brute
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import FINNED, layouts, positions

import msanalysis as ms
from msanalysis.explaining.lessons import lesson
from msanalysis.explaining.steps import GRADE_OF

boards = st.one_of(positions(hidden=9), positions("ranked", 7))


@given(boards, st.integers(0, 99))
def test_a_proof_suffices_and_none_is_smaller(board, pick):
    chances = brute.posteriors(board, brute.layouts(board))
    assume(forced := [cell for cell in chances if chances[cell] in (0, 1)])
    cell = forced[pick % len(forced)]
    proof = ms.explain(board, cell)
    assert proof.verdict == ("mine" if chances[cell] else "safe") and proof.fewest
    rivals = [
        (len(mines), broken)
        for mines, broken in brute.candidates(board)
        if (cell in mines) != chances[cell] and mines >= set(proof.settled_mines)
        if not mines & set(proof.settled_safe)
    ]
    assert all(chances[one] == 1 for one in proof.settled_mines)
    assert all(chances[one] == 0 for one in proof.settled_safe)
    assert proof.uses_total or not proof.settled_mines + proof.settled_safe
    assert proof.uses_total == any(not broken for _, broken in rivals)
    must_break = {
        frozenset(broken) for total, broken in rivals if not proof.uses_total or total == board.mines
    }
    assert all(broken & set(proof.clues) for broken in must_break)
    if proof.clues:
        for fewer in brute.subsets(sorted(set().union(*must_break)), [len(proof.clues) - 1]):
            assert not all(broken & fewer for broken in must_break)
    assert cell in proof.steps[-1].safe + proof.steps[-1].mines
    assert all(set(step.clues) <= set(proof.clues) for step in proof.steps)


@given(boards)
def test_each_step_follows_from_its_clues_and_earlier_steps(board):
    solved, rest = ms.solve_steps(board), brute.candidates(board)
    for step in solved.steps:
        fits = [
            m
            for m, broken in rest
            if not broken & set(step.clues) and (not step.uses_total or len(m) == board.mines)
        ]
        assert all(m >= set(step.mines) and not m & set(step.safe) for m in fits)
        rest = [(m, broken) for m, broken in rest if m >= set(step.mines) and not m & set(step.safe)]
    result = ms.analyze(board)
    assert sorted(cell for step in solved.steps for cell in step.safe) == result.safe
    assert sorted(cell for step in solved.steps for cell in step.mines) == result.certain_mines


@given(boards, st.integers(0, 99))
def test_an_undecided_cell_has_two_layouts(board, pick):
    found = brute.layouts(board)
    assume(cells := [cell for cell, chance in brute.posteriors(board, found).items() if 0 < chance < 1])
    cell = cells[pick % len(cells)]
    mined, clear = (frozenset(layout.mine_cells) for layout in ms.explain(board, cell).layouts)
    assert mined in found and clear in found and cell in mined - clear


@given(st.one_of(layouts(7), layouts(5, "ranked")))
def test_steps_go_exactly_as_far_as_check(layout):
    solved, checked = ms.solve_steps(layout), ms.check(layout)
    assert (solved.end == "cleared") == (checked.verdict == "no-guess")
    assert (solved.board.to_array() < ms.HIDDEN).sum() == checked.opened


@pytest.mark.parametrize(
    ("text", "cell", "kinds"),
    [
        ("?1*", (0, 0), ["one clue"]),
        ("???\n11s", (0, 2), ["1-1"]),
        ("???\n22s\n*ss", (0, 2), ["reduced 1-1"]),
        ("???\n12s", (0, 2), ["1-2"]),
        ("????\ns13s\nsss*", (0, 0), ["reduced 1-2"]),
        ("???\n121", (0, 1), ["1-2-1"]),
        ("s1s\n???\ns1?", (2, 2), ["subset"]),
        ("????\ns12s", (0, 0), ["1-2"]),
        ("?????\ns121s", (0, 2), ["1-2-1"]),
        ("mines: 1\n1??\n???", (0, 2), ["counting mines"]),
    ],
)
def test_familiar_steps_are_named(text, cell, kinds):
    assert [step.kind for step in ms.explain(ms.parse(text), cell).steps] == kinds


def test_1_2_2_1_is_one_step():
    (step,) = ms.solve_steps(ms.parse("??????\ns1221s")).steps
    assert (step.kind, step.mines, len(step.safe)) == ("1-2-2-1", [(0, 2), (0, 3)], 4)


def test_a_hint_is_the_easiest_safe_move():
    assert ms.explain(ms.parse("????s?\ns12ss0")).cell == (0, 5)
    assert "a guess is forced" in ms.explain(FINNED).text


@pytest.mark.parametrize(
    ("cell", "message"), [((0, 0), "open already"), ((9, 0), "off the board"), ((2, 1), "a mine")]
)
def test_cells_that_cannot_be_explained(cell, message):
    with pytest.raises(ms.MinesweeperError, match=message):
        ms.explain(FINNED, cell)


def test_an_inconsistent_position():
    with pytest.raises(ms.InconsistentError):
        ms.explain(ms.parse("?3"), (0, 0))


@pytest.mark.parametrize("name", GRADE_OF)
def test_every_step_has_a_lesson_that_shows_it(name):
    assert lesson(name.upper().replace(" ", "-")).hardest_step == name
