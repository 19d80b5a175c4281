"""The options for reading boards, and the results of reading and of writing one."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..batch.code import settings_of_variant
from ..model.board import Board
from ..model.boundary import convert_fields
from ..model.cells import Array, Cell, where
from ..model.errors import BoardError
from ..model.level import AnyBoard, Level
from ..model.replay import Replay
from ..model.variant import Variant, as_variant
from .fields import Fields

MAX_BYTES = 10_000_000
TOO_LARGE = f"the board is past the limit of {MAX_BYTES // 10**6} MB"
KINDS = ("layout", "position", "level")
PAIRS = ("row,col", "x,y")


class NotABoardError(BoardError):
    """The input does not even look like a board. In a folder, such a file is skipped."""


@dataclass(frozen=True)
class ReadOptions:
    """How to read boards. A game is read as a position, unless ``kind`` or ``games_as_layouts`` is set."""

    format: str | None = None
    hidden: str | None = None
    mines: int | None = None
    start: Cell | None = None
    clues: str | None = None
    variant: Variant | str | None = None
    cascade: bool = True
    trust_flags: bool = False
    kind: str | None = None
    mine_symbol: str | None = None
    move: int | None = None
    count_from: int | None = None  # 0 or 1: where the numbers in a list of cells begin
    pairs: str | None = None  # the order of the two numbers in such a list: one of PAIRS
    games_as_layouts: bool = False
    size: tuple[int, int] | None = None  # of a screenshot's board: rows, then columns
    crop: tuple[int, int, int, int] | None = None  # left, top, width and height, in pixels

    def __post_init__(self) -> None:
        from .registry import READ_FORMATS

        convert_fields(self, wholes=("mines", "move", "count_from"), cells=("start",))
        for name in ("hidden", "mine_symbol"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, str(getattr(self, name)))
        if self.variant is not None:
            object.__setattr__(self, "variant", as_variant(self.variant))
        if self.format not in (None, *READ_FORMATS):
            raise BoardError(f"the formats read are {', '.join(READ_FORMATS)}; not {self.format!r}")
        if self.size and min(self.size) < 1:
            raise BoardError("a board's size is at least 1x1")
        if self.count_from not in (None, 0, 1):
            raise BoardError(f"--count-from is 0 or 1, not {self.count_from}")
        if self.pairs not in (None, *PAIRS):
            raise BoardError(f"--pairs is {' or '.join(PAIRS)}, not {self.pairs!r}")
        if self.kind not in (None, *KINDS):
            raise BoardError(f"--kind is {' or '.join(KINDS)}, not {self.kind!r}")

    @cached_property
    def are_defaults(self) -> bool:
        """Whether no option changes a board. A game still needs its position chosen."""
        return self == ReadOptions(self.format, games_as_layouts=self.games_as_layouts)


class Rereading(NamedTuple):
    """Another position that the same text might mean, and a sentence that says how to get it."""

    advice: str
    board: Board


class Picture(NamedTuple):
    """The part of a screenshot that was read, as rows of RGB, and the cells that may have been misread."""

    pixels: Array
    unsure: list[Cell]


class Pack(NamedTuple):
    """The JSON around some levels: a bare list, or an object that has these ``fields`` beside its levels."""

    is_bare_list: bool
    fields: Fields

    @property
    def title(self) -> str:
        title = self.fields.get("title") or self.fields.get("name")
        return title if isinstance(title, str) else ""


BARE_LIST = Pack(True, {})


@dataclass(slots=True)
class Entry:
    """One board of a source, or the error that stood in its place. With neither, it is only a note.

    ``doubt`` is a question that must be answered before the board may pass a test. ``game`` is there if the
    board came from one, and ``fields`` has what the file said beside it. ``has_symbols`` says that --hidden
    and --mine-symbol were taken into account, and ``has_pairs`` that --count-from and --pairs were.

    A level, or any board in ``{"levels": […]}``, has a ``name``, which is empty if its file gives it none,
    and perhaps a ``pack``. If it is one of several, ``file`` names the file that holds them.
    """

    source: str = ""
    board: AnyBoard | None = None
    error: BoardError | None = None
    notes: list[str] = field(default_factory=list)
    doubt: str | None = None
    rereadings: list[Rereading] = field(default_factory=list)
    game: Replay | None = None
    fields: Fields = field(default_factory=dict)
    has_symbols: bool = False
    has_pairs: bool = False
    picture: Picture | None = None
    assumed_mines: int | None = None  # a likely total, which chances may assume but proofs may not
    name: str | None = None
    pack: Pack | None = None
    file: str | None = None

    @property
    def unsure(self) -> list[Cell]:
        """The cells that count as hidden because a screenshot did not show them, also once saved as text."""
        listed = self.fields.get("unsure")
        if not isinstance(self.board, Board) or not (self.picture or isinstance(listed, list)):
            return []
        hidden = where(self.board.hidden)
        if self.picture:
            return sorted(set(self.picture.unsure).intersection(hidden))
        pairs = {str(pair) for pair in listed or []}
        return [(row, col) for row, col in hidden if str([row + 1, col + 1]) in pairs]

    def fingerprint(self) -> str:
        """A string by which a checkpoint can tell that a later run has read the same board."""
        played = f" {self.game.actions}" if self.game else ""
        fields = f" {self.fields}" if self.fields else ""
        board = self.board
        if isinstance(board, Level) or (board and not board.variant.is_standard_or_ranked):
            cells = f"{board} {settings_of_variant(board.variant)}"
        else:
            cells = board.cells.hex() if board else "None"
        return f"{self.source} {self.error} {self.board!r} {cells}{played}{fields}"


class Written(NamedTuple):
    """A board in some format, and the things about it that the format cannot hold."""

    data: bytes
    lost: list[str]
    notes: tuple[str, ...] = ()
