"""Which first clues let logic begin. Under some rules few do, such as a 4 under negation, or none at all."""

from bisect import bisect_right
from contextlib import suppress
from itertools import accumulate
from random import Random

from .. import solver
from ..model.board import Board, Layout
from ..model.budget import OUT_OF_TIME, Budget, remembered
from ..model.constraints import SAFE
from ..model.dealing import Deal
from ..model.errors import BudgetError, InconsistentError
from ..model.game_state import GameState


@remembered
def promising_starts(deal: Deal, budget: Budget) -> list[Board]:
    """The positions, with only the start open, that have a safe cell or need no other."""
    rule, geometry, start = deal.variant.rule, deal.geometry, deal.start_index
    unopened = GameState(deal.rows, deal.cols, deal.mines, deal.variant).board
    held, found = dict.fromkeys(deal.kept_clear, SAFE), []
    for clue in sorted(rule.possible_clues(geometry, start), key=str):
        board = unopened.showing({start: clue})
        try:
            problem = deal.variant.problem(board, budget)
            problem.assuming(held, budget)
            solution = solver.solve(problem, budget, only_if_narrow=True)
        except InconsistentError:
            continue
        if not solution.complete:
            raise BudgetError(OUT_OF_TIME)
        if (solution.state[board.hidden.ravel()] == SAFE).any() or deal.safe_cells == 1:
            found.append(board)
    return found


@remembered
def _samplers(deal: Deal, budget: Budget) -> list[solver.Sampler]:
    found = []
    for board in promising_starts(deal, budget):
        problem = deal.variant.problem(board, budget).assuming(dict.fromkeys(deal.kept_clear, SAFE), budget)
        with suppress(InconsistentError):
            found.append(solver.Sampler(solver.count_layouts(problem, budget)))
    return found


def promising_layout(deal: Deal, rng: Random, budget: Budget) -> Layout:
    """A layout of the deal, drawn fairly from those whose first clue may let logic begin."""
    if deal.variant.placements or deal.variant.rule.tells_lies or not (samplers := _samplers(deal, budget)):
        return deal.layout(rng.getrandbits(53), budget=budget.seconds)
    bounds = list(accumulate(sampler.count.layouts for sampler in samplers))
    sampler = samplers[bisect_right(bounds, rng.randrange(bounds[-1]))]
    return deal.wrap(sampler.draw(rng))
