"""msa dataset"""

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Option

from msanalysis import MinesweeperError
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.model.words import counted, plain
from msanalysis.tasks.dataset import WriteShards
from msanalysis.tasks.results import OUT_OF_BUDGET

from . import options as o
from .groups import Dealing, Running, choose_seed
from .output import Output


def dataset(
    folder: Annotated[Path, Option("--out", metavar="DIR", help="Where the shards go.")],
    games: Annotated[int, Option(min=1, metavar="N", help="Games to play.")] = 100,
    guesses_only: Annotated[bool, Option("--guesses-only", help="Keep only forced guesses.")] = False,
    as_json: o.Json = False,
    budget: o.Seconds = DEFAULT_SECONDS,
    force: o.Force = False,
    *,
    dealing: Dealing,
    running: Running,
) -> None:
    """Write positions of played games, with exact posteriors, as .npz shards.

    \b
    Examples:
      msa dataset --games 1000 --seed 1 --out positions
      msa dataset --preset intermediate --guesses-only --games 50000 --out guesses
    """
    is_resumed, old = (
        bool(running.checkpoint and running.checkpoint.exists()),
        set(folder.glob("shard-*.npz")),
    )
    if old and not (force or is_resumed):
        raise MinesweeperError(f"{folder} holds shards already; give --force to replace them")
    seed = choose_seed(dealing.seed, running.checkpoint)
    task = WriteShards(dealing.deal(), seed, games, guesses_only, budget, str(folder.resolve()))
    sums: Counter[str] = Counter()
    with Output(as_json) as out:
        with out.stoppable(), closing(running.runner.run(task, task.spans())) as done:
            for span, part in done:
                sums.update(part, shards=1)
                old.discard(folder / task.name_of(span))
                out.progress(span[1], games)
            # Left in place, they would be loaded as part of this run.
            for stale in old:
                stale.unlink()
        if sums["unfinished"]:
            out.note(f"the budget ended {counted(sums['unfinished'], 'game')}, which are left out")
            out.raise_status(OUT_OF_BUDGET)
        if as_json:
            out.record({"games": games, "seed": seed, **sums})
        else:
            out.show(
                f"{counted(sums['positions'], 'position')} in {counted(sums['shards'], 'shard')}, "
                f"in {plain(str(folder))}"
            )
