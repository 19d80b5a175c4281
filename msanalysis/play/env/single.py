"""The Gymnasium environment for one game."""

from typing import Any

import gymnasium
import numpy as np

from ...model.cells import HIDDEN, Array
from ...model.dealing import Deal
from ...model.errors import IllegalMoveError, MinesweeperError
from ..game import Game

_SEED_BITS = 53


def draw_seed(dice: np.random.Generator) -> int:
    """The next game's seed."""
    if isinstance(bits := dice.bit_generator, np.random.PCG64):
        # Gymnasium's own dice. This is the number that `integers` would give, in a third of the time.
        return bits.random_raw() >> (64 - _SEED_BITS)
    return int(dice.integers(1 << _SEED_BITS))


def refuse_options(options: dict[str, Any] | None, known: tuple[str, ...], advice: str) -> None:
    if unknown := [name for name in options or {} if name not in known]:
        takes = f"the options {', '.join(known)}" if known else "no options"
        raise MinesweeperError(f"reset takes {takes} here, not {unknown[0]!r}; {advice}")


class MinesweeperEnv(gymnasium.Env[Array, Any]):
    """One game. An observation is the grid of clues, with 10 for hidden. Action ``row * cols + col`` opens.

    The reward is the share of safe cells that the move opens, and 1 more for a win. An action that the mask
    forbids changes nothing, and the episode is truncated after as many of those as there are cells.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        rules: str = "classic",
        rows: int = 9,
        cols: int = 9,
        mines: int = 10,
        first: str = "opening",
        bias: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        self.deal, self.rules, self.bias = Deal(rows, cols, mines, first), rules, bias
        self._game = Game(self.deal, rules, bias=bias)
        self._wasted = 0
        self.render_mode = render_mode
        self.observation_space = gymnasium.spaces.Box(0, HIDDEN, (rows, cols), np.uint8)
        self.action_space = gymnasium.spaces.Discrete(rows * cols)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """The ``options`` ``mines``, ``first`` and ``bias`` hold for this game only."""
        deal, bias = self.deal, self.bias
        if options:
            refuse_options(options, ("mines", "first", "bias"), "the size and the rules are set by make()")
            deal = Deal(
                deal.rows, deal.cols, options.get("mines", deal.mines), options.get("first", deal.first)
            )
            bias = options.get("bias", bias)
        super().reset(seed=seed)
        self._game = Game(deal, self.rules, seed=draw_seed(self.np_random), bias=bias)
        self._wasted = 0
        return self._seen()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        game, before = self._game, self._game.progress
        if not self.action_space.contains(np.int64(action)):
            raise IllegalMoveError(f"action {action} is off the board")
        try:
            game.open(divmod(int(action), game.deal.cols))
            reward = game.progress - before + (game.state == "won")
        except IllegalMoveError:
            self._wasted, reward = self._wasted + 1, 0.0
        observation, info = self._seen()
        return observation, reward, game.over, self._wasted >= observation.size, info

    def action_masks(self) -> Array:
        """True for each action that opens a hidden cell."""
        return self._game.board.hidden.ravel()

    def render(self) -> Any:
        return str(self._game.board) if self.render_mode == "ansi" else None

    def _seen(self) -> tuple[Array, dict[str, Any]]:
        game = self._game
        info = {
            "action_mask": self.action_masks().astype(np.int8),
            "state": game.state,
            "progress": game.progress,
        }
        return game.board.to_array().copy(), info


def env_id(rules: str) -> str:
    return f"msanalysis/{rules.capitalize()}-v0"
