"""A game's clicks in words: how many there were, how few would have done, and which were wasted."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..model.cells import label
from ..model.words import counted
from ..reviewing.clicks import IDLE, UNFLAG, UNUSED_FLAG, WastedClick

if TYPE_CHECKING:
    from ..reviewing import Review

_BUTTONS = {"left": "left click", "right": "right click", "chord": "chord"}
WASTES = {IDLE: "did nothing", UNUSED_FLAG: "placed a flag that no chord used", UNFLAG: "took a flag off"}
_MOST_LISTED = 24


def efficiency_facts(review: Review) -> Iterator[tuple[str, str]]:
    if review.clicks:
        buttons = f"{review.left:,} left, {review.right:,} right and {counted(review.chords or 0, 'chord')}"
        yield "Clicks", f"{review.clicks:,}: {buttons}; IOE {review.ioe:.2f}"
    if review.par is not None:
        fewest = f"{counted(review.par, 'click')}, the fewest found for the whole layout"
        if review.is_par_cut_short:
            fewest += " before the budget ended"
        yield "Par", fewest if review.zini is None else f"{fewest}; ZiNi {review.zini:,}"
    kinds = defaultdict(list)
    for click in review.wasted or []:
        kinds[click.button, click.why].append(click)
    for k, ((button, why), clicks) in enumerate(sorted(kinds.items(), key=lambda kind: -len(kind[1]))):
        yield (
            "" if k else "Wasted",
            f"{counted(len(clicks), _BUTTONS[button])} {WASTES[why]}: {_places(clicks)}",
        )


def _places(clicks: list[WastedClick]) -> str:
    """Each cell with its time, such as ``3,4@1.2s``, which a line break cannot part."""
    shown = [
        f"{label(click.cell) if click.cell else 'off-board'}@{click.time:.1f}s"
        for click in clicks[:_MOST_LISTED]
    ]
    more = [f"and {len(clicks) - _MOST_LISTED:,} more"] if clicks[_MOST_LISTED:] else []
    return " ".join(shown + more)
