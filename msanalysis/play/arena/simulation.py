"""Many games, refereed: every agent gets the same deals, and sees only observations."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...batch import Runner, spans
from ...model.board import Layout
from ...model.boundary import as_seed, as_whole
from ...model.budget import DEFAULT_SECONDS
from ...model.dealing import Deal
from ...model.errors import MinesweeperError, MinesweeperWarning
from ...model.game_rules import check_rules
from ...model.streams import new_seed
from ..agents import pafg
from ..agents.loading import Entrant, Maker
from ..fixed_boards import Boards, fixed_layouts
from ..practice import laid_out
from .games_task import WHOLE_BOARD, Chunk, Games, Numbered, RecordedGames
from .scores import Score, Sums

Report = Callable[[dict[str, Any]], object]


def simulate(
    deal: Deal | Boards,
    agents: Sequence[str | Maker] | str | Maker,
    games: int | None = None,
    *,
    rules: str = "classic",
    seed: int | None = None,
    bias: float = 0.0,
    budget: float | None = None,
    runner: Runner | None = None,
    on_progress: Callable[[int], None] | None = None,
    on_game: Report | None = None,
    on_move: Report | None = None,
) -> list[Score]:
    """Let each agent play the same boards: ``games`` random ones of a `Deal`, or a fixed set.

    A fixed set is some layouts, or the path of a file of them. Each is played once, from its start, and
    ``games`` may limit them to the first few. An agent is a built-in name, a class, ``module:Class`` or
    ``cmd:COMMAND``. ``budget`` is for one move. If it is given, a move of your own agent that overruns it
    forfeits the game. ``on_game`` is called with each game's result; a lost one's has its game ``record``.
    ``on_move`` is called with each move's risk and the least that there was.
    """
    entrants = tuple(map(Entrant, [agents] if isinstance(agents, str) or callable(agents) else agents))
    layouts = [] if isinstance(deal, Deal) else fixed_layouts(deal, rules, bias)
    if (games := len(layouts) if games is None else as_whole(games, "games")) < 1 or not entrants:
        raise MinesweeperError("a simulation needs at least one game and one agent")
    if not isinstance(deal, Deal):
        if games > len(layouts):
            raise MinesweeperError(
                f"{games:,} games were asked for, and there are only {len(layouts):,} boards"
            )
        deal = laid_out(layouts[0], rules, 0).deal
    elif caveat := deal.caveat(DEFAULT_SECONDS if budget is None else budget):
        warnings.warn(caveat, MinesweeperWarning, stacklevel=2)
    if any(entrant.name == "pafg" for entrant in entrants):
        for variant in {deal.variant, *(layout.variant for layout in layouts)}:
            pafg.check_can_read(variant)
    task = (RecordedGames if on_game or on_move else Games)(
        check_rules(deal, rules, bias),
        rules,
        tuple(entrant.name for entrant in entrants),
        new_seed() if seed is None else as_seed(seed),
        float(bias),
        DEFAULT_SECONDS if budget is None else float(budget),
        games,
        budget is not None and not all(entrant.is_built_in for entrant in entrants),
        entrants,
        fixed_boards=bool(layouts),
        risks=bool(on_move),
    )
    sums = [Sums() for _ in entrants]
    runner = _runner_for(entrants, runner or Runner())
    with contextlib.closing(runner.run(task, _chunks(task, layouts))) as done:
        for chunk, parts in done:
            for ours, part in zip(sums, parts, strict=True):
                ours.add(part)
                _report(on_game, part.get("games", ()))
                _report(on_move, part.get("risks", ()))
            if on_progress:
                on_progress(len(chunk) if isinstance(chunk, list) else chunk[1])
    whole = WHOLE_BOARD if layouts else deal.safe_cells
    return [ours.score(name, whole, games, task.seed) for name, ours in zip(task.agents, sums, strict=True)]


def _report(callback: Report | None, results: Iterable[dict[str, Any]]) -> None:
    if callback:
        for result in results:
            callback(result)


def _chunks(task: Games, layouts: list[Layout]) -> Iterator[Chunk]:
    for first, count in spans(task.games, task.per_chunk):
        yield [Numbered(k, layouts[k]) for k in range(first, first + count)] if layouts else (first, count)


def _runner_for(entrants: Sequence[Entrant], runner: Runner) -> Runner:
    if runner.jobs == 1 and runner.scheduler is None:
        return runner
    for entrant in entrants:
        if not entrant.pack():
            message = f"the agent {entrant.name} cannot be pickled, so all games are played in this process"
            warnings.warn(message, MinesweeperWarning, stacklevel=3)
            return replace(runner, jobs=1, scheduler=None)
    return runner
