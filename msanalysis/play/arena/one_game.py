"""One game of an agent's, played to its end and its moves counted by kind."""

from typing import NamedTuple

from ... import solver
from ...model.board import Layout
from ...model.budget import Budget
from ...model.errors import BudgetError, IllegalMoveError
from ...model.streams import stream_key
from ..agents.asking import ask, moves_in, safe_cells_in
from ..agents.loading import AgentError, Entrant
from ..game import Game, targets_of
from .move_kinds import FORCED, Tally

# The agents whose games the solver can play by itself, with no observations.
GUESSES = {"safest": solver.Follower.safest, "best": solver.Follower.best_guess}
_MOST_MOVES_A_CELL = 10


class Outcome(NamedTuple):
    """Of one game or, summed, of many. Checkpoints hold these numbers in this order."""

    won: int = 0
    opened: int = 0
    guessed: int = 0
    forfeited: int = 0
    unfinished: int = 0


class Played(NamedTuple):
    """``fault`` is why it was forfeited. The ``game`` is there only if it was kept."""

    outcome: Outcome
    tally: Tally
    fault: str | None = None
    game: Game | None = None


def play_in_solver(name: str, layout: Layout, seconds: float) -> Played:
    tally = Tally()
    tally.add("first")

    def guess(game: solver.Follower, budget: Budget) -> int:
        cell = GUESSES[name](game, budget)
        tally.add(FORCED[0] if name == "safest" else tally.judge(game, [cell], seconds))
        return cell

    ending = solver.play_game(layout, guess, seconds)
    return Played(Outcome(ending.won, ending.opened, ending.guessed, unfinished=ending.unfinished), tally)


def play_by_turns(entrant: Entrant, game: Game, *, is_timed: bool, is_judged: bool, is_kept: bool) -> Played:
    """If it ``is_timed``, an answer that overruns the game's budget is a forfeit.

    Most answers are lists of safe cells. Unless the game ``is_kept``, those are opened all at once, and are
    missing from its moves.
    """
    agent = entrant.make(stream_key(game.seed, game.number, "agent"), game.budget)
    tally, unfinished, fault = Tally(), False, None
    try:
        if game.deal.start:
            game.open(game.deal.start)
            tally.add("first")
        while not game.over:
            answer = ask(agent, game, game.budget if is_timed else None)
            if is_judged and not is_kept and (cells := safe_cells_in(answer, game)):
                tally.add("safe", game._follower.open_all(cells))
                continue
            for move in moves_in(answer, game):
                cells = targets_of(game, move) if is_judged else []
                kind = tally.judge(game._follower, cells, game.budget) if cells else None
                game.move(move)
                if kind:
                    tally.add(kind)
            if len(game.moves) > _MOST_MOVES_A_CELL * game.deal.rows * game.deal.cols:
                raise IllegalMoveError("ten moves a cell were made, and the game had not ended")
    except BudgetError:
        unfinished = True
    except ImportError as error:
        raise AgentError(entrant.name, error) from error
    except (Exception, SystemExit) as error:
        if entrant.is_built_in and not isinstance(error, IllegalMoveError):
            raise
        fault = f"game {game.number + 1}: {type(error).__name__}: {error}"
    outcome = Outcome(game.state == "won", game._follower.opened, tally.was_forced, bool(fault), unfinished)
    return Played(outcome, tally, fault, game if is_kept else None)
