import base64
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from samples import LOST
from serving import served
from support import FINNED_TEXT, lattice, msa

import msanalysis as ms
from msanalysis.web.schemas.basics import MOST_GAMES


@contextmanager
def connected(*options):
    with served(*options) as address, httpx.Client(base_url=address, timeout=200, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def client():
    with connected() as client:
        yield client


def new_game(client, **settings):
    return f"/api/games/{client.post('/api/games', json=settings).json()['id']}"


def test_a_file_is_read_analysed_explained_and_exported(client):
    upload = {"text": base64.b64encode(FINNED_TEXT.encode("utf-16")).decode(), "base64": True}
    position = client.post("/api/read", json=upload).json()["position"]
    answer = client.post("/api/analyze", json={"position": position, "best": True}).json()
    assert (answer["layouts"], answer["best"], answer["pockets"][0]["pattern"]) == ("3", [4, 4], "finned-box")
    assert (
        len(client.post("/api/explain", json={"position": position, "cell": [4, 3]}).json()["layouts"]) == 2
    )
    exported = client.post("/api/export", json={"position": position, "format": "text"}).json()
    assert base64.b64decode(exported["base64"]).decode() == FINNED_TEXT


@pytest.mark.parametrize("mode", ["classic", "no-guess", "ranked", "harsh", "lenient"])
def test_the_layout_stays_hidden_until_the_game_ends(client, mode):
    game = new_game(client, mode=mode)
    while (view := client.post(f"{game}/agent", json={"agent": "best", "overlay": True}).json())[
        "state"
    ] == "playing":
        assert (
            view["layout"] is view["loss"] is None
            and "seed" not in view
            and "*" not in "".join(view["position"]["grid"])
        )
    assert len(view["layout"]) == 10 and (view["state"] == "won" or mode in ("classic", "ranked"))
    assert client.post(f"{game}/moves", json={"action": "open", "cell": [1, 1]}).status_code == 409


@pytest.mark.parametrize(
    ("path", "request_", "status", "words"),
    [
        ("/api/read", {"json": {"text": "1?"}, "headers": {"host": "example.org"}}, 403, "Host"),
        (
            "/api/read",
            {"json": {"text": "1?"}, "headers": {"origin": "http://example.org"}},
            403,
            "other sites",
        ),
        ("/api/read", {"json": {"text": "?" * 1_000_001}}, 413, "1 MB"),
        ("/api/read", {"json": {"text": "?" * 101}}, 422, "limit of 100"),
        ("/api/read", {"json": {"text": "11?\n1O?"}}, 422, "line 2, column 2"),
        ("/api/read", {"json": {"text": "puzzles/finned-box.txt"}}, 422, "no board"),
        ("/api/games", {"json": {"rows": 51}}, 422, "50"),
        ("/api/games", {"json": {"mines": 80}}, 422, "at most 72"),
        ("/api/games/guess/moves", {"json": {"action": "undo"}}, 404, "no such game"),
        ("/api/games/guess/agent", {"json": {"agent": "os:system"}}, 422, "agent"),
    ],
)
def test_refusals(client, path, request_, status, words):
    response = client.post(path, **request_)
    assert response.status_code == status and words in response.json()["error"]


def test_a_hard_board_ends_with_its_budget_while_games_go_on():
    with connected("--budget", 4) as client, ThreadPoolExecutor() as pool:
        board, game = lattice(61)[0], new_game(client)
        client.post(f"{game}/moves", json={"action": "open", "cell": [5, 5]})
        hard = pool.submit(
            client.post, "/api/analyze", json={"position": {"grid": str(board).split(), "mines": board.mines}}
        )
        time.sleep(0.3)
        assert client.get(game).status_code == 200 and not hard.done()
        assert hard.result().json()["exact"] is False


def test_live_games_are_limited():
    with connected() as client:
        games = [new_game(client) for _ in range(MOST_GAMES)]
        assert client.post("/api/games", json={}).status_code == 429 and len(games[0]) > 30
        client.delete(games[0])
        assert client.post("/api/games", json={}).status_code == 201


def test_a_taken_port(client):
    done = msa("serve", "--port", client.base_url.port)
    assert done.returncode == 2 and "cannot listen" in done.stderr


def test_schemathesis_finds_no_server_error(tmp_path):
    pytest.importorskip("schemathesis")
    with served("--budget", 0.5) as address:
        options = [
            "--checks",
            "not_a_server_error,response_schema_conformance",
            "--max-examples",
            "20",
            "--seed",
            "1",
        ]
        command = [
            sys.executable,
            "-c",
            "from schemathesis.cli import schemathesis as run; run()",
            "run",
            f"{address}/openapi.json",
        ]
        done = subprocess.run(
            [*command, *options, "--request-timeout", "120"], capture_output=True, text=True, cwd=tmp_path
        )
    assert done.returncode == 0, done.stdout[-3000:]


def test_unsure_cells_are_exported_and_never_hinted(client):
    asked = {"position": {"grid": ["1?1??", "sssss"]}, "unsure": [[1, 4], [1, 1]]}
    exported = client.post("/api/export", json=asked | {"format": "text"}).json()
    assert "unsure: [[1, 4]]" in base64.b64decode(exported["base64"]).decode()
    assert "1,4 could not be read" in client.post("/api/explain", json=asked).text


@pytest.mark.parametrize(
    "text",
    [
        "variant: hex\n1?\n?~\n",
        "variant: eyesight\ncols: 1\n10\n" + "?\n" * 10,
        json.dumps(
            {"clues": "ranked", "mines": 2, "grid": ["???", "2??", "1??"], "history": [["???", "1??", "???"]]}
        ),
    ],
)
def test_a_position_comes_back_whole(client, text):
    position = client.post("/api/read", json={"text": text}).json()["position"]
    exported = client.post("/api/export", json={"position": position, "format": "json"}).json()
    assert ms.parse(base64.b64decode(exported["base64"]).decode()) == ms.parse(text)


def test_only_what_rests_on_flags_is_by_trust(client):
    asked = {"position": {"grid": ["1?s1F", "ssss?"]}, "trust_flags": True}
    answer = client.post("/api/analyze", json=asked).json()
    assert (answer["certain_mines"], answer["safe"], answer["by_trust"]) == ([[1, 2]], [[2, 5]], [[2, 5]])


def test_a_level_never_tells_a_total_that_it_hides(client):
    level = {"grid": ["1??"], "solution": ["1*1"]}
    view = client.post("/api/practice", json={"level": level}).json()
    assert view["mines_left"] is view["position"]["mines"] is view["layout"] is None
    assert view["progress"] == 1 / 3


def test_a_move_or_a_deletion_on_an_old_revision_is_refused(client):
    game, flag = new_game(client), {"action": "flag", "cell": [1, 1], "revision": 0}
    assert [client.post(f"{game}/moves", json=flag).status_code for _ in range(2)] == [200, 409]
    client.delete(game, params={"revision": 0})
    assert client.get(game).json()["revision"] == 1
    client.delete(game, params={"revision": 1})
    assert client.get(game).status_code == 404


def test_a_ranked_game_gives_its_earlier_ranks_only_when_asked(client):
    game = new_game(client, mode="ranked", rows=16, cols=16, mines=40)
    views = [client.post(f"{game}/agent", json={"agent": "safest"}).json() for _ in range(2)]
    position = client.get(f"{game}/position").json()
    assert views[1]["position"]["history"] == []
    assert [*position["history"], position["grid"]][0] == views[0]["position"]["grid"]


def test_the_coach_dates_games_as_it_is_told_and_never_by_the_disk(client):
    facts = client.post("/api/review", json={"text": LOST.read_text("utf-8")}).json()["for_coach"]

    def order(dates):
        games = [facts | {"source": f"{LOST}:{k}", "saved_at": date} for k, date in enumerate(dates)]
        return client.post("/api/coach", json={"games": games}).json()[0]["footnotes"][0]

    assert "the files' dates" in order(range(0, 1000, 100)) and "the files' names" in order([None] * 10)


def test_a_move_needs_a_cell_and_the_clock_stops_with_the_game(client):
    view = client.post("/api/practice", json={"layout": {"grid": ["..*", "..."], "start": [1, 1]}}).json()
    game = f"/api/games/{view['id']}"
    assert client.post(f"{game}/moves", json={"action": "open"}).json() == {"error": "open needs a cell"}
    lost = client.post(f"{game}/moves", json={"action": "open", "cell": [1, 3]}).json()
    assert 0 <= view["seconds"] < lost["seconds"] == client.get(game).json()["seconds"]
    assert (lost["loss"]["kind"], lost["loss"]["best"]) == ("bad-luck", None)


def test_a_worse_guess_is_shown_the_best_one(client):
    layout = {"grid": [".....", ".....", ".*..*", "..*..", "....*"], "start": [1, 1]}
    game = f"/api/games/{client.post('/api/practice', json={'layout': layout}).json()['id']}"
    for cell in ([3, 1], [3, 3], [3, 4], [4, 1], [4, 2], [4, 5], [5, 1], [4, 3]):
        view = client.post(f"{game}/moves", json={"action": "open", "cell": cell}).json()
    assert (view["loss"]["kind"], view["loss"]["best"]) == ("worse-guess", [4, 4])


def test_a_pack_past_the_limit_says_what_it_left_out(client):
    level = {"kind": "level", "grid": ["1??"], "solution": ["1*1"]}
    pack = client.post("/api/pack", json={"text": json.dumps([level] * 501)}).json()
    assert (len(pack["boards"]), pack["notes"]) == (500, ["only the first 500 boards are taken"])
