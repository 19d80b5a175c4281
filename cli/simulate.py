import json
import os
import re
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from msanalysis.model.folders import RunFolder
from msanalysis.model.words import counted, plain
from msanalysis.tasks.results import OUT_OF_BUDGET

from . import options as o
from .groups import Dealing, Form, Running, choose_seed
from .output import Output
from .streams import run_folder

_AGENT_HELP = "random, pafg, safest (the default), best or module:Class; may be repeated."


def simulate(
    rules: o.Rules = None,
    agents: Annotated[list[str] | None, Option("--agent", metavar="NAME", help=_AGENT_HELP)] = None,
    games: Annotated[int, Option(min=1, metavar="N", help="Games for each agent.")] = 1000,
    bias: o.Bias = 0.0,
    budget: Annotated[
        float | None,
        Option(min=0, metavar="SECONDS", help="The time for a move; past it, your agent forfeits."),
    ] = None,
    records: Annotated[bool, Option("--records", help="Also print a line for each game.")] = False,
    losses: Annotated[
        Path | None, Option("--save-losses", metavar="DIR", help="Keep lost games, for msa review.")
    ] = None,
    force: o.Force = False,
    *,
    dealing: Dealing,
    running: Running,
    form: Form,
) -> None:
    """Compare agents by playing them on the same random boards.

    The default board is expert; under ranked rules, intermediate.

    \b
    Examples:
      msa simulate --agent safest --games 10000
      msa simulate --agent best --agent safest --first safe --games 500
      msa simulate --rules harsh --preset beginner --bias 1 --agent mine:Agent
    """
    from msanalysis import play
    from msanalysis.render.tables import score_lines

    rules, agents = rules or "classic", agents or ["safest"]
    deal = dealing.deal(default="intermediate" if rules == "ranked" else "expert")
    if any(":" in name for name in agents):
        sys.path.append(os.getcwd())
    runner, seed = running.runner, choose_seed(dealing.seed, running.checkpoint)
    saved_names = rf"({'|'.join(map(_file_stem, agents))})-\d{{6,}}\.json"
    with Output(form.as_json, form.as_csv) as out, run_folder(out, losses, saved_names, force) as folder:
        scores = play.simulate(
            deal,
            agents,
            games,
            rules=rules,
            seed=seed,
            bias=bias,
            budget=budget,
            runner=runner,
            on_progress=lambda done: out.progress(done, games),
            on_game=partial(_report_game, out, records, folder) if records or losses else None,
        )
        for score in scores:
            if score.forfeits:
                forfeited = counted(score.forfeits, "game")
                out.note(f"forfeited {forfeited}; first in {score.first_forfeit}", score.agent)
            if score.unfinished:
                unfinished = counted(score.unfinished, "game")
                out.note(f"the budget ended {unfinished}, counted as not won", score.agent)
                out.raise_status(OUT_OF_BUDGET)
            if not out.for_people and not (records and form.as_csv):
                out.record({"rules": rules} | asdict(score))
        if out.for_people:
            first = f"{deal.first}, bias {bias:g}" if bias else deal.first
            out.show(f"{counted(games, 'game')} of {rules} {deal}, first click {first}, seed {seed}")
            out.show("\n".join(score_lines(scores)))


def _file_stem(agent: str) -> str:
    return re.sub(r"[^\w-]", "_", agent)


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
