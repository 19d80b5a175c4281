"""msa simulate"""

import os
import sys
from dataclasses import asdict
from typing import Annotated

from typer import Option

from msanalysis import Runner
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.model.words import counted
from msanalysis.tasks.results import OUT_OF_BUDGET

from . import options as o
from .output import Output


def simulate(
    rules: o.Rules = None,
    agents: Annotated[
        list[str] | None,
        Option(
            "--agent",
            metavar="NAME",
            help="random, pafg, safest (the default), best or module:Class; may be repeated.",
        ),
    ] = None,
    games: Annotated[int, Option(min=1, metavar="N", help="Games for each agent.")] = 1000,
    bias: o.Bias = 0.0,
    preset: o.Preset = None,
    size: o.Size = None,
    mines: o.Mines = None,
    first: o.First = None,
    start: o.Start = None,
    seed: o.Seed = None,
    as_json: o.Json = False,
    as_csv: o.Csv = False,
    budget: o.Seconds = DEFAULT_SECONDS,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    checkpoint: o.Checkpoint = None,
) -> None:
    """Referee agents over many games, on the same deals.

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
    deal = o.dealing(
        preset, size, mines, first, start, default="intermediate" if rules == "ranked" else "expert"
    )
    if any(":" in name for name in agents):
        sys.path.append(os.getcwd())
    runner, seed = Runner(jobs, scheduler=scheduler, checkpoint=checkpoint), o.choose_seed(seed, checkpoint)
    with Output(as_json, as_csv) as out:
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
        )
        for score in scores:
            if score.forfeits:
                out.note(
                    f"forfeited {counted(score.forfeits, 'game')}; first in {score.first_forfeit}",
                    score.agent,
                )
            if score.unfinished:
                out.note(
                    f"the budget ended {counted(score.unfinished, 'game')}, counted as not won", score.agent
                )
                out.raise_status(OUT_OF_BUDGET)
            if not out.for_people:
                out.record({"rules": rules} | asdict(score))
        if out.for_people:
            steered = f", bias {bias:g}" * bool(bias)
            out.show(
                f"{counted(games, 'game')} of {rules} {deal}, first click {deal.first}{steered}, seed {seed}"
            )
            out.show("\n".join(score_lines(scores)))
