"""Saved games of Simon Tatham's Mines: lines of ``KEY:LENGTH:VALUE``."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from ..model.board import Layout
from ..model.cells import FLAG
from ..model.errors import BoardError
from ..model.replay import Action, Replay
from . import tatham
from .options import Entry, NotABoardError, ReadOptions

_RECORD = re.compile(r"(\w+) *:([0-9]{1,9}):(.*)")
_MOVE = re.compile(r"([OFC])([0-9]{1,4}),([0-9]{1,4})")
_DEATHS = re.compile(r"D([0-9]{1,9})")
_ACTIONS = {"O": "open", "F": "flag", "C": "chord"}
_STATES = ("MOVE", "SOLVE", "RESTART")


class _SaveLine(NamedTuple):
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
    has_counts = all(re.fullmatch("[0-9]{1,9}", count) for count in counts)
    if not (has_counts and {"PARAMS", "DESC"} <= values.keys()):
        raise BoardError("this saved game is cut off, or lacks PARAMS, DESC, NSTATES or STATEPOS")
    if not 1 <= int(counts[1]) <= int(counts[0]) == len(states) + 1:
        cause = f"it has {len(states)} of {int(counts[0]) - 1} moves"
        raise BoardError(f"this saved game is cut off or damaged: {cause}")
    layout = tatham.read(f"{values.get('CPARAMS', values['PARAMS'])}:{values['DESC']}")
    # The moves after STATEPOS were undone.
    states = states[: int(counts[1]) - 1]
    made, notes = _since_restart(states)
    # An ID's start opens by itself. PRIVDESC says that the player's first click made the layout: that click
    # is then a move like any other, until a restart.
    opens_itself = "PRIVDESC" not in values or any(state.key == "RESTART" for state in states)
    opening = [Action("open", layout.index(layout.start))] if layout.start and opens_itself else []
    moves = [_actions(state, layout) for state in made]
    if not moves:
        return Entry(board=layout, notes=notes)
    game = Replay(layout, (*opening, *chain.from_iterable(moves)), saved=True)
    if game.ending.result == "lost":
        game = _with_fatal_chord(game, [action.cell for action in moves[-1]])
    deaths = _DEATHS.match(values.get("UI", ""))
    undone = max(0, int(deaths[1]) - (game.ending.result == "lost")) if deaths else 0
    return Entry(game=replace(game, undone_deaths=undone), notes=notes)


def _records(text: str) -> Iterator[_SaveLine]:
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip():
            found = _RECORD.fullmatch(line.lstrip())
            if not found or len(found[3].rstrip().encode()) != int(found[2]):
                raise BoardError("this line of the saved game is damaged or cut off", number)
            yield _SaveLine(found[1], found[3].rstrip(), number)


def _since_restart(states: list[_SaveLine]) -> tuple[list[_SaveLine], list[str]]:
    made: list[_SaveLine] = []
    notes: list[str] = []
    for state in states:
        if state.key == "SOLVE":
            return made, [*notes, f"the game was given up at line {state.line}, and is read up to there"]
        if state.key == "RESTART":
            made, notes = [], [f"the game was restarted at line {state.line}, and is read from there"]
        else:
            made.append(state)
    return made, notes


def _actions(state: _SaveLine, layout: Layout) -> list[Action]:
    actions = []
    for move in state.value.rstrip(";").split(";"):
        found = _MOVE.fullmatch(move)
        if not found or int(found[2]) >= layout.cols or int(found[3]) >= layout.rows:
            raise BoardError(f"{move[:20]!r} is no move on this board", state.line)
        actions.append(Action(_ACTIONS[found[1]], int(found[3]) * layout.cols + int(found[2])))
    return actions


def _with_fatal_chord(game: Replay, hit: list[int]) -> Replay:
    """Finds the chords that could have ended the game. Mines saves a fatal chord as clicks on its mines."""
    *_, last = game.moves()
    seen, layout = last.before.cells, game.layout

    def would_hit_just_those(cell: int) -> bool:
        around = layout.geometry.neighbours(cell)
        is_met = seen[cell] == sum(seen[near] == FLAG for near in around)
        return is_met and {near for near in around if layout.cells[near] and seen[near] != FLAG} == set(hit)

    centres = list(filter(would_hit_just_those, layout.geometry.neighbours(hit[0])))
    if centres and len(hit) > 1:
        return replace(game, actions=(*game.actions[: -len(hit)], Action("chord", centres[0])))
    return replace(game, fatal_chords=tuple(divmod(centre, layout.cols) for centre in centres))
