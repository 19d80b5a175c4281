"""Par, beside the community's greedy count."""

from collections.abc import Iterator
from statistics import fmean

import msanalysis as ms

from .inputs import EXPERT, SEED
from .measure import Row, duration, over, race

_LAYOUTS = 40


def par() -> Iterator[Row]:
    layouts = [EXPERT.layout(SEED, number) for number in range(_LAYOUTS)]
    (seconds,) = race(over(ms.par, layouts), each=_LAYOUTS, rounds=1)
    saved = [(found.zini or 0) - found.par for found in map(ms.par, layouts)]
    result = f"{fmean(saved):.1f} clicks fewer, from {min(saved)} to {max(saved)}"
    is_met = seconds <= 1 and min(saved) >= 0
    yield Row(
        "`par`, expert layouts", "`cal_zini`", duration(seconds), "", result, "≤ 1 s, and never more", is_met
    )
