"""The sets of kernels that are compiled together. This module loads no Numba."""

from typing import NamedTuple


class TooWide(Exception):
    """The kernels cannot answer this question."""


class CompileGroup(NamedTuple):
    purpose: str
    entries: tuple[str, ...]


CORE = CompileGroup(
    "checking and walking boards",
    (
        "field.load",
        "field.list_plainly_safe",
        "deduce.posteriors",
        "stacks.posteriors_of",
        "referee.begin",
        "referee.click",
        "referee.advance",
        "referee.list_edge",
        "ties.safest",
        "pockets.find_pockets",
        "walking.walk",
    ),
)
SEARCH = CompileGroup("searching endgames", ("search.solve",))
GUESSING = CompileGroup(
    "choosing guesses",
    (
        *CORE.entries,
        *SEARCH.entries,
        "advising.survey",
        "advising.early_guess",
        "advising.shortlist",
        "advising.look_ahead",
        "drawing.draw",
        "perfect_play.play_perfectly",
    ),
)
MANY = CompileGroup("playing many games at once", ("deal_and_open.deal", "deal_and_open.reveal"))
PAR = CompileGroup("finding the fewest clicks", ("annealing.anneal", "annealing.flip"))
ALL = (GUESSING, CORE, SEARCH, MANY, PAR)
