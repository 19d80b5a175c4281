"""Many Gymnasium games stepped at once, as arrays.

A seed gives the same games as separate environments do.
"""

from random import Random
from typing import Any

import cv2
import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space

from ..analysis.position import analyze
from ..analysis.stacks import probabilities_of
from ..model.board import Board
from ..model.budget import Budget
from ..model.dealing import Deal
from ..model.display import HIDDEN
from ..model.errors import IllegalMoveError, MinesweeperError
from ..model.grid import Array
from ..model.replay import BAYESWEEPER
from ..model.streams import stream_key
from . import bayes
from .env import MinesweeperEnv
from .game import check_rules

_READY, _PLAYING, _WON, _LOST = range(4)
_STATES = np.array(["ready", "playing", "won", "lost"], object)
# Floats this far apart are surely not a tie.
_ROUNDING = 1e-7
_AROUND = np.ones((3, 3), np.uint8)


def make_vector_env(
    num_envs: int = 1, max_episode_steps: int | None = None, **settings: Any
) -> VectorEnv[Any, Any, Any]:
    """Ranks, a bias and a step limit are left to Gymnasium's own loop over single environments."""
    if settings.get("rules") != "ranked" and not settings.get("bias") and max_episode_steps is None:
        return MinesweeperVectorEnv(num_envs, **settings)

    def single() -> gymnasium.Env[Any, Any]:
        env = MinesweeperEnv(**settings)
        return gymnasium.wrappers.TimeLimit(env, max_episode_steps) if max_episode_steps else env

    return _Looped([single] * num_envs)


class _Looped(SyncVectorEnv):
    def action_masks(self) -> Array:
        return np.array(self.call("action_masks"))


class MinesweeperVectorEnv(VectorEnv[Any, Any, Any]):
    """Observations, rewards and infos are those of `MinesweeperEnv`.

    A game that ends is reset by the next step.
    """

    def __init__(
        self,
        num_envs: int,
        rules: str = "classic",
        rows: int = 9,
        cols: int = 9,
        mines: int = 10,
        first: str = "opening",
        bias: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        self._deal, self._rules = check_rules(Deal(rows, cols, mines, first), rules, bias), rules
        self.num_envs, self.render_mode = num_envs, render_mode
        self.metadata = MinesweeperEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = gymnasium.spaces.Box(0, HIDDEN, (rows, cols), np.uint8)
        self.single_action_space = gymnasium.spaces.Discrete(rows * cols)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._shown, self._mines, self._counts = np.zeros((3, num_envs, rows * cols), np.uint8)
        self._state, self._opened, self._wasted, self._seeds = np.zeros((4, num_envs), np.int64)
        self._has_ended = np.zeros(num_envs, bool)
        self._dice = [np.random.default_rng() for _ in range(num_envs)]
        self._deals: dict[int, Deal] = {}

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """``seed`` is a list, or the first of consecutive ones. The option ``reset_mask`` picks the games."""
        seeds = (
            [None if seed is None else seed + k for k in range(self.num_envs)] if np.ndim(seed) == 0 else seed
        )
        games = np.flatnonzero((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        for game in games:
            if seeds[game] is not None:
                self._dice[game] = np.random.default_rng(seeds[game])
        self._restart(games)
        return self._seen()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        cells, size = np.asarray(actions, np.int64), self._shown.shape[1]
        if cells.shape != (self.num_envs,) or cells.min() < 0 or cells.max() >= size:
            raise IllegalMoveError(f"give {self.num_envs} actions, each from 0 to {size - 1}")
        is_live, before = ~self._has_ended, self._progress()
        is_legal = is_live & (self._shown[np.arange(self.num_envs), cells] == HIDDEN)
        self._restart(np.flatnonzero(self._has_ended))
        if self._rules in BAYESWEEPER:
            self._referee(np.flatnonzero(is_legal & (self._state == _PLAYING)), cells)
        self._deal_layouts(np.flatnonzero(is_legal & (self._state == _READY)), cells)
        is_legal &= self._state != _READY
        self._wasted += is_live & ~is_legal
        self._open(np.flatnonzero(is_legal), cells)
        rewards = np.where(is_legal, self._progress() - before + (self._state == _WON), 0.0)
        terminated, truncated = self._state >= _WON, self._wasted >= size
        self._has_ended = terminated | truncated
        observations, infos = self._seen()
        return observations, rewards, terminated, truncated, infos

    def action_masks(self) -> Array:
        """For each game, True for each action that opens a hidden cell."""
        return self._shown == HIDDEN

    def call(self, name: str, *arguments: Any) -> tuple[Any, ...]:
        """As Gymnasium's own vector environments have it, for ``action_masks`` and ``render``."""
        return tuple(getattr(self, name)(*arguments))

    def render(self) -> Any:
        return tuple(
            str(self._board(game)) if self.render_mode == "ansi" else None for game in range(self.num_envs)
        )

    def _board(self, game: int) -> Board:
        return Board(self._deal.rows, self._deal.cols, self._shown[game].tobytes(), self._deal.mines)

    def _progress(self) -> Array:
        return self._opened / (self._shown.shape[1] - self._deal.mines)

    def _seen(self) -> tuple[Array, dict[str, Any]]:
        infos = {
            "action_mask": self.action_masks().view(np.int8),
            "state": _STATES[self._state],
            "progress": self._progress(),
        }
        present = {f"_{name}": np.ones(self.num_envs, bool) for name in infos}
        return self._grids(self._shown).copy(), infos | present

    def _grids(self, flat: Array) -> Array:
        return flat.reshape(len(flat), self._deal.rows, self._deal.cols)

    def _restart(self, games: Array) -> None:
        self._seeds[games] = [self._dice[game].integers(1 << 53) for game in games.tolist()]
        self._shown[games], self._state[games], self._has_ended[games] = HIDDEN, _READY, False
        self._opened[games] = self._wasted[games] = 0

    def _deal_layouts(self, games: Array, cells: Array) -> None:
        """A game whose first click leaves no room for the mines stays ready."""
        for game, cell, seed in zip(
            games.tolist(), cells[games].tolist(), self._seeds[games].tolist(), strict=True
        ):
            try:
                deal = self._deals[cell] = self._deals.get(cell) or self._deal.starting(
                    divmod(cell, self._deal.cols)
                )
            except MinesweeperError:
                continue
            self._mines[game], self._state[game] = (
                np.frombuffer(deal.layout(seed, 0).cells, np.uint8),
                _PLAYING,
            )
        self._recount(games)

    def _referee(self, games: Array, cells: Array) -> None:
        """Floats settle a safe click, and under harsh rules a plainly worse one.

        Any other is judged exactly.
        """
        chances = probabilities_of(self._grids(self._shown[games]), self._deal.mines, 1).reshape(
            self._shown[games].shape
        )
        risks = chances[np.arange(len(games)), cells[games]]
        least = np.where(self._shown[games] == HIDDEN, chances, 1).min(axis=1)
        is_doomed = (risks > least + _ROUNDING) & (self._rules == "harsh")
        self._mines[games[is_doomed], cells[games[is_doomed]]] = 1
        judged = games[(risks > 0) & ~is_doomed]
        for game, cell in zip(judged.tolist(), cells[judged].tolist(), strict=True):
            rng = Random(
                stream_key(int(self._seeds[game]), 0, int(self._shown.shape[1] - self._opened[game]), cell)
            )
            click = bayes.Click(analyze(self._board(game)), cell, self._rules == "lenient", 0.0)
            self._mines[game] = np.frombuffer(
                bayes.judged_layout(click, self._mines[game].tobytes(), rng, Budget()), np.uint8
            )
        self._recount(judged)

    def _recount(self, games: Array) -> None:
        if len(games):
            column = _stacked(self._grids(self._mines[games]))
            counts = (
                cv2.boxFilter(column, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT) - column
            )
            self._counts[games] = _unstacked(counts, len(games))

    def _open(self, games: Array, cells: Array) -> None:
        is_mine = self._mines[games, cells[games]] == 1
        self._state[games[is_mine]] = _LOST
        games = games[~is_mine]
        self._shown[games, cells[games]] = self._counts[games, cells[games]]
        if len(zeros := games[self._counts[games, cells[games]] == 0]):
            self._cascade(zeros, cells[zeros])
        self._opened[games] = np.count_nonzero(self._shown[games] != HIDDEN, axis=1)
        self._state[games[self._progress()[games] == 1]] = _WON

    def _cascade(self, games: Array, cells: Array) -> None:
        count, patches = cv2.connectedComponents(
            _stacked(self._grids((self._counts[games] | self._mines[games]) == 0))
        )
        labels, is_clicked = np.asarray(patches, np.int32), np.zeros(count, np.uint8)
        is_clicked[labels.reshape(len(games), -1)[np.arange(len(games)), cells]] = 1
        opened = _unstacked(cv2.dilate(is_clicked[labels], _AROUND), len(games))
        self._shown[games] = np.where(opened, self._counts[games], self._shown[games])


def _stacked(grids: Array) -> Array:
    """One tall picture, with an empty row under each grid to keep them apart."""
    column = np.zeros((len(grids), grids.shape[1] + 1, grids.shape[2]), np.uint8)
    column[:, :-1] = grids
    return column.reshape(-1, grids.shape[2])


def _unstacked(column: Array, count: int) -> Array:
    return column.reshape(count, -1)[:, : -column.shape[1]]
