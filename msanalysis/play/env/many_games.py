"""Many standard games, played at once as arrays. Each goes just as a `Game` with its seed does."""

import numpy as np

from ...analysis.position import analyze
from ...analysis.stacks import probabilities_of
from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import HIDDEN, Array
from ...model.dealing import Deal
from ...model.game_rules import BAYESWEEPER
from ...model.streams import stream_key
from ...solver import ManyBoards
from .. import bayesweeper

STATES = np.array(["ready", "playing", "won", "lost"], object)
READY, PLAYING, WON, LOST = range(4)
# Floats this far apart are surely not a tie.
_ROUNDING = 1e-7


class ManyGames:
    """A batch of games, with a row of each array for each. ``games`` are numbers of rows."""

    def __init__(self, count: int, deal: Deal, rules: str) -> None:
        self._deal, self._rules, self._boards = deal, rules, ManyBoards(count, deal)
        self.state, self._seeds = np.zeros(count, np.int64), np.zeros(count, np.int64)
        kept_clear = (
            1 + deal.geometry.count_around(np.full((deal.rows, deal.cols), deal.first == "opening")).ravel()
        )
        self._can_start = kept_clear <= deal.size - deal.mines

    @property
    def shown(self) -> Array:
        return self._boards.shown

    @property
    def progress(self) -> Array:
        return self._boards.opened / (self.shown.shape[1] - self._deal.mines)

    def board(self, game: int) -> Board:
        return Board(self._deal.rows, self._deal.cols, self.shown[game].tobytes(), self._deal.mines)

    def grids(self, flat: Array) -> Array:
        return flat.reshape(len(flat), self._deal.rows, self._deal.cols)

    def restart(self, games: Array, seeds: list[int]) -> None:
        self.shown[games], self.state[games], self._boards.opened[games] = HIDDEN, READY, 0
        self._seeds[games] = seeds

    def open(self, is_moving: Array, cells: Array) -> Array:
        """Open its cell in each game that is moving. Returns, for each game, whether it made a legal move."""
        is_legal = is_moving & (self.state < WON) & (self.shown[np.arange(len(cells)), cells] == HIDDEN)
        if self._rules in BAYESWEEPER and len(games := np.flatnonzero(is_legal & (self.state == PLAYING))):
            self._referee(games, cells)
        is_first = is_legal & (self.state == READY)
        is_legal &= ~is_first | self._can_start[cells]
        self._deal_layouts(np.flatnonzero(is_legal & is_first), cells)
        self._reveal(np.flatnonzero(is_legal), cells)
        return is_legal

    def _deal_layouts(self, games: Array, cells: Array) -> None:
        self._boards.deal(games, cells[games], list(map(stream_key, self._seeds[games].tolist())))
        self.state[games] = PLAYING

    def _referee(self, games: Array, cells: Array) -> None:
        """Decides Bayesweeper clicks. Floats settle the clear cases, and the rest are judged exactly."""
        shown = self.shown[games]
        chances = probabilities_of(self.grids(shown), self._deal.mines, 1).reshape(shown.shape)
        risks = chances[np.arange(len(games)), cells[games]]
        least = np.where(shown == HIDDEN, chances, 1).min(axis=1)
        is_doomed = (risks > least + _ROUNDING) & (self._rules == "harsh")
        self._boards.layouts[games[is_doomed], cells[games[is_doomed]]] = 1
        for game in games[(risks > 0) & ~is_doomed].tolist():
            self._judge(game, int(cells[game]))

    def _judge(self, game: int, cell: int) -> None:
        board = self.board(game)
        rng = bayesweeper.dice_for(int(self._seeds[game]), 0, board, cell)
        click = bayesweeper.Click(analyze(board), cell, self._rules == "lenient", 0.0)
        layout = bayesweeper.judged_layout(click, self._boards.layouts[game].tobytes(), rng, Budget())
        self._boards.layouts[game] = np.frombuffer(layout, np.uint8)

    def _reveal(self, games: Array, cells: Array) -> None:
        is_mine = self._boards.layouts[games, cells[games]] == 1
        self.state[games[is_mine]] = LOST
        games = games[~is_mine]
        self._boards.reveal(games, cells[games])
        self.state[games[self.progress[games] == 1]] = WON
