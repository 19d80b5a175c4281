"""Reviewing each game, as `msa review` does, and summing many up."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import ClassVar

from rich.text import Text

from ..analysis.best.evaluation import Effort
from ..coaching.games import facts_of
from ..formats.options import Entry
from ..model.errors import MinesweeperError
from ..model.game_rules import is_left_to_chance
from ..render.records import Record
from ..render.review import first_lines_of, review_record, review_text
from ..reviewing.games import game_of, outcome_ahead, review_game
from .results import DONE, OUT_OF_BUDGET, Result, guarded


@dataclass(frozen=True)
class ReviewGames:
    """Reviews games.

    A result's ``extra`` has the text if ``width`` is set, a chart if ``image`` is, and the coach's facts if
    ``for_coach`` is.
    """

    budget: float
    effort: Effort
    width: int | None
    image: str | None
    with_curve: bool = False
    for_coach: bool = False
    revised: ClassVar[str] = "1.2.0"

    def __call__(self, entries: list[Entry]) -> list[Result | None]:
        return [guarded(entry, self._one) for entry in entries]

    def first_lines(self, entry: Entry) -> Text | None:
        """The first lines of a game's text, which take only a moment. None if it will have no text."""
        if not (self.width and entry.game):
            return None
        with suppress(MinesweeperError):
            outcome = outcome_ahead(entry.game, self.budget, self.effort)
            return first_lines_of(entry.source, entry.game.ending.board, [outcome], self.width)
        return None

    def _one(self, entry: Entry) -> Result:
        game = game_of(entry)
        review = review_game(game, self.budget, self.effort)
        extra: dict[str, object] = {}
        if self.width:
            extra["text"] = review_text(entry.source, review, self.width)
        if self.image:
            from ..render.chart import win_chance_chart
            from ..render.picture import write_figure

            extra["image"] = write_figure(win_chance_chart(review), self.image)
        if self.for_coach:
            extra["facts"] = facts_of(entry.source, review, game.played_at, self.budget)
        status = OUT_OF_BUDGET if any(move.kind == "unknown" for move in review.moves) else DONE
        return {"record": review_record(review, with_curve=self.with_curve), "status": status, "extra": extra}


@dataclass
class Season:
    """Many games' records, summed up."""

    results: Counter[str] = field(default_factory=Counter)
    losses: Counter[str] = field(default_factory=Counter)
    missed: Counter[str] = field(default_factory=Counter)
    # The results of the games that chance decided. Bayesweeper is left out, since its referee decides.
    by_chance: Counter[str] = field(default_factory=Counter)
    # The losses to expect in those games: the sum of the risks taken. Guesses of 50% and 20% add 0.7. Unlike
    # luck, this sum is not biased by games that end early.
    expected_losses: float = 0.0
    cut_short: int = 0

    def add(self, record: Record) -> None:
        self.results[record["result"]] += 1
        self.cut_short += record["cut_short"]
        self.losses.update([record["lost_by"]] if record["lost_by"] else [])
        self.missed.update(move["missed"] for move in record["moves"] if move.get("missed"))
        is_fair = is_left_to_chance(record["rules"]) and not record["undone_deaths"]
        risks = [move["mine"] for move in record["moves"]]
        if record["result"] != "unfinished" and is_fair and None not in risks:
            self.by_chance[record["result"]] += 1
            self.expected_losses += sum(risks)
