"""The steps that players know by name. They need clues that are plain counts, on any grid."""

from collections.abc import Iterator

from ..model.budget import Budget
from ..model.constraints import MINED, UNDECIDED
from ..model.words import counted
from .steps import Notes, Step

# A run comes before the 1-2 that it is made of.
_BEST_KNOWN_FIRST = (
    *(prefix + numbers for numbers in ("1-1", "1-2-2-1", "1-2-1", "1-2") for prefix in ("", "reduced ")),
    "subset",
    "two clues",
)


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
    return sorted(found, key=obscurity)


def obscurity(step: Step) -> int:
    """A key that puts the better known of two-clue steps first."""
    return _BEST_KNOWN_FIRST.index(step.kind) if step.kind in _BEST_KNOWN_FIRST else 0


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
        is_subset = not mines or not safe
        kind = "subset" if is_subset else "two clues"
        side_by_side = notes.variant.is_standard and abs(heavy - light) in (1, notes.board.cols)
        if side_by_side and notes.need(light) == 1 and notes.need(heavy) in (1, 2):
            kind = _numbered(notes, [light, heavy])
            if row := _along_a_wall(notes, light, heavy - light):
                yield row
        reason = _why_a_subset(notes, heavy, light) if is_subset else _why_an_overlap(notes, heavy, light)
        yield notes.step(kind, [heavy, light], safe, mines, reason)


def _why_a_subset(notes: Notes, one: int, other: int) -> str:
    inner, outer = (one, other) if notes.cells(one) < notes.cells(other) else (other, one)
    shared = "they all touch" if len(notes.cells(inner)) > 2 else "both touch"
    within = f"{_needs(notes, inner)} in {notes.at(notes.cells(inner))}"
    return f"{within}; {shared} {_needs(notes, outer, ', which')}"


def _why_an_overlap(notes: Notes, heavy: int, light: int) -> str:
    shared = notes.at(notes.cells(heavy) & notes.cells(light))
    partner = _needs(notes, light, ", which") if notes.sums[light].base else notes.name(light)
    limit = f"at most {notes.need(light)} can lie in {shared}"
    return f"{_needs(notes, heavy)}, and {limit}, which it shares with {partner}"


def _numbered(notes: Notes, clues: list[int]) -> str:
    """A pattern's name. It is *reduced* if known mines must first be taken from some of its clues."""
    name = "-".join(str(notes.need(clue)) for clue in clues)
    return f"reduced {name}" if any(notes.sums[clue].base for clue in clues) else name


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
            mines, numbers = {clues[k] + across for k in facing}, "-".join(map(str, needs))
            if mines <= cells:
                reason = (
                    f"the clues at {notes.at(clues)} need {numbers} mines along one wall. A 2 can share "
                    "only one mine with the 1 beside it, and its other mine lies on its far side"
                )
                return notes.step(_numbered(notes, clues), clues, cells - mines, mines, reason)
    return None


def _needs(notes: Notes, clue: int, joint: str = "") -> str:
    noun = "more mine" if notes.sums[clue].base else "mine"
    return f"{notes.name(clue)}{joint} needs {counted(notes.need(clue), noun)}"
