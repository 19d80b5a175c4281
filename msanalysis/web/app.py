"""The API's routes, and the app that serves them with the page."""

import gc
import mimetypes
import threading
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from .. import __version__
from ..model.budget import must_be_prompt
from ..model.dealing import PRESETS, Deal
from ..model.errors import IllegalMoveError, MinesweeperError
from ..play import Game
from ..play.agents.built_in import AGENTS
from ..render.game import RULES_IN_BRIEF
from . import boards, layouts, reviews
from . import schemas as s
from .guard import Guard, refusal
from .lobby import Lobby
from .sessions import Session
from .wording import fault_in_request, for_the_page
from .workers import MOST_WAITING, Workers

R = TypeVar("R")

STATIC = Path(__file__).with_name("static")
LOOPBACK = ("127.0.0.1", "localhost", "::1")

api = APIRouter(
    prefix="/api", responses={status: {"model": s.Refusal} for status in (400, 403, 404, 409, 413, 422, 429)}
)


async def _in_worker(http: Request, work: Callable[[Any, float], R], body: Any) -> R:
    workers: Workers = http.state.analysts
    return await workers.run(work, body, http.state.seconds, gone=http.is_disconnected)


def _lobby(http: Request) -> Lobby:
    return http.state.lobby


@api.get("/info")
async def info(http: Request) -> s.Info:
    """The modes, presets, agents and limits."""
    limits = {"body_bytes": s.MOST_BODY_BYTES, "side": s.MOST_SIDE, "game_side": s.MOST_GAME_SIDE}
    limits |= {"games": s.MOST_GAMES, "waiting": MOST_WAITING}
    limits |= {"seconds": http.state.seconds, "file_bytes": s.MOST_FILE_BYTES}
    return s.Info(
        version=__version__,
        modes=RULES_IN_BRIEF,
        presets={name: list(size) for name, size in PRESETS.items()},
        agents=list(AGENTS),
        limits=dict(limits),
    )


@api.get("/puzzles")
def puzzles() -> list[s.Puzzle]:
    """The puzzle collection."""
    return boards.puzzles()


@api.post("/read")
async def read(body: s.ReadRequest, http: Request) -> s.ReadAnswer:
    """Read a board in any format. A layout comes back at its first forced guess, or else its first click."""
    return await _in_worker(http, boards.read, body)


@api.post("/upload")
async def upload(body: s.ReadRequest, http: Request) -> s.ReadAnswer:
    """Read a board from a large file, such as a screenshot or a replay. The answer is that of /read."""
    return await _in_worker(http, boards.read, body)


@api.post("/steps")
async def steps(body: s.LayoutRequest, http: Request) -> s.Steps:
    """A layout's solution, step by step."""
    return await _in_worker(http, layouts.steps, body)


@api.post("/open")
async def open_cell(body: s.OpenRequest, http: Request) -> list[str]:
    """A position of a layout, with one more cell open."""
    return await _in_worker(http, layouts.opened, body)


@api.post("/mend")
async def mend(body: s.LayoutRequest, http: Request) -> s.Mended:
    """Make a layout no-guess by moving mines."""
    return await _in_worker(http, layouts.mended, body)


@api.post("/review")
async def review(body: s.ReadRequest, http: Request) -> s.Review:
    """The verdict on every move of a replay or a game record."""
    return await _in_worker(http, reviews.review, body)


@api.post("/practice", status_code=201)
async def practice(body: s.PracticeRequest, http: Request) -> s.GameView:
    """Start a game on a layout, or from a move of a replay."""
    return await _lobby(http).add(await _in_worker(http, reviews.practice, body)).view(False)


@api.post("/analyze")
async def analyze(body: s.AnalyzeRequest, http: Request) -> s.Analysis:
    """Each chance of a mine, the safest cells, pockets or clashing clues and, if asked, the best move."""
    return await _in_worker(http, boards.analysis, body)


@api.post("/explain")
async def explain(body: s.ExplainRequest, http: Request) -> s.Explanation:
    """A cell's proof, or two layouts that differ there. With no cell, a hint."""
    return await _in_worker(http, boards.explanation, body)


@api.post("/export")
async def export(body: s.ExportRequest, http: Request) -> s.Export:
    """The board in a format, or its heat map as a picture."""
    return await _in_worker(http, boards.export, body)


@api.post("/games", status_code=201)
async def new_game(body: s.NewGame, http: Request) -> s.GameView:
    """Start a game. Whoever holds its id can play it."""
    return await _lobby(http).add(Session.dealt(body)).view(False)


@api.get("/games/{id}")
async def game(id: str, http: Request, overlay: bool = False, judge: bool = True) -> s.GameView:
    """A game as it stands, with the probabilities if asked."""
    async with _lobby(http).seat(id) as seat:
        return await seat.view(overlay, judge)


@api.get("/games/{id}/record")
async def record(id: str, http: Request) -> s.ReadRequest:
    """A game that is over, as a file for /review."""
    async with _lobby(http).seat(id) as seat:
        return seat.session.record()


@api.delete("/games/{id}", status_code=204)
async def end_game(id: str, http: Request) -> None:
    """Forget a game."""
    _lobby(http).remove(id)


@api.post("/games/{id}/moves")
async def move(id: str, body: s.MoveRequest, http: Request) -> s.GameView:
    """Open, flag, chord or undo."""
    async with _lobby(http).seat(id) as seat:
        deals_no_guess = seat.session.game.no_guess and seat.session.game.state == "ready"
        await (seat.in_worker if deals_no_guess else seat.on_thread)(Session.move, body)
        return await seat.view(body.overlay, body.judge)


@api.post("/games/{id}/hint")
async def hint(id: str, http: Request) -> s.Explanation:
    """The easiest safe move with its proof or, at a forced guess, the best one."""
    async with _lobby(http).seat(id) as seat:
        return await seat.in_worker(Session.hint, None)


@api.post("/games/{id}/agent")
async def agent_step(id: str, body: s.AgentRequest, http: Request) -> s.GameView:
    """Let a built-in agent open one cell."""
    async with _lobby(http).seat(id) as seat:
        await seat.in_worker(Session.step, body.agent)
        return await seat.view(body.overlay, body.judge)


def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return refusal(422, fault_in_request(error.errors()[0]))
    if isinstance(error, HTTPException):
        response = refusal(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response
    return refusal(409 if isinstance(error, IllegalMoveError) else 422, for_the_page(str(error)))


def _warm_up() -> None:
    """Plays two moves, to load the modules and any compiled kernels before a player has to wait for them."""
    game = Game(Deal.preset("intermediate"), "harsh", seed=0, bias=1)
    game.open((3, 3))
    game.open(game.analysis().optimal[0])
    # Searching all that is now loaded for garbage would pause every game for a tenth of a second.
    gc.freeze()


def create_app(seconds: float, names: Collection[str] = LOOPBACK, any_address: bool = False) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Any]]:
        # Games have workers of their own, so that no analysis can keep one waiting.
        analysts, players = Workers(2, seconds), Workers(2, seconds)
        must_be_prompt.set()
        threading.Thread(target=_warm_up, daemon=True).start()
        try:
            yield {"seconds": seconds, "analysts": analysts, "lobby": Lobby(players, seconds)}
        finally:
            analysts.close()
            players.close()

    # FastAPI's own docs page loads its script from another site, so /docs is ours.
    app = FastAPI(title="msanalysis", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan)
    app.include_router(api)
    app.get("/", include_in_schema=False)(lambda: FileResponse(STATIC / "index.html"))
    app.get("/docs", include_in_schema=False)(lambda: FileResponse(STATIC / "docs.html"))
    # Windows' registry may call a script plain text, and a browser would then refuse it.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (RequestValidationError, HTTPException, MinesweeperError):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, names=names, any_address=any_address)
    return app
