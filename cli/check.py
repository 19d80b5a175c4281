from collections import Counter
from contextlib import suppress
from typing import Annotated

from typer import Option

import msanalysis as ms
from msanalysis.formats.options import Entry
from msanalysis.model.budget import DEFAULT_SECONDS, Budget
from msanalysis.tasks.checking import EXPECTATIONS, CheckBoards
from msanalysis.tasks.packs import PackSurvey
from msanalysis.tasks.results import NO

from . import options as o
from .find_guesses import count_deals
from .groups import Dealing, Form, Reading, Running, choose_seed
from .output import Output
from .streams import answers

_COLUMNS = (
    "source verdict opened unique grade passed no_guess_starts error bbbv score duplicate_of easier_than"
)


def check(
    boards: o.MaybeBoards = None,
    expect: Annotated[
        str | None,
        Option(metavar="WHAT", help=f"Exit with 1 unless every board is: {', '.join(EXPECTATIONS)}."),
    ] = None,
    grade: Annotated[bool, Option("--grade", help="Give a grade from 1 to 4, and a score.")] = False,
    show: Annotated[int, Option(min=0, metavar="N", help="Draw the forced guess of up to N boards.")] = 3,
    generate: o.Generate = None,
    budget: o.Seconds = DEFAULT_SECONDS,
    *,
    reading: Reading,
    dealing: Dealing,
    running: Running,
    form: Form,
) -> None:
    """Check whether each layout, level or position needs a guess.

    Levels are also graded and compared, to find duplicates and dips in a pack's order.
    \b
    Examples:
      msa check puzzles/no-guess --expect no-guess
      msa check layouts.txt --grade --csv
      msa check puzzles/levels/quad.json --expect no-guess
      msa check --generate 100000 --preset intermediate
    """
    from msanalysis.render import tables

    dealing.check_against(boards, generate, reading)
    if expect not in (None, *EXPECTATIONS):
        raise ms.MinesweeperError(f"--expect takes {', '.join(EXPECTATIONS)}; not {expect!r}")
    runner = running.runner
    if generate:
        if expect or grade:
            raise ms.MinesweeperError("--expect and --grade do not go with --generate; see msa generate")
        deal = dealing.deal(reading.clues)
        out = Output(form.as_json, form.as_csv)
        _check_deals(out, deal, generate, choose_seed(dealing.seed, running.checkpoint), budget, runner)
    verdicts: Counter[str] = Counter()
    grades: Counter[int] = Counter()
    task, failed, survey = CheckBoards(budget, expect, grade), 0, PackSurvey()
    with Output(form.as_json, form.as_csv, _COLUMNS.split()) as out:
        with out.stoppable():
            for entry, result in answers(out, task, boards or [], reading.layouts, runner):
                record = result["record"]
                if grade and entry.board and entry.board.variant.rule.changes:
                    out.note("grades are for classic clues and the other variants, not ranked", entry.source)
                if isinstance(entry.board, ms.Level):
                    survey.add(entry, record, result["extra"])
                if not out.for_people:
                    out.record(record)
                    continue
                if not verdicts:
                    out.show(tables.CHECK_HEADER)
                out.show(tables.check_row(record))
                verdicts[record["verdict"]] += 1
                if record.get("grade"):
                    grades[record["grade"]] += 1
                failed += result["status"] == NO
                if show and "opened" in record and record["verdict"] == "forced-guess":
                    show -= 1
                    _show_stuck(out, entry, budget)
        if verdicts:
            out.show("\n" + tables.check_summary(verdicts, grades, expect, failed))
            if survey.levels > 1:
                out.show(tables.pack_summary(survey.duplicates, survey.dips, survey.ungraded))
            if out.errors:
                out.show(f"{out.errors:,} more could not be checked; see the errors above.")


def _show_stuck(out: Output, entry: Entry, budget: float) -> None:
    from msanalysis.render.report import stuck_text

    assert isinstance(entry.board, ms.Layout | ms.Level)
    with suppress(ms.BudgetError):
        limit = Budget(budget)
        position = ms.check(entry.board, budget=budget).position
        out.show(stuck_text(ms.analyze(position, budget=limit.seconds, estimate=False), out.width))


def _check_deals(out: Output, deal: ms.Deal, count: int, seed: int, budget: float, runner: ms.Runner) -> None:
    from msanalysis.render.tables import census_summary
    from msanalysis.tasks.walking import CheckDeals

    with out:
        census = count_deals(out, CheckDeals(deal, seed, count, budget), runner)
        if out.for_people:
            out.show("\n".join(census_summary(census.sums, walked=False)))
        else:
            out.record(census.record() | {"seed": seed})
