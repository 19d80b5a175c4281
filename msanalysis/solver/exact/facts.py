"""What one fact proves by itself, and what two prove together, under any rule.

A *fact* is the piece of one clue, or one piece of a placement. The answers depend only on the pieces' shapes
and on the states of their cells, so they are remembered from place to place and from board to board.
"""

from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter

from ...model.cells import Clue
from ...model.constraints import MINED, SAFE, UNDECIDED, Test, source_of
from ...model.geometry import Geometry
from ...model.pieces import CountLimit, CountsTest, Piece
from ...model.rule import ClueRule
from ...model.variant import Variant

# Cells, each with the value that it must have.
Forced = Sequence[tuple[int, int]]
# The state of each cell of a piece.
_States = tuple[int, ...]
# For each cell of a piece, a bit mask of the values that it can have.
_Options = tuple[int, ...]
_EITHER = 1 << SAFE | 1 << MINED


class _Shape:
    """A piece, less its place on the board: the sizes of its groups, and their test or the one domain."""

    def __init__(self, sizes: tuple[int, ...], condition: Test | int) -> None:
        ends = [sum(sizes[: k + 1]) for k in range(len(sizes))]
        self.groups = [slice(end - size, end) for size, end in zip(sizes, ends, strict=True)]
        self.condition = condition

    def domains(self, states: _States) -> tuple[int, ...]:
        parts = [states[group] for group in self.groups]
        return tuple([((2 << part.count(UNDECIDED)) - 1) << part.count(MINED) for part in parts])

    def narrow(self, domains: tuple[int, ...]) -> tuple[int, ...] | None:
        if isinstance(self.condition, int):
            return (left,) if (left := domains[0] & self.condition) else None
        return self.condition.narrow(domains)


# Equal shapes are one object, so that the caches below can tell them apart quickly.
_shape_of = lru_cache(maxsize=1 << 12)(_Shape)


class Fact:
    """A ``piece``, and the ``source`` that a proof names for it. It may be one that ``uses_total``."""

    __slots__ = ("cells", "is_global", "piece", "shape", "source", "states_in", "uses_total")

    def __init__(self, source: int, piece: Piece, uses_total: bool = False) -> None:
        self.source, self.piece, self.cells, self.uses_total = source, piece, piece.cells, uses_total
        if isinstance(piece, CountLimit):
            self.shape, self.is_global = _shape_of((len(piece.cells),), piece.domain), False
        else:
            self.shape = _shape_of(tuple(map(len, piece.groups)), piece.test)
            self.is_global = piece.test.is_global
        # With fewer than two cells, itemgetter would give no tuple.
        cells = self.cells
        self.states_in = itemgetter(*cells) if cells[1:] else lambda state: tuple([state[k] for k in cells])

    def forces(self, state: bytearray) -> Forced | None:
        """The undecided cells that this fact alone decides, or None if it cannot be met."""
        found = _forced_by_one(self.shape, self.states_in(state))
        return found and [(self.cells[place], value) for place, value in found]

    def fails(self, state: bytearray) -> bool:
        """Whether a global fact plainly cannot be met. This is far quicker than `forces`."""
        assert isinstance(self.piece, CountsTest)
        return not self.piece.test.allows(self.shape.domains(self.states_in(state)))

    def forces_with(self, other: "Fact", state: bytearray) -> Forced:
        """The undecided cells that two facts decide together. It must be possible to meet both."""
        shared = tuple(
            [
                (place, other.cells.index(cell))
                for place, cell in enumerate(self.cells)
                if state[cell] == UNDECIDED and cell in other.cells
            ]
        )
        found = _forced_by_two(self.shape, self.states_in(state), other.shape, other.states_in(state), shared)
        cells = self.cells + other.cells
        return sorted({(cells[place], value) for place, value in found})


@lru_cache(maxsize=1 << 13)
def clue_fact(rule: ClueRule, geometry: Geometry, cell: int, clue: Clue) -> Fact:
    return Fact(cell, rule.piece(geometry, cell, clue))


@lru_cache(maxsize=8)
def placement_facts(variant: Variant, geometry: Geometry, total: int | None) -> list[Fact]:
    """The pieces of all the placements. They draw on the total where it lets them say more."""
    facts = []
    for number, piece in variant.placement_pieces(geometry, total):
        placement = variant.placement_of(source := source_of(number))
        facts.append(Fact(source, piece, total is not None and bool(placement.with_total(geometry, total))))
    return facts


@lru_cache(maxsize=1 << 16)
def _options(shape: _Shape, states: _States) -> _Options | None:
    if (narrowed := shape.narrow(shape.domains(states))) is None:
        return None
    options = []
    for group, domain in zip(shape.groups, narrowed, strict=True):
        part = states[group]
        none_more, all_more = 1 << part.count(MINED), 1 << len(part) - part.count(SAFE)
        free = 1 << SAFE if domain == none_more else 1 << MINED if domain == all_more else _EITHER
        options += [free if state == UNDECIDED else 1 << state for state in part]
    return tuple(options)


def _decided(states: _States, options: Sequence[int]) -> Forced:
    pairs = enumerate(zip(states, options, strict=True))
    return [
        (place, option >> 1) for place, (state, option) in pairs if state == UNDECIDED and option != _EITHER
    ]


@lru_cache(maxsize=1 << 16)
def _forced_by_one(shape: _Shape, states: _States) -> Forced | None:
    options = _options(shape, states)
    return None if options is None else _decided(states, options)


@lru_cache(maxsize=1 << 16)
def _forced_by_two(
    first: _Shape, ours: _States, second: _Shape, theirs: _States, shared: tuple[tuple[int, int], ...]
) -> Forced:
    """Tries the ways to fill the ``shared`` cells, each given by its place in the two pieces.

    The places in the answer run through the first piece's cells, and on through the second's.
    """
    seen = [0] * (len(ours) + len(theirs))
    # Shared cells that lie in the same two groups can trade places, so only their number of mines matters.
    boxes: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for here, there in shared:
        boxes.setdefault((_group_of(first, here), _group_of(second, there)), []).append((here, there))
    waiting = [(ours, theirs, [*boxes.values()], list[int]())]
    while waiting:
        one, other, unfilled, mixed = waiting.pop()
        if (of_one := _options(first, one)) is None or (of_other := _options(second, other)) is None:
            continue
        options = [*of_one, *of_other]
        for place in mixed:
            options[place] = _EITHER
        widened = [old | new for old, new in zip(seen, options, strict=True)]
        if not unfilled:
            seen = widened
        elif widened != seen:
            box, *rest = unfilled
            places = [place for here, there in box for place in (here, len(ours) + there)]
            for mines in range(len(box) + 1):
                filled, also_filled = list(one), list(other)
                for number, (here, there) in enumerate(box):
                    filled[here] = also_filled[there] = MINED if number < mines else SAFE
                more = places if 0 < mines < len(box) else []
                waiting.append((tuple(filled), tuple(also_filled), rest, mixed + more))
    return _decided(ours + theirs, seen)


def _group_of(shape: _Shape, place: int) -> int:
    return next(number for number, group in enumerate(shape.groups) if place < group.stop)
