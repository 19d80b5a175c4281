"""The app that serves the page and its API."""

import gc
import mimetypes
import threading
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from .. import __version__
from ..model.budget import must_be_prompt
from ..model.dealing import Deal
from ..model.errors import IllegalMoveError, MinesweeperError
from ..play import Game
from .guard import Guard, refusal
from .lobby import Lobby
from .routes import api
from .wording import fault_in_request, for_the_page
from .workers import Workers

STATIC = Path(__file__).with_name("static")
LOOPBACK = ("127.0.0.1", "localhost", "::1")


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
        lobby = Lobby(players, seconds)
        try:
            yield {"seconds": seconds, "analysts": analysts, "lobby": lobby}
            await lobby.finish_saving()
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
