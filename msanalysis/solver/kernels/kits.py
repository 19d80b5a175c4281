"""The sets of kernels that are compiled together. This module loads no Numba."""

from typing import NamedTuple


class Kit(NamedTuple):
    purpose: str
    entries: tuple[str, ...]


CORE = Kit(
    "checking and walking boards",
    (
        "field.load",
        "field.list_plainly_safe",
        "deduce.posteriors",
        "referee.begin",
        "referee.click",
        "referee.advance",
        "referee.list_edge",
        "ties.safest",
        "pockets.find_pockets",
    ),
)
LOOKING_AHEAD = Kit("choosing guesses", (*CORE.entries, "lookahead.look_ahead"))
SEARCH = Kit("searching endgames", ("search.solve",))
ALL = (CORE, LOOKING_AHEAD, SEARCH)
