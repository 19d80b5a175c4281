import numpy as np
import pytest
from support import msa, records

import msanalysis as ms
from msanalysis import solver
from msanalysis.model.cells import where
from msanalysis.solver import paths
from msanalysis.tasks import dataset
from msanalysis.tasks.dataset import STAGING, WriteShards
from msanalysis.tasks.shards import Dataset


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
    data = np.load(tmp_path / STAGING / "shard-00000.npz")
    guesses = 0
    for codes, optimal in zip(data["boards"], data["optimal"], strict=True):
        result = ms.analyze(ms.Board.from_array(codes, 20))
        assert where(optimal) == result.optimal
        guesses += not result.safe
    assert guesses > 30


def loaded(folder):
    shards = [dict(np.load(path)) for path in sorted(folder.rglob("shard-*.npz"))]
    return {
        name: np.concatenate([shard[name] for shard in shards])
        for name in ("boards", "probabilities", "optimal", "layouts", "game")
    }


def test_a_long_game_runs_on_through_shards_of_bounded_size(tmp_path, monkeypatch):
    def write(name):
        task = WriteShards(ms.Deal(12, 12, 22), 1, 3, False, 30, str(tmp_path / name))
        return [written for _, written in Dataset(task, ms.Runner(), False).write()]

    write("whole")
    monkeypatch.setattr(dataset, "_SHARD_CELLS", 4 * 144)
    spans = write("split")
    whole, split = loaded(tmp_path / "whole"), loaded(tmp_path / "split")
    assert all(np.array_equal(whole[name], split[name]) for name in whole)
    assert sum(span["positions"] for span in spans) == len(whole["boards"]) > 60
    assert max(len(np.load(path)["boards"]) for path in (tmp_path / "split").iterdir()) == 4


def test_a_position_that_is_out_of_budget_costs_only_its_game(tmp_path, monkeypatch):
    def write(name):
        return WriteShards(ms.Deal(9, 9, 12), 1, 3, False, 30, str(tmp_path / name))((0, 3))

    write("whole")
    whole, posteriors = loaded(tmp_path / "whole"), solver.posteriors
    first, second, *later = np.flatnonzero(whole["game"] == 1)

    def one_is_too_wide(board, budget):
        if board.cells == whole["boards"][second].tobytes():
            raise ms.BudgetError("the time budget ran out")
        return posteriors(board, budget)

    monkeypatch.setattr(solver, "posteriors", one_is_too_wide)
    with paths.forced("exact"):
        written = write("part")
    part = loaded(tmp_path / "part")
    assert written["unfinished"] == 1 and written["positions"] == len(part["game"]) > first
    assert all(np.allclose(part[name], np.delete(whole[name], [second, *later], 0)) for name in whole)


def test_a_guess_that_is_out_of_budget_ends_only_its_game(tmp_path):
    with paths.forced("exact"):
        written = WriteShards(ms.Deal(9, 9, 20), 1, 3, True, 0, str(tmp_path))((0, 3))
    assert written == {"shards": [], "positions": 0, "unfinished": 3}


def test_a_checkpoint_neither_overwrites_shards_nor_vouches_for_lost_ones(tmp_path):
    folder, journal = tmp_path / "shards", tmp_path / "journal"
    run = ["dataset", "--size", "6x5/7", "--games", 4, "--seed", 1, "--out", folder, "--checkpoint", journal]
    folder.mkdir()
    journal.touch()
    (old := folder / "shard-00007.npz").write_text("another dataset")
    assert "--force" in msa(*run).stderr and old.exists()
    first = msa(*run, "--force")
    assert first.returncode == 0 and not old.exists() and msa(*run).stdout == first.stdout
    (folder / "shard-00000.npz").unlink()
    lost = msa(*run)
    assert lost.returncode == 2 and "shard-00000.npz" in lost.stderr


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
    assert "--records counts the safe ones" in msa(*run[:-1]).stdout
    lost = sorted(tmp_path.glob("safest-*"))
    assert len(lost) == 12 - safest["wins"] > 0 and ms.review(lost[0], budget=1).result == "lost"


@pytest.mark.parametrize("rules", ["classic", "harsh"])
def test_a_folder_of_saved_losses_is_not_set_against_predicted_wins(rules, tmp_path):
    run = ["--agent", "random", "--size", "5x5/6", "--games", 3, "--seed", 1, "--rules", rules]
    msa("simulate", *run, "--save-losses", tmp_path)
    summary = msa("review", tmp_path).stdout
    assert "× lost" in summary and "predicted" not in summary
