import gymnasium
import numpy as np
import pytest
from support import msa, records

import msanalysis as ms


@pytest.mark.parametrize("rules", ["Classic", "Harsh", "Lenient"])
def test_the_vector_environment_plays_as_single_ones_do(rules):
    name, size = f"msanalysis.play.env:msanalysis/{rules}-v0", {"rows": 5, "cols": 6, "mines": 6}
    native, looped = gymnasium.make_vec(name, 6, **size), gymnasium.make_vec(name, 6, "sync", **size)
    boards, _ = native.reset(seed=4)
    assert type(native).__name__ == "MinesweeperVectorEnv" and (boards == looped.reset(seed=4)[0]).all()
    rng, endings = np.random.default_rng(0), set()
    for _ in range(150):
        risks = np.where(boards == ms.HIDDEN, ms.probabilities_of(boards, 6), 2).reshape(6, -1)
        actions = np.where(rng.random(6) < 0.15, rng.integers(0, 30, 6), risks.argmin(axis=1))
        (boards, *ours, infos), (*theirs, their_infos) = native.step(actions), looped.step(actions)
        assert all(np.array_equal(a, b) for a, b in zip([boards, *ours], theirs, strict=True))
        assert infos.keys() == their_infos.keys() and all(
            (infos[key] == their_infos[key]).all() for key in infos
        )
        endings.update(infos["state"])
    assert endings == {"ready", "playing", "won", "lost"}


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
