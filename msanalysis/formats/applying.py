"""Applies the read options to a board from any format. An option with no effect gets a note or an error."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from ..model.board import Board, Layout
from ..model.cells import FLAG, MINE, Cell, is_clue
from ..model.errors import BoardError
from ..model.fitting import layout_behind, wrong_clues
from ..model.level import AnyBoard, Level
from ..model.replay import Replay
from .fields import GRADING
from .options import Entry, ReadOptions, Rereading
from .variants import LIES_BY_CHANCE, variant_of

Read = AnyBoard | Replay | Entry
# One of several boards in a file: the line where it starts, and a call that reads it.
Part = tuple[int, Callable[[], Read]]


def as_entry(read: Read) -> Entry:
    if isinstance(read, Entry):
        return read
    return Entry(game=read) if isinstance(read, Replay) else Entry(board=read)


def finish(read: Read, options: ReadOptions) -> Entry:
    """Wraps what a reader returned in an Entry, and applies the options to it."""
    entry = as_entry(read)
    if options.are_defaults and not entry.game:
        return entry
    board = _board_of_game(entry.game, options) if entry.game else entry.board
    assert board is not None
    if isinstance(board, Level):
        return _finish_level(board, entry, options)
    as_read = board
    if options.clues or options.variant:
        board = _with_variant(board, entry, options)
    if options.mines is not None and board.mines not in (None, options.mines):
        entry.notes.append(f"the board's own total of {board.mines} stands, and --mines is ignored")
    if isinstance(board, Board):
        board = _finish_position(board, options, entry)
    if isinstance(board, Layout):
        if options.kind == "position":
            raise BoardError("this is a layout, so --kind position cannot apply; leave it out")
        board = replace(board, start=options.start) if options.start else board
    entry.board = board
    if options.kind == "level":
        entry.board = as_level(board)
    entry.notes += [f"{option} has no effect on this board" for option in _unused_options(entry, options)]
    if isinstance(board, Board) and options.trust_flags:
        others = [Rereading(advice, other.trusting_flags()) for advice, other in entry.rereadings]
        entry.rereadings = [Rereading("its flags are not trusted: leave out --trust-flags", board), *others]
        entry.board = board.trusting_flags()
    if entry.board != as_read and (stale := [name for name in GRADING if entry.fields.pop(name, None)]):
        entry.notes.append(f"left out the {' and '.join(stale)}, since the options change the board")
    return entry


def _finish_level(level: Level, entry: Entry, options: ReadOptions) -> Entry:
    """Applies the options to a level's start. ``kind`` may ask for just that, or for just its mines."""
    if options.kind == "layout":
        entry.notes.append("read only the level's mines, and left out its open cells and its blanks")
        entry.fields = {name: value for name, value in entry.fields.items() if name not in GRADING}
        return finish(replace(entry, board=level.layout), options)
    entry = finish(replace(entry, board=level.position), replace(options, kind="position", start=None))
    assert isinstance(entry.board, Board)
    if options.kind != "position":
        entry.board = level if entry.board is level.position else replace(level, position=entry.board)
    return entry


def as_level(board: Board | Layout, opened: Iterable[Cell] = ()) -> Level:
    """A layout that was asked for as a level. Refuses a position, which has no solution."""
    if isinstance(board, Board):
        raise BoardError("this is a position; a level also has a line 'solution:', with a grid under it")
    return Level.of(board, opened)


def _with_variant(board: Board | Layout, entry: Entry, options: ReadOptions) -> Board | Layout:
    if options.variant is None:
        variant = board.variant.with_clues(options.clues or "classic")
    else:
        variant = variant_of(str(board.variant), None, options).with_holes(board.variant.holes)
    if variant != board.variant and entry.game:
        raise BoardError(f"this game was played with {board.variant} clues; leave out --clues and --variant")
    if variant != board.variant and entry.picture and variant.grid.shape != "square":
        raise BoardError(
            f"a screenshot is read as squares, so it cannot be {variant.grid.name}; type the board"
        )
    if variant != board.variant and variant.rule.tells_lies and isinstance(board, Layout):
        entry.notes.append(LIES_BY_CHANCE)
    return board if variant == board.variant else replace(board, variant=variant)


def _board_of_game(game: Replay, options: ReadOptions) -> Board | Layout:
    by_default = options.games_as_layouts and options.move is None
    if options.kind == "layout" or (options.kind is None and by_default):
        return game.ending.layout
    return game.position(options.move)


def _finish_position(board: Board, options: ReadOptions, entry: Entry) -> Board | Layout:
    if board.mines is None and options.mines is not None:
        board = replace(board, mines=options.mines)
    if options.kind == "layout" or (options.start and options.kind is None):
        if layout := solved_layout(board):
            return layout
        if options.kind == "layout":
            raise BoardError("this is a position that is not solved, so --kind layout cannot apply")
    if options.start:
        entry.doubt = "this is a position, so --start has no effect"
        entry.doubt += "; if it is a layout, name the symbol of its mines with --mine-symbol"
        entry.notes.append(entry.doubt)
    return board if options.cascade else replace(board, cascade=False)


def solved_layout(board: Board) -> Layout | None:
    """Returns a position's layout if every hidden cell in it must be a mine, and otherwise None."""
    codes = board.to_array()
    mines, variant = board.hidden | (codes == MINE), board.variant
    cells = mines.astype(np.uint8).tobytes()
    if wrong_clues(board, cells) or not variant.allows(board.geometry, cells):
        return None
    if board.mines is None:
        # Without a total, only a clue that counts it can make a cell a mine.
        is_forced = board.geometry.beside(is_clue(codes)) & variant.rule.shows_counts
        if (board.hidden & ~is_forced).any():
            return None
    elif board.mines != mines.sum():
        return None
    return replace(layout_behind(board, cells), title=board.title)


def _unused_options(entry: Entry, options: ReadOptions) -> list[str]:
    board, unused = entry.board, []
    if options.hidden is not None and not entry.has_symbols:
        unused.append("--hidden")
    if options.mine_symbol is not None and not entry.has_symbols:
        unused.append("--mine-symbol")
    if options.count_from is not None and not entry.has_pairs:
        unused.append("--count-from")
    if options.pairs and not entry.has_pairs:
        unused.append("--pairs")
    if options.trust_flags and not (isinstance(board, Board) and FLAG in board.cells):
        unused.append("--trust-flags")
    if not options.cascade and not (isinstance(board, Board) and board.variant.rule.changes):
        unused.append("--no-cascade")
    if options.move is not None and not (entry.game and isinstance(board, Board)):
        unused.append("--move")
    if options.size and not entry.picture:
        unused.append("--size")
    if options.crop and not entry.picture:
        unused.append("--crop")
    return unused
