"""The Gymnasium environment for one game."""

import warnings
from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np

from ...model.boundary import as_whole
from ...model.budget import DEFAULT_SECONDS
from ...model.cells import Array
from ...model.dealing import Deal
from ...model.errors import IllegalMoveError, MinesweeperError, MinesweeperWarning
from ...model.variant import Variant
from ...rules.loading import load_variant
from ..fixed_boards import Boards, fixed_layouts
from ..game import Game
from ..practice import laid_out
from .observations import Encoding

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

    A clue that is no single digit has the code that ``clue_codes`` gives it. With ``boards``, each episode is
    one of those layouts, from its start, and they set the size, the mines and the variant.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        rules: str = "classic",
        rows: int = 9,
        cols: int = 9,
        mines: int = 10,
        first: str = "",
        bias: float = 0.0,
        render_mode: str | None = None,
        variant: Variant | str | None = None,
        boards: Boards | None = None,
    ) -> None:
        self.rules, self.bias, self.render_mode = rules, bias, render_mode
        chosen = load_variant(variant)
        self.boards = (
            [] if boards is None else fixed_layouts(boards, rules, bias, chosen if variant else None)
        )
        if len({(board.rows, board.cols, str(board.variant)) for board in self.boards}) > 1:
            raise MinesweeperError("an environment's boards must all have one size and one variant")
        if self.boards:
            self._game = laid_out(self.boards[0], rules, DEFAULT_SECONDS)
        else:
            self._game = Game(Deal(rows, cols, mines, first, variant=chosen), rules, bias=bias)
        deal = self.deal = self._game.deal
        if not self.boards and (caveat := deal.caveat()):
            warnings.warn(caveat, MinesweeperWarning, stacklevel=2)
        self._encoding = Encoding(deal.variant, {deal.geometry, *(board.geometry for board in self.boards)})
        self.clue_codes = self._encoding.code_of
        self._wasted = 0
        highest, dtype = self._encoding.highest, self._encoding.dtype.type
        self.observation_space = gymnasium.spaces.Box(0, highest, (deal.rows, deal.cols), dtype)
        self.action_space = gymnasium.spaces.Discrete(deal.size)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """The ``options`` ``mines``, ``first`` and ``bias`` hold for this game only.

        With fixed boards, the one option is ``board``, a number from 0. Without it, one is drawn by chance.
        """
        known = ("board",) if self.boards else ("mines", "first", "bias")
        refuse_options(options, known, "the size and the rules are set by make()")
        super().reset(seed=seed)
        self._game = (self._fixed_game if self.boards else self._dealt_game)(options or {})
        self._wasted = 0
        return self._seen()

    def _dealt_game(self, options: dict[str, Any]) -> Game:
        deal = self.deal
        if options:
            deal = replace(
                deal, mines=options.get("mines", deal.mines), first=options.get("first", deal.first)
            )
        return Game(deal, self.rules, seed=draw_seed(self.np_random), bias=options.get("bias", self.bias))

    def _fixed_game(self, options: dict[str, Any]) -> Game:
        number = as_whole(options.get("board", self.np_random.integers(len(self.boards))), "board")
        if not 0 <= number < len(self.boards):
            raise MinesweeperError(f"the boards are numbered from 0 to {len(self.boards) - 1}, not {number}")
        game = laid_out(self.boards[number], self.rules, DEFAULT_SECONDS, number=number)
        game.open(game.deal.start_cell)
        return game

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
        return self._encoding.of(game.board), info | ({"board": game.number} if self.boards else {})


def env_id(rules: str) -> str:
    return f"msanalysis/{rules.capitalize()}-v0"
