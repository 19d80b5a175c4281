"""Plays out a recording of the mouse, and checks it against the result and open cells in its file."""

from dataclasses import dataclass, field

from ...model.board import Layout
from ...model.cells import HIDDEN, Cell, check_size, where
from ...model.errors import BoardError
from ...model.game_rules import REFEREED
from ...model.replay import Replay
from .mouse import Event, Mouse, Settings

MOST_BYTES = 5_000_000
CHEAT = 2
# EVF and RMV number their modes alike. Those that are left out chord or flag by themselves.
_RULES_OF_MODES = {
    **dict.fromkeys([0, 1, CHEAT, 3, 4, 5, 65535], "classic"),
    **dict.fromkeys([6, 7, 8], REFEREED),
    **dict.fromkeys([9, 10], "lenient"),
}
_CANNOT_FOLLOW = "it is cut off, or was played by rules that we cannot follow"


@dataclass
class Recording:
    """A game's layout and mouse events, with any ``result``, ``seconds`` and ``opened`` that its file states.

    A game that ``may_cheat`` can have settings that its file does not name, such as extra lives.
    """

    layout: Layout
    events: list[Event]
    settings: Settings = field(default_factory=Settings)
    rules: str = "classic"
    result: str | None = None
    seconds: float | None = None
    opened: set[Cell] = field(default_factory=set)
    may_cheat: bool = False
    played_at: float | None = None

    def set_mode(self, mode: int) -> None:
        if mode not in _RULES_OF_MODES:
            raise BoardError(f"this game's mode, {mode}, chords or flags by itself or is unknown to us")
        self.rules, self.may_cheat = _RULES_OF_MODES[mode], mode == CHEAT

    def follow(self) -> Replay:
        clicks = tuple(Mouse(self.layout.rows, self.layout.cols, self.settings).follow(self.events))
        actions = tuple(action for click in clicks for action in click.actions)
        stops = not self.settings.openings_take_flags
        return Replay(self.layout, actions, self.rules, stops, self.seconds, clicks, played_at=self.played_at)

    def replay(self) -> Replay:
        replay = self.follow()
        ending = replay.ending
        if not replay.actions:
            raise BoardError("this replay has no clicks; is it cut off?")
        if self.result not in (None, ending.result):
            stated = f"this replay says that the game was {self.result}"
            raise BoardError(f"{stated}, but its clicks leave it {ending.result}: {_CANNOT_FOLLOW}")
        # After a loss, programs differ in what else they show.
        ours = set(where(ending.board.to_array() < HIDDEN))
        if self.opened and ending.result != "lost" and self.opened != ours:
            raise BoardError(f"this replay opens other cells than its clicks do: {_CANNOT_FOLLOW}")
        if self.may_cheat and ending.result == "lost" and _goes_on(replay):
            raise BoardError("this game went on after a mine was hit, which we cannot follow")
        return replay


def _goes_on(replay: Replay) -> bool:
    *_, last = replay.moves()
    return (replay.actions[-1].time or 0) > (last.action.time or 0)


def layout_of(rows: int, cols: int, mines: list[Cell]) -> Layout:
    check_size(rows, cols)
    cells = bytearray(rows * cols)
    for row, col in mines:
        if not (0 <= row < rows and 0 <= col < cols) or cells[row * cols + col]:
            raise BoardError("this replay is damaged: a mine is off the board, or is listed twice")
        cells[row * cols + col] = 1
    return Layout(rows, cols, bytes(cells))
