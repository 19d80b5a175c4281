"""What a caller may say about boards that they do not say themselves, and what reading one gives."""

from dataclasses import dataclass, field, replace

from ..model.board import Board, Layout
from ..model.boundary import convert_fields
from ..model.errors import BoardError
from ..model.grid import Cell

MAX_BYTES = 10_000_000
READ_FORMATS = ("text", "mine", "pencil", "tatham", "puzzlink", "mbf", "json", "discord")


class NotABoardError(BoardError):
    """Nothing here even looks like a board. In a folder, that is a stray file and no fault."""


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    hidden: str | None = None
    mines: int | None = None
    start: Cell | None = None
    clues: str | None = None
    cascade: bool = True
    trust_flags: bool = False

    def __post_init__(self) -> None:
        convert_fields(self, wholes=("mines",), cells=("start",))
        if self.format not in (None, *READ_FORMATS):
            raise BoardError(f"the formats read are {', '.join(READ_FORMATS)}; not {self.format!r}")

    def apply(self, board: Board | Layout, notes: list[str]) -> Board | Layout:
        if self.mines is not None and board.mines not in (None, self.mines):
            notes.append(
                f"the board's own total of {board.mines} stands; --mines only supplies a missing one"
            )
        if self.clues and self.clues != board.clues:
            board = replace(board, clues=self.clues)
        if isinstance(board, Layout):
            return replace(board, start=self.start) if self.start else board
        if board.mines is None and self.mines is not None:
            board = replace(board, mines=self.mines)
        if not self.cascade:
            board = replace(board, cascade=False)
        return board.trusting_flags() if self.trust_flags else board


@dataclass
class Entry:
    """One board of a source, or the error that stood in its place. With neither, it is only a note."""

    source: str
    board: Board | Layout | None = None
    error: BoardError | None = None
    notes: list[str] = field(default_factory=list)

    def fingerprint(self) -> str:
        """Enough to tell that a later run has read the same."""
        return f"{self.source} {self.error} {self.board!r} {self.board and self.board.cells.hex()}"
