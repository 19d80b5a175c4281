"""Begun games on disk, so that they outlast the server. The page never holds a game's mines."""

import hashlib
import json
import logging
import os
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from platformdirs import user_state_path

from ..formats.options import ReadOptions
from ..formats.replays.game_record import parse
from ..model.errors import MinesweeperError
from ..model.files import write_file
from ..play.saving import game_of_record, to_record
from .sessions import Course, Session

MOST_KEPT = 1000


def record_of(session: Session) -> dict[str, Any] | None:
    """A game record, with the session's ``course`` as one more field. None if the game cannot be kept."""
    if session.game.state == "ready" or not session.is_whole:
        return None
    return to_record(session.game) | {"course": asdict(session.course)}


class Archive:
    """A folder with a file for each game. Files are named by a hash, since an id is the key to its game."""

    def __init__(self) -> None:
        self._folder = Path(os.environ.get("MSA_GAMES_DIR") or user_state_path("msanalysis") / "games")
        self._has_warned = False

    def _path(self, id: str) -> Path:
        return self._folder / f"{hashlib.sha256(id.encode(errors='replace')).hexdigest()}.game.json"

    def keep(self, id: str, record: dict[str, Any] | None) -> bool:
        """Writes a game's record or, with none, forgets the game. Returns whether it is now on disk."""
        path = self._path(id)
        try:
            if record is None:
                path.unlink(missing_ok=True)
                return False
            if not path.exists():
                self._make_room()
            write_file(path, json.dumps(record), overwrite=True)
        except OSError as error:
            if not self._has_warned:
                logging.getLogger(__name__).warning("games will not outlast this server: %s", error)
            self._has_warned = True
            return False
        return True

    def _make_room(self) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        paths = list(self._folder.glob("*.game.json"))
        if len(paths) >= MOST_KEPT:
            # A tenth go at once, so that few new games have to wait for this.
            with suppress(FileNotFoundError):
                for path in sorted(paths, key=os.path.getmtime)[: len(paths) - MOST_KEPT * 9 // 10]:
                    path.unlink()

    def fetch(self, id: str) -> Session | None:
        """The game of this id. None if there is no such file, or it is damaged."""
        try:
            data = self._path(id).read_bytes()
            game = game_of_record(parse(data, ReadOptions()))
            return Session(game, Course(**json.loads(data)["course"]), id)
        except (OSError, MinesweeperError, KeyError, TypeError):
            return None
