from dataclasses import replace

import brute
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import msa

import msanalysis as ms
from msanalysis.explaining.lessons import NAMES, lesson


def counting_steps(seed):
    """Each with the arrangements that the clues allow, whatever the total, of the cells that were
    undecided.
    """
    layout = ms.Deal(4, 5, 6, start=(0, 0)).layout(seed)
    solved = ms.solve_steps(layout)
    for step, board in zip(solved.steps, solved.boards, strict=True):
        if step.kind == "counting mines" and board.hidden.sum() <= 12:
            hidden = set(brute.hidden(board))
            yield step, board, [set(mines) & hidden for mines in brute.layouts(replace(board, mines=None))]


def check(step, board, arrangements):
    cells = [cell for group in step.groups for cell in group.cells]
    assert cells and len(cells) == len(set(cells))
    assert step.mines_left == board.mines - board.cells.count(ms.MINE)
    if step.supposed:
        arrangements = [
            mines for mines in arrangements if (step.supposed in mines) == (step.supposed in step.safe)
        ]
        assert all(mines <= set(cells) and len(mines) != step.mines_left for mines in arrangements)
    for group in step.groups:
        assert all(group.least <= len(mines & set(group.cells)) <= group.most for mines in arrangements)
    least, most = sum(group.least for group in step.groups), sum(group.most for group in step.groups)
    if not step.supposed:
        assert least == most and step.mines_left in (least, least + board.hidden.sum() - len(cells))
    assert "No choice" in step.text or any(
        f"{total}" in step.text.split("That makes")[1] for total in (least, most)
    )


@given(st.integers(0, 10**6))
def test_groups_and_sums_hold(seed):
    for found in counting_steps(seed):
        check(*found)


def test_both_ways_of_counting_come_up():
    found = [one for seed in range(250) for one in counting_steps(seed)]
    for one in found:
        check(*one)
    assert {bool(step.supposed) for step, _, _ in found} == {True, False}


@pytest.mark.parametrize("name", NAMES)
def test_each_lesson_shows_its_step(name):
    assert lesson(name).steps[0].kind == name


def test_a_named_step_is_drawn_and_explained():
    assert "along one wall" in msa("patterns", "1-2-1").stdout
