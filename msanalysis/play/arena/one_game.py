"""Playing one of an agent's games to its end, and counting its moves by kind."""

from typing import NamedTuple

from ... import solver
from ...model.board import Layout, start_index
from ...model.budget import Budget
from ...model.cells import Cell
from ...model.errors import BudgetError, IllegalMoveError
from ...model.streams import stream_key
from ..agents import ranked_play
from ..agents.asking import ask, moves_in, safe_cells_in
from ..agents.loading import AgentError, Entrant
from ..agents.program import Program
from ..game import Game, legal_index, solver_of
from .move_kinds import MoveCounts, risks_of

# The agents whose games the solver can play by itself, with no observations.
GUESSES = {"safest": solver.GameSolver.safest, "best": solver.GameSolver.best_guess}
_MOST_MOVES_A_CELL = 10


class Outcome(NamedTuple):
    """The figures of one game, or their sums over many. Checkpoints hold them in this order."""

    won: int = 0
    opened: int = 0
    guessed: int = 0
    forfeited: int = 0
    unfinished: int = 0


class Risk(NamedTuple):
    """A move that opened cells, with its chance of a mine and the least that there was. None is unknown."""

    cell: Cell
    mine: float | None
    least: float | None


class PlayedGame(NamedTuple):
    """A finished game. ``fault`` is why it was forfeited, and ``game`` is there only if it was kept."""

    outcome: Outcome
    counts: MoveCounts
    fault: str | None = None
    game: Game | None = None
    risks: tuple[Risk, ...] = ()


def play_in_solver(name: str, layout: Layout, seconds: float) -> PlayedGame:
    counts = MoveCounts()
    counts.add("first")

    def guess(game: solver.GameSolver, budget: Budget) -> int:
        cell = GUESSES[name](game, budget)
        counts.add("safest-guess" if name == "safest" else counts.judge(game, [cell], seconds, "classic"))
        return cell

    end = solver.play_game(layout, guess, seconds)
    return PlayedGame(Outcome(end.won, end.opened, end.guessed, unfinished=end.unfinished), counts)


def play_ranked_in_solver(layout: Layout, seconds: float) -> PlayedGame:
    """The game that `best` plays under ranked clues."""
    game, counts, unfinished = solver.GameSolver.of(layout), MoveCounts(), False
    counts.add("first", game.open([start_index(layout)]))
    try:
        while not game.cleared:
            cells = ranked_play.next_cells(game, Budget(seconds))
            kind = counts.judge(game, cells, seconds, "ranked")
            if layout.cells[cells[0]]:
                counts.add(kind)
                break
            counts.add(kind, game.open(cells))
    except BudgetError:
        unfinished = True
    return PlayedGame(Outcome(game.cleared, game.opened, counts.was_forced, unfinished=unfinished), counts)


def play_by_turns(
    entrant: Entrant, game: Game, *, is_timed: bool, is_judged: bool, is_kept: bool, with_risks: bool = False
) -> PlayedGame:
    """Plays a game by asking the agent for each move. If it ``is_timed``, overrunning the budget forfeits.

    Most answers are lists of safe cells. Unless the game ``is_kept``, those are opened all at once, and are
    missing from its moves. Only if it ``is_judged`` are the moves counted by kind. A game that is
    kept and judged may also come ``with_risks``.
    """
    agent = entrant.make(stream_key(game.seed, game.number, "agent"), game.budget)
    state, counts, unfinished, fault = solver_of(game), MoveCounts(), False, None
    risks: list[Risk] = []
    try:
        if game.deal.start:
            game.open(game.deal.start)
            risks.append(Risk(game.deal.start, 0.0, 0.0))
            counts.add("first")
        while not game.over:
            answer = ask(agent, game, game.budget if is_timed else None)
            if is_judged and not is_kept and (cells := safe_cells_in(answer, game)):
                counts.add("safe", state.open(cells))
                continue
            for move in moves_in(answer, game):
                cells = state.targets(move.action, legal_index(state, move.cell)) if is_judged else []
                kind = counts.judge(state, cells, game.budget, game.rules) if cells else None
                chances = risks_of(state, cells, kind, game.budget) if kind and with_risks else None
                game.move(move)
                if chances:
                    risks.append(Risk(game.moves[-1].cell, *chances))
                if kind:
                    counts.add(kind)
            if len(game.moves) > _MOST_MOVES_A_CELL * game.deal.size:
                raise IllegalMoveError("ten moves a cell were made, and the game had not ended")
    except BudgetError:
        unfinished = True
    except ImportError as error:
        raise AgentError(entrant.name, error) from error
    except (Exception, SystemExit) as error:
        if entrant.is_built_in and not isinstance(error, IllegalMoveError):
            raise
        fault = f"game {game.number + 1}: {type(error).__name__}: {error}"
    finally:
        if isinstance(agent, Program):
            agent.close()
    outcome = Outcome(game.state == "won", state.opened, counts.was_forced, bool(fault), unfinished)
    return PlayedGame(outcome, counts, fault, game if is_kept else None, tuple(risks))
