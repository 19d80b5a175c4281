"""Where a player's wins and time go, level by level, with the largest gain first."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import inf, sqrt
from statistics import fmean, median, stdev
from typing import NamedTuple

from ..reviewing.pace import EASY
from .games import IOE, SPEED, DateOf, GameFacts, Mistake, Order, date_on_disk, oldest_first
from .trends import FEWEST_A_SIDE, Trend, is_most, trend

#: With fewer games of a level than this, its figures describe those games and not the player.
FEWEST_GAMES = 2 * FEWEST_A_SIDE


@dataclass(frozen=True)
class LostWins:
    """The win chance that one kind of mistake gave up per game, with its 95% error.

    ``unpriced`` of the ``times`` have no known cost, and add nothing; with any, there is no error or trend.
    ``missed`` has the same figures for each step that was missed.
    """

    name: str
    times: int
    unpriced: int
    per_game: float
    error: float | None
    trend: Trend | None
    missed: list[LostWins] = field(default_factory=list)

    @property
    def to_gain(self) -> float:
        """What it gives up nowadays. Whatever is shown to have changed counts as in the newer games."""
        if self.trend and self.trend.change:
            return self.trend.newer
        return self.per_game + sum(step.to_gain - step.per_game for step in self.missed)


class LostTime(NamedTuple):
    """The median ``seconds`` before a step, and how many a game would save if it went at the easy pace.

    ``to_gain`` is 0 unless more of its times are above the easy pace than chance would explain. It is of the
    newer games alone if the step is shown to have changed.
    """

    name: str
    times: int
    seconds: float
    to_gain: float
    trend: Trend | None


class Measure(NamedTuple):
    """The median over games of a figure such as IOE."""

    name: str
    value: float
    trend: Trend | None


@dataclass(frozen=True)
class LevelReport:
    """The games of one size and rule. ``ordered_by`` says what told the older half from the newer."""

    level: str
    results: Counter[str]
    cut_short: int  # the games in which the budget ended some work
    ordered_by: str
    wins: list[LostWins]
    easy: LostTime | None
    steps: list[LostTime]
    measures: list[Measure]
    wasted: Counter[str]

    @property
    def games(self) -> int:
        return self.results.total()

    @property
    def has_enough_games(self) -> bool:
        return self.games >= FEWEST_GAMES

    @property
    def slowest(self) -> LostTime | None:
        """The step that costs most time, if any is shown to be slow."""
        return self.steps[0] if self.steps and self.steps[0].to_gain else None


def reports(games: list[GameFacts], saved_at: DateOf = date_on_disk) -> list[LevelReport]:
    """A report for each level, with the most played first."""
    levels = defaultdict(list)
    for game in games:
        levels[game["level"]].append(game)
    found = [_report(level, oldest_first(played, saved_at)) for level, played in levels.items()]
    return sorted(found, key=lambda one: -one.games)


def _report(level: str, order: Order) -> LevelReport:
    games, ordered_by = order
    easy, steps = _lost_time(games)
    results = Counter(game["result"] for game in games)
    wasted = sum((Counter(game["wasted"]) for game in games), Counter[str]())
    about = level, results, sum(game["cut_short"] for game in games), ordered_by
    return LevelReport(*about, _lost_wins(games), easy, steps, _measures(games), wasted)


def _halves(games: list[GameFacts]) -> tuple[list[GameFacts], list[GameFacts]]:
    return games[: len(games) // 2], games[len(games) // 2 :]


def _trend_of(
    games: list[GameFacts],
    values_of: Callable[[GameFacts], list[float]],
    typical: Callable[..., float],
    more_is_better: bool = False,
) -> Trend | None:
    """Compares the older half of the games with the newer."""
    if len(games) < FEWEST_GAMES:
        return None
    older, newer = ([value for game in half for value in values_of(game)] for half in _halves(games))
    return trend(older, newer, typical, more_is_better=more_is_better)


def _lost_wins(games: list[GameFacts]) -> list[LostWins]:
    made = {(one["kind"], one["missed"]) for game in games for one in game["mistakes"]}
    found = []
    for kind in {kind for kind, _ in made}:
        steps = [_cost_of(games, kind, step) for of, step in made if of == kind and step]
        found.append(replace(_cost_of(games, kind), missed=_costliest_first(steps)))
    return _costliest_first(found)


def _costliest_first(losses: list[LostWins]) -> list[LostWins]:
    return sorted(losses, key=lambda loss: (-loss.to_gain, -loss.times, loss.name))


def _cost_of(games: list[GameFacts], kind: str, missed: str | None = None) -> LostWins:
    """The cost of a kind of mistake or, with ``missed``, of those that missed this step."""

    def made_in(game: GameFacts) -> list[Mistake]:
        return [one for one in game["mistakes"] if one["kind"] == kind and missed in (None, one["missed"])]

    def cost_in(game: GameFacts) -> float:
        return sum(one["cost"] or 0.0 for one in made_in(game))

    made, costs = [one for game in games for one in made_in(game)], [cost_in(game) for game in games]
    unpriced = sum(one["cost"] is None for one in made)
    loss = LostWins(missed or kind, len(made), unpriced, fmean(costs), None, None)
    if unpriced or len(games) < FEWEST_GAMES:
        return loss
    error = 2 * stdev(costs) / sqrt(len(costs))
    return replace(loss, error=error, trend=_trend_of(games, lambda game: [cost_in(game)], fmean))


def _lost_time(games: list[GameFacts]) -> tuple[LostTime | None, list[LostTime]]:
    """The easy pace, and the other steps beside it. Medians keep an interruption from counting as thought."""
    names = {step for game in games for step, _ in game["steps"]}
    if EASY not in names:
        return None, []
    steps = [_time_of(games, name) for name in names - {EASY}]
    return _time_of(games, EASY), sorted(steps, key=lambda step: (-step.to_gain, -step.times, step.name))


def _time_of(games: list[GameFacts], name: str) -> LostTime:
    times, change = _times(games, name), _trend_of(games, lambda game: _times([game], name), median)
    recent = _halves(games)[1] if change and change.change else games
    return LostTime(name, len(times), median(times), _time_to_gain(recent, name), change)


def _time_to_gain(games: list[GameFacts], name: str) -> float:
    times, easy_pace = _times(games, name), median(_times(games, EASY) or [inf])
    if not is_most(sum(seconds > easy_pace for seconds in times), len(times)):
        return 0.0
    return (median(times) - easy_pace) * len(times) / sum(bool(game["steps"]) for game in games)


def _times(games: list[GameFacts], name: str) -> list[float]:
    return [seconds for game in games for step, seconds in game["steps"] if step == name]


def _measures(games: list[GameFacts]) -> list[Measure]:
    def measure(name: str) -> Measure:
        def values_of(game: GameFacts) -> list[float]:
            return [game["figures"][name]] if name in game["figures"] else []

        value = median(value for game in games for value in values_of(game))
        return Measure(name, value, _trend_of(games, values_of, median, name in (SPEED, IOE)))

    return [measure(name) for name in dict.fromkeys(name for game in games for name in game["figures"])]
