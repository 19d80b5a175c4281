"""The palette. Danger runs from light yellow to dark brown and safety is blue, so neither rests on red and green."""

import numpy as np

SAFE = "#56b4e9"
MINE = "#3b1a06"
OPEN = "#f4f4f2"
HIDDEN = "#b9bec6"
INK = "#1b1d21"
MARK = "#0048a8"
POCKET = "#8a2be2"
ALERT = "#d6006e"
# ColorBrewer's YlOrBr, by Cynthia Brewer.
_HEAT = np.array(
    [(255, 247, 188), (254, 227, 145), (254, 196, 79), (236, 112, 20), (153, 52, 4), (102, 37, 6)]
)
_STOPS = (0, 0.12, 0.3, 0.55, 0.85, 1)
_TABLE = [
    "#" + "".join(f"{round(np.interp(k / 100, _STOPS, band)):02x}" for band in _HEAT.T) for k in range(101)
]


def heat(chance: float) -> tuple[str, str]:
    """The background for a P(mine), and an ink that reads on it."""
    return _TABLE[round(100 * chance)], "#ffffff" if chance > 0.66 else INK
