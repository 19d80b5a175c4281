"""The grid and the clue rule that users define, with a variant's ``offsets`` and ``shows``."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import Any

from .boundary import as_cell, as_whole
from .cells import MAX_SIDE, Cell, Clue
from .errors import BoardError, MinesweeperError
from .geometry import Geometry, Grid
from .pieces import CountLimit
from .rule_kinds import PatternRule, mines_in_words

MOST_OFFSETS = 120
MOST_LETTERS = 8
NUMBER = re.compile(r"0|-?[1-9][0-9]{0,6}")
# A word has a letter or a digit, and is none of the symbols of our text.
_WORD = re.compile(r"(?![Fs]$)(?=.*[A-Za-z0-9])[A-Za-z0-9+/<>-]{1,8}")


class OwnGrid(Grid):
    def __init__(self, name: str, offsets: Iterable[Cell]) -> None:
        self.name, self._offsets = name, tuple(as_cell(offset, "an offset") for offset in offsets)
        steps = set(self._offsets) - {(0, 0)}
        if not 1 <= len(steps) == len(self._offsets) <= MOST_OFFSETS:
            raise BoardError(f"offsets are 1 to {MOST_OFFSETS} different steps, and none is (0, 0)")
        if max(abs(length) for step in steps for length in step) > MAX_SIDE:
            raise BoardError(f"an offset is past the limit of {MAX_SIDE:,} cells")
        self.sentence = f"A cell's neighbours lie at {', '.join(map(str, self._offsets))} from it."

    def offsets(self, odd_row: int, odd_col: int) -> Sequence[Cell]:
        return self._offsets


class OwnRule(PatternRule):
    def __init__(self, name: str, shows: Callable[[dict[Cell, bool]], Any]) -> None:
        if not callable(shows):
            raise BoardError("shows is a function of the neighbours, such as lambda around: len(around)")
        self.name, self.function = name, shows
        self.sentence = f"A clue follows the rule {name}."

    def __hash__(self) -> int:
        return id(self.function)

    def clue_for(self, around: dict[Cell, bool]) -> Clue:
        try:
            shown = self.function(dict(around))
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise MinesweeperError(
                f"the rule {self.name} fails on the neighbours {around}: {cause}"
            ) from error
        with suppress(BoardError):
            text = shown if isinstance(shown, str) else str(as_whole(shown, "a clue"))
            if NUMBER.fullmatch(text):
                return int(text)
            if _WORD.fullmatch(text):
                return text
        words = "a word of up to 8 letters, digits and +-/<> that has a letter or a digit, and is not F or s"
        raise MinesweeperError(
            f"the rule {self.name} shows {shown!r:.30}; a clue is a whole number, or {words}"
        )

    def signature(self, offsets: tuple[Cell, ...], has_edges: bool) -> str:
        """A digest of the clue for every pattern of these neighbours, inland and along any edge."""
        shapes = {offsets}
        for axis, side in product((0, 1), (-1, 1)) if has_edges else ():
            for room in {0, *(abs(step[axis]) for step in offsets)}:
                shapes.add(tuple(step for step in offsets if side * step[axis] <= room))
        return hashlib.sha256(repr([self._clues(shape) for shape in sorted(shapes)]).encode()).hexdigest()

    def says(self, geometry: Geometry, cell: int, clue: Clue) -> str:
        piece = self.piece(geometry, cell, clue)
        if isinstance(piece, CountLimit):
            return f"has {mines_in_words(piece.domain)}, by the rule {self.name}"
        return f"needs a pattern of mines for which the rule {self.name} shows {clue}"

    def read_word(self, geometry: Geometry, text: str) -> Clue | None:
        return text if text in self._all_clues(geometry) else None

    @lru_cache(maxsize=4)  # noqa: B019
    def _all_clues(self, geometry: Geometry) -> set[Clue]:
        cells = range(geometry.rows * geometry.cols)
        return set[Clue]().union(*{frozenset(self.possible_clues(geometry, cell)) for cell in cells})
