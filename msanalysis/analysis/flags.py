"""Warnings about a player's flags."""

from ..model.board import Board
from ..model.words import counted, listed
from .position import Analysis

_MOST_CLASHES = 3


def flag_warnings(result: Analysis) -> list[str]:
    """A sentence for the wrong flags, and one for each set of flags that cannot all be right."""
    said = []
    if wrong := result.wrong_flags:
        those = "flags at {} are wrong: those cells are" if wrong[1:] else "flag at {} is wrong: that cell is"
        said.append(f"The {those.format(listed(wrong))} safe.")
    for flags in result.clashing_flags[:_MOST_CLASHES]:
        every = "all" if flags[2:] else "both"
        said.append(f"The flags at {listed(flags)} cannot {every} be mines: at least one of these is wrong.")
    if more := result.clashing_flags[_MOST_CLASHES:]:
        said.append(f"The same goes for {counted(len(more), 'more set')} of flags.")
    return said


def trust_warning(board: Board) -> list[str]:
    """A warning that flags were taken as mines unchecked; an empty list if none were."""
    if not board.trusted_flags:
        return []
    flags = counted(len(board.trusted_flags), "trusted flag")
    return [f"This rests on {flags} ({listed(board.trusted_flags, 6)}), and may be wrong if a flag is."]
