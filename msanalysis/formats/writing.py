"""Writing a board in any format, and saying what that format cannot hold."""

import mimetypes
import os
from pathlib import Path

from ..model.board import Board
from ..model.errors import BoardError
from ..model.level import AnyBoard, Level
from ..model.variant import Variant
from . import jsonboard, text
from .fields import Fields
from .registry import BY_NAME, BY_SUFFIX, SUFFIXES

_FOREIGN_SUFFIXES = (".csv", ".tsv", ".xlsx", ".npz", ".webp", ".yaml", ".yml", ".toml")
_NEUTRAL_TYPES = ("text/plain", "text/markdown", "application/octet-stream")
_WITH_FIELDS = {"text": text.write, "json": jsonboard.write}


def check_format(format: str) -> None:
    if format not in SUFFIXES:
        raise BoardError(f"the formats written are {', '.join(SUFFIXES)}; not {format!r}")


def format_for(format: str | None, path: str | os.PathLike[str] | None) -> str:
    """The format that was named, or else the one that the path's suffix stands for. The two must agree."""
    suffix = Path(path or "").suffix.lower()
    by_suffix = BY_SUFFIX[suffix].name if suffix in BY_SUFFIX else None
    kind = mimetypes.MimeTypes().types_map[True].get(suffix, "text/plain")
    is_foreign = suffix in _FOREIGN_SUFFIXES or kind not in _NEUTRAL_TYPES
    if by_suffix not in SUFFIXES and (by_suffix or is_foreign):
        endings = ", ".join(sorted(set(SUFFIXES.values())))
        advice = "for a picture, use --image" if kind.startswith("image/") else f"end the name in {endings}"
        raise BoardError(f"{path}: boards cannot be written as {suffix}; {advice}")
    if format and by_suffix and format != by_suffix:
        raise BoardError(f"{path}: this suffix means {by_suffix}, not {format}; change one of them")
    check_format(format := format or by_suffix or "text")
    return format


def check_holds(format: str, variant: Variant) -> None:
    """Raises BoardError if a board of this variant would be read back from the format as another."""
    check_format(format)
    if BY_NAME[format].holds_rules or variant.is_standard:
        return
    if variant.is_standard_or_ranked:
        cause = f"{format} cannot say that clues are {variant}, and they would be read as counts"
    else:
        cause = f"{format} holds only the standard game, and this board is {variant.description}"
    raise BoardError(f"{cause}; use text")


def write(board: AnyBoard, format: str, fields: Fields | None = None) -> tuple[bytes, list[str]]:
    """The bytes, and a note on each thing that was lost. Our text and JSON also carry the ``fields``."""
    check_holds(format, board.variant)
    writer, is_ours = BY_NAME[format].write, BY_NAME[format].holds_rules
    assert writer is not None
    if format in _WITH_FIELDS:
        data, lost, notes = _WITH_FIELDS[format](board, fields)
    elif isinstance(board, Level) and BY_NAME[format].holds_only_layouts:
        raise BoardError(f"{format} cannot hold a level; for its mines alone, give --kind layout")
    else:
        data, lost, notes = writer(board.position if isinstance(board, Level) else board)
        lost += ["the level's solution, so this is only its start"] if isinstance(board, Level) else []
        lost += [f"the field {name[:30]!r}" for name in fields or {}]
    if not is_ours:
        lost += ["the title"] if board.title else []
        lost += ["the cell that was clicked"] if isinstance(board, Board) and board.clicked else []
    return data, [*(f"{format} cannot hold {thing}" for thing in lost), *notes]
