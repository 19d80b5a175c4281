"""The palette. For colour-blind readers, danger runs from light to dark and safety is blue."""

import numpy as np

SAFE = "#56b4e9"
MINE = "#3b1a06"
OPEN = "#f4f4f2"
HIDDEN = "#b9bec6"
INK = "#1b1d21"
FAINT = "#666666"
RULE = "#dddddd"
MARK = "#0048a8"
POCKET = "#8a2be2"
ALERT = "#d6006e"
# ColorBrewer's YlOrBr, by Cynthia Brewer.
_HEAT = np.array(
    [(255, 247, 188), (254, 227, 145), (254, 196, 79), (236, 112, 20), (153, 52, 4), (102, 37, 6)]
)
_STOPS = (0, 0.12, 0.3, 0.55, 0.85, 1)
_BANDS = np.round([np.interp(np.arange(101) / 100, _STOPS, band) for band in _HEAT.T]).astype(int)
_TABLE = ["#" + bytes(colour).hex() for colour in _BANDS.T.tolist()]


def heat(chance: float) -> tuple[str, str]:
    """The background colour for a chance of a mine, and a text colour that is legible on it."""
    return _TABLE[round(100 * chance)], "#ffffff" if chance > 0.66 else INK
