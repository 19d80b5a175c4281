"""Reading the text or the file of a request, in a worker process; and the installed puzzles."""

import base64
import binascii
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import resources
from itertools import islice
from pathlib import PurePath

from ..analysis.checking import check, likeliest_start, no_guess_starts
from ..formats import parse
from ..formats.fields import GRADING, Fields, is_json
from ..formats.options import Entry, ReadOptions
from ..formats.sources import read_stream
from ..model.board import Board, Layout
from ..model.budget import Budget
from ..model.cells import label
from ..model.errors import BoardError, BudgetError
from ..model.level import AnyBoard, Level
from ..model.words import plain
from ..render.picture import data_url
from ..render.records import cells_record
from .schemas.basics import MOST_GAME_SIDE, MOST_IN_FILE, MOST_SIDE, Playable, Puzzle, ReadRequest
from .schemas.boards import ReadAnswer
from .schemas.games import Pack
from .translating import check_side, from_board, from_playable
from .wording import for_the_page

_MOST_NOTES = 5


def entries_in(request: ReadRequest) -> Iterator[Entry]:
    """The boards in a request from its ``number`` on, and the errors that stand in place of any."""
    try:
        data = base64.b64decode(request.text, validate=True) if request.base64 else request.text.encode()
    except (binascii.Error, ValueError):
        raise BoardError("the text is not Base64") from None
    entries = read_stream(plain(request.name), io.BytesIO(data), ReadOptions(hidden=request.hidden))
    found = islice((entry for entry in entries if entry.board or entry.error), request.number - 1, None)
    yield next(found, None) or Entry(error=BoardError("no board found"))
    yield from found


def _board_of(entry: Entry) -> AnyBoard:
    if entry.error:
        raise entry.error
    assert entry.board is not None
    return entry.board


def read(request: ReadRequest, seconds: float) -> ReadAnswer:
    entry, *more = islice(entries_in(request), 2)
    board = _board_of(entry)
    check_side(board, MOST_SIDE)
    notes, playable, moment, budget = [*entry.notes], Playable(), None, Budget(seconds)
    if more:
        notes.append("there are several boards, and this is the first")
    if isinstance(board, Layout):
        board = _with_start(board, budget)
    if not isinstance(board, Board):
        if max(board.rows, board.cols) <= MOST_GAME_SIDE:
            playable = from_playable(board)
        else:
            notes.append(
                f"past {MOST_GAME_SIDE} cells a side, this page keeps only the position that it shows"
            )
        board, moment = _position_to_show(board, budget)
        notes.append(moment)
    return ReadAnswer(
        position=from_board(board),
        notes=[for_the_page(plain(note)) for note in notes],
        layout=playable.layout,
        level=playable.level,
        picture=data_url(entry.picture.pixels) if entry.picture else None,
        unsure=cells_record(entry.unsure),
        assumed_mines=entry.assumed_mines,
        is_game=entry.game is not None,
        moment=moment,
        fields=_lasting_fields(entry),
    )


def _lasting_fields(entry: Entry) -> Fields:
    """The file's own fields, such as its author, without those that an edit could make untrue."""
    stale = (*GRADING, "bbbv", "unsure")
    return {str(name): value for name, value in entry.fields.items() if name not in stale and is_json(value)}


def _with_start(layout: Layout, budget: Budget) -> Layout:
    if layout.start is not None:
        return layout
    return replace(layout, start=[*no_guess_starts(layout, budget)[0], likeliest_start(layout)][0])


def _position_to_show(board: Layout | Level, budget: Budget) -> tuple[Board, str]:
    """A level's start, or a layout at its first forced guess or else its first click; and a note on it."""
    if isinstance(board, Level):
        return board.position, "this is a level, and here it is at its start"
    assert board.start is not None
    result, about = check(board, budget=budget.seconds), f"this is a layout, and from {label(board.start)}"
    if result.verdict == "no-guess":
        return board.position(), f"{about} it needs no guess; here it is after the first click"
    return result.position, f"{about} it needs a guess; here logic gives out"


def pack(request: ReadRequest, seconds: float) -> Pack:
    """Every board in a file that can be played. It is refused only if there is none."""
    entries, budget = list(islice(entries_in(request), MOST_IN_FILE + 1)), Budget(seconds)
    boards, faults = [], []
    for entry in entries[:MOST_IN_FILE]:
        try:
            boards.append(_playable(entry, budget))
        except BoardError as error:
            faults.append(error)
    is_game = entries[0].game is not None
    if not boards and not is_game:
        raise faults[0]
    notes = [f"left out {for_the_page(plain(str(fault)))}" for fault in faults[:_MOST_NOTES]]
    notes += [f"left out {len(faults) - _MOST_NOTES:,} more"] if faults[_MOST_NOTES:] else []
    notes += [f"only the first {MOST_IN_FILE} boards are taken"] if entries[MOST_IN_FILE:] else []
    title = entries[0].pack and entries[0].pack.title
    return Pack(
        title=plain(title or PurePath(request.name).stem)[:200], boards=boards, notes=notes, is_game=is_game
    )


def _playable(entry: Entry, budget: Budget) -> Playable:
    board = _board_of(entry)
    if isinstance(board, Board):
        cause = "this is a position, and only a layout or a level can be played; Analyse takes positions"
        raise BoardError(f"{entry.source}: {cause}" if entry.source else cause)
    check_side(board, MOST_GAME_SIDE)
    if isinstance(board, Layout):
        try:
            board = _with_start(board, budget)
        except BudgetError:
            board = replace(board, start=likeliest_start(board))
    return from_playable(board)


def puzzles() -> list[Puzzle]:
    """Lists the installed puzzles with their text, so that no request ever has to name a file."""
    root, found = resources.files("msanalysis_puzzles"), []
    folders = sorted((item for item in root.iterdir() if item.is_dir()), key=lambda item: item.name)
    for folder in [root, *folders]:
        for item in sorted(folder.iterdir(), key=lambda item: item.name):
            if item.name.endswith(".txt"):
                with suppress(BoardError):
                    text, stem = item.read_text("utf-8"), item.name.removesuffix(".txt")
                    name = stem if folder is root else f"{folder.name}/{stem}"
                    found.append(Puzzle(name=name, title=parse(text).title, text=text))
    return found


def packs() -> list[Puzzle]:
    """The installed packs of levels, one for each variant."""
    items = sorted((resources.files("msanalysis_puzzles") / "levels").iterdir(), key=lambda item: item.name)
    return [
        Puzzle(name=item.name.removesuffix(".json"), title=None, text=item.read_text("utf-8"))
        for item in items
        if item.name.endswith(".json")
    ]
