"""Our own game records, read as replays. `play.record` writes them, and opens them to be played on."""

import json
import re
from typing import Any

from ...model.board import Layout
from ...model.boundary import as_whole, index_on
from ...model.errors import BoardError, MinesweeperError
from ...model.replay import RULES, Action, Replay
from ..options import ReadOptions

FORMAT, VERSION = "msanalysis-game", 1
MOST_BYTES = 100_000_000


def sniff(head: bytes) -> bool:
    return b"{" in head[:100] and bool(re.search(rb'"format"\s*:\s*"%s"' % FORMAT.encode(), head))


def read(data: bytes, options: ReadOptions) -> Replay:
    try:
        record = json.loads(data)
        if record["version"] > VERSION:
            raise BoardError(
                f"this is version {record['version']} of the format; upgrade msanalysis to read it"
            )
        replay = _replay(record)
    except json.JSONDecodeError as error:
        raise BoardError(f"this game record is cut off or damaged: {error.msg}", error.lineno) from None
    except BoardError:
        raise
    except KeyError as error:
        raise BoardError(f"this game record is damaged: it lacks {error}") from None
    except MinesweeperError as error:
        raise BoardError(f"this game record is damaged: {error}") from None
    except (TypeError, ValueError, AttributeError, RecursionError):
        raise BoardError("this game record is damaged: a field has a value of the wrong kind") from None
    result, said = replay.ending.result, record.get("state", replay.ending.result)
    if result != (said if said in ("won", "lost") else "unfinished"):
        raise BoardError(
            f"this game record is damaged: it says {said!r:.20}, but its moves leave the game {result}"
        )
    return replay


def _replay(record: dict[str, Any]) -> Replay:
    rows, cols, rules, actions = (
        as_whole(record["rows"], "rows"),
        as_whole(record["cols"], "cols"),
        record["rules"],
        [],
    )
    for move in record["moves"]:
        (row, col), text = [as_whole(number, "a cell") for number in move["cell"]], move.get("layout", "")
        if move["action"] not in ("open", "flag", "chord") or rules not in RULES:
            raise MinesweeperError("it has an unknown action, or unknown rules")
        if text and (len(text) != rows * cols or text.strip(".*") or text.count("*") != record["mines"]):
            raise MinesweeperError("a layout does not fit its settings")
        mines = bytes(symbol == "*" for symbol in text)
        actions.append(Action(move["action"], index_on((row - 1, col - 1), rows, cols), None, mines))
    if (first := next((action.layout for action in actions if action.layout), None)) is None:
        raise BoardError("this game has no move yet, and so no layout")
    layout = Layout(
        rows, cols, first, clues=record.get("clues", "ranked" if rules == "ranked" else "classic")
    )
    return Replay(layout, tuple(actions), rules, flags_stop_cascades=False, saved=True)
