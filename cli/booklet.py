"""Writing boards as a PDF booklet, when --out names a PDF."""

from collections.abc import Iterable
from pathlib import Path

from msanalysis import MinesweeperError, Runner
from msanalysis.formats.options import Entry
from msanalysis.model.files import refuse_existing, write_file
from msanalysis.tasks.results import chunks

from .output import Output


def is_booklet(target: str | None, format: str | None) -> bool:
    is_pdf = Path(target or "").suffix.lower() == ".pdf"
    if is_pdf and format:
        raise MinesweeperError(f"{target}: this suffix means a booklet, not {format}; change one of them")
    return is_pdf


def write_booklet(
    out: Output, entries: Iterable[Entry], target: str, paper: str, budget: float, runner: Runner, force: bool
) -> None:
    from msanalysis.render.booklet import MOST_PUZZLES, booklet, check_paper
    from msanalysis.tasks.printing import PrepareBoards

    check_paper(paper)
    refuse_existing(target, force)
    puzzles, titles = [], set()
    for chunk, results in runner.run(PrepareBoards(budget), chunks(entries, 5)):
        accepted = [out.accept(entry, result) for entry, result in zip(chunk, results, strict=True)]
        puzzles += [result["extra"] for result in accepted if result]
        titles |= {entry.pack.title if entry.pack else "" for entry in chunk}
        if len(puzzles) > MOST_PUZZLES:
            raise MinesweeperError(f"a booklet holds at most {MOST_PUZZLES:,} puzzles")
    if out.status and Path(target).exists():
        out.note(f"not every board could be printed, so what was in {target} is left as it was")
    elif puzzles:
        write_file(target, booklet(puzzles, paper, titles.pop() if len(titles) == 1 else ""), force)
