"""Our own game record: JSON with a game's settings, its moves, and each layout that was drawn.

Because it holds the layouts, a record replays the same even if the random number generator changes.
Version 2 adds a variant, with its holes and lies, and a level. A game with neither is written as version 1.
"""

import json
import re
from dataclasses import replace
from typing import Any, NamedTuple

from ...model.board import Layout
from ...model.boundary import as_cell, as_whole, index_on
from ...model.dealing import Deal
from ...model.errors import BoardError, MinesweeperError
from ...model.game_rules import BAYESWEEPER, check_rules
from ...model.level import Level
from ...model.replay import Action, Playback, Replay
from ...model.variant import Variant
from .. import json_levels, jsonboard
from ..options import ReadOptions
from ..typed.other_rules import variant_words
from ..typed.sheets import Sheet
from ..variants import variant_of

FORMAT, VERSION = "msanalysis-game", 2
MOST_BYTES = 100_000_000

_TO_TEXT, _FROM_TEXT = bytes.maketrans(b"\0\1", b".*"), bytes.maketrans(b".*", b"\0\1")
_TO_SIGNS, _FROM_SIGNS = bytes.maketrans(b"\0\1", b"-+"), bytes.maketrans(b"-+", b"\0\1")
_TYPE_NAMES = {
    int: "a whole number",
    float: "a number",
    str: "text",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class GameRecord(NamedTuple):
    """A saved game: its settings, its moves, and its ``state`` (ready, playing, won or lost)."""

    deal: Deal
    rules: str
    seed: Any
    number: int
    bias: float
    no_guess: bool
    state: str
    actions: list[Action]
    lies: bytes = b""
    level: Level | None = None

    def to_dict(self) -> dict[str, Any]:
        deal, moves = self.deal, []
        for action in self.actions:
            move = {"action": action.kind, "cell": [place + 1 for place in divmod(action.cell, deal.cols)]}
            layout = {"layout": action.layout.translate(_TO_TEXT).decode()} if action.layout else {}
            moves.append(move | layout)
        board: dict[str, Any] = {
            "rows": deal.rows,
            "cols": deal.cols,
            "mines": deal.mines,
            "first": deal.first,
        }
        board |= {"start": [deal.start[0] + 1, deal.start[1] + 1]} if deal.start else {}
        variant = {} if deal.variant.is_standard_or_ranked else self._variant_fields()
        variant |= {"level": jsonboard.to_dict(self.level)} if self.level else {}
        dealing = {"seed": self.seed, "number": self.number, "bias": self.bias, "no_guess": self.no_guess}
        header = {"format": FORMAT, "version": VERSION if variant else 1, "rules": self.rules}
        return {**header, **board, **variant, **dealing, "state": self.state, "moves": moves}

    def _variant_fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"variant": str(self.deal.variant)}
        if holes := self.deal.variant.holes:
            fields["holes"] = [[row + 1, col + 1] for row, col in sorted(holes)]
        return fields | ({"lies": self.lies.translate(_TO_SIGNS).decode()} if self.lies else {})

    def replay(self, layout: bytes) -> Replay:
        mines = Layout(self.deal.rows, self.deal.cols, layout, variant=self.deal.variant, lies=self.lies)
        return Replay(mines, tuple(self.actions), self.rules, saved=True, is_ours=True, level=self.level)


def sniff(head: bytes) -> bool:
    return b"{" in head[:100] and bool(re.search(rb'"format"\s*:\s*"%s"' % FORMAT.encode(), head))


def read(data: bytes, options: ReadOptions) -> Replay:
    record = parse(data, options)
    if record.level:
        raise BoardError("this is a game on a level, which only msa play --replay takes up")
    if (layout := next((action.layout for action in record.actions if action.layout), None)) is None:
        raise BoardError("this game has no move yet, and so no layout")
    return record.replay(layout)


def parse(text: bytes, options: ReadOptions) -> GameRecord:
    """Reads a record. Raises BoardError unless its moves are legal and lead to the state that it gives."""
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise BoardError(f"this is no game record, or it is cut off: {error.msg}", error.lineno) from None
    except (ValueError, RecursionError):
        raise BoardError("this is no game record") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise BoardError("this is no game record; msa play --record FILE writes one")
    if isinstance(version := data.get("version"), int | float) and version > VERSION:
        raise BoardError(f"this is version {version} of the format; upgrade msanalysis to read it")
    words = variant_words(data.get("variant"))
    variant, place = (
        variant_of(words, None, ReadOptions(variant=options.variant if words else None)),
        "its settings",
    )
    try:
        record = _settings(data, variant)
        if "level" in data:
            record = record._replace(level=_level(_field(data, "level", dict), record))
        # Until the first click brings a layout, any with the right number of mines will do.
        stand_in = replace(record.deal, first="safe", variant=record.deal.variant.without_placements)
        playback = Playback(record._replace(deal=stand_in).replay(stand_in.layout(0).cells))
        for number, move in enumerate(_field(data, "moves", list), 1):
            place = f"move {number}"
            record.actions.append(_play_move(move, record, playback))
        place, state = "its end", playback.result
        if state == "unfinished":
            state = "playing" if playback.state.has_begun else "ready"
        if data.get("state", state) != state:
            raise MinesweeperError(f"it says {data['state']!r:.20}, but its moves leave the game {state}")
    except MinesweeperError as error:
        raise BoardError(f"this game record is damaged at {place}: {error}") from None
    return record._replace(state=state)


def _field(data: Any, name: str, *types: type) -> Any:
    if not isinstance(data, dict) or type(data.get(name)) not in types:
        raise MinesweeperError(f'"{name}" must be {_TYPE_NAMES[types[0]]}')
    return data[name]


def _settings(data: dict[str, Any], variant: Variant) -> GameRecord:
    rules = _field(data, "rules", str)
    # A record from another program may leave out what only matters for dealing.
    first = "opening" if rules in BAYESWEEPER else "safe"
    data = {"first": first, "clues": "classic", "seed": 0, "number": 0, "bias": 0, "no_guess": False} | data
    data = {"holes": [], "lies": ""} | data
    names = "version", "rows", "cols", "mines", "number"
    _, rows, cols, mines, number = (as_whole(_field(data, name, int, float), f'"{name}"') for name in names)
    seed, bias = _field(data, "seed", int, float, str), _field(data, "bias", float, int)
    no_guess = _field(data, "no_guess", bool, int)
    holes = [as_cell(hole, "a hole") for hole in _field(data, "holes", list)]
    variant = variant.with_holes((row - 1, col - 1) for row, col in holes)
    if (clues := _field(data, "clues", str)) != "classic":
        variant = variant.with_clues(clues)
    row, col = as_cell(data.get("start", (0, 0)), '"start"')
    start = (row - 1, col - 1) if "start" in data else None
    deal = Deal(rows, cols, mines, _field(data, "first", str), start, variant=variant)
    deal = check_rules(deal, rules, bias, no_guess)
    lies = _field(data, "lies", str)
    if lies.strip("+-") or len(lies) != (deal.size if variant.rule.tells_lies else 0):
        raise MinesweeperError('"lies" must be + or - for each cell, and only under the liar rule')
    return GameRecord(
        deal, rules, seed, number, bias, no_guess, "ready", [], lies.encode().translate(_FROM_SIGNS)
    )


def _level(data: dict[str, Any], record: GameRecord) -> Level:
    deal = record.deal
    entry = json_levels.read(data, Sheet(), ReadOptions(variant=deal.variant))
    if not isinstance(level := entry.board, Level):
        raise MinesweeperError(f"its level cannot be read: {entry.error}")
    is_as_dealt = (level.rows, level.cols, level.layout.mines) == (deal.rows, deal.cols, deal.mines)
    if not is_as_dealt or level.variant != deal.variant or record.rules in BAYESWEEPER:
        raise MinesweeperError("its level does not fit its other settings")
    return level


def _play_move(move: Any, record: GameRecord, playback: Playback) -> Action:
    """Reads one move, and makes it."""
    deal, kind, cell = record.deal, _field(move, "action", str), _field(move, "cell", list)
    if playback.result != "unfinished":
        raise MinesweeperError("the game is over")
    if kind not in ("open", "flag", "chord"):
        raise MinesweeperError('"action" must be open, flag or chord')
    is_first, text = not playback.state.has_begun and kind != "flag", ""
    if is_first or "layout" in move:
        if kind == "flag" or not (is_first or record.rules in BAYESWEEPER):
            raise MinesweeperError("these rules draw no new layout there")
        text = _field(move, "layout", str)
        if len(text) != deal.size or text.strip(".*") or text.count("*") != deal.mines:
            raise MinesweeperError(f"its layout is not {deal.size} cells with {deal.mines} mines")
        record.replay(text.encode().translate(_FROM_TEXT))  # refuses a layout that the variant does not allow
    row, col = as_cell(cell, '"cell"')
    index = index_on((row - 1, col - 1), deal.rows, deal.cols)
    playback.apply(action := Action(kind, index, layout=text.encode().translate(_FROM_TEXT)))
    if is_first and playback.result == "lost":
        raise MinesweeperError("the first click is on a mine")
    return action
