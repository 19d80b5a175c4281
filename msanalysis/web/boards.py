"""Requests about one position, translated for the library. They run in worker processes."""

import base64
from contextlib import suppress

from ..analysis.best.evaluation import Effort, error_for
from ..analysis.best.move import BestMove, find_best
from ..analysis.position import Analysis, analyze
from ..analysis.provisional import as_far_as_known
from ..explaining import Explanation, explain
from ..explaining.asking import hint
from ..formats.registry import SUFFIXES
from ..formats.writing import write
from ..model.board import Board
from ..model.budget import Budget
from ..model.cells import Cell, where
from ..model.errors import BudgetError
from ..render.answer import answer
from ..render.picture import render
from ..render.records import analysis_record, cells_record, explanation_record
from ..render.report import facts
from ..render.scene import analysis_scene
from .schemas import boards as s
from .translating import to_board, to_cell, to_playable
from .wording import for_the_page


def from_analysis(result: Analysis, best: BestMove | None = None) -> s.Analysis:
    sentences = [("Answer", answer(result, best)), *facts(result, best)]
    reworded = [[name, for_the_page(fact)] for name, fact in sentences]
    return s.Analysis(**analysis_record(result, best=best), facts=reworded)


def from_explanation(explanation: Explanation) -> s.Explanation:
    record = explanation_record(explanation)
    groups = [step["groups"] for step in record["steps"] if "groups" in step]
    return s.Explanation(**record, groups=groups[-1] if groups else [])


def _board_in(request: s.PositionRequest) -> Board:
    board = to_board(request.position)
    return board.trusting_flags() if request.trust_flags else board


def _unsure_in(request: s.PositionRequest, board: Board) -> list[Cell]:
    """The request's unsure cells that are still hidden."""
    return (
        sorted(set(map(to_cell, request.unsure)).intersection(where(board.hidden))) if request.unsure else []
    )


def analysis(request: s.AnalyzeRequest, seconds: float) -> s.Analysis:
    budget, best = Budget(seconds), None
    result = analyze(_board_in(request), budget=seconds)
    result = as_far_as_known(result, request.assumed_mines, _unsure_in(request, result.board), budget)
    by_trust = _known_by_trust(result, to_board(request.position), budget) if request.trust_flags else []
    if request.best and result.status != "inconsistent":
        with suppress(BudgetError):
            best = find_best(result, Effort(error=error_for(seconds)), budget)
    return from_analysis(result, best).model_copy(update={"by_trust": cells_record(by_trust)})


def _known_by_trust(result: Analysis, untrusted: Board, budget: Budget) -> list[Cell]:
    """The cells that the result settles, but the clues alone do not."""
    proved = analyze(untrusted, budget=budget.share(0.3).seconds, estimate=False)
    return sorted({*result.safe, *result.certain_mines}.difference(proved.safe, proved.certain_mines))


def explanation(request: s.ExplainRequest, seconds: float) -> s.Explanation:
    board = _board_in(request)
    if request.cell is None:
        return from_explanation(hint(board, seconds, unsure=_unsure_in(request, board)))
    if (cell := to_cell(request.cell)) in board.trusted_flags:
        # Whether a flag is right can only be asked without trusting it.
        board = to_board(request.position)
    return from_explanation(explain(board, cell, budget=seconds))


def export(request: s.ExportRequest, seconds: float) -> s.Export:
    board, format = _board_in(request), request.format
    unsure, is_whole = _unsure_in(request, board), format in SUFFIXES and (request.layout or request.level)
    if is_whole:
        data, notes = write(to_playable(request), format, request.fields)
    elif format in SUFFIXES:
        data, notes = write(
            board, format, request.fields | ({"unsure": cells_record(unsure)} if unsure else {})
        )
    else:
        data, notes = render([analysis_scene(analyze(board, budget=seconds)).doubt(unsure)], format), []
    if is_whole and any("F" in row for row in request.position.grid):
        notes.append("the whole board is saved as it starts; for your flags, choose “As shown”")
    elif board.trusted_flags:
        notes.append("the trusted flags are saved as known mines")
    filename = "board" + SUFFIXES.get(format, f".{format}")
    return s.Export(filename=filename, base64=base64.b64encode(data).decode(), notes=notes)
