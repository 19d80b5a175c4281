"""The table of formats. To add a format, write a module and add a row here.

A format is found in one of three ways: as a whole file, by its first bytes; as one line among others; or as a
passage of text, which `passages` cuts out. If several formats would accept an input, the first is used.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..model.board import Board, Layout
from . import (
    bitmap,
    constraints,
    discord,
    embedded,
    jsonboard,
    mbf,
    npy,
    puzzlink,
    screenshots,
    tatham,
    tatham_save,
    text,
)
from .applying import Part, Read
from .options import MAX_BYTES, ReadOptions, Written
from .replays import avf, game_record, rawvf, recording, rmv, toollib


class WholeFile(NamedTuple):
    sniff: Callable[[bytes], bool]
    read: Callable[[bytes, ReadOptions], Read | list[Part]]
    most_bytes: int = MAX_BYTES


class OneLine(NamedTuple):
    sniff: Callable[[str], bool]
    read: Callable[[str], Read]


class Format(NamedTuple):
    """One format. Its ``suffixes`` mark a file as meant for it, and the first is used for writing."""

    name: str
    suffixes: tuple[str, ...] = ()
    file: WholeFile | None = None
    line: OneLine | None = None
    write: Callable[[Board | Layout], Written] | None = None
    holds_rules: bool = False  # it can hold a variant
    is_read: bool = True
    holds_only_layouts: bool = False


def _read_by_toollib(kind: str) -> Format:
    file = WholeFile(partial(toollib.sniff, kind), partial(toollib.read, kind), recording.MOST_BYTES)
    return Format(kind, (f".{kind}",), file)


FORMATS = (
    Format("text", write=text.write, holds_rules=True),
    Format("mine", (".mine",), write=text.write_mine),
    Format("pencil"),
    Format(
        "tatham", line=OneLine(tatham.sniff, tatham.read_line), write=tatham.write, holds_only_layouts=True
    ),
    Format("tatham-save", (".sav",), WholeFile(tatham_save.sniff, tatham_save.read)),
    Format("puzzlink", line=OneLine(puzzlink.sniff, puzzlink.read), write=puzzlink.write),
    Format("pzprv3"),
    Format("bitmap-url", line=OneLine(bitmap.sniff, bitmap.read)),
    Format(
        "screenshot",
        (".png", ".jpg", ".jpeg", ".webp"),
        WholeFile(screenshots.sniff, screenshots.read, screenshots.MOST_BYTES),
    ),
    Format("svg", (".svg",), WholeFile(embedded.sniff_svg, embedded.read_svg, screenshots.MOST_BYTES)),
    Format("npy", (".npy",), WholeFile(npy.sniff, npy.read)),
    Format("rmv", (".rmv",), WholeFile(rmv.sniff, rmv.read, recording.MOST_BYTES)),
    _read_by_toollib("mvf"),
    Format("avf", (".avf",), WholeFile(avf.sniff, avf.read, recording.MOST_BYTES)),
    _read_by_toollib("evf"),
    Format("rawvf", (".rawvf",), WholeFile(rawvf.sniff, rawvf.read)),
    Format("game-record", file=WholeFile(game_record.sniff, game_record.read, game_record.MOST_BYTES)),
    Format("mbf", (".mbf",), WholeFile(mbf.sniff, mbf.read), write=mbf.write, holds_only_layouts=True),
    Format("json", (".json", ".jsonl"), write=jsonboard.write, holds_rules=True),
    Format("discord", write=discord.write),
    Format(
        "dimacs",
        (".cnf", ".dimacs"),
        WholeFile(constraints.sniff_dimacs, constraints.refuse),
        write=constraints.write_dimacs,
        holds_rules=True,
        is_read=False,
    ),
    Format(
        "graphml",
        (".graphml",),
        WholeFile(constraints.sniff_graphml, constraints.refuse),
        write=constraints.write_graphml,
        holds_rules=True,
        is_read=False,
    ),
)
BY_NAME = {format.name: format for format in FORMATS}
BY_SUFFIX = {suffix: format for format in FORMATS for suffix in format.suffixes}
READ_FORMATS = tuple(format.name for format in FORMATS if format.is_read)
# Each format that is written, and its usual file ending.
SUFFIXES = {format.name: (*format.suffixes, ".txt")[0] for format in FORMATS if format.write}
_LINES = [format.line for format in FORMATS if format.line]


def line_format(line: str, forced: str | None) -> OneLine | None:
    """The format of a line that is a whole board."""
    if forced is not None:
        return BY_NAME[forced].line
    for found in _LINES:
        if found.sniff(line):
            return found
    return None
