"""Saved games of Simon Tatham's Mines: lines of ``KEY:LENGTH:VALUE``."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..model.board import Layout
from ..model.errors import BoardError
from ..model.replay import Action, Replay
from . import tatham
from .options import Entry, NotABoardError, ReadOptions

_RECORD = re.compile(r"(\w+) *:([0-9]{1,9}):(.*)")
_MOVE = re.compile(r"([OFC])([0-9]{1,4}),([0-9]{1,4})")
_ACTIONS = {"O": "open", "F": "flag", "C": "chord"}
_STATES = ("MOVE", "SOLVE", "RESTART")


class _Record(NamedTuple):
    key: str
    value: str
    line: int


def sniff(head: bytes) -> bool:
    return head.removeprefix("\ufeff".encode()).lstrip().startswith(b"SAVEFILE")


def read(data: bytes, options: ReadOptions) -> Entry:
    records = list(_records(data.decode("utf-8-sig", "replace")))
    values = {record.key: record.value for record in records}
    if values.get("GAME", "Mines") != "Mines":
        raise NotABoardError(f"this is a saved game of {values['GAME'][:20]!r}, not of Mines")
    states = [record for record in records if record.key in _STATES]
    counts = [values.get(key, "") for key in ("NSTATES", "STATEPOS")]
    if not (
        {"PARAMS", "DESC"} <= values.keys() and all(re.fullmatch("[0-9]{1,9}", count) for count in counts)
    ):
        raise BoardError("this saved game is cut off, or lacks PARAMS, DESC, NSTATES or STATEPOS")
    if not 1 <= int(counts[1]) <= int(counts[0]) == len(states) + 1:
        raise BoardError(
            f"this saved game is cut off or damaged: it has {len(states)} of {int(counts[0]) - 1} moves"
        )
    layout = tatham.read(f"{values.get('CPARAMS', values['PARAMS'])}:{values['DESC']}")
    # The moves after STATEPOS were undone.
    actions, notes = _actions(states[: int(counts[1]) - 1], layout)
    if not actions:
        return Entry(board=layout, notes=notes)
    # An ID's start opens by itself. Where the player's first click made the layout, that click is a move too.
    opening = [Action("open", layout.index(layout.start))] if layout.start else []
    return Entry(game=Replay(layout, (*opening, *actions), saved=True), notes=notes)


def _records(text: str) -> Iterator[_Record]:
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip():
            found = _RECORD.fullmatch(line.lstrip())
            if not found or len(found[3].rstrip().encode()) != int(found[2]):
                raise BoardError("this line of the saved game is damaged or cut off", number)
            yield _Record(found[1], found[3].rstrip(), number)


def _actions(states: list[_Record], layout: Layout) -> tuple[list[Action], list[str]]:
    actions: list[Action] = []
    notes: list[str] = []
    for key, value, line in states:
        if key == "SOLVE":
            return actions, [*notes, f"the game was given up at line {line}, and is read up to there"]
        if key == "RESTART":
            actions, notes = [], [f"the game was restarted at line {line}, and is read from there"]
            continue
        for move in value.rstrip(";").split(";"):
            if (
                not (found := _MOVE.fullmatch(move))
                or int(found[2]) >= layout.cols
                or int(found[3]) >= layout.rows
            ):
                raise BoardError(f"{move[:20]!r} is no move on this board", line)
            actions.append(Action(_ACTIONS[found[1]], int(found[3]) * layout.cols + int(found[2])))
    return actions, notes
