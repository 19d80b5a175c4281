"""A NumPy number, wherever it is passed, acts as the Python number does."""

import json

import numpy as np
import pytest
from support import FINNED

import msanalysis as ms
from msanalysis import play
from msanalysis.play.saving import to_record

KINDS = pytest.mark.parametrize("kind", [np.uint8, np.int8, np.int64, np.uint64, np.float32])


@KINDS
def test_a_start_does_not_overflow(kind):
    start = np.array([10, 20], kind)
    for number in range(8):
        plain = ms.Deal(16, 30, 99, start=(10, 20)).layout(1, number)
        assert ms.Deal(kind(16), kind(30), kind(99), start=start).layout(np.int64(1), kind(number)) == plain
        assert ms.check(ms.Layout.from_array(plain.to_array(), start)) == ms.check(plain)
        assert ms.parse(ms.dumps(plain), start=start).position([start]) == plain.position()


@KINDS
def test_totals_cells_and_seeds(kind):
    board = ms.Board(kind(5), kind(5), FINNED.cells, kind(4))
    assert (
        ms.dumps(board, "json") == ms.dumps(FINNED, "json") and ms.parse(str(board), mines=kind(4)) == FINNED
    )
    assert ms.explain(board, np.array([3, 2], kind)).text == ms.explain(FINNED, (3, 2)).text
    assert list(ms.sample(board, kind(3), seed=np.int64(5))) == list(ms.sample(FINNED, 3, seed=5))
    deal = ms.Deal.preset("beginner")
    assert ms.Recipe(deal, grade=kind(2)).make(np.uint8(1), kind(2)) == ms.Recipe(deal, grade=2).make(1, 2)


def test_games_and_their_records(tmp_path):
    deal, records = ms.Deal.preset("expert"), []
    for kind in (int, np.uint8):
        game = play.Game(deal, "harsh", seed=kind(3), number=kind(1), bias=kind(0))
        game.open((kind(10), kind(20)))
        records.append(json.dumps(to_record(game)))
    assert records[0] == records[1]
    runner = ms.Runner(np.int64(1), checkpoint=tmp_path / "journal")
    assert play.simulate(deal, "random", np.uint8(200), seed=np.int32(1), runner=runner) == play.simulate(
        deal, "random", 200, seed=1
    )


@pytest.mark.parametrize(
    "call",
    [
        lambda: ms.Board.from_array([[1, 10]], mines=1.7),
        lambda: ms.parse("1?", mines=0.5),
        lambda: ms.Deal(9, 9, 10.5),
        lambda: ms.Layout.from_array([[0, 0]], (0, 0.5)),
        lambda: ms.analyze(FINNED).fraction((3.5, 2)),
    ],
)
def test_a_fraction_is_refused_and_not_rounded(call):
    with pytest.raises(ms.MinesweeperError, match="whole number"):
        call()
