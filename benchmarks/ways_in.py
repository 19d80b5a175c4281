"""Screenshots, replays and stacks of positions."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

import msanalysis as ms
from msanalysis.analysis.best.evaluation import Effort
from msanalysis.analysis.best.verdict import judge
from msanalysis.formats.options import ReadOptions
from msanalysis.formats.sources import read_sources
from msanalysis.model.budget import Budget
from msanalysis.reviewing.games import game_of
from msanalysis.reviewing.risks import screened
from msanalysis.tasks.dataset import WriteShards

from .drawing import screenshot
from .inputs import CASES, EXPERT, MSA, SEED, peer, played, tier
from .measure import Row, Unavailable, faster, over, race, timed, typical, within

REPLAY = CASES.parent / "public" / "replays" / "expert.avf"


def _run(*arguments: object) -> None:
    subprocess.run([*MSA, *map(str, arguments)], capture_output=True)


def screenshots() -> Iterator[Row]:
    board, screen = played(EXPERT, 1, 0.3)[0], Image.new("RGB", (1920, 1080), "#406080")
    screen.paste(screenshot(board, cell=40), (300, 120))
    with tempfile.TemporaryDirectory() as folder:
        screen.save(picture := Path(folder, "shot.png"))
        ms.save(board, text := Path(folder, "board.txt"))
        is_right = str(ms.load(picture)) == str(board)
        ours, theirs = race(lambda: _run("analyze", picture), lambda: _run("analyze", text), rounds=3)
    row = within("`msa analyze`, a 1920x1080 screenshot", "the same board as text", ours, theirs, 3)
    yield row if is_right else row._replace(result=f"{row.result}, but misread", met=False)


def _risks() -> None:
    for move, is_safe in screened(game_of(next(read_sources([REPLAY], ReadOptions()))), 30):
        if not is_safe:
            judge(ms.analyze(move.before), (0, 0), move.targets, Budget(), effort=Effort(), by_safety=True)


def _peers_analysis() -> None:
    video = peer().AvfVideo(str(REPLAY))
    video.parse()
    video.analyse()
    video.analyse_for_features(["high_risk_guess"])


def reviews() -> Iterator[Row]:
    if not REPLAY.exists():
        raise Unavailable("../shared/public/replays is absent")
    ours, theirs = race(_risks, _peers_analysis)
    yield within(
        "the risks of a real expert game", "`ms_toollib`'s parsing and analysis of guesses", ours, theirs, 3
    )
    with tempfile.TemporaryDirectory() as folder:
        guesses = [move.position for move in ms.review(REPLAY).risky_moves]
        for number, board in enumerate(guesses):
            ms.save(board, Path(folder, f"{number}.txt"))
        each = over(lambda path: _run("analyze", "--best", path), list(Path(folder).iterdir()))
        ours, theirs = race(lambda: _run("review", REPLAY), each, rounds=1)
    yield within("`msa review` of that game", "`analyze --best` at each guess", ours, theirs, 1)


def stacks() -> Iterator[Row]:
    boards = tier("expert")
    stack = np.array([board.to_array() for board in boards * 200])
    two, one = typical(
        [[timed(ms.probabilities_of, stack, 99, jobs) / len(stack) for jobs in (2, 1)] for _ in range(15)]
    )
    yield faster("`probabilities_of`, two cores", "one core", two, one, 1.8)
    yield _dataset("any move", 40, guesses_only=False)
    yield _dataset("guesses only", 1000, guesses_only=True)


def _dataset(which: str, games: int, guesses_only: bool) -> Row:
    boards = tier("expert") * 20
    with tempfile.TemporaryDirectory() as folder:
        shard = partial(WriteShards(EXPERT, SEED, games, guesses_only, 30, folder), (0, games))
        count = shard()["positions"]
        ours, theirs = race(shard, over(ms.probabilities, boards), rounds=9)
    return within(
        f"`dataset`, an expert position, {which}",
        "our `probabilities`",
        ours / count,
        theirs / len(boards),
        3,
    )
