"""Games on disk: each comes back as it stood, and the folder stays small and private."""

import asyncio
import os
import stat

import pytest
from samples import LOST
from starlette.exceptions import HTTPException

from msanalysis.web import archive, lobby
from msanalysis.web.archive import Archive, record_of
from msanalysis.web.game_views import Wanted, view
from msanalysis.web.schemas.games import AgentRequest, MoveRequest, NewGame, PracticeRequest
from msanalysis.web.sessions import Session


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MSA_GAMES_DIR", str(tmp_path / "games"))
    return tmp_path / "games"


def begun(**settings):
    session = Session.dealt(NewGame(rows=12, cols=12, mines=30, **settings), 10)
    session.move(MoveRequest(action="open", cell=[5, 5]), 10)
    return session


def seen(session):
    return view(session, Wanted(False, False), 10).model_dump(exclude={"seconds"})


@pytest.mark.parametrize(
    "make",
    [
        lambda: begun(mode="ranked"),
        lambda: begun(mode="lenient", variant="hex", holes=[[1, 1]]),
        lambda: begun(variant="liar"),
        lambda: Session.given(
            PracticeRequest(level={"grid": ["?1*1?"], "solution": ["s1*1s"], "title": "T"}), 10
        ),
        lambda: Session.given(PracticeRequest(layout={"grid": ["...*", "...."], "start": [1, 1]}), 10),
        lambda: Session.given(PracticeRequest(file={"text": LOST.read_text("utf-8")}, move=9), 10),
    ],
)
def test_a_game_comes_back_and_goes_on_as_it_would_have(folder, make):
    session = make()
    session.step(AgentRequest(agent="safest"), 10)
    assert Archive().keep(session.id, record_of(session))
    fetched = Archive().fetch(session.id)
    for move in (MoveRequest(action="undo"), MoveRequest(action="open", cell=seen(session)["last"])):
        assert seen(fetched) == seen(session)
        for one in (session, fetched):
            one.move(move, 10)
    assert seen(fetched) == seen(session)


def test_the_folder_is_private_and_names_no_id(folder):
    session = begun()
    Archive().keep(session.id, record_of(session))
    [path] = folder.iterdir()
    assert session.id not in path.name + path.read_text()
    assert os.name == "nt" or stat.S_IMODE(folder.stat().st_mode) == 0o700
    path.write_text(path.read_text()[:-20])
    assert Archive().fetch(session.id) is Archive().fetch("../other") is None


def test_the_oldest_games_make_room(folder, monkeypatch):
    monkeypatch.setattr(archive, "MOST_KEPT", 10)
    games, record = Archive(), record_of(begun())
    for number in range(11):
        games.keep(str(number), record)
        os.utime(games._path(str(number)), (number, number))
    assert [bool(games.fetch(str(number))) for number in range(11)] == [False] + [True] * 10


def test_a_folder_that_cannot_be_written_is_told_of_once(folder, caplog):
    folder.write_text("in the way")
    games, record = Archive(), record_of(begun())
    assert [games.keep("id", record) for _ in range(2)] == [False, False]
    assert caplog.text.count("will not outlast") == 1


def test_a_full_lobby_lets_go_only_of_a_game_that_it_can_fetch_again(folder, monkeypatch):
    async def scenario():
        games, blank, played = lobby.Lobby(None, 10), Session.dealt(NewGame(), 10), begun()
        for session in (blank, played):
            games.add(session)
        await games.finish_saving()
        games.add(other := Session.dealt(NewGame(), 10))
        with pytest.raises(HTTPException, match="live games"):
            games.add(begun())
        await games.remove(other.id, None)
        async with games.seat(played.id) as seat:
            assert seat.session is not played and seen(seat.session) == seen(played)

    monkeypatch.setattr(lobby, "MOST_GAMES", 2)
    asyncio.run(scenario())


def test_games_go_to_the_users_state_folder_by_default(tmp_path, monkeypatch):
    monkeypatch.delenv("MSA_GAMES_DIR", raising=False)
    monkeypatch.setattr(archive, "user_state_path", lambda name: tmp_path / name)
    assert Archive().keep("id", record_of(begun())) and len(os.listdir(tmp_path / "msanalysis/games")) == 1
