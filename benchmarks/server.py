"""The server, with 20 expert games at once, on loopback."""

import asyncio
import os
import subprocess
import time
from collections.abc import Iterator
from tempfile import TemporaryDirectory

import httpx
import numpy as np

import msanalysis as ms

from .inputs import MSA, SEED
from .measure import Row, within

_SECONDS = 6


def _hard_position() -> dict[str, object]:
    """A clue on every other cell, both ways."""
    mines = ms.Deal(61, 61, 1200, "safe").layout(SEED).to_array().copy()
    mines[1::2, 1::2] = 0
    codes = np.full(mines.shape, ms.HIDDEN)
    codes[1::2, 1::2] = ms.Layout.from_array(mines).counts[1::2, 1::2]
    return {"grid": str(ms.Board.from_array(codes)).split(), "mines": int(mines.sum())}


async def _player(client: httpx.AsyncClient, until: float, times: list[float]) -> None:
    """Follows the overlay in harsh games, at about four moves a second. Any error ends the benchmark."""
    rng = np.random.default_rng()
    while time.monotonic() < until:
        settings = {"mode": "harsh", "rows": 16, "cols": 30, "mines": 99}
        view, cell = (await client.post("/api/games", json=settings)).raise_for_status().json(), [4, 4]
        while view["state"] != "won" and time.monotonic() < until:
            await asyncio.sleep(rng.uniform(0, 0.5))
            start, move = time.perf_counter(), {"action": "open", "cell": cell, "overlay": True}
            response = await client.post(f"/api/games/{view['id']}/moves", json=move)
            times.append(time.perf_counter() - start)
            view = response.raise_for_status().json()
            cell = view["overlay"] and view["overlay"]["optimal"][0]


async def _measure(address: str) -> list[float]:
    async with httpx.AsyncClient(base_url=address, timeout=200, trust_env=False) as client:

        async def games() -> float:
            times: list[float] = []
            await asyncio.gather(*(_player(client, time.monotonic() + _SECONDS, times) for _ in range(20)))
            return float(np.percentile(times, 95))

        await games()
        calm = await games()
        hard = asyncio.create_task(client.post("/api/analyze", json={"position": _hard_position()}))
        strained = await games()
        assert not hard.done(), "the hard analysis ended too soon to be a strain"
        (await hard).raise_for_status()
        return [strained, calm]


def under_strain() -> Iterator[Row]:
    command = [*MSA, "serve", "--port", "0", "--budget", "20"]
    with (
        TemporaryDirectory() as games,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=os.environ | {"MSA_GAMES_DIR": games}
        ) as server,
    ):
        assert server.stdout is not None
        try:
            strained, calm = asyncio.run(_measure(server.stdout.readline().split()[2]))
        finally:
            server.terminate()
    yield within(
        "`serve`, 95th-percentile move in 20 games, with a hard analysis", "without it", strained, calm, 3
    )
