"""The names that can be drilled: steps, verdicts and pockets."""

from difflib import get_close_matches

from ..analysis.atlas import is_pattern_name
from ..analysis.best.verdict import MISSED_PROOFS
from ..explaining.steps import GRADE_OF, step_named
from ..model.errors import MinesweeperError
from ..model.words import hyphenated
from ..reviewing.pace import GUESS
from ..solver import NAMES as POCKETS

_VERDICTS_ON_GUESSES = ("best-guess", "close-guess", "worse-guess")
NAMES = (*map(hyphenated, GRADE_OF), GUESS, *_VERDICTS_ON_GUESSES, *MISSED_PROOFS, *POCKETS)
# Those that each make a drill of their own. A verdict is only another name for a guess, or for a mix.
DISTINCT_NAMES = (*map(hyphenated, GRADE_OF), GUESS, *POCKETS)


def drill_named(name: str) -> str:
    """The step, verdict or pocket that a user means. Raises MinesweeperError if there is none."""
    typed = hyphenated(name)
    if typed in _VERDICTS_ON_GUESSES:
        return GUESS
    if typed in NAMES or is_pattern_name(typed):
        return step_named(typed) or typed
    likely = "".join(f"; did you mean {close}?" for close in get_close_matches(typed, NAMES, 1)) or "."
    raise MinesweeperError(f"there is no drill {name!r}{likely} The names are: {', '.join(NAMES)}")
