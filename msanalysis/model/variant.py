"""A kind of Minesweeper: a clue rule on a grid. Every board, deal and game carries its `Variant`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from .errors import BoardError, MinesweeperError
from .geometry import PARITIES, SQUARES, Grid
from .rule import ClueRule

# A clue must fit a cell's code, and a sum must fit a lane of the counting tables.
_MOST_NEIGHBOURS = 8
# The default of a ``variant`` field, which `settle_variant` replaces.
FROM_CLUES: Any = None


@dataclass(frozen=True)
class Variant:
    """A clue rule and a grid. It is compared and pickled by value, so a worker needs no name for it."""

    rule: ClueRule
    grid: Grid = SQUARES

    def __post_init__(self) -> None:
        for offsets in (self.grid.offsets(*parity) for parity in PARITIES):
            if len(offsets) > _MOST_NEIGHBOURS or len(set(offsets) - {(0, 0)}) < len(offsets):
                limit = f"at most {_MOST_NEIGHBOURS} neighbours, all different and none itself"
                raise MinesweeperError(f"the grid {self.grid.name} must give a cell {limit}")

    @cached_property
    def has_plain_counts(self) -> bool:
        """Whether clues are counts of mines, on any grid. Chords, named steps and grades need that."""
        return self.rule.shows_counts

    @cached_property
    def is_standard(self) -> bool:
        """Whether it is plain counts on squares. Kernels, bitboards, pockets and win chances need that."""
        return self.has_plain_counts and self.grid == SQUARES

    @cached_property
    def with_plain_counts(self) -> "Variant":
        return replace(self, rule=variant_named("classic").rule)

    def check_storable(self) -> None:
        """Raises BoardError unless a file can name this variant, and so be read back as the same."""
        if NAMED_VARIANTS.get(self.rule.name) != self:
            raise BoardError(f"no file format can hold {self.rule.name} clues on a {self.grid.name} grid")


# The variants that files and options can ask for, by the name of their clues. `rules/` fills it.
NAMED_VARIANTS: dict[str, Variant] = {}


def variant_named(clues: str) -> Variant:
    try:
        return NAMED_VARIANTS[clues]
    except (KeyError, TypeError):
        raise BoardError(f"clues are {' or '.join(NAMED_VARIANTS)}, not {clues!r:.40}") from None


def settle_variant(frozen: Any) -> None:
    """Fills in the ``clues`` and the ``variant`` of a board or a deal, which may be given either or neither.

    Given both, ``clues`` replaces the variant's rule. So to `replace` a variant, also pass ``clues=""``.
    """
    fields = frozen.__dict__
    clues, variant = fields["clues"], fields["variant"]
    if variant is FROM_CLUES:
        variant = variant_named(clues or "classic")
    elif clues and clues != variant.rule.name:
        variant = replace(variant, rule=variant_named(clues).rule)
    fields["clues"], fields["variant"] = variant.rule.name, variant
