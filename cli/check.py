"""msa check"""

from collections import Counter
from contextlib import suppress
from typing import Annotated

from typer import Option

import msanalysis as ms
from msanalysis.formats.options import Entry
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.tasks.checking import EXPECTATIONS, CheckBoards
from msanalysis.tasks.results import NO

from . import options as o
from .find_guesses import count_deals
from .output import Output
from .streams import answers

_COLUMNS = "source verdict opened unique grade passed no_guess_starts error"


def check(
    boards: o.MaybeBoards = None,
    expect: Annotated[
        str | None,
        Option(metavar="WHAT", help=f"Exit with 1 unless every board is: {', '.join(EXPECTATIONS)}."),
    ] = None,
    grade: Annotated[bool, Option("--grade", help="Report the hardest step needed, from 1 to 4.")] = False,
    show: Annotated[int, Option(min=0, metavar="N", help="Draw where logic gives out, for the first N.")] = 3,
    as_json: o.Json = False,
    as_csv: o.Csv = False,
    mines: o.Mines = None,
    start: o.Start = None,
    trust_flags: o.TrustFlags = False,
    clues: o.ClueRule = None,
    no_cascade: o.NoCascade = False,
    format: o.Format = None,
    hidden: o.Hidden = None,
    generate: o.Generate = None,
    preset: o.Preset = None,
    size: o.Size = None,
    first: o.First = None,
    seed: o.Seed = None,
    budget: o.Seconds = DEFAULT_SECONDS,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    checkpoint: o.Checkpoint = None,
) -> None:
    """Is each layout no-guess, and each position sound?

    \b
    Examples:
      msa check puzzles/no-guess --expect no-guess
      msa check layouts.txt --grade --csv
      msa check --generate 100000 --preset intermediate
    """
    from msanalysis.render import tables

    o.boards_or_deals(boards, generate, preset, size, first, seed)
    if expect not in (None, *EXPECTATIONS):
        raise ms.MinesweeperError(f"--expect takes {', '.join(EXPECTATIONS)}; not {expect!r}")
    runner = ms.Runner(jobs, scheduler=scheduler, checkpoint=checkpoint)
    if generate:
        if expect or grade:
            raise ms.MinesweeperError(
                "--expect and --grade are for boards that are read; msa generate makes some"
            )
        deal = o.dealing(preset, size, mines, first, start, clues)
        _check_deals(Output(as_json, as_csv), deal, generate, o.choose_seed(seed, checkpoint), budget, runner)
    reading = o.reading(format, hidden, mines, start, clues, no_cascade, trust_flags)
    verdicts: Counter[str] = Counter()
    grades: Counter[int] = Counter()
    failed = 0
    with Output(as_json, as_csv, _COLUMNS.split()) as out:
        with out.stoppable():
            for entry, result in answers(
                out, CheckBoards(budget, expect, grade), boards or [], reading, runner
            ):
                record = result["record"]
                if grade and entry.board and entry.board.clues != "classic":
                    out.note("grades are for classic clues only", entry.source)
                if not out.for_people:
                    out.record(record)
                    continue
                out.show(f"{tables.CHECK_HEADER}\n" * (not verdicts) + tables.check_row(record))
                verdicts[record["verdict"]] += 1
                grades.update([record["grade"]] if record.get("grade") else [])
                failed += result["status"] == NO
                if show and "opened" in record and record["verdict"] == "forced-guess":
                    show -= 1
                    _show_stuck(out, entry, budget)
        if verdicts:
            out.show("\n" + tables.check_summary(verdicts, grades, expect, failed))
            if out.errors:
                out.show(f"{out.errors:,} more could not be checked; see the errors above.")


def _show_stuck(out: Output, entry: Entry, budget: float) -> None:
    from msanalysis.render.report import stuck_text

    assert isinstance(entry.board, ms.Layout)
    with suppress(ms.BudgetError):
        position = ms.check(entry.board, budget=budget).position
        out.show(stuck_text(ms.analyze(position, budget=budget, estimate=False), out.width))


def _check_deals(out: Output, deal: ms.Deal, count: int, seed: int, budget: float, runner: ms.Runner) -> None:
    from msanalysis.render.tables import census_summary
    from msanalysis.tasks.walking import CheckDeals

    with out:
        census = count_deals(out, CheckDeals(deal, seed, count, budget), runner)
        if out.for_people:
            out.show("\n".join(census_summary(census.sums, walked=False)))
        else:
            out.record(census.record() | {"seed": seed})
