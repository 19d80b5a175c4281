"""The API's routes. Their docstrings are its documentation."""

from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import APIRouter, Request

from ..model.variant import as_variant
from . import boards, coaching, layouts, reading, reviews
from .info import info as info_for
from .lobby import Lobby
from .schemas.basics import Info, Position, Puzzle, ReadRequest, Refusal
from .schemas.boards import (
    Analysis,
    AnalyzeRequest,
    ExplainRequest,
    Explanation,
    Export,
    ExportRequest,
    LayoutRequest,
    Mended,
    OpenRequest,
    ReadAnswer,
    Steps,
)
from .schemas.games import AgentRequest, GameView, MoveRequest, NewGame, Pack, PracticeRequest
from .schemas.reviews import CoachRequest, Drill, DrillsRequest, Mark, MarkRequest, Par, Report, Review
from .sessions import Session
from .workers import Workers

R = TypeVar("R")

api = APIRouter(
    prefix="/api", responses={status: {"model": Refusal} for status in (400, 403, 404, 409, 413, 422, 429)}
)


async def _in_worker(http: Request, work: Callable[[Any, float], R], body: Any) -> R:
    workers: Workers = http.state.analysts
    return await workers.run(work, body, http.state.seconds, gone=http.is_disconnected)


def _lobby(http: Request) -> Lobby:
    return http.state.lobby


@api.get("/info")
async def info(http: Request) -> Info:
    """The modes, presets, variants, agents, drills and limits."""
    return info_for(http.state.seconds)


@api.get("/puzzles")
def puzzles() -> list[Puzzle]:
    """The puzzle collection."""
    return reading.puzzles()


@api.get("/packs")
def packs() -> list[Puzzle]:
    """The packs of levels, as text for /pack."""
    return reading.packs()


@api.post("/read")
async def read(body: ReadRequest, http: Request) -> ReadAnswer:
    """Read a board in any format. A layout comes back at its first forced guess, or else its first click."""
    return await _in_worker(http, reading.read, body)


@api.post("/upload")
async def upload(body: ReadRequest, http: Request) -> ReadAnswer:
    """Read a board from a large file, such as a screenshot or a replay. The answer is that of /read."""
    return await _in_worker(http, reading.read, body)


@api.post("/pack")
async def pack(body: ReadRequest, http: Request) -> Pack:
    """Read every layout and level in a file, each as a request for /practice."""
    return await _in_worker(http, reading.pack, body)


@api.post("/steps")
async def steps(body: LayoutRequest, http: Request) -> Steps:
    """The solution of a layout or a level, step by step."""
    return await _in_worker(http, layouts.steps, body)


@api.post("/open")
async def open_cell(body: OpenRequest, http: Request) -> list[str]:
    """A position of a layout or a level, with one more cell open."""
    return await _in_worker(http, layouts.opened, body)


@api.post("/mend")
async def mend(body: LayoutRequest, http: Request) -> Mended:
    """Make a layout no-guess by moving mines, or a level by opening cells."""
    return await _in_worker(http, layouts.mended, body)


@api.post("/review")
async def review(body: ReadRequest, http: Request) -> Review:
    """The verdict on every move of a replay or a game record."""
    return await _in_worker(http, reviews.review, body)


@api.post("/par")
async def par(body: ReadRequest, http: Request) -> Par:
    """The fewest clicks that are found for a replay's layout."""
    return await _in_worker(http, reviews.par, body)


@api.post("/coach")
async def coach(body: CoachRequest, http: Request) -> list[Report]:
    """The coach's report on each level, from the ``for_coach`` of many reviews."""
    return await _in_worker(http, coaching.coach, body)


@api.post("/drills")
async def drills(body: DrillsRequest, http: Request) -> list[Drill]:
    """A drill made to order, or the drills on a replay's mistakes."""
    return await _in_worker(http, coaching.drills, body)


@api.post("/mark")
async def mark(body: MarkRequest, http: Request) -> Mark:
    """Mark an answer to a drill, and give the proof."""
    return await _in_worker(http, coaching.mark, body)


@api.post("/practice", status_code=201)
async def practice(body: PracticeRequest, http: Request) -> GameView:
    """Start a game on a layout or a level, or from a move of a replay."""
    return await _lobby(http).add(await _in_worker(http, Session.given, body)).view(False)


@api.post("/analyze")
async def analyze(body: AnalyzeRequest, http: Request) -> Analysis:
    """Each chance of a mine, the safest cells, pockets or clashing clues and, if asked, the best move."""
    return await _in_worker(http, boards.analysis, body)


@api.post("/explain")
async def explain(body: ExplainRequest, http: Request) -> Explanation:
    """A cell's proof, or two layouts that differ there. With no cell, a hint."""
    return await _in_worker(http, boards.explanation, body)


@api.post("/export")
async def export(body: ExportRequest, http: Request) -> Export:
    """The board in a format, or its heat map as a picture."""
    return await _in_worker(http, boards.export, body)


@api.post("/games", status_code=201)
async def new_game(body: NewGame, http: Request) -> GameView:
    """Start a game. Whoever holds its id can play it."""
    # A placement must first be counted, to know that it can be met.
    is_slow = as_variant(body.variant).placements
    session = (
        await _in_worker(http, Session.dealt, body) if is_slow else Session.dealt(body, http.state.seconds)
    )
    return await _lobby(http).add(session).view(False)


@api.get("/games/{id}")
async def game(id: str, http: Request, overlay: bool = False, judge: bool = True) -> GameView:
    """A game as it stands, with the probabilities if asked."""
    async with _lobby(http).seat(id) as seat:
        return await seat.view(overlay, judge)


@api.get("/games/{id}/record")
async def record(id: str, http: Request) -> ReadRequest:
    """A game that is over, as a file for /review."""
    async with _lobby(http).seat(id) as seat:
        return seat.session.record()


@api.get("/games/{id}/position")
async def position(id: str, http: Request) -> Position:
    """What the player sees, with any earlier ranks. In a lost game, what the fatal move was made on."""
    async with _lobby(http).seat(id) as seat:
        return seat.session.position()


@api.delete("/games/{id}", status_code=204)
async def end_game(id: str, http: Request, revision: int | None = None) -> None:
    """Forget a game. With a ``revision``, a game that has gone on from it is kept."""
    await _lobby(http).remove(id, revision)


@api.post("/games/{id}/moves")
async def move(id: str, body: MoveRequest, http: Request) -> GameView:
    """Open, flag, chord or undo."""
    async with _lobby(http).seat(id) as seat:
        await (seat.in_worker if seat.session.is_slow_to_deal else seat.on_thread)(Session.move, body)
        return await seat.view(body.overlay, body.judge)


@api.post("/games/{id}/hint")
async def hint(id: str, http: Request) -> Explanation:
    """The easiest safe move with its proof or, at a forced guess, the best one."""
    async with _lobby(http).seat(id) as seat:
        return await seat.in_worker(Session.hint, None)


@api.post("/games/{id}/agent")
async def agent_step(id: str, body: AgentRequest, http: Request) -> GameView:
    """Let a built-in agent open one cell."""
    async with _lobby(http).seat(id) as seat:
        await seat.in_worker(Session.step, body)
        return await seat.view(body.overlay, body.judge)
