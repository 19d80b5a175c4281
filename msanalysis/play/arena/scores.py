"""Summing an agent's games into its score."""

from dataclasses import dataclass, field
from typing import Any

from ...batch.statistics import Interval, Mean, paired_interval, wilson
from .move_kinds import KINDS
from .one_game import Outcome, PlayedGame


@dataclass(frozen=True)
class Score:
    """One agent's results. Intervals are 95%, and differences are paired, game by game.

    ``difference`` is the win rate less that of the run's first agent. ``skill_spread`` is the mean progress
    less the random agent's. A game that is forfeited, or ``unfinished`` for lack of budget, is not won.
    ``moves`` counts its moves by kind. ``safe`` is None if the solver opened safe cells without counting.
    """

    agent: str
    games: int
    wins: int
    win_rate: float
    interval: Interval
    progress: float
    progress_interval: Interval
    games_with_guess: int
    forfeits: int
    first_forfeit: str | None
    unfinished: int
    difference: float
    difference_interval: Interval
    skill_spread: float
    skill_spread_interval: Interval
    seed: int
    moves: dict[str, int | None] = field(default_factory=dict, hash=False)


def summed(games: list[PlayedGame], first: list[PlayedGame], baseline: list[int]) -> dict[str, Any]:
    """A chunk of one agent's games, as a checkpoint holds it.

    On the same deals, ``first`` are the games of the run's first agent, and ``baseline`` the cells that the
    random agent opened.
    """
    outcomes = [game.outcome for game in games]
    return {
        "totals": [sum(column) for column in zip(*outcomes, strict=True)],
        "fault": next((game.fault for game in games if game.fault), None),
        "opened": Mean.sums([ours.opened for ours in outcomes]),
        "difference": Mean.sums([a.won - b.outcome.won for a, b in zip(outcomes, first, strict=True)]),
        "spread": Mean.sums([a.opened - b for a, b in zip(outcomes, baseline, strict=True)]),
        "moves": {kind: sum(game.counts.kinds[kind] for game in games) for kind in KINDS},
    }


class Sums:
    """One agent's results, chunk by chunk."""

    def __init__(self) -> None:
        self.totals = Outcome()
        self.fault: str | None = None
        self.moves: dict[str, int | None] = dict.fromkeys(KINDS, 0)
        self.opened, self.difference, self.spread = Mean(), Mean(), Mean()

    def add(self, part: dict[str, Any]) -> None:
        # A checkpoint of an earlier release has no counts.
        counts = part.get("moves", {})
        self.moves = {
            kind: None if n is None or counts.get(kind) is None else n + counts[kind]
            for kind, n in self.moves.items()
        }
        self.totals = Outcome(*(a + b for a, b in zip(self.totals, part["totals"], strict=True)))
        self.fault = self.fault or part["fault"]
        self.opened.add(part["opened"])
        self.difference.add(part["difference"])
        self.spread.add(part["spread"])

    def score(self, name: str, safe_cells: int, games: int, seed: int) -> Score:
        return Score(
            name,
            games,
            self.totals.won,
            self.totals.won / games,
            wilson(self.totals.won, games),
            *self.opened.estimate(safe_cells, 0),
            self.totals.guessed,
            self.totals.forfeited,
            self.fault,
            self.totals.unfinished,
            self.difference.total / games,
            paired_interval(self.difference),
            *self.spread.estimate(safe_cells, -1),
            seed,
            self.moves,
        )
