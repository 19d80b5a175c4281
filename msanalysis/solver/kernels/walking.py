"""The whole walk in one call, for the many layouts that never need the exact engine."""

from ...model.grades import WITH_TOTAL
from .factors import Factors
from .field import OK, Field
from .jit import entry
from .pockets import Pockets, add_pockets
from .referee import Truth, click, play_on, start_game
from .sweep import Sweep
from .ties import UNSETTLED, Share, safest
from .weigh import Weights


@entry
def walk(
    f: Field,
    s: Sweep,
    w: Weights,
    t: Truth,
    ours: Share,
    theirs: Share,
    p: Factors,
    q: Pockets,
    start: int,
    fuel: int,
) -> bool:
    """Play ``layout`` through, reporting the pockets at each guess. False if a step fails, or fuel ends."""
    f.fuel, q.report_length, q.guess = fuel, 0, 0
    start_game(f, t, start)
    while play_on(f, s, w, t, WITH_TOTAL) == OK:
        if f.unknowns == 0:
            return True
        q.guess += 1
        index = safest(f, s, w, t, ours, theirs, True)
        if index == UNSETTLED or add_pockets(f, s, w, t, p, q) != OK:
            break
        click(f, index)
    return False
