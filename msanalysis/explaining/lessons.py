"""A small board for each kind of step, on which it is the first step."""

from ..formats import parse
from ..model.level import as_position
from .explanation import Explanation
from .solution import solve_steps
from .steps import step_named

_BOARDS = {
    "one clue": "??s\n2ss",
    "mine counter": "mines: 1\n*s??",
    "1-1": "???\n11s",
    "1-2": "????\ns12s",
    "1-2-1": "?????\ns121s",
    "1-2-2-1": "??????\ns1221s",
    "reduced 1-1": "???\n22s\n*ss",
    "reduced 1-2": "????\ns13s\nsss*",
    "reduced 1-2-1": "?????\ns232s\nss*ss",
    "reduced 1-2-2-1": "??????\ns2321s\ns*ssss",
    "subset": "s1s\n???\ns1?",
    "two clues": "????\n?13?\ns??s",
    "placement": "variant: quad\nss\ns?",
    "with a placement": "variant: quad\n???\ns1s",
    "several clues": "?2??\n13??\n???1",
    "counting mines": "mines: 2\n1???1\n??s??",
}
NAMES = tuple(_BOARDS)


def lesson(name: str) -> Explanation | None:
    """The example of the step with this name, or None if there is no such step."""
    if (kind := step_named(name)) is None:
        return None
    board = as_position(parse(_BOARDS[kind]))
    step = solve_steps(board).steps[0]
    cell, verdict = (step.safe[0], "safe") if step.safe else (step.mines[0], "mine")
    return Explanation(board, cell, verdict, step.told(), step.clues, step.uses_total, steps=[step])
