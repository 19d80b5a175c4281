"""What is amiss with a player's flags, in words."""

from ..model.board import Board
from ..model.words import counted, listed
from .position import Analysis

_MOST_CLASHES = 3


def flag_warnings(result: Analysis) -> list[str]:
    """A sentence for the flags that are wrong, and one for each set of which some flag must be."""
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
    """One sentence if flags were taken as mines, and otherwise none."""
    if not board.trusted_flags:
        return []
    flags = counted(len(board.trusted_flags), "trusted flag")
    return [f"This rests on {flags} ({listed(board.trusted_flags, 6)}), and may be wrong if a flag is."]
