"""The steps that players know by name. They need clues that are plain counts, on any grid."""

from collections.abc import Iterator

from ..model.budget import Budget
from ..model.constraints import MINED, UNDECIDED
from ..model.words import counted
from .steps import Notes, Step

_BEST_KNOWN_FIRST = ("1-2-2-1", "1-2-1", "subset", "1-2", "two clues")


def one_clue(notes: Notes, clue: int) -> Step | None:
    cells, need = notes.cells(clue), notes.need(clue)
    if not cells or need not in (0, len(cells)):
        return None
    if need:
        reason = f"{_needs(notes, clue)} and has just {counted(need, 'cell')} left"
        return notes.step("one clue", [clue], [], cells, reason)
    has = {0: "touches no mine", 1: "has its mine"}.get(notes.board.cells[clue], "has all its mines")
    return notes.step("one clue", [clue], cells, [], f"{notes.name(clue)} {has}")


def every_one_clue(notes: Notes, budget: Budget) -> list[Step]:
    """All the one-clue steps that apply now."""
    clues = budget.pace(notes.live_clues()) if notes.variant.has_plain_counts else ()
    return [step for clue in clues if (step := one_clue(notes, clue))]


def every_two_clues(notes: Notes, budget: Budget) -> list[Step]:
    """All the two-clue steps that apply now, those with the best-known names first."""
    clues = budget.pace(notes.live_clues()) if notes.variant.has_plain_counts else ()
    found = (step for clue in clues for step in two_clues(notes, clue))
    return sorted(found, key=lambda step: _BEST_KNOWN_FIRST.index(step.kind))


def easiest_named(notes: Notes, budget: Budget) -> list[Step]:
    """The one-clue steps that apply now or, if there are none, the two-clue ones."""
    return every_one_clue(notes, budget) or every_two_clues(notes, budget)


def mine_counter(notes: Notes) -> Step | None:
    if notes.raw.total is None or UNDECIDED not in notes.state:
        return None
    left = notes.raw.total - notes.state.count(MINED)
    if left == 0:
        return notes.step("mine counter", [], notes.undecided(), [], "no mines are left to find")
    if left == notes.state.count(UNDECIDED):
        reason = f"the total leaves {counted(left, 'mine')} for {counted(left, 'cell')}"
        return notes.step("mine counter", [], [], notes.undecided(), reason)
    return None


def two_clues(notes: Notes, heavy: int) -> Iterator[Step]:
    """Steps in which this clue needs a mine in each of its cells that a second clue does not touch."""
    ours = notes.cells(heavy)
    for light in notes.partners(heavy):
        theirs = notes.cells(light)
        mines, safe = ours - theirs, theirs - ours
        if ours == theirs or notes.need(heavy) - notes.need(light) != len(mines):
            continue
        if not mines or not safe:
            inner, outer = (light, heavy) if mines else (heavy, light)
            shared = "they all touch" if len(notes.cells(inner)) > 2 else "both touch"
            reason = f"{_needs(notes, inner)} in {notes.at(notes.cells(inner))}; "
            reason += f"{shared} {_needs(notes, outer, ', which')}"
            yield notes.step("subset", [heavy, light], safe, mines, reason)
            continue
        reason = (
            f"{_needs(notes, heavy)}, and at most {notes.need(light)} can lie in {notes.at(ours & theirs)}, "
            f"which it shares with {_needs(notes, light, ', which')}"
        )
        if notes.need(light) == notes.board.clue_at(light):
            reason = reason[: reason.rindex(", which needs")]
        side_by_side = notes.variant.is_standard and abs(heavy - light) in (1, notes.board.cols)
        is_1_2 = side_by_side and (notes.need(light), notes.need(heavy)) == (1, 2)
        if is_1_2 and (row := _along_a_wall(notes, light, heavy - light)):
            yield row
        yield notes.step("1-2" if is_1_2 else "two clues", [heavy, light], safe, mines, reason)


def _along_a_wall(notes: Notes, first: int, step: int) -> Step | None:
    """A 1-2-1 or 1-2-2-1 step, if the clues' hidden cells all lie on one line beside them."""
    cols = notes.board.cols
    is_row = abs(step) < cols
    for needs, facing in (((1, 2, 1), (0, 2)), ((1, 2, 2, 1), (1, 2))):
        clues = [first + k * step for k in range(len(needs))]
        if not all(clue in notes.sums for clue in clues) or tuple(map(notes.need, clues)) != needs:
            continue
        cells = set().union(*map(notes.cells, clues))
        lines = [{cell // cols if is_row else cell % cols for cell in group} for group in (clues, cells)]
        if len(lines[0]) == len(lines[1]) == 1 and lines[0] != lines[1]:
            across = (lines[1].pop() - lines[0].pop()) * (cols if is_row else 1)
            mines, kind = {clues[k] + across for k in facing}, "-".join(map(str, needs))
            if mines <= cells:
                reason = (
                    f"the clues at {notes.at(clues)} need {kind} mines along one wall. A 2 can share "
                    "only one mine with the 1 beside it, and its other mine lies on its far side"
                )
                return notes.step(kind, clues, cells - mines, mines, reason)
    return None


def _needs(notes: Notes, clue: int, joint: str = "") -> str:
    noun = "more mine" if notes.sums[clue].base else "mine"
    return f"{notes.name(clue)}{joint} needs {counted(notes.need(clue), noun)}"
