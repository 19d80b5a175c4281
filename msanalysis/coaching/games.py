"""What the coach keeps of each game, and the order in which games were played."""

import os
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, TypedDict

from ..analysis.best.verdict import MISTAKES
from ..model.dealing import PRESETS
from ..reviewing import Review
from ..reviewing.pace import UNKNOWN, timed_steps

# Most programs for speed players have an 8x8 beginner board.
_LEVELS = {size: name for name, size in PRESETS.items()} | {(8, 8, 10): "beginner 8x8"}
# No one plays a game in less, so files that were saved closer together than this were copied.
_LEAST_SECONDS_BETWEEN_SAVES = 1.0
SPEED, IOE = "3BV/s", "IOE"
# When the file of a game's source was saved, if that is known.
DateOf = Callable[[str], float | None]


class Mistake(TypedDict):
    kind: str
    missed: str | None  # the hardest step of the proof that was missed
    cost: float | None


class GameFacts(TypedDict):
    """JSON values, so that a checkpoint can hold them. ``steps`` pairs a step's name with its time."""

    source: str
    level: str
    result: str
    cut_short: bool
    played_at: float | None
    mistakes: list[Mistake]
    steps: list[tuple[str, float]]
    wasted: dict[str, int]
    figures: dict[str, float]


def facts_of(source: str, review: Review, played_at: float | None, budget: float) -> GameFacts:
    steps = list(timed_steps(review, budget))
    return GameFacts(
        source=source,
        level=_level_of(review),
        result=review.result,
        cut_short=review.cut_short or any(name == UNKNOWN for name, _ in steps),
        played_at=played_at,
        mistakes=[
            Mistake(kind=move.kind, missed=move.missed, cost=move.cost)
            for move in review.moves
            if move.kind in MISTAKES
        ],
        steps=[step for step in steps if step[0] != UNKNOWN],
        wasted=Counter(click.why for click in review.wasted or []),
        figures=_figures(review),
    )


def _level_of(review: Review) -> str:
    size = _LEVELS.get(
        (review.rows, review.cols, review.mines), f"{review.cols}x{review.rows}/{review.mines}"
    )
    words = dict.fromkeys([size, str(review.end.variant), review.rules])
    return " ".join(word for word in words if word != "classic")


def _figures(review: Review) -> dict[str, float]:
    """A game that ended at its first or second click says nothing of speed."""
    if len(review.moves) <= 2 or not review.clicks or review.ioe is None:
        return {}
    figures = {SPEED: review.bbbv_done / review.seconds} if review.seconds else {}
    figures[IOE] = review.ioe
    figures["% of clicks wasted"] = 100 * len(review.wasted or []) / review.clicks
    if review.result == "won" and review.par:
        figures["clicks over par, in wins"] = review.clicks - review.par
    return figures


class Order(NamedTuple):
    """Games from the oldest to the newest, and what told their order."""

    games: list[GameFacts]
    told_by: str


def date_on_disk(source: str) -> float | None:
    """When a game's file was saved. One of several games in a file is named ``file:line``."""
    for path in source, source.rpartition(":")[0]:
        with suppress(OSError, ValueError):
            return os.path.getmtime(path)
    return None


def oldest_first(games: list[GameFacts], saved_at: DateOf = date_on_disk) -> Order:
    """Goes by the replays' own dates or, where one has none, its file's. Failing that, it goes by name."""
    games = sorted(games, key=lambda game: _naturally(game["source"]))
    saved = {game["source"]: saved_at(game["source"]) for game in games if game["played_at"] is None}
    times = [time for time in saved.values() if time is not None]
    if saved and (
        len(times) < len(saved) or max(times) - min(times) < _LEAST_SECONDS_BETWEEN_SAVES * (len(times) - 1)
    ):
        return Order(games, "the files' names")
    games.sort(key=lambda game: saved.get(game["source"]) or game["played_at"] or 0)
    return Order(games, "the files' dates" if saved else "the replays' dates")


def _naturally(name: str) -> list[int | str]:
    """A key that puts game-2 before game-10."""
    return [int(part) if k % 2 else part for k, part in enumerate(re.split("([0-9]{1,30})", name))]
