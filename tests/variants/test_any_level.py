"""Each seed draws a variant, perhaps a user's own, and holds its levels to brute force."""

from contextlib import nullcontext, suppress
from itertools import combinations
from tempfile import TemporaryDirectory

import pytest
from drawing import any_truth, level_of, position_of, seeded, variant_of
from reference import hidden

import msanalysis as ms
from msanalysis import play
from msanalysis.generating.printable import printable
from msanalysis.model.budget import Budget
from msanalysis.model.constraints import UNDECIDED
from msanalysis.play.practice import game_on
from msanalysis.solver import Fact, levels


def any_level(game, rng):
    """A start, what each safe cell gives, and the total that is told."""
    truth = {cell: "s" if rng.random() < 0.15 else clue for cell, clue in any_truth(game, rng).items()}
    share = rng.choice([0, 0.2, 0.4, 0.6])
    start = {cell: truth.get(cell, "*") if rng.random() < share else "?" for cell in game.cells}
    return start, truth, len(game.cells) - len(truth) if rng.random() < 0.8 else None


def is_cleared(position, truth):
    return not set(hidden(position)) & set(truth)


@seeded(500)
def test_checking(game, rng):
    start, truth, total = any_level(game, rng)
    level, end = level_of(game, start, truth, total), game.played(start, truth, total)
    with pytest.MonkeyPatch.context() as patch:
        # Boards this small would otherwise never reach the SAT solver.
        patch.setattr(levels, "_FEW_CELLS", rng.choice([0, 12]))
        result, graded = ms.check(level), ms.difficulty(level)
    assert result.verdict == ("no-guess" if is_cleared(end, truth) else "forced-guess")
    assert position_of(game, result.position) == end
    assert result.opened == len(set(truth) - set(hidden(end)))
    assert result.grade == (graded and graded.grade) and (graded is None) == (not is_cleared(end, truth))
    for format in ("text", "json"):
        with pytest.warns(ms.MinesweeperWarning) if total is None else nullcontext():
            assert ms.parse(ms.dumps(level, format), variant=variant_of(game)) == level


@seeded(300)
def test_grades(game, rng):
    start, truth, total = any_level(game, rng)
    grade = ms.check(level_of(game, start, truth, total)).grade
    if grade and not game.placements:
        assert grade == next(k for k in (1, 2, 3, 4) if game.is_cleared_at(k, start, truth, total))
    elif grade and "balance" not in game.placements:
        assert (grade < 4) == game.is_cleared_at(3, start, truth, total)


@seeded(200)
def test_steps_follow_from_what_they_name(game, rng):
    start, truth, total = any_level(game, rng)
    level, position = level_of(game, start, truth, total), dict(start)
    solved = ms.solve_steps(level)
    for number, step in enumerate(solved.steps, 1):
        assert all(position[cell] not in ("?", "s") for cell in step.clues)
        found = game.layouts(position, total if step.uses_total else None, step.clues, step.placements)
        assert all(set(step.mines) <= mines and not mines & set(step.safe) for mines in found)
        position |= dict.fromkeys(step.mines, "*") | dict.fromkeys(step.safe, "s")
        for cell, clue in solved.opened.get(number, {}).items():
            position[cell] = "s" if clue is None else str(clue)
            assert position[cell] == truth[cell]
    result = ms.check(level)
    assert solved.end == ("cleared" if result.verdict == "no-guess" else "stuck")
    assert result.grade in (None, max((step.grade for step in solved.steps), default=1))


@seeded(120)
def test_mending_opens_the_fewest_cells(game, rng):
    start, truth, total = any_level(game, rng)
    mended = ms.mend(level_of(game, start, truth, total))

    def works(cells):
        return is_cleared(game.played(start | {cell: truth[cell] for cell in cells}, truth, total), truth)

    assert mended.least and works(mended.added)
    assert mended.level == level_of(game, start | {cell: truth[cell] for cell in mended.added}, truth, total)
    closed = sorted(set(truth) & set(hidden(start)))
    assert not mended.added or not any(map(works, combinations(closed, len(mended.added) - 1)))


@seeded(60)
def test_made_levels_clear_and_have_no_cell_to_spare(game, rng):
    total, blanks = len(game.cells) - len(any_truth(game, rng)), rng.choice([0, 1])
    recipe = ms.Recipe(
        ms.Deal(game.rows, game.cols, total, "safe", variant=variant_of(game)), "level", blanks=blanks
    )
    with suppress(ms.BudgetError):  # on boards this small, many rules can never be needed
        level = recipe.make(rng.randrange(100), budget=0.3)
        start, end = position_of(game, level.position), position_of(game, level.solution)
        truth = {cell: clue for cell, clue in end.items() if clue != "*"}
        assert game.layouts(end, total) and [*truth.values()].count("s") == blanks
        assert is_cleared(game.played(start, truth, total), truth)
        for cell in level.open_cells if level.open_cells[1:] else ():
            assert not is_cleared(game.played(start | {cell: "?"}, truth, total), truth)
        for other in game.less_one_placement():
            assert not is_cleared(other.played(start, truth, total), truth)


@seeded(100)
def test_printed_levels_have_one_solution(game, rng):
    start, truth, total = any_level(game, rng)
    printed = position_of(game, printable(level_of(game, start, truth, total), Budget()).puzzle)
    assert game.layouts(printed, total) == [frozenset(game.cells) - set(truth)]
    assert all(start[cell] in ("?", printed[cell]) for cell in game.cells)
    assert all(symbol in ("?", truth.get(cell, "*")) for cell, symbol in printed.items())


@seeded(100)
def test_playing_saving_and_undoing(game, rng):
    start, truth, total = any_level(game, rng)
    played, position = game_on(level_of(game, start, truth, total)), start
    for cell in rng.sample(sorted(truth), len(truth)):
        if position[cell] == "?":
            assert played.state == "playing"
            played.open(cell)
            position = game.opened(position, cell, truth)
        assert position_of(game, played.board) == position and played.board.mines == total
    assert (played.state, played.progress) == ("won", 1)
    with TemporaryDirectory() as folder:
        play.save_game(played, f"{folder}/game.json")
        loaded = play.load_game(f"{folder}/game.json", variant=variant_of(game))
    assert (loaded.state, loaded.board) == ("won", played.board)
    while loaded.moves:
        loaded.undo()
    assert position_of(game, loaded.board) == start


@seeded(300)
def test_two_facts_prove_all_that_follows_from_them(game, rng):
    truth, variant = any_truth(game, rng), variant_of(game)
    clues = rng.choices(sorted(truth), k=2)
    position = {cell: "?" if rng.random() < 0.8 else "s" if cell in truth else "*" for cell in game.cells}
    position |= {cell: truth[cell] for cell in clues}
    level = level_of(game, position, truth, len(game.cells) - len(truth))
    board, found = level.position, game.layouts(position, None, clues, ())
    first, second = (
        Fact(0, variant.rule.piece(board.geometry, board.index(cell), board.clue(cell))) for cell in clues
    )
    state = bytearray(
        {"?": UNDECIDED, "*": 1}.get(position.get(divmod(k, game.cols)), 0) for k in range(len(board.cells))
    )
    values = {board.index(cell): {cell in mines for mines in found} for cell in hidden(position)}
    assert dict(first.forces_with(second, state)) == {
        k: min(seen) for k, seen in values.items() if len(seen) == 1
    }
