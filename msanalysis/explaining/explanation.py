"""Explaining one cell of a position, or choosing one to give as a hint."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, groupby

from ..analysis.position import Analysis, analyze, solution_of, state_of
from ..model.board import Board, Layout, as_position
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.constraints import SAFE, UNDECIDED, Problem
from ..model.display import MINE
from ..model.errors import BudgetError, InconsistentError, MinesweeperError
from ..model.grid import Cell, label, neighbours, to_cells
from ..model.rule import rule_of
from ..model.words import counted, listed
from .arguments import argue
from .smallest import Proof, Prover
from .stepper import steps
from .steps import Notes, Step
from .witnesses import two_layouts

_LONGEST_RUN = 4


@dataclass(frozen=True)
class Explanation:
    """``verdict`` is ``safe``, ``mine`` or ``undecided``.

    A proof's ``clues``, with the total if ``uses_total``, always suffice by themselves. Unless the budget
    ended, none can be dropped (``minimal``) and no proof has fewer (``fewest``); the total is used only if
    no proof does without. An undecided cell has two ``layouts``: with a mine there, and without.
    """

    board: Board = field(repr=False)
    cell: Cell
    verdict: str
    text: str
    clues: list[Cell] = field(default_factory=list)
    uses_total: bool = False
    minimal: bool = True
    fewest: bool = True
    steps: list[Step] = field(default_factory=list, repr=False)
    layouts: list[Layout] = field(default_factory=list, repr=False)

    def _repr_svg_(self) -> str | None:
        from ..render.picture import svg_of

        return svg_of(self)


def explain(
    board: Board | Layout, cell: Cell | None = None, *, budget: float = DEFAULT_SECONDS
) -> Explanation:
    """Why a hidden cell is safe, a mine or neither. With no cell: the easiest safe move, or else a guess.

    Raises InconsistentError, BudgetError if the verdict is not known, or MinesweeperError for an open cell.
    """
    board, limit = as_position(board), Budget(budget)
    cell = None if cell is None else divmod(board.index(cell), board.cols)
    if cell is not None and not board.hidden.flat[board.index(cell)]:
        known = "given as a mine" if board.cells[board.index(cell)] == MINE else "open already"
        raise MinesweeperError(f"cell {label(cell)} is {known}; ask about a hidden cell")
    result = analyze(board, budget=budget / 2, estimate=False)
    if result.status == "inconsistent":
        raise InconsistentError
    raw = rule_of(board).constraints(board, limit)
    if cell is None:
        cell = _choose(result, raw, limit)
    if (value := int(state_of(result)[cell])) != UNDECIDED:
        return _proved(board, raw, board.index(cell), value, limit)
    if result.status == "unknown":
        raise BudgetError(f"the budget ran out before {label(cell)} was decided")
    return _undecided(result, cell, limit)


def _choose(result: Analysis, raw: Problem, budget: Budget) -> Cell:
    if not result.safe:
        if result.status == "solved":
            raise MinesweeperError("this position is solved: no safe cell is still hidden")
        solution_of(result).counted()
        return result.optimal[0]
    notes, taken = Notes(result.board, raw, budget), []
    best = (5, 0, result.safe[0])
    with suppress(BudgetError):
        for step in steps(notes, budget.share(0.4)):
            taken.append(step)
            if step.safe:
                links = _leading_to(result.board, taken)
                best = min(best, (max(link.grade for link in links), len(links), step.safe[0]))
            if best[0] < 5 and (
                best[1] == 1 or step.grade > 1 or not notes.rule.shows_counts or len(taken) > 300
            ):
                break
    return best[2]


def _leading_to(board: Board, taken: list[Step]) -> list[Step]:
    """The last step, and the earlier ones whose cells lie around the clues that it rests on."""
    links: list[Step] = []
    around: set[int] = set()
    everything = False
    for step in reversed(taken):
        if not links or everything or not around.isdisjoint(map(board.index, step.safe + step.mines)):
            links.append(step)
            everything |= step.uses_total or not rule_of(board).shows_counts
            around.update(*(neighbours(board.index(clue), board.rows, board.cols) for clue in step.clues))
    return links[::-1]


def _merged(notes: Notes, taken: list[Step]) -> list[Step]:
    """A long run of one-clue steps is told as one."""
    told: list[Step] = []
    for easy, group in groupby(taken[:-1], lambda step: step.kind == "one clue" and notes.rule.shows_counts):
        run = list(group)
        if easy and len(run) > _LONGEST_RUN:
            columns = zip(*((step.clues, step.safe, step.mines) for step in run), strict=True)
            clues, safe, mines = ([notes.board.index(cell) for cell in chain(*lists)] for lists in columns)
            reason = (
                f"each of the clues at {notes.at(clues)} in turn has all its mines or needs all its cells"
            )
            run = [notes.step("one clue", clues, safe, mines, reason)]
        told += run
    return told + taken[-1:]


def _proved(board: Board, raw: Problem, index: int, value: int, budget: Budget) -> Explanation:
    cell = divmod(index, board.cols)
    try:
        proof = Prover(raw, board.cols, budget.share(0.8)).fewest(index, value, 0.6 * budget.seconds)
    except BudgetError:
        proof = Proof(raw.clues, raw.total is not None, False, False)
    part = replace(raw.only(proof.clues), total=raw.total if proof.uses_total else None)
    taken: list[Step] = []
    try:
        for step in steps(Notes(board, part, budget), budget, index):
            taken.append(step)
            if cell in step.safe + step.mines:
                break
        taken = _merged(Notes(board, part, budget), _leading_to(board, taken))
    except BudgetError:
        taken = [argue(Notes(board, part, budget), index, value, proof, budget)]
    uses = counted(len(proof.clues), "clue") if proof.clues else ""
    uses = " and ".join(filter(None, [uses, "the mine total" * proof.uses_total]))
    lines = [f"{label(cell)} is {'safe' if value == SAFE else 'a mine'}, by {uses}."]
    if not proof.fewest:
        lines[0] += " The budget ended the search for fewer" + (
            "; none of these can be dropped." if proof.minimal else "."
        )
    lines += [f"{f'{n}. ' * (len(taken) > 1)}({step.kind}) {step.text}" for n, step in enumerate(taken, 1)]
    verdict, clues = "safe" if value == SAFE else "mine", to_cells(proof.clues, board.cols)
    return Explanation(board, cell, verdict, "\n".join(lines), clues, *proof[1:], taken)


def _undecided(result: Analysis, cell: Cell, budget: Budget) -> Explanation:
    board = result.board
    text = f"{label(cell)} is undecided: some layouts that fit have a mine there, and some do not."
    if result.exact:
        text += f" P(mine) is {float(result.fraction(cell)):.1%}."
        if result.status == "forced-guess":
            least = float(result.fraction(result.optimal[0]))
            text += "\nNo cell is safe, so a guess is forced. "
            text += f"The safest cells, M(S), are {listed(result.optimal, 6)}, at {least:.1%}."
    pair = two_layouts(solution_of(result), board.index(cell), budget)
    wrapped = [Layout(board.rows, board.cols, cells, clues=board.clues) for cells in pair]
    return Explanation(board, cell, "undecided", text, layouts=wrapped)
