"""Gymnasium's vector environment over `ManyGames`.

A seed gives the same games as separate environments do.
"""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space

from ..model.display import HIDDEN
from ..model.errors import IllegalMoveError
from ..model.grid import Array
from ..model.rule import rule_of
from .env import SEEDS, MinesweeperEnv
from .many import STATES, WON, ManyGames


def make_vector_env(
    num_envs: int = 1,
    max_episode_steps: int | None = None,
    disable_env_checker: bool | None = None,
    **settings: Any,
) -> VectorEnv[Any, Any, Any]:
    """Ranks, a bias and a step limit are left to Gymnasium's own loop over single environments."""
    model, has_limit = MinesweeperEnv(**settings), max_episode_steps not in (None, -1)
    if rule_of(model._game.deal).shows_counts and not model._game.bias and not has_limit:
        return MinesweeperVectorEnv(num_envs, model)

    def single() -> gymnasium.Env[Any, Any]:
        env = MinesweeperEnv(**settings)
        return gymnasium.wrappers.TimeLimit(env, max_episode_steps or 0) if has_limit else env

    return _Looped([single] * num_envs)


class _Looped(SyncVectorEnv):
    def action_masks(self) -> Array:
        return np.array(self.call("action_masks"))


class MinesweeperVectorEnv(VectorEnv[Any, Any, Any]):
    """Many of the ``model``, with its observations, rewards and infos.

    The step after a game's end resets it.
    """

    def __init__(self, num_envs: int, model: MinesweeperEnv) -> None:
        self._games = ManyGames(num_envs, model._game.deal, model._game.rules)
        self.num_envs, self.render_mode = num_envs, model.render_mode
        self.metadata = model.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space, self.single_action_space = model.observation_space, model.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        #: As Gymnasium's own loop has them, but only to look at.
        self.envs = [_OneGame(self._games, game, model) for game in range(num_envs)]
        self._wasted, self._has_ended = np.zeros(num_envs, np.int64), np.zeros(num_envs, bool)

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """``seed`` is a list, or the first of consecutive ones. The option ``reset_mask`` picks the games."""
        games = np.flatnonzero((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if seed is not None:
            seeds = seed if np.ndim(seed) else range(seed, seed + self.num_envs)
            for game in games.tolist():
                gymnasium.Env.reset(self.envs[game], seed=seeds[game])
        self._restart(games)
        return self._seen()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        games, cells, size = self._games, np.asarray(actions, np.int64), self._games.shown.shape[1]
        if cells.shape != (self.num_envs,) or cells.min() < 0 or cells.max() >= size:
            raise IllegalMoveError(f"give {self.num_envs} actions, each from 0 to {size - 1}")
        is_live, before = ~self._has_ended, games.progress
        self._restart(np.flatnonzero(self._has_ended))
        is_legal = games.open(is_live, cells)
        self._wasted += is_live & ~is_legal
        rewards = np.where(is_legal, games.progress - before + (games.state == WON), 0.0)
        terminated, truncated = games.state >= WON, self._wasted >= size
        self._has_ended = terminated | truncated
        observations, infos = self._seen()
        return observations, rewards, terminated, truncated, infos

    def action_masks(self) -> Array:
        """For each game, True for each action that opens a hidden cell."""
        return self._games.shown == HIDDEN

    def call(self, name: str, *arguments: Any, **options: Any) -> tuple[Any, ...]:
        """Each game's attribute or, if that is a method, its result."""
        found = [getattr(env, name) for env in self.envs]
        return tuple(value(*arguments, **options) if callable(value) else value for value in found)

    get_attr = call

    def render(self) -> Any:
        return self.call("render")

    def _seen(self) -> tuple[Array, dict[str, Any]]:
        games = self._games
        infos = {
            "action_mask": self.action_masks().view(np.int8),
            "state": STATES[games.state],
            "progress": games.progress,
        }
        present = {f"_{name}": np.ones(self.num_envs, bool) for name in infos}
        return games.grids(games.shown).copy(), infos | present

    def _restart(self, games: Array) -> None:
        self._games.restart(games, [self.envs[game].np_random.integers(SEEDS) for game in games.tolist()])
        self._wasted[games], self._has_ended[games] = 0, False


class _OneGame(gymnasium.Env[Array, Any]):
    """One game's dice, and a view of its board."""

    def __init__(self, games: ManyGames, game: int, model: MinesweeperEnv) -> None:
        self._games, self._game = games, game
        self.metadata, self.render_mode = model.metadata, model.render_mode
        self.observation_space, self.action_space = model.observation_space, model.action_space

    def action_masks(self) -> Array:
        return self._games.shown[self._game] == HIDDEN

    def render(self) -> Any:
        return str(self._games.board(self._game)) if self.render_mode == "ansi" else None

    def step(self, *_: Any, **__: Any) -> Any:
        raise IllegalMoveError('to step or reset one game alone, give make_vec vectorization_mode="sync"')

    reset = step
