"""What a clue rule is, and the register of them. The rules themselves are in `rules/`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from .budget import Budget
from .cells import Array
from .constraints import Problem, propagate, values
from .errors import BoardError

if TYPE_CHECKING:
    from .board import Board

CLUE_RULES: dict[str, ClueRule] = {}


class ClueRule(ABC):
    """What the number in an open cell means. Nothing else knows, so a new rule is one subclass.

    Give it a name, `show` and `constraints`, and pass an instance to `register`. Under every rule, a cell
    with no mine around it opens its neighbours.
    """

    name: str
    #: What messages call one of its numbers.
    noun = "clue"
    highest = 8
    #: An open cell's number can change as others open. So earlier displays matter, and the order of opening.
    changes = False
    #: Every number is the plain count of mines. Chords, pockets, grades, named steps, the game-tree search
    #: and the kernels all rest on that, and are offered only then.
    shows_counts = False

    @abstractmethod
    def show(self, counts: Array, opened: Array) -> Array:
        """The number in each open cell, given every cell's count of mines."""

    @abstractmethod
    def constraints(self, board: Board, budget: Budget) -> Problem:
        """Every clue's own constraints, with nothing deduced: what proofs and conflicts are made of."""

    def problem(self, board: Board, budget: Budget) -> Problem:
        """The constraints after propagation. Raises InconsistentError if that alone finds a clash."""
        raw = self.constraints(board, budget)
        return propagate(bytearray(raw.state), raw.sums, raw.relations, raw.total, budget)

    def updated(self, known: Problem, before: bytes, board: Board, budget: Budget) -> Problem:
        """For a rule that `changes`: what is known at this display, given what was known at the last."""
        raise TypeError(f"the rule {self.name} changes its numbers, so it must define `updated`")

    def says(self, board: Board, raw: Problem, clue: int) -> str:
        """What one clue tells, to follow its name in a sentence of a proof."""
        return f"has a count of {self.possible_counts(raw, clue)}."

    @staticmethod
    def possible_counts(raw: Problem, clue: int) -> str:
        cells, base, domain = raw.sums[clue]
        found = [k for k in values(domain) if base <= k <= base + len(cells)]
        return str(found[0]) if len(found) == 1 else f"{found[0]} to {found[-1]}"

    def __reduce__(self) -> tuple[object, ...]:
        return rule_named, (self.name,)


def register(rule: ClueRule) -> None:
    CLUE_RULES[rule.name] = rule


def rule_named(name: str) -> ClueRule:
    try:
        return CLUE_RULES[name]
    except (KeyError, TypeError):
        raise BoardError(f"clues are {' or '.join(CLUE_RULES)}, not {name!r:.40}") from None


def rule_of(board: object) -> ClueRule:
    """The rule of a position, a layout or a deal."""
    return CLUE_RULES[board.clues]  # type: ignore[attr-defined]
