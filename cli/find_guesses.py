from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from msanalysis import Runner
from msanalysis.analysis.atlas import check_name
from msanalysis.batch import spans
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.model.cells import label
from msanalysis.model.words import counted
from msanalysis.tasks.census import Census
from msanalysis.tasks.results import OUT_OF_BUDGET

from . import options as o
from .groups import Dealing, Form, Reading, Running, choose_seed
from .output import Output
from .streams import answers, run_folder

if TYPE_CHECKING:
    from msanalysis.tasks.walking import CheckDeals, WalkDeals

_COLUMNS = "source verdict guesses pockets error"
_MOST_SHOWN = 10
_NO_POCKETS = "ranked clues have no pockets, so none were looked for"


def find_guesses(
    boards: o.MaybeBoards = None,
    generate: o.Generate = None,
    pattern: Annotated[str | None, Option(metavar="NAME", help="Only this pattern, by name or key.")] = None,
    folder: Annotated[
        Path | None, Option("--out", metavar="DIR", help="Save each forced-guess position.")
    ] = None,
    budget: o.Seconds = DEFAULT_SECONDS,
    force: o.Force = False,
    *,
    reading: Reading,
    dealing: Dealing,
    running: Running,
    form: Form,
) -> None:
    """Count the forced guesses in layouts, and name them.

    \b
    Examples:
      msa find-guesses --generate 1000
      msa find-guesses --generate 20000 --pattern finned-box --out found
      msa find-guesses layouts.txt --json
    """
    from msanalysis.render import tables
    from msanalysis.tasks.walking import WalkBoards, WalkDeals

    dealing.check_against(boards, generate, reading)
    if pattern is not None:
        check_name(pattern)
    runner = running.runner
    seed = choose_seed(dealing.seed, running.checkpoint) if generate else 0
    saved_names = (rf"seed-{seed}-board-\d+" if generate else r"\d{4,}-[\w-]*") + r"-guess-\d+\.txt"
    saved = 0

    def save(name: str, guess: int, text: str) -> None:
        nonlocal saved
        assert positions is not None
        positions.write(f"{name}-guess-{guess}.txt", text.encode())
        saved += 1

    with (
        Output(form.as_json, form.as_csv, () if generate else _COLUMNS.split()) as out,
        run_folder(out, folder, saved_names, force, boards or []) as positions,
    ):
        if generate:
            deal = dealing.deal(reading.clues)
            if deal.variant.rule.changes:
                out.note(_NO_POCKETS)
            walk_deals = WalkDeals(deal, seed, generate, budget, pattern, bool(folder))
            census = count_deals(out, walk_deals, runner, save)
            if not out.for_people:
                sums = {"guesses": census.sums["guesses"], "with_pocket": census.sums["with_pocket"]}
                patterns = dict(census.patterns.most_common())
                out.record(census.record() | sums | {"patterns": patterns, "seed": seed})
        else:
            census, task, listed = Census(), WalkBoards(budget, pattern, bool(folder)), 0
            with out.stoppable():
                for number, (entry, result) in enumerate(
                    answers(out, task, boards or [], reading.layouts, runner, 200), 1
                ):
                    assert entry.board is not None
                    census.add(result["record"], entry.board, pattern)
                    if entry.board.variant.rule.changes:
                        out.note(_NO_POCKETS, entry.source)
                    for guess, text in result["extra"]["positions"]:
                        stem = re.sub(r"[^\w-]+", "-", Path(entry.source).stem)[:40]
                        save(f"{number:04}-{stem}", guess, text)
                    if result["extra"]["matches"] and not out.for_people:
                        out.record(result["record"])
                    elif result["extra"]["matches"]:
                        if not listed:
                            out.show(tables.WALK_HEADER)
                        out.show(tables.walk_row(result["record"]))
                        listed += 1
            if listed:
                out.show()
        if out.for_people:
            _summarise(out, census, pattern, budget)
        if positions and not (positions.is_replacing and out.is_cut_short):
            out.note(f"saved {counted(saved, 'position')} in {folder}")


def count_deals(
    out: Output,
    task: WalkDeals | CheckDeals,
    runner: Runner,
    save: Callable[[str, int, str], None] | None = None,
) -> Census:
    from msanalysis.tasks.walking import deals_per_chunk

    deal, seed = task.deal, task.seed
    if caveat := deal.caveat(task.budget):
        out.note(caveat)
    census = Census(lambda number: (f"board {number + 1}", deal.layout(seed, number)))
    with out.stoppable(), closing(runner.run(task, spans(task.boards, deals_per_chunk(deal)))) as done:
        for (_, count), part in done:
            census.merge(part)
            for number, guess, text in part.get("positions", []):
                assert save is not None
                save(f"seed-{seed}-board-{number:0{len(str(task.boards))}}", guess, text)
            out.progress(count, task.boards)
    if lost := census.sums["unfinished"] + census.sums["unsaved"]:
        out.note(f"the budget ran out on {counted(lost, 'board')}")
        out.raise_status(OUT_OF_BUDGET)
    if out.for_people:
        kind = f"{deal.clues} clues" if deal.variant.is_standard_or_ranked else str(deal.variant)
        about = f"{kind}, first click {deal.first} at {label(deal.start_cell)}"
        out.show(f"{counted(census.sums['boards'], 'layout')} of {deal}, {about}, seed {seed}")
    return census


def _summarise(out: Output, census: Census, pattern: str | None, budget: float) -> None:
    from msanalysis.render import tables

    for line in tables.census_summary(census.sums):
        out.show(line)
    boards = census.sums["no_guess"] + census.sums["forced_guess"] + census.sums["positions"]
    if pattern or census.patterns:
        out.show(f"With a {pattern or 'pocket'}: {counted(census.sums['with_pocket'], 'board')}")
    if census.patterns:
        out.show()
        examples = list(census.examples(_MOST_SHOWN, budget))
        out.show(tables.pattern_table(examples, len(census.patterns), boards, out.width))
