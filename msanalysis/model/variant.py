"""A kind of Minesweeper: a grid, a clue rule and placements. Every board, deal and game has a `Variant`."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from .boundary import as_cell
from .budget import Budget
from .cells import LONG_CLUE, Cell, code_of, label
from .constraints import Problem, placement_id
from .errors import BoardError
from .geometry import PARITIES, SQUARES, Geometry, Grid, geometry_of
from .own import OwnGrid, OwnRule
from .pieces import Piece, add_pieces
from .rule import ClueRule, Placement, pieces_of
from .words import either

if TYPE_CHECKING:
    from .board import Board

# The grids, clue rules and placements that a word names. `rules/` fills it.
PARTS: dict[str, Grid | ClueRule | Placement] = {}
WRAP, WRAP_SENTENCE = "wrap", "Opposite edges join."
# The values of ``clues``, which names a rule apart from any variant.
CLUES = ("classic", "ranked")
MOST_CELLS_WITH_PLACEMENTS = 2500
_MOST_RANKED_NEIGHBOURS = 8


@dataclass(frozen=True, init=False, repr=False)
class Variant:
    """A kind of Minesweeper, from its words: ``Variant("hex wrap")``. `str` gives the words back.

    To define your own, give a ``name``, and ``offsets``, ``shows`` or both. ``offsets`` are the steps, as
    ``(rows, columns)``, from a cell to its neighbours. ``shows`` gives a cell's clue, a whole number or a
    short word, from a dict that maps the offset of each neighbour that exists to whether it is a mine.

    ``holes`` are the places that have no cell. A position has its own, so they matter in deals and layouts.
    """

    grid: Grid
    wrap: bool
    rule: ClueRule
    placements: tuple[Placement, ...]
    holes: frozenset[Cell]

    def __init__(
        self,
        words: str = "",
        *,
        name: str = "own",
        offsets: Iterable[Cell] | None = None,
        shows: Callable[[dict[Cell, bool]], Any] | None = None,
        holes: Iterable[Cell] = (),
    ) -> None:
        named = words_in(words)
        parts = [_part_named(word) for word in named if word != WRAP]
        if offsets is not None:
            parts.append(OwnGrid(_checked_name(name), offsets))
        if shows is not None:
            parts.append(OwnRule(_checked_name(name), shows))
        self._set(
            grid=_only([part for part in parts if isinstance(part, Grid)], "grid", SQUARES),
            wrap=WRAP in named,
            rule=_only([part for part in parts if isinstance(part, ClueRule)], "clue rule", PARTS["classic"]),
            placements=tuple(
                part for part in PARTS.values() if isinstance(part, Placement) and part in parts
            ),
            holes=frozenset(as_cell(hole, "a hole") for hole in holes),
        )

    def _set(self, **parts: Any) -> None:
        vars(self).update(parts)
        if clash := next(self._clashes(), None):
            raise BoardError(clash)

    def _clashes(self) -> Iterator[str]:
        grid, rule, neighbours = self.grid, self.rule, self.grid.most_neighbours
        if rule.needs_squares and (self.wrap or grid != SQUARES):
            other = WRAP if grid == SQUARES else grid.name
            yield f"{rule.name} does not go with {other}: it needs the plain square grid, with its edges"
        for placement in self.placements:
            if self.wrap or self.holes or grid.shape != "square":
                other = WRAP if self.wrap else "holes" if self.holes else grid.name
                yield f"{placement.name} does not go with {other}: it needs a whole rectangle of squares"
        limit = _MOST_RANKED_NEIGHBOURS if rule.changes else getattr(rule, "MOST_NEIGHBOURS", neighbours)
        if neighbours > limit:
            what = "a rule given by shows" if isinstance(rule, OwnRule) else rule.name
            yield f"{what} is for at most {limit} neighbours, and {grid.name} has {neighbours}"

    def _with(self, **changes: Any) -> Variant:
        if all(getattr(self, name) == value for name, value in changes.items()):
            return self
        changed = object.__new__(Variant)
        changed._set(**{field.name: getattr(self, field.name) for field in fields(self)} | changes)
        return changed

    def with_holes(self, holes: Iterable[Cell]) -> Variant:
        return self._with(holes=frozenset(holes))

    def with_clues(self, clues: str) -> Variant:
        """This variant with classic or ranked clues. Refuses to rank the clues of another rule."""
        if clues not in CLUES:
            raise BoardError(f"clues are {either(CLUES)}, not {clues!r:.40}; other rules are variants")
        if self.rule.name == clues:
            return self
        if self.rule.name in CLUES:
            return self._with(rule=PARTS[clues])
        if clues != "classic":
            raise BoardError(f"a variant has one clue rule, not both {self.rule.name} and {clues}")
        return self

    @cached_property
    def unranked(self) -> Variant:
        return self.with_clues("classic")

    @cached_property
    def without_placements(self) -> Variant:
        return self._with(placements=())

    def less_one_word(self) -> list[Variant]:
        """For each of its words, this variant without that word."""
        others = [self._with(grid=SQUARES), self._with(wrap=False), self._with(rule=PARTS["classic"])]
        for placement in self.placements:
            others.append(self._with(placements=tuple(one for one in self.placements if one != placement)))
        return [other for other in others if other != self]

    @cached_property
    def has_plain_counts(self) -> bool:
        """Whether counts of mines, on any grid, are all that there is. The named steps need that."""
        return self.rule.shows_counts and not self.placements

    @cached_property
    def needs_pieces(self) -> bool:
        """Whether reasoning must go piece by piece, since it has neither plain counts nor ranks."""
        return not (self.has_plain_counts or self.rule.changes)

    @cached_property
    def is_standard(self) -> bool:
        """Whether it is plain counts on a whole rectangle of squares. Kernels and playouts need that."""
        return self.has_plain_counts and self.is_standard_or_ranked

    @cached_property
    def is_standard_or_ranked(self) -> bool:
        """Whether it is the standard game or the ranked one, so that a file needs no ``variant`` for it."""
        return str(self) in CLUES and not self.holes

    @cached_property
    def has_long_clues(self) -> bool:
        """Whether a clue may be other than one digit."""
        if isinstance(self.rule, OwnRule):
            return True
        roomy = Geometry(self.grid, 4000, 4000)
        inland = [(2000 + row) * roomy.cols + 2000 + col for row, col in PARITIES]
        clues = (clue for cell in inland for clue in self.rule.possible_clues(roomy, cell))
        return not self.rule.changes and LONG_CLUE in map(code_of, clues)

    @property
    def sentences(self) -> list[str]:
        """The rules, for a player."""
        grid = [self.grid.sentence] if self.grid != SQUARES else []
        wrap = [WRAP_SENTENCE] if self.wrap else []
        placements = [placement.sentence for placement in self.placements]
        return [*grid, *wrap, self.rule.sentence, *placements]

    @property
    def description(self) -> str:
        """Its words, for a message, and whether it has holes."""
        return f"{self} with holes" if self.holes else str(self)

    @cached_property
    def definition(self) -> tuple[object, ...]:
        """What its words do not tell: its holes, its offsets, and the clues that a user's rule gives."""
        rule, shapes = self.rule, [tuple(self.grid.offsets(*parity)) for parity in PARITIES]
        clues = (
            [rule.signature(shape, not self.wrap) for shape in shapes] if isinstance(rule, OwnRule) else []
        )
        return sorted(self.holes), shapes, clues

    def geometry(self, rows: int, cols: int) -> Geometry:
        return geometry_of(self.grid, rows, cols, self.wrap, self.holes)

    def check_size(self, rows: int, cols: int) -> None:
        """Raises BoardError if this variant cannot be played at this size."""
        down, across = self.grid.period
        if self.wrap and (rows % down or cols % across):
            sides = "height and width" if across > 1 else "height"
            raise BoardError(f"{self.grid.name} wrap needs an even {sides}, and this board is {cols}x{rows}")
        if self.placements and rows * cols > MOST_CELLS_WITH_PLACEMENTS:
            limit = f"{MOST_CELLS_WITH_PLACEMENTS:,} cells"
            raise BoardError(f"{cols}x{rows} is past the limit of {limit} for {self.placements[0].name}")
        for row, col in self.holes:
            if not (0 <= row < rows and 0 <= col < cols):
                raise BoardError(f"the hole {label((row, col))} is off the {cols}x{rows} board")

    def placement_pieces(self, geometry: Geometry, total: int | None = None) -> Iterator[tuple[int, Piece]]:
        """Every piece of every placement, with its id."""
        for number, placement in enumerate(self.placements):
            for k, piece in enumerate(pieces_of(placement, geometry, total)):
                yield placement_id(number, k), piece

    def allows(self, geometry: Geometry, mines: bytes) -> bool:
        """Whether these mines obey every placement."""
        return not any(placement.broken_piece(geometry, mines) for placement in self.placements)

    def placement_of(self, source: int) -> Placement:
        return self.placements[-1 - source]

    def placements_in(self, sources: Iterable[int]) -> list[Placement]:
        """The placements among the sources of a proof."""
        return [self.placement_of(source) for source in sorted(set(sources), reverse=True) if source < 0]

    def constraints(self, board: Board, budget: Budget) -> Problem:
        """All of a position's constraints, with nothing deduced. Proofs and conflicts are made of these."""
        raw = self.rule.constraints(board, budget)
        return add_pieces(raw, self.placement_pieces(board.geometry)) if self.placements else raw

    def problem(self, board: Board, budget: Budget) -> Problem:
        """The constraints after propagation. Raises InconsistentError if that alone finds a clash."""
        if not self.placements:
            return self.rule.problem(board, budget)
        pieces = self.placement_pieces(board.geometry, board.mines)
        return add_pieces(self.rule.constraints(board, budget), pieces).assuming({}, budget)

    def __str__(self) -> str:
        names = [self.grid.name, WRAP if self.wrap else "", self.rule.name]
        names += [placement.name for placement in self.placements]
        return (
            " ".join(dict.fromkeys(name for name in names if name not in ("", "square", "classic")))
            or "classic"
        )

    def __repr__(self) -> str:
        return f"<Variant {self.description}>"


def words_in(text: str) -> list[str]:
    if not isinstance(text, str):
        raise BoardError(f"a variant is a Variant or its words, such as 'hex wrap'; not {text!r:.40}")
    return list(dict.fromkeys(text.lower().replace(",", " ").split()))


def _part_named(word: str) -> Grid | ClueRule | Placement:
    if word in PARTS:
        return PARTS[word]
    if close := difflib.get_close_matches(word, [*PARTS, WRAP], 1, 0.7):
        advice = f"did you mean {close[0]}?"
    else:
        advice = f"the words are {', '.join([*PARTS, WRAP])}."
    own = "A variant of your own is given as --variant module:name, or variant= in the library"
    raise BoardError(f"{word[:40]!r} names no variant; {advice} {own}")


def _checked_name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,29}", word := "-".join(str(name).lower().split())):
        raise BoardError(f"a variant's name is up to 30 letters, digits and dashes; not {name!r:.40}")
    # The name must not pass for a built-in variant in a file.
    return f"own-{word}" if word in PARTS or word == WRAP else word


def _only(parts: list[Any], kind: str, default: Any) -> Any:
    named = [part for part in parts if part != default]
    if named[1:]:
        raise BoardError(f"a variant has one {kind}, not both {named[0].name} and {named[1].name}")
    return named[0] if named else default


@lru_cache(maxsize=64)
def _of_words(words: str) -> Variant:
    return Variant(words)


def as_variant(variant: Variant | str | None) -> Variant:
    """A variant, from itself or its words. None is the standard game."""
    if isinstance(variant, Variant):
        return variant
    if variant is None:
        return _of_words("")
    return _of_words(" ".join(words_in(variant)))
