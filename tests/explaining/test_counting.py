"""Hard proofs, checked line by line as a player would read them."""

import re
from collections import Counter
from dataclasses import replace

import brute
import pytest
from reader import follow, follow_step
from support import CASES, lattice, msa

import msanalysis as ms
from msanalysis.explaining import arguments, bounds
from msanalysis.explaining.counting import one_of
from msanalysis.explaining.lessons import NAMES, lesson
from msanalysis.explaining.steps import Notes
from msanalysis.model.budget import UNLIMITED
from msanalysis.solver import GameSolver


def hard_positions(deal, seeds):
    """Wherever steps of one and two clues give out, and some cell is safe all the same."""
    for layout in map(deal.layout, seeds):
        game, clicks = GameSolver.of(layout), [layout.index(layout.start)]
        while not game.advance(clicks, UNLIMITED, 2):
            result = ms.analyze(game.board)
            if result.safe:
                yield result
            unopened = [cell for cell in brute.hidden(game.board) if cell not in layout.mine_cells]
            clicks = [layout.index(cell) for cell in result.safe or [min(unopened, key=result.fraction)]]


def form_of(step):
    if step.grade < 3:
        return "named"
    if "Both ways" in step.text:
        return f"{step.kind}, both ways"
    if step.grade == 3:
        return "chain"
    return (
        "direct" if not step.supposed else "supposed",
        "floor" if "only" in step.text or "every mine" in step.text else "ceiling",
    )


def test_hard_proofs_can_be_followed():
    forms, shares = Counter(), set()
    for result in hard_positions(ms.Deal(9, 9, 22), range(150)):
        board, truth = result.board, dict.fromkeys(result.safe, 0) | dict.fromkeys(result.certain_mines, 1)
        for proof in (ms.explain(board), ms.explain(board, result.safe[-1])):
            follow(proof)
            assert all(truth[cell] for cell in proof.settled_mines)
            assert not any(truth[cell] for cell in proof.settled_safe)
            assert {clue for step in proof.steps for clue in step.clues} == set(proof.clues)
            assert len(proof.text) < 2500 and "same way" not in proof.text
            assert ("the mine total." in proof.text.splitlines()[0]) == proof.uses_total
            forms.update(map(form_of, proof.steps))
            shares.update(re.findall(r"shares at (least|most)", proof.text))
        hard_mines = set(result.certain_mines) - set(ms.analyze(replace(board, mines=None)).certain_mines)
        for cell in sorted(hard_mines)[:1]:
            follow(proof := ms.explain(board, cell))
            forms.update(map(form_of, proof.steps))
    assert len(forms) == 8 and "most" in shares


def test_the_groups_of_a_count_are_those_of_its_text():
    step = ms.explain(ms.load(CASES / "counting-proof.txt")).steps[-1]
    lines = [line for line in step.text.splitlines() if line.startswith("Group")]
    assert len(lines) == len(step.groups) > 3 and step.supposed == (1, 13)
    for line, group in zip(lines, step.groups, strict=True):
        assert (
            all(f"({row + 1},{col + 1})" in line for row, col in group.cells) and f" {group.most}, " in line
        )


@pytest.mark.parametrize("has_flags", [True, False])
@pytest.mark.parametrize(("name", "most_clues"), [("counting-proof.txt", 12), ("thirty-nine-clues.txt", 12)])
def test_a_count_starts_from_what_is_settled(name, most_clues, has_flags):
    board = ms.load(CASES / name)
    hint = ms.explain(board if has_flags else board.without_flags())
    follow(hint)
    assert len(hint.clues) <= most_clues and len(hint.settled_mines) >= 85 and "99 mines" not in hint.text
    assert all(len(group.cells) <= 8 for group in hint.steps[-1].groups)
    assert hint.steps[-1].mines_left == 7 or not has_flags


def test_five_clues_do_for_thirty_nine():
    board = ms.load(CASES / "thirty-nine-clues.txt")
    assert len(ms.explain(board).clues) == len(ms.explain(board, (0, 7)).clues) == 5


def test_the_last_resort_lists_the_numbers_that_a_part_may_hold(monkeypatch):
    monkeypatch.setattr(arguments, "_MOST_CLUES", 0)
    step = ms.explain(ms.parse("mines: 2\n1???1\n??s??")).steps[-1]
    assert step.supposed in step.safe and step.groups[0] == ([step.supposed], 1, 1)
    assert "holds 1, in every way to meet the 1 at (1,1)." in step.text and "No choice of those" in step.text
    assert (
        "A search finds no way"
        in ms.explain(lesson("several clues").board, lesson("several clues").cell).text
    )


def test_a_set_with_gaps_is_never_a_range():
    assert one_of([1, 3, 5, 7, 9, 11]) == "1, 3, 5, 7, 9 or 11"
    assert [one_of(some) for some in ([2], [2, 3], [2, 3, 4, 5])] == ["2", "2 or 3", "any number from 2 to 5"]


@pytest.mark.parametrize("name", NAMES)
def test_each_lesson_shows_its_step(name):
    assert lesson(name).steps[0].kind == name


def test_a_named_step_is_drawn_and_explained():
    assert "along one wall" in msa("patterns", "1-2-1").stdout


def test_an_argument_that_the_budget_cut_short_says_so(monkeypatch):
    def too_slow(*_):
        raise ms.BudgetError("out of time")

    board = lesson("several clues").board
    monkeypatch.setattr(arguments.Refuter, "refute", too_slow)
    hint = ms.explain(board, lesson("several clues").cell)
    assert hint.cut_short and "The budget left no time to tell this in full." in hint.text


def test_the_steps_of_hard_pencil_puzzles_can_be_followed():
    depths = set()
    puzzles = [ms.Recipe(ms.Deal(8, 8, 18, "safe"), "pencil").make(seed) for seed in range(8)]
    for board in [*puzzles, lattice(7, 28)[0]]:
        known = dict.fromkeys(brute.marked(board, *range(9)), 0)
        for step in ms.solve_steps(board, budget=200).steps:
            follow_step(board, known, step)
            known |= dict.fromkeys(step.safe, 0) | dict.fromkeys(step.mines, 1)
            depths.update(line.index("If") // 3 + 1 for line in step.text.splitlines() if "If (" in line)
    assert depths == {1, 2, 3}


def test_a_long_run_of_single_clues_is_told_as_one_step():
    proof = ms.explain(ms.parse("1?1?1?1?1?1?1?"), (0, 13))
    assert len(proof.clues) == 7 and len(proof.steps) == 2 and "in turn has all its mines" in proof.text
    assert "Each of the clues at (1,1), (1,3)," in proof.text
    follow(proof)


def test_a_count_does_without_a_long_lead_of_steps_that_it_does_not_need():
    hint = ms.explain(ms.parse("mines: 10\n" + "???s" * 5 + "s?\n" + "12ss" * 5 + "ss"))
    assert [step.kind for step in hint.steps] == ["counting mines"]
    follow(hint)


def test_a_ceiling_may_take_two_clues():
    board = ms.parse("????\ns22s")
    notes = Notes(board, board.variant.constraints(board, UNLIMITED), UNLIMITED)
    pairs = [(set(one.cells), one.most, one.why) for one in bounds._ceilings(notes) if one.clues[1:]]
    assert pairs[0] == (
        {0},
        1,
        "since the 2 at (2,2) needs 2 mines and shares at least 1 with the 2 at (2,3)",
    )


def test_the_last_resort_supposes_a_mine_to_be_safe(monkeypatch):
    monkeypatch.setattr(arguments, "_MOST_CLUES", 0)
    proof = ms.explain(ms.parse("mines: 2\n1?s?\n?sss"), (0, 3))
    assert [group.cells for group in proof.steps[-1].groups] == [[(0, 1), (1, 0)]]
    assert "Suppose that (1,4) is safe." in proof.text
