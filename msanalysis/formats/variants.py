"""How a file names its variant, and writes its clues. A file holds only words, and never imports code."""

from ..model.board import Board, Layout
from ..model.cells import Clue, label
from ..model.errors import BoardError
from ..model.fitting import layout_behind, wrong_clues
from ..model.geometry import Geometry
from ..model.own import NUMBER
from ..model.variant import Variant, as_variant, words_in
from ..model.words import either
from .options import ReadOptions

LIES_BY_CHANCE = "chose by chance which way the clues lie; to choose yourself, write them in the layout"


def variant_of(words: str | None, clues: str | None, options: ReadOptions) -> Variant:
    """A board's variant, from the ``variant`` and the ``clues`` that its file gives, and from the options."""
    given = options.variant
    if given is None:
        variant = as_variant(words)
    elif _kind(words or "") in (set(), _kind(str(given))):
        variant = as_variant(given)
    else:
        raise BoardError(f"this board's variant is {words}, not {given}; leave out --variant, or correct it")
    if "ranked" in (clues, *words_in(words or "")):
        variant = variant.with_clues("ranked")
    return variant.with_clues(options.clues) if options.clues else variant


def _kind(words: str) -> set[str]:
    """A variant's words, less those that ``clues`` may give instead."""
    return set(words_in(words)) - {"classic", "square", "ranked"}


def read_clue(text: str, variant: Variant, geometry: Geometry) -> Clue | None:
    """The clue that some text stands for, if it is one that this variant can have."""
    if NUMBER.fullmatch(text):
        return int(text) if len(text) == 1 or variant.has_long_clues else None
    return variant.rule.read_word(geometry, text) if variant.has_long_clues else None


def layout_showing(shown: Board, mines: bytes) -> Layout:
    """The layout of these mines, whose file also gave some of its clues. Refuses a clue that is wrong."""
    if wrong := wrong_clues(shown, mines):
        cell = wrong[0]
        true = either([str(clue) for clue in shown.variant.rule.shows(shown.geometry, cell, mines)])
        place = label(divmod(cell, shown.cols))
        raise BoardError(f"{place} says {shown.clue_at(cell)}, but these mines make it {true}; correct it")
    return layout_behind(shown, mines)
