"""Results as JSON values, version 1, and as CSV rows. Here cells are counted from 1."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from fractions import Fraction
from math import isnan
from typing import TYPE_CHECKING, Any

import numpy as np

from ..analysis.position import Analysis, rule_that_fits
from ..analysis.provisional import Provisional
from ..formats import dumps
from ..model.board import Board
from ..model.budget import Budget
from ..model.cells import Cell, where
from ..model.errors import MinesweeperError
from ..model.words import digits, letter, plain, ratio
from ..solver import Part, Pattern, Pocket

if TYPE_CHECKING:
    from ..analysis.best.move import BestMove
    from ..analysis.best.verdict import Verdict
    from ..explaining import Explanation, Solved, Step

Record = dict[str, Any]
MOST_DIGITS = 200_000_000


def cell_record(cell: Cell) -> list[int]:
    return [cell[0] + 1, cell[1] + 1]


def cells_record(cells: Iterable[Cell]) -> list[list[int]]:
    return [[row + 1, col + 1] for row, col in cells]


def _pocket_record(pocket: Pocket) -> Record:
    return {
        "pattern": pocket.pattern,
        "cells": cells_record(pocket.cells),
        "arrangements": pocket.arrangements,
        "win": None if pocket.win is None else ratio(pocket.win),
        "key": pocket.key,
    }


def pockets_record(pockets: list[Pocket] | None) -> list[Record] | None:
    return None if pockets is None else [_pocket_record(pocket) for pocket in pockets]


def analysis_record(result: Analysis, *, fractions: bool = False, best: BestMove | None = None) -> Record:
    board = result.board
    record: Record = {
        "rows": board.rows,
        "cols": board.cols,
        "mines": board.mines,
        "clue_rule": board.clues,
        "variant": str(board.variant),
        "status": result.status,
        "exact": result.exact,
        "estimated": result.error is not None,
        "layouts": None if result.layouts is None else digits(result.layouts),
        "safe": cells_record(result.safe),
        "certain_mines": cells_record(result.certain_mines),
        "optimal": cells_record(result.optimal),
        "cells": _cells(result, fractions, best),
        "pockets": pockets_record(result.pockets),
        "wrong_flags": cells_record(result.wrong_flags),
        "unproven_flags": cells_record(result.unproven_flags),
        "clashing_flags": [cells_record(flags) for flags in result.clashing_flags],
    }
    if result.status == "inconsistent":
        record["conflict"] = cells_record(result.conflict)
        record["conflict_uses_total"] = result.conflict_uses_total
        record["conflict_placements"] = result.conflict_placements
        record["conflict_minimal"] = result.conflict_is_minimal
        if other := rule_that_fits(result):
            record["hint"] = f"is this a {other} board?"
    if not result.exact:
        record["reason"] = result.reason
    if isinstance(result, Provisional):
        record["assumed_mines"] = result.assumed_mines
    if best:
        record |= {
            "best": best.cell and cell_record(best.cell),
            "best_exact": best.exact,
            "best_reason": best.reason,
            "win_chance": best.win_chance,
            "win_error": best.win_error,
            "cut_short": best.cut_short,
            "candidates": [asdict(one) | {"cell": cell_record(one.cell)} for one in best.candidates],
            "dead": cells_record(best.dead),
        }
        if best.clicked:
            record["clicked"] = verdict_record(best.clicked)
    return record


def given_record(joint: Fraction) -> Record:
    return {"probability": float(joint), "fraction": ratio(joint)}


def part_record(part: Part) -> Record:
    return part._asdict() | {
        "cells": cells_record(part.cells),
        "clues": cells_record(part.clues),
        "arrangements": part.arrangements and digits(part.arrangements),
    }


def verdict_record(verdict: Verdict) -> Record:
    record: Record = {
        "cell": cell_record(verdict.cell),
        "kind": verdict.kind,
        "mine": None if verdict.mine is None else float(verdict.mine),
        "cost": verdict.cost,
        "cost_error": verdict.cost_error,
    }
    if verdict.mine != 0:
        record |= {"guessed": cells_record(verdict.guessed), "cut_short": verdict.cut_short}
    if verdict.best:
        record["best"] = cell_record(verdict.best)
        record |= {"win_chance": verdict.win_chance, "win_error": verdict.error}
    return record


def _cells(result: Analysis, fractions: bool, best: BestMove | None) -> list[Record]:
    hidden, spelt, digits_left = result.board.hidden, {}, MOST_DIGITS
    places, chances = (np.argwhere(hidden) + 1).tolist(), result.mine_probability[hidden].tolist()
    cells: list[Record] = [
        {"cell": place, "mine": None if isnan(chance) else chance}
        for place, chance in zip(places, chances, strict=True)
    ]
    if result.error is None and not fractions and not (best and best.win):
        return cells
    for cell, about in zip(where(hidden), cells, strict=True):
        if result.error is not None:
            about["error"] = float(result.error[cell])
        if fractions and result.layouts:
            # Cells beside the same clues share one long fraction, which is turned into text only once.
            fraction = result.fraction(cell)
            if id(fraction) not in spelt:
                spelt[id(fraction)] = fraction, ratio(fraction)
            about["fraction"] = spelt[id(fraction)][1]
            digits_left -= len(about["fraction"])
            if digits_left < 0:
                cause = f"the fractions are past the limit of {MOST_DIGITS:,} digits a board"
                raise MinesweeperError(f"{cause}; leave out --fractions")
        if best and best.win:
            about["win"] = ratio(best.win[cell])
    return cells


def step_record(step: Step) -> Record:
    cells = {"clues": step.clues, "safe": step.safe, "mines": step.mines}
    head: Record = {"kind": step.kind, "grade": step.grade, "uses_total": step.uses_total, "text": step.text}
    head["placements"] = step.placements
    if step.mines_left is not None:
        groups = [
            group._asdict() | {"name": letter(k), "cells": cells_record(group.cells)}
            for k, group in enumerate(step.groups)
        ]
        supposed = step.supposed and cell_record(step.supposed)
        head |= {"groups": groups, "mines_left": step.mines_left, "supposed": supposed}
    return head | {name: cells_record(found) for name, found in cells.items()}


def solution_record(solved: Solved) -> Record:
    steps = [step_record(step) for step in solved.steps]
    for number, opened in solved.opened.items():
        shown = [(cell, "s" if clue is None else clue) for cell, clue in opened.items()]
        steps[number - 1]["opened"] = [{"cell": cell_record(cell), "clue": clue} for cell, clue in shown]
    return {"end": solved.end, "steps": steps}


def explanation_record(explanation: Explanation) -> Record:
    return {
        "cell": cell_record(explanation.cell),
        "verdict": explanation.verdict,
        "clues": cells_record(explanation.clues),
        "uses_total": explanation.uses_total,
        "placements": explanation.placements,
        "text": explanation.text,
        "fewest": explanation.fewest,
        "minimal": explanation.minimal,
        "cut_short": explanation.cut_short,
        "settled_mines": cells_record(explanation.settled_mines),
        "settled_safe": cells_record(explanation.settled_safe),
        "steps": [step_record(step) for step in explanation.steps],
        "layouts": [cells_record(layout.mine_cells) for layout in explanation.layouts],
    }


def pattern_record(pattern: Pattern, witness: Board, budget: Budget) -> Record:
    """A pattern, with a ``witness`` board that shows it, as text. Its cells are counted on that board."""
    cells = [(r + 1, c + 1) for r, c in pattern.cells]
    pocket = Pocket(pattern.name, cells, len(pattern.arrangements), pattern.win(budget), pattern.key)
    return _pocket_record(pocket) | {"witness": dumps(witness)}


def csv_line(values: Sequence[Any]) -> str:
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerow(map(_csv_field, values))
    return stream.getvalue()


def _csv_field(value: Any) -> Any:
    """A value as a CSV field. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        value = _csv_object(value)
    elif isinstance(value, list | tuple):
        if value and isinstance(value[0], int):  # a cell
            return ",".join(map(str, value))
        value = " ".join(str(_csv_field(item)) for item in value)
    if not isinstance(value, str):
        return value
    text = plain(value)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _csv_object(value: Record) -> str:
    """An object as one CSV field, by default as pairs of NAME:VALUE.

    A pocket is its pattern, a candidate is CELL=WIN, and a component is CELLS:ARRANGEMENTS:FEWEST-MOST.
    """
    if "pattern" in value:
        return value["pattern"]
    if "progress" in value:
        return f"{_csv_field(value['cell'])}={value['win_chance']}"
    if "arrangements" in value:
        counts = "{arrangements}:{fewest}-{most}".format_map(value) if value["arrangements"] else "?"
        return f"{len(value['cells'])}:{counts}"
    return " ".join(f"{name}:{_csv_field(item)}" for name, item in value.items())
