"""The boards that are measured, and the peer that they are also given to."""

import json
import sys
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

import msanalysis as ms
from msanalysis.model.level import as_position
from msanalysis.model.streams import new_seed
from msanalysis.solver.exact.counting import tally

from .measure import Unavailable

ROOT = Path(__file__).resolve().parents[1]
CASES = ROOT.parent / "shared" / "cases"
EXPERT = ms.Deal.preset("expert")
SEED = new_seed()
MSA = [sys.executable, "-m", "msanalysis_cli"]


def peer() -> Any:
    try:
        import ms_toollib
    except ImportError:
        raise Unavailable("ms_toollib is not installed") from None
    return ms_toollib


def for_peer(board: ms.Board) -> tuple[list[list[int]], int | None]:
    """It too has 10 for a hidden cell, and 11 for a known mine."""
    grid = board.to_array()
    return np.where(grid == ms.MINE, 11, grid).tolist(), board.mines


def cases(name: str) -> list[dict[str, Any]]:
    if not (CASES / name).exists():
        raise Unavailable(f"../shared/cases/{name} is absent")
    return [json.loads(line) for line in (CASES / name).read_text().splitlines()]


def tier(name: str, file: str = "positions.jsonl") -> list[ms.Board]:
    return [as_position(ms.parse(case["board"])) for case in cases(file) if case["tier"] == name]


def played(deal: ms.Deal, count: int, share: float = 0.0) -> list[ms.Board]:
    """Fresh positions: the walk's first forced guess with at least this share of the safe cells open."""
    boards: list[ms.Board] = []
    for number in range(100 * count):
        wanted = share * (deal.rows * deal.cols - deal.mines)
        stuck = (board for _, board in ms.walk(deal.layout(SEED, number), budget=600).positions())
        boards += islice((board for board in stuck if (~board.hidden).sum() >= wanted), 1)
        if len(boards) == count:
            break
    return boards


def analyze_afresh(board: ms.Board, budget: float = 30) -> ms.Analysis:
    """The exact analysis, with nothing remembered from any other board."""
    tally.memo.clear()
    result = ms.analyze(board, budget=budget, estimate=False)
    _ = result.status, result.layouts, result.optimal, result.mine_probability
    return result
