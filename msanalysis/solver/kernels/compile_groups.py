"""The sets of kernels that are compiled together. This module loads no Numba."""

from typing import NamedTuple


class TooWide(Exception):
    """The kernels cannot answer this question."""


class CompileGroup(NamedTuple):
    purpose: str
    entries: tuple[str, ...]


CORE = CompileGroup(
    "playing boards",
    (
        "field.load",
        "field.list_plainly_safe",
        "deduce.posteriors",
        "referee.begin",
        "referee.click",
        "referee.advance",
        "referee.list_edge",
        "ties.safest",
    ),
)
ANALYSING = CompileGroup(
    "analysing positions", (*CORE.entries, "rounding.round_posteriors", "stacks.posteriors_of")
)
CHECKING = CompileGroup(
    "checking boards",
    (
        *CORE.entries,
        "checking.unopened_by_logic",
        "checking.deal_no_guess",
        "bitboards.read_layout",
        "three_bv.count_clicks",
    ),
)
WALKING = CompileGroup("walking boards", ("walking.walk", "pockets.find_pockets"))
SEARCH = CompileGroup("searching endgames", ("search.solve",))
GUESSING = CompileGroup(
    "choosing guesses",
    (
        *CORE.entries,
        *SEARCH.entries,
        "advising.survey",
        "advising.early_guess",
        "advising.glance",
        "advising.describe",
        "advising.look_ahead",
        "drawing.draw",
        "perfect_play.play_perfectly",
    ),
)
RANKED = CompileGroup(
    "playing with ranked clues",
    (
        "field.hide_all",
        "ranks.read_display",
        "ranked_sweep.deduce_all",
        "deduce.write_chances",
        "listing.list_layouts",
        "drawing.draw",
        *SEARCH.entries,
    ),
)
MANY = CompileGroup("playing many games at once", ("deal_and_open.deal", "deal_and_open.reveal"))
PAR = CompileGroup("finding the fewest clicks", ("annealing.anneal", "annealing.flip"))
ALL = (GUESSING, WALKING, CHECKING, ANALYSING, CORE, SEARCH, RANKED, MANY, PAR)
