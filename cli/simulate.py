import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from msanalysis import Layout, MinesweeperError
from msanalysis.formats.sources import read_sources
from msanalysis.model.files import atomic, refuse_existing
from msanalysis.model.folders import RunFolder
from msanalysis.model.level import kind_of
from msanalysis.model.words import counted, plain
from msanalysis.tasks.results import NO, OUT_OF_BUDGET

from . import options as o
from .groups import Dealing, Form, Reading, Running, choose_seed
from .output import Output, warn
from .streams import run_folder

_MOVE_COLUMNS = "agent", "game", "move", "cell", "mine", "least"
_AGENT_HELP = "random, pafg, safest (the default), best, module:Class or cmd:COMMAND; may be repeated."


def simulate(
    rules: o.Rules = None,
    agents: Annotated[list[str] | None, Option("--agent", metavar="NAME", help=_AGENT_HELP)] = None,
    games: Annotated[
        int | None, Option(min=1, metavar="N", help="Games for each agent. [default: 1000]")
    ] = None,
    boards: Annotated[
        list[str] | None, Option(metavar="BOARD", help="Play these layouts, each once; may be repeated.")
    ] = None,
    bias: o.Bias = 0.0,
    budget: Annotated[
        float | None,
        Option(min=0, metavar="SECONDS", help="The time for a move; past it, your agent forfeits."),
    ] = None,
    records: Annotated[bool, Option("--records", help="Also print a line for each game.")] = False,
    losses: Annotated[
        Path | None, Option("--save-losses", metavar="DIR", help="Keep lost games, for msa review.")
    ] = None,
    moves: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write each move's risk and the least, as JSON lines or .csv."),
    ] = None,
    force: o.Force = False,
    *,
    dealing: Dealing,
    running: Running,
    form: Form,
) -> None:
    """Compare agents by playing them on the same boards.

    The default board is expert; under ranked rules, intermediate.

    \b
    Examples:
      msa simulate --agent safest --games 10000
      msa simulate --agent best --agent safest --first safe --games 500
      msa simulate --rules harsh --preset beginner --bias 1 --agent mine:Agent
      msa simulate --variant "knight liar" --preset beginner --games 200
      msa simulate --boards layouts.txt --agent "cmd:./bot" --moves moves.jsonl
    """
    from msanalysis import play
    from msanalysis.play.practice import rules_for
    from msanalysis.render.game import game_name
    from msanalysis.render.tables import score_lines

    agents = agents or ["safest"]
    o.allow_own_modules(*agents)
    if moves and (str(moves) == "-" or any(moves.resolve() == Path(name).resolve() for name in boards or [])):
        raise MinesweeperError("--moves needs a file of its own: not -, and not one that --boards reads")
    layouts = _read_layouts(boards, dealing) if boards else []
    rules = rules or rules_for(layouts[0].variant if layouts else dealing.chosen_variant())
    deal = None if layouts else dealing.deal(default="intermediate" if rules == "ranked" else "expert")
    games = games or len(layouts) or 1000
    runner, seed = running.runner, choose_seed(dealing.seed, running.checkpoint)
    saved_names = rf"({'|'.join(map(_file_stem, agents))})-\d{{6,}}\.json"
    with (
        Output(form.as_json, form.as_csv) as out,
        run_folder(out, losses, saved_names, force) as folder,
        _moves_file(moves, force) as write_move,
    ):
        scores = play.simulate(
            deal or layouts,
            agents,
            games,
            rules=rules,
            seed=seed,
            bias=bias,
            budget=budget,
            runner=runner,
            on_progress=lambda done: out.progress(done, games),
            on_game=partial(_report_game, out, records, folder) if records or losses else None,
            on_move=write_move,
        )
        for score in scores:
            if score.forfeits:
                forfeited = counted(score.forfeits, "game")
                out.note(f"forfeited {forfeited}; first in {score.first_forfeit}", score.agent)
                out.raise_status(NO)
            if score.unfinished:
                unfinished = counted(score.unfinished, "game")
                out.note(f"the budget ended {unfinished}, counted as not won", score.agent)
                out.raise_status(OUT_OF_BUDGET)
            if not out.for_people and not (records and form.as_csv):
                out.record({"rules": rules} | asdict(score))
        if out.for_people:
            about = f"on fixed boards, under the {rules} rules"
            if deal:
                first = f"{deal.first}, bias {bias:g}" if bias else deal.first
                about = f"of {game_name(rules, deal)}, first click {first}"
            out.show(f"{counted(games, 'game')} {about}, seed {seed}")
            out.show("\n".join(score_lines(scores)))


def _read_layouts(boards: list[str], dealing: Dealing) -> list[Layout]:
    """Every layout. A bad one stops the run, since scores on part of a set would mislead."""
    if dealing != Dealing(start=dealing.start, seed=dealing.seed, variant=dealing.variant):
        raise MinesweeperError(
            "--boards bring their own size, mines and first click; leave those options out"
        )
    layouts = []
    for entry in read_sources(boards, Reading(start=dealing.start, variant=dealing.variant).layouts):
        for note in entry.notes:
            warn(f"{entry.source}: {note}")
        if isinstance(entry.board, Layout):
            layouts.append(entry.board)
        elif entry.error:
            raise entry.error
        elif entry.board:
            raise MinesweeperError(
                f"{entry.source}: only a layout can be played, not a {kind_of(entry.board)}"
            )
    if not layouts:
        raise MinesweeperError("--boards names no layout")
    return layouts


@contextmanager
def _moves_file(path: Path | None, force: bool) -> Iterator[Callable[[dict[str, Any]], object] | None]:
    """Gives a function that writes one move, or None if there is no ``path``."""
    if path is None:
        yield None
        return
    from msanalysis.render.records import csv_line

    refuse_existing(path, force)
    with atomic(path, force) as stream:
        if path.suffix.lower() == ".csv":
            stream.write(csv_line(_MOVE_COLUMNS).encode())
            yield lambda move: stream.write(csv_line([move[name] for name in _MOVE_COLUMNS]).encode())
        else:
            yield lambda move: stream.write(f"{json.dumps(move)}\n".encode())


def _file_stem(agent: str) -> str:
    return re.sub(r"[^\w-]", "_", agent)[-100:]


def _report_game(out: Output, records: bool, losses: RunFolder | None, result: dict[str, Any]) -> None:
    record = result.pop("record", None)
    if losses and record:
        name = f"{_file_stem(result['agent'])}-{result['game']:06}.json"
        losses.write(name, f"{json.dumps(record)}\n".encode())
    if records and out.for_people:
        outcome = f"lost ({result['last_move']})" if result["result"] == "lost" else result["result"]
        out.show(f"{plain(result['agent'])}, game {result['game']}: {outcome}, {result['progress']:.0%} open")
    elif records:
        out.record(result)
