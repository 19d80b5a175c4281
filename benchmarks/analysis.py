"""One position at a time."""

import multiprocessing
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any

import numpy as np

import msanalysis as ms
from msanalysis.model.cells import Array
from msanalysis.solver import paths

from .inputs import EXPERT, SEED, analyze_afresh, for_peer, peer, played, tier
from .measure import Row, duration, faster, one_core, over, race, timed, typical, within

PEER = "`cal_probability_onboard`"


def _versus(work: Callable[[ms.Board], Any], boards: list[ms.Board], rounds: int = 5) -> tuple[float, float]:
    theirs, given = peer().cal_probability_onboard, [for_peer(board) for board in boards]
    ours, peers = race(
        over(work, boards), over(lambda item: theirs(*item), given), each=len(boards), rounds=rounds
    )
    return ours, peers


def _agreement(name: str, ours: Callable[[ms.Board], Array]) -> Row:
    """A fast answer counts only if it is the same answer."""
    boards, agreed = tier(name), 0
    for board in boards:
        theirs = np.array(peer().cal_probability_onboard(*for_peer(board))[0])
        agreed += np.allclose(theirs[board.hidden], ours(board)[board.hidden], atol=1e-6)
    result = f"{agreed} of {len(boards)} agree"
    return Row(f"posteriors of the {name} tier, to 1e-6", PEER, "", "", result, "all", agreed == len(boards))


def probabilities() -> Iterator[Row]:
    yield _agreement("expert", ms.probabilities)
    yield faster(
        "`probabilities`, fresh expert", PEER, *_versus(ms.probabilities, played(EXPERT, 300, 0.3)), 20
    )
    yield faster("`probabilities`, expert tier", PEER, *_versus(ms.probabilities, tier("expert")), 20)


def analyze() -> Iterator[Row]:
    yield faster("`analyze`, fresh expert", PEER, *_versus(analyze_afresh, played(EXPERT, 300, 0.3)), 10)
    yield faster("`analyze`, expert tier", PEER, *_versus(analyze_afresh, tier("expert")), 10)
    yield _agreement("large", lambda board: analyze_afresh(board).mine_probability)
    times = [_versus(analyze_afresh, [board], 1) for board in tier("large")]
    for work, (ours, theirs) in (
        ("large tier", np.mean(times, axis=0)),
        ("large tier, median ratio", typical([list(pair) for pair in times])),
    ):
        yield faster(f"`analyze`, {work}", PEER, ours, theirs, 5)


def _peer_alone(board: ms.Board) -> None:
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
    try:
        peer().cal_probability_onboard(*for_peer(board))
    except BaseException:
        raise SystemExit(1) from None


def scattered() -> Iterator[Row]:
    boards, ours, theirs = tier("scattered"), 0, 0
    peer().cal_probability_onboard(*for_peer(tier("expert")[0]))
    with one_core():
        for board in boards:
            ours += analyze_afresh(board, 5).exact
            process = multiprocessing.get_context("fork").Process(target=_peer_alone, args=[board])
            process.start()
            process.join(5)
            theirs += process.exitcode == 0
            process.kill()
    total = len(boards)
    yield Row(
        "scattered tier, 5 s a board",
        PEER,
        f"{ours}",
        f"{theirs}",
        f"{ours} of {total}",
        "all",
        ours == total,
    )


def huge() -> Iterator[Row]:
    large, small = (played(ms.Deal(side, side, side * side * 99 // 480), 3, 0.3) for side in (316, 100))
    assert all(np.isclose(ms.probabilities(board).sum(), board.mines or 0) for board in large)
    ours, theirs = race(over(ms.probabilities, large), over(ms.probabilities, small), each=3)
    yield within("`probabilities`, played 316x316", "100x100", ours, theirs, 20)


def median_analysis(boards: list[ms.Board]) -> float:
    """By the exact engine, which is the yardstick for work that has no kernels."""
    with one_core(), paths.forced("exact"):
        return median(median(timed(analyze_afresh, board) for _ in range(3)) for board in boards)


def ranked() -> Iterator[Row]:
    ours, classic = median_analysis(tier("played", "ranked.jsonl")), median_analysis(tier("expert"))
    yield within(
        "`analyze`, median played ranked position", "the exact engine's expert one", ours, classic, 100
    )


def endgames() -> Iterator[Row]:
    boards: list[ms.Board] = []
    for number in range(10_000):
        stuck = (board for _, board in ms.walk(EXPERT.layout(SEED, number)).positions())
        boards += [board for board in stuck if 750 < (ms.analyze(board).layouts or 0) <= 2000][:1]
        if len(boards) == 60:
            break
    solved: list[bool] = []
    with one_core():
        ms.best_move(boards[0])
        slowest = max(
            timed(lambda board: solved.append(bool(ms.best_move(board).win)), board) for board in boards
        )
    result = f"{sum(solved)} of {len(solved)}"
    yield Row(
        "`best_move`, slowest endgame of 751 to 2,000 layouts",
        "the budget",
        duration(slowest),
        "30 s",
        result,
        "all",
        all(solved),
    )
