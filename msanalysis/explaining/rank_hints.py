"""The easiest move under ranked clues. It is the one with the shortest direct argument.

The fewest clues would be a poor guide: one rank, with all that it showed earlier, can take a page of cases.
"""

from typing import NamedTuple

from ..model.budget import Budget
from ..model.constraints import UNDECIDED
from .rank_arguments import Argument, Narrowing, direct_argument, holds, is_shown_now, known_in
from .rank_words import MOST_CLUES, MOST_LINKS
from .steps import Notes

_MOST_CELLS_TRIED = 12
# A rank that must be remembered is as hard as this many more links.
_LINKS_FOR_AN_EARLIER_RANK = 3


class Way(NamedTuple):
    """A ``cell``, the ``clues`` of a direct argument for it, and how hard that is."""

    effort: int
    cell: int
    clues: list[int]


def easiest_way(notes: Notes, cells: list[int], budget: Budget) -> Way | None:
    """None if no cell that is tried has a direct argument from the ranks near it."""
    touched = [cell for cell in cells if notes.state[cell] == UNDECIDED and notes.clues_at.get(cell)]
    # The fewer undecided cells a count has, the sooner it is known.
    touched.sort(key=lambda cell: min(len(notes.sums[clue].cells) for clue in notes.clues_at[cell]))
    return min(
        filter(None, (_way_to(notes, cell, budget) for cell in touched[:_MOST_CELLS_TRIED])), default=None
    )


def _way_to(notes: Notes, cell: int, budget: Budget) -> Way | None:
    beside, around = notes.clues_at[cell], notes.board.geometry.neighbours
    near = sorted({other for clue in beside for other in (clue, *around(clue)) if other in notes.sums})
    part = notes.only(near, False)
    argument = direct_argument(part, cell, budget)
    if argument is None or argument.length > MOST_LINKS:
        return None
    clues = _clues_of(part, argument, cell, near)
    ranks = [link.relation for link in argument.links if isinstance(link, Narrowing)]
    earlier = sum(not is_shown_now(notes, rank) for rank in ranks)
    effort = argument.length + _LINKS_FOR_AN_EARLIER_RANK * earlier
    return Way(effort, cell, clues) if len(clues) <= MOST_CLUES else None


def _clues_of(notes: Notes, argument: Argument, cell: int, clues: list[int]) -> list[int]:
    """Those that the links name, and any other whose count must be known to be at least 1."""
    named = {link.relation.clue if isinstance(link, Narrowing) else link.cell for link in argument.links}
    for clue in set(clues) - named:
        fewer = [other for other in clues if other != clue]
        if holds(argument, known_in(notes.only(fewer, False)), cell):
            clues = fewer
    return clues
