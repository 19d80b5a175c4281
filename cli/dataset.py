from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Option

from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.model.words import counted, plain
from msanalysis.tasks.dataset import WriteShards
from msanalysis.tasks.results import OUT_OF_BUDGET
from msanalysis.tasks.shards import Dataset

from . import options as o
from .groups import Dealing, Running, choose_seed
from .output import Output


def dataset(
    folder: Annotated[Path, Option("--out", metavar="DIR", help="The folder for the .npz files.")],
    games: Annotated[int, Option(min=1, metavar="N", help="Games to play.")] = 100,
    guesses_only: Annotated[bool, Option("--guesses-only", help="Keep only forced guesses.")] = False,
    as_json: o.Json = False,
    budget: o.Seconds = DEFAULT_SECONDS,
    force: o.Force = False,
    *,
    dealing: Dealing,
    running: Running,
) -> None:
    """Save game positions and their exact chances as .npz files.

    \b
    Examples:
      msa dataset --games 1000 --seed 1 --out positions
      msa dataset --preset intermediate --guesses-only --games 50000 --out guesses
    """
    deal, seed = dealing.deal(), choose_seed(dealing.seed, running.checkpoint)
    task = WriteShards(deal, seed, games, guesses_only, budget, str(folder.resolve()))
    sums = Counter(games=0, positions=0, unfinished=0, shards=0)
    with Output(as_json) as out:
        shards = Dataset(task, running.runner, force)
        with out.stoppable(), closing(shards.write()) as done:
            for count, written in done:
                sums.update({**written, "games": count, "shards": len(written["shards"])})
                out.progress(count, games)
        if shards.folder.is_replacing:
            out.note(f"the new dataset is not complete, so what was in {folder} is left as it was")
            return
        if sums["unfinished"]:
            out.note(f"the budget ran out in {counted(sums['unfinished'], 'game')}, so positions are missing")
            out.raise_status(OUT_OF_BUDGET)
        if as_json:
            out.record({"seed": seed, **sums})
        else:
            positions, files = counted(sums["positions"], "position"), counted(sums["shards"], "shard")
            out.show(f"{positions} in {files}, in {plain(str(folder))}")
