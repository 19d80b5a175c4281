import numpy as np
import pytest
from support import msa, records

import msanalysis as ms
from msanalysis.model.grid import where
from msanalysis.tasks.dataset import WriteShards


@pytest.mark.parametrize("which", [[], ["--guesses-only"]])
def test_a_dataset(tmp_path, which):
    run = ["dataset", "--size", "6x5/7", "--games", 12, "--seed", 1, "--out", tmp_path, "--json", *which]
    (summary,) = records(msa(*run))
    data = dict(np.load(tmp_path / "shard-00000.npz"))
    assert len(data["boards"]) == summary["positions"] > 5
    for codes, chances, optimal, mines in zip(
        *(data[k] for k in ("boards", "probabilities", "optimal", "layouts")), strict=True
    ):
        result = ms.analyze(ms.Board(5, 6, codes.tobytes(), 7))
        assert np.allclose(chances, result.mine_probability) and np.argwhere(optimal).tolist() == [
            *map(list, result.optimal)
        ]
        assert mines.sum() == 7 and chances[mines].all() and not (which and result.safe)
    assert msa(*run).returncode == 2 and msa(*run, "--force").returncode == 0
    assert (np.load(tmp_path / "shard-00000.npz")["boards"] == data["boards"]).all()


@pytest.mark.parametrize("guesses_only", [False, True])
def test_the_safest_cells_of_a_dataset_are_exact_on_each_path(path, guesses_only, tmp_path):
    WriteShards(ms.Deal(9, 9, 20), 3, 30, guesses_only, 30, str(tmp_path))((0, 30))
    data = np.load(tmp_path / "shard-00000.npz")
    guesses = 0
    for codes, optimal in zip(data["boards"], data["optimal"], strict=True):
        result = ms.analyze(ms.Board.from_array(codes, 20))
        assert where(optimal) == result.optimal
        guesses += not result.safe
    assert guesses > 30


def test_records_losses_and_kinds(tmp_path):
    run = [
        "simulate",
        "--agent",
        "safest",
        "--agent",
        "random",
        "--size",
        "6x6/9",
        "--games",
        12,
        "--seed",
        1,
        "--json",
    ]
    *games, safest, random = records(msa(*run, "--records", "--save-losses", tmp_path))
    assert len(games) == 24 and safest["wins"] == sum(
        g["result"] == "won" for g in games if g["agent"] == "safest"
    )
    assert (
        random["moves"]["needless-guess"]
        > 0
        == safest["moves"]["needless-guess"]
        == safest["moves"]["riskier-guess"]
    )
    assert records(msa(*run))[0]["moves"] == safest["moves"] | {"safe": None}
    lost = sorted(tmp_path.glob("safest-*"))
    assert len(lost) == 12 - safest["wins"] > 0 and ms.review(lost[0], budget=1).result == "lost"
