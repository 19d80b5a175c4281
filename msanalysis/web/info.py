"""What the page needs to know before it starts: the modes, variants, agents, drills and limits."""

from .. import __version__
from ..coaching.drill_names import DISTINCT_NAMES
from ..model.dealing import PRESETS, SIZE_FOR_PLACEMENTS
from ..model.geometry import Grid
from ..model.rule import ClueRule
from ..model.variant import PARTS, WRAP, WRAP_SENTENCE
from ..play.agents.built_in import AGENTS
from ..render.game import RULES_IN_BRIEF
from .schemas import basics as s
from .workers import MOST_WAITING


def info(seconds: float) -> s.Info:
    limits = {
        "body_bytes": s.MOST_BODY_BYTES,
        "file_bytes": s.MOST_FILE_BYTES,
        "side": s.MOST_SIDE,
        "game_side": s.MOST_GAME_SIDE,
        "games": s.MOST_GAMES,
        "in_file": s.MOST_IN_FILE,
        "history_cells": s.MOST_HISTORY_CELLS,
        "waiting": MOST_WAITING,
        "seconds": seconds,
    }
    return s.Info(
        version=__version__,
        modes=RULES_IN_BRIEF,
        presets={name: list(size) for name, size in PRESETS.items()},
        size_for_placements=list(SIZE_FOR_PLACEMENTS),
        variants=_variant_words(),
        drills=list(DISTINCT_NAMES),
        agents=list(AGENTS),
        limits=limits,
    )


def _variant_words() -> list[s.VariantWord]:
    """In the order in which a variant is written."""
    words = [s.VariantWord(word=WRAP, kind="wrap", sentence=WRAP_SENTENCE)]
    for word, part in PARTS.items():
        if isinstance(part, Grid):
            words.append(s.VariantWord(word=word, kind="grid", sentence=part.sentence, shape=part.shape))
        elif isinstance(part, ClueRule):
            words.append(s.VariantWord(word=word, kind="clues", sentence=part.sentence))
        else:
            words.append(s.VariantWord(word=word, kind="placement", sentence=part.sentence))
    return sorted(words, key=lambda one: ("grid", "wrap", "clues", "placement").index(one.kind))
