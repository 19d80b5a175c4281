"""Gymnasium's vector environment over `ManyGames`.

It stands in for Gymnasium's own loop over single environments: a seed gives the same games, and each game can
still be reached through ``envs``.
"""

from copy import copy
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import SyncVectorEnv, VectorEnv

from ...model.cells import HIDDEN, Array
from ...model.errors import IllegalMoveError
from .many_games import STATES, WON, ManyGames
from .single import MinesweeperEnv, draw_seed, env_id, refuse_options

_ALL_ALIKE = 'these games are all dealt alike, unless make_vec is given vectorization_mode="sync"'


def make_vector_env(num_envs: int = 1, rules: str = "classic", **settings: Any) -> VectorEnv[Any, Any, Any]:
    """Our fast vector environment for plain deals of the standard game, or else Gymnasium's slower loop."""
    make_one = partial(gymnasium.make, env_id(rules), **settings)
    model = make_one().unwrapped
    assert isinstance(model, MinesweeperEnv)
    is_plain = model.deal.variant.is_standard and not model.bias and not model.boards
    if is_plain and settings.get("max_episode_steps") in (None, -1):
        return MinesweeperVectorEnv(num_envs, model)
    return _Looped([make_one] * num_envs)


class _Looped(SyncVectorEnv):
    def action_masks(self) -> Array:
        return np.array(self.call("action_masks"))


class _Episodes:
    """`MinesweeperEnv`'s rewards and ends, for many games."""

    def __init__(self, count: int, model: MinesweeperEnv) -> None:
        self.games = ManyGames(count, model.deal, model.rules)
        self._wasted = np.zeros(count, np.int64)

    def restart(self, games: Array, dice: list[np.random.Generator]) -> None:
        self.games.restart(games, list(map(draw_seed, dice)))
        self._wasted[games] = 0

    def step(self, is_moving: Array, cells: Array) -> tuple[Array, Array, Array]:
        """For each game: its reward, whether it has terminated, and whether it is truncated."""
        games, before = self.games, self.games.progress
        is_legal = games.open(is_moving, cells)
        self._wasted += is_moving & ~is_legal
        rewards = np.where(is_legal, games.progress - before + (games.state == WON), 0.0)
        return rewards, games.state >= WON, self._wasted >= games.shown.shape[1]

    def checked(self, actions: Any) -> Array:
        cells, (count, size) = np.asarray(actions, np.int64), self.games.shown.shape
        if cells.shape != (count,) or cells.min() < 0 or cells.max() >= size:
            raise IllegalMoveError(f"give each game one action, from 0 to {size - 1}")
        return cells

    def seen(self) -> tuple[Array, dict[str, Array]]:
        games = self.games
        infos = {
            "action_mask": (games.shown == HIDDEN).view(np.int8),
            "state": STATES[games.state],
            "progress": games.progress,
        }
        return games.grids(games.shown).copy(), infos


class _OneGame(gymnasium.Env[Array, Any]):
    """One of the games, as an environment with dice of its own."""

    def __init__(self, episodes: _Episodes, game: int, model: MinesweeperEnv) -> None:
        self._episodes, self._game = episodes, game
        self.spec, self.metadata, self.render_mode = model.spec, model.metadata, model.render_mode
        self.observation_space, self.action_space = model.observation_space, copy(model.action_space)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        refuse_options(options, (), _ALL_ALIKE)
        super().reset(seed=seed)
        self._episodes.restart(np.array([self._game]), [self.np_random])
        return self._seen()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        games = np.arange(len(self._episodes.games.state))
        cells = self._episodes.checked(np.full(len(games), action))
        results = self._episodes.step(games == self._game, cells)
        reward, terminated, truncated = (result[self._game].item() for result in results)
        observation, info = self._seen()
        return observation, reward, terminated, truncated, info

    def action_masks(self) -> Array:
        return self._episodes.games.shown[self._game] == HIDDEN

    def render(self) -> Any:
        return str(self._episodes.games.board(self._game)) if self.render_mode == "ansi" else None

    def _seen(self) -> tuple[Array, dict[str, Any]]:
        observations, infos = self._episodes.seen()
        return observations[self._game], {name: values[self._game] for name, values in infos.items()}


class MinesweeperVectorEnv(SyncVectorEnv):
    """Many of the ``model``, reset and stepped all at once. The step after a game's end resets it."""

    def __init__(self, num_envs: int, model: MinesweeperEnv) -> None:
        self._episodes = _Episodes(num_envs, model)
        self._has_ended = np.zeros(num_envs, bool)
        super().__init__([partial(_OneGame, self._episodes, game, model) for game in range(num_envs)])

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """``seed`` is a list, or the first of consecutive ones. The option ``reset_mask`` picks the games."""
        refuse_options(options, ("reset_mask",), _ALL_ALIKE)
        games = np.flatnonzero((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if seed is not None:
            seeds = seed if np.ndim(seed) else range(seed, seed + self.num_envs)
            for game in games.tolist():
                gymnasium.Env.reset(self.envs[game], seed=seeds[game])
        self._restart(games)
        self._has_ended[games] = False
        return self._seen()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        cells = self._episodes.checked(actions)
        self._restart(np.flatnonzero(self._has_ended))
        rewards, terminated, truncated = self._episodes.step(~self._has_ended, cells)
        self._has_ended = terminated | truncated
        observations, infos = self._seen()
        return observations, rewards, terminated, truncated, infos

    def action_masks(self) -> Array:
        """For each game, True for each action that opens a hidden cell."""
        return self._episodes.games.shown == HIDDEN

    def _restart(self, games: Array) -> None:
        self._episodes.restart(games, [self.envs[game].np_random for game in games.tolist()])

    def _seen(self) -> tuple[Array, dict[str, Any]]:
        observations, infos = self._episodes.seen()
        return observations, infos | {f"_{name}": np.ones(self.num_envs, bool) for name in infos}
