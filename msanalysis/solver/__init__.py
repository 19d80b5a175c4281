"""The one door to solving. It takes a `Budget`, picks a path, and returns typed results.

There are two paths: the exact engine (`engine`, on `counting` and `logic`) and the compiled `kernels`. Only
this room knows that, and `paths` alone chooses. Other rooms may also use the exact engine's parts as tools,
such as its sampler and its SAT solvers, but never a kernel.
"""

from ..model.game_state import Change
from .exact.engine import Solution, count_layouts, forced_cells, solve, solve_board
from .game_solver import Follower
from .many_boards import ManyBoards
from .paths import foresee, never_compile, note_work
from .questions import (
    Ending,
    Sightings,
    Trace,
    clears_exactly,
    play_by_logic,
    play_game,
    posteriors,
    posteriors_into,
    quick_posteriors_into,
    trace,
)

__all__ = [
    "Change",
    "Ending",
    "Follower",
    "ManyBoards",
    "Sightings",
    "Solution",
    "Trace",
    "clears_exactly",
    "count_layouts",
    "forced_cells",
    "foresee",
    "never_compile",
    "note_work",
    "play_by_logic",
    "play_game",
    "posteriors",
    "posteriors_into",
    "quick_posteriors_into",
    "solve",
    "solve_board",
    "trace",
]
