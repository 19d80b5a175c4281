"""An agent that is another program. It is started for each game, and speaks one line of JSON each way."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from typing import Any

import psutil

from ...formats import jsonboard
from ...model.cells import Cell
from ...model.errors import IllegalMoveError
from ...model.game_state import Move
from ..moves import Observation

PREFIX = "cmd:"
_LONGEST_ANSWER = 20_000_000
_SECONDS_TO_EXIT = 1.0


def words_of(command: str) -> list[str]:
    """A command's program and arguments. It is split as a shell would, but no shell runs it."""
    return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)


class Program:
    def __init__(self, command: str, seed: int, budget: float) -> None:
        self._seed, self._seconds, self._asked = seed, budget, 0
        self._process = subprocess.Popen(words_of(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._questions: Queue[bytes] = Queue()
        self._answers: Queue[bytes] = Queue()
        # A thread does the talking, so that a program that neither reads nor writes cannot hang the run.
        Thread(target=self._talk, daemon=True).start()

    def _talk(self) -> None:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin is not None and stdout is not None
        with suppress(OSError), stdout, stdin:
            while question := self._questions.get():
                stdin.write(question)
                stdin.flush()
                self._answers.put(stdout.readline(_LONGEST_ANSWER))
        self._answers.put(b"")

    def act(self, observation: Observation) -> Move | list[Cell]:
        self._asked += 1
        about = {"rules": observation.rules, "first": observation.first, "started": observation.started}
        question = jsonboard.to_dict(observation.board) | about | {"turn": self._asked, "seed": self._seed}
        self._questions.put(f"{json.dumps(question)}\n".encode())
        try:
            line = self._answers.get(timeout=min(self._seconds, 1e6))
        except Empty:
            raise IllegalMoveError(f"no answer came in {self._seconds:g} s; is each line flushed?") from None
        if not line:
            raise IllegalMoveError("the program ended without an answer")
        try:
            return _understood(json.loads(line))
        except (ValueError, TypeError, KeyError, RecursionError):
            wanted = '{"cell": [ROW, COL]}, counted from 1'
            raise IllegalMoveError(
                f"the answer {line.decode(errors='replace').strip()!r:.60} is not {wanted}"
            ) from None

    def close(self) -> None:
        """Closes the program's input. If it does not then exit, it is killed, with all that it started."""
        self._questions.put(b"")
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_EXIT)
            return
        with suppress(psutil.Error):
            for child in psutil.Process(self._process.pid).children(recursive=True):
                child.kill()
        self._process.kill()
        self._process.wait()


def _understood(answer: Any) -> Move | list[Cell]:
    """``{"cell": [r, c]}`` with perhaps an ``action``; a bare ``[r, c]``; or a list of cells to open."""
    if isinstance(answer, dict):
        return Move(answer.get("action", "open"), _cell(answer["cell"]))
    return [_cell(cell) for cell in answer] if answer and isinstance(answer[0], list) else [_cell(answer)]


def _cell(pair: Any) -> Cell:
    row, col = pair
    if type(row) is not int or type(col) is not int:
        raise TypeError
    return row - 1, col - 1
