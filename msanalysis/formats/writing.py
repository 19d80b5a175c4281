"""Writing a board in any format, and saying what that format cannot hold."""

from ..model.board import Board, Layout, as_position
from ..model.display import BLANK, FLAG, MINE
from ..model.errors import BoardError
from . import discord, jsonboard, mbf, puzzlink, tatham, text

# Each format that is written, and its usual file ending.
SUFFIXES = {
    "text": ".txt",
    "mine": ".mine",
    "tatham": ".txt",
    "puzzlink": ".txt",
    "mbf": ".mbf",
    "json": ".json",
    "discord": ".txt",
}


def check_format(format: str) -> None:
    if format not in SUFFIXES:
        raise BoardError(f"the formats written are {', '.join(SUFFIXES)}; not {format!r}")


def write(board: Board | Layout, format: str) -> tuple[bytes, list[str]]:
    """The bytes, and a note on each thing that was lost."""
    check_format(format)
    if format == "json":
        return jsonboard.write(board).encode(), []
    lost = ["the history of displays"] if isinstance(board, Board) and board.history else []
    if format == "text":
        return text.write(board).encode(errors="replace"), _notes(format, lost)
    if board.clues != "classic":
        raise BoardError(
            f"{format} cannot say that clues are ranked, and they would be read as counts; use text"
        )
    lost += ["the title"] if board.title else []
    if format in ("tatham", "mbf"):
        if not isinstance(board, Layout):
            raise BoardError(
                f"{format} holds a layout, and this is a position; msa sample draws layouts from it"
            )
        lost += ["the start"] if format == "mbf" and board.start else []
        return mbf.write(board) if format == "mbf" else tatham.write(board).encode(), _notes(format, lost)
    if format == "discord":
        lost += ["safe cells with no number"] if isinstance(board, Board) and BLANK in board.cells else []
        lost += ["the start, only what it opens"] if isinstance(board, Layout) and board.start else []
        lost += ["a position of only mines, which reads as a layout"] if set(board.cells) == {MINE} else []
        return discord.write(board).encode(), _notes(format, lost)
    lost += ["the layout, so this is its position after the first click"] if isinstance(board, Layout) else []
    position = as_position(board)
    if format == "mine":
        kinds = {MINE: "known mines, which become flags", BLANK: "safe cells with no number"}
    else:
        kinds = {MINE: "known mines", FLAG: "flags"}
        lost += ["the mine total"] if position.mines is not None else []
    lost += [kind for code, kind in kinds.items() if code in position.cells]
    return (text.write_mine if format == "mine" else puzzlink.write)(position).encode(), _notes(format, lost)


def _notes(format: str, lost: list[str]) -> list[str]:
    return [f"{format} cannot hold {thing}" for thing in lost]


def in_stream(data: bytes, format: str, previous: bytes, as_text: bool) -> bytes:
    """A written board as it follows another. MBF has no separator, so among others it is a line of hex."""
    if format == "mbf":
        return data.hex(" ").encode() + b"\n" if as_text else data
    if not previous or format not in ("text", "mine", "discord"):
        return data
    # After a grid three wide, --- might be taken for a row. The next header parts the boards anyway.
    return (b"---\n" if format == "text" and len(previous.split()[-1]) != 3 else b"\n") + data
