"""Requests about one position, translated for the library. They run in worker processes."""

import base64
import binascii
import io
from contextlib import suppress
from dataclasses import replace
from importlib import resources
from itertools import islice

from ..analysis.best.evaluation import Effort, error_for
from ..analysis.best.move import BestMove, find_best
from ..analysis.checking import check, likeliest_start, no_guess_starts
from ..analysis.position import Analysis, analyze
from ..analysis.provisional import as_far_as_known
from ..explaining import Explanation, explain
from ..explaining.asking import hint
from ..formats import jsonboard, parse
from ..formats.options import Entry, ReadOptions
from ..formats.registry import SUFFIXES
from ..formats.sources import read_stream
from ..formats.writing import write
from ..model.board import Board, Layout
from ..model.budget import Budget
from ..model.cells import Cell, label, where
from ..model.errors import BoardError, BudgetError
from ..model.level import Level, as_position
from ..model.words import plain
from ..render.answer import answer
from ..render.picture import data_url, render
from ..render.records import analysis_record, cell_record, cells_record, explanation_record
from ..render.report import facts
from ..render.scene import analysis_scene
from . import schemas as s
from .layouts import from_layout
from .wording import for_the_page


def to_board(position: s.Position, trust_flags: bool = False) -> Board:
    board = as_position(jsonboard.from_dict(position.model_dump()))
    return board.trusting_flags() if trust_flags else board


def to_position(board: Board) -> s.Position:
    title = board.title and plain(board.title)[:200]
    clicked = board.clicked and cell_record(board.clicked)
    fields = {"grid": str(board).split(), "mines": board.mines, "clues": board.clues}
    return s.Position.model_validate(fields | {"cascade": board.cascade, "title": title, "clicked": clicked})


def to_analysis(result: Analysis, best: BestMove | None = None) -> s.Analysis:
    sentences = [("Answer", answer(result, best)), *facts(result, best)]
    reworded = [[name, for_the_page(fact)] for name, fact in sentences]
    return s.Analysis(**analysis_record(result, best=best), facts=reworded)


def to_explanation(explanation: Explanation) -> s.Explanation:
    record = explanation_record(explanation)
    groups = [step["groups"] for step in record["steps"] if "groups" in step]
    return s.Explanation(**record, groups=groups[-1] if groups else [])


def entries_in(request: s.ReadRequest) -> list[Entry]:
    """The first two entries in a request's text or file, which is enough to tell if there are several."""
    try:
        data = base64.b64decode(request.text, validate=True) if request.base64 else request.text.encode()
    except (binascii.Error, ValueError):
        raise BoardError("the text is not Base64") from None
    entries = read_stream(plain(request.name), io.BytesIO(data), ReadOptions(hidden=request.hidden))
    found = list(islice(entries, 2))
    if (board := found[0].board) and not board.variant.is_standard_or_ranked:
        raise BoardError(
            f"this page cannot show a board that is {board.variant.description}; use the command msa"
        )
    return found


def read(request: s.ReadRequest, seconds: float) -> s.ReadAnswer:
    entry, *more = entries_in(request)
    if (board := entry.board) is None:
        raise entry.error or BoardError("no board found")
    if max(board.rows, board.cols) > s.MOST_SIDE:
        raise BoardError(f"{board.cols}x{board.rows} is past this page's limit of {s.MOST_SIDE} cells a side")
    notes = [*entry.notes, "there are several boards, and this is the first"] if more else [*entry.notes]
    layout, picture = None, entry.picture
    if isinstance(board, Layout):
        started = _with_start(board, budget := Budget(seconds))
        layout, (board, note) = from_layout(started), _position_to_show(started, budget)
        notes.append(note)
    elif isinstance(board, Level):
        board = board.position
        notes.append("this is a level, and the page shows only its start")
    return s.ReadAnswer(
        position=to_position(board),
        notes=[for_the_page(plain(note)) for note in notes],
        layout=layout,
        picture=data_url(picture.pixels) if picture else None,
        unsure=cells_record(picture.unsure) if picture else [],
        assumed_mines=entry.assumed_mines,
        is_game=entry.game is not None,
    )


def _with_start(layout: Layout, budget: Budget) -> Layout:
    if layout.start is not None:
        return layout
    return replace(layout, start=[*no_guess_starts(layout, budget)[0], likeliest_start(layout)][0])


def _position_to_show(layout: Layout, budget: Budget) -> tuple[Board, str]:
    """A layout's position at its first forced guess, or else after its first click; and a note on it."""
    first = layout.position()
    assert layout.start is not None
    result, about = check(layout, budget=budget.seconds), f"this is a layout, and from {label(layout.start)}"
    if result.verdict == "no-guess":
        return first, f"{about} it needs no guess; here it is after the first click"
    return result.position, f"{about} it needs a guess; here logic gives out"


def _unsure_in(request: s.PositionRequest, board: Board) -> list[Cell]:
    """The request's unsure cells that are still hidden."""
    cells = {(row - 1, col - 1) for row, col in request.unsure}
    return sorted(cells.intersection(where(board.hidden))) if cells else []


def analysis(request: s.AnalyzeRequest, seconds: float) -> s.Analysis:
    budget, best = Budget(seconds), None
    result = analyze(to_board(request.position, request.trust_flags), budget=seconds)
    result = as_far_as_known(result, request.assumed_mines, _unsure_in(request, result.board), budget)
    if request.best and result.status != "inconsistent":
        with suppress(BudgetError):
            best = find_best(result, Effort(error=error_for(seconds)), budget)
    return to_analysis(result, best)


def explanation(request: s.ExplainRequest, seconds: float) -> s.Explanation:
    board = to_board(request.position, request.trust_flags)
    if request.cell:
        return to_explanation(explain(board, (request.cell[0] - 1, request.cell[1] - 1), budget=seconds))
    return to_explanation(hint(board, seconds, unsure=_unsure_in(request, board)))


def export(request: s.ExportRequest, seconds: float) -> s.Export:
    board, format = to_board(request.position, request.trust_flags), request.format
    unsure = _unsure_in(request, board)
    if format in SUFFIXES:
        data, notes = write(board, format, {"unsure": cells_record(unsure)} if unsure else None)
    else:
        data, notes = render([analysis_scene(analyze(board, budget=seconds)).doubt(unsure)], format), []
    filename = "board" + SUFFIXES.get(format, f".{format}")
    return s.Export(filename=filename, base64=base64.b64encode(data).decode(), notes=notes)


def puzzles() -> list[s.Puzzle]:
    """Lists the installed puzzles with their text, so that no request ever has to name a file."""
    root, found = resources.files("msanalysis_puzzles"), []
    folders = sorted((item for item in root.iterdir() if item.is_dir()), key=lambda item: item.name)
    for folder in [root, *folders]:
        for item in sorted(folder.iterdir(), key=lambda item: item.name):
            if item.name.endswith(".txt"):
                with suppress(BoardError):
                    text, stem = item.read_text("utf-8"), item.name.removesuffix(".txt")
                    name = stem if folder is root else f"{folder.name}/{stem}"
                    found.append(s.Puzzle(name=name, title=parse(text).title, text=text))
    return found
