import json

import pytest
from filelock import FileLock
from support import ROOT, msa, records

RUN = ["find-guesses", "--generate", 300, "--preset", "beginner", "--seed", 5, "--json"]


def resume(tmp_path, text):
    (tmp_path / "journal").write_text(text, "utf-8")
    return msa(*RUN, "--checkpoint", tmp_path / "journal")


def stored(version):
    return (ROOT / f"tests/stored/checkpoint-{version}.jsonl").read_text("utf-8")


@pytest.mark.parametrize("version", [1, 2])
def test_each_released_version_resumes(version, tmp_path):
    done = resume(tmp_path, stored(version))
    assert records(done) == records(msa(*RUN)) and "warning" not in done.stderr


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    "edit",
    [
        lambda result: result["sums"].update(no_guess=1),
        lambda result: result["sums"].update(guesses="many"),
        lambda result: result.update(patterns=[]),
        lambda result: result.clear(),
    ],
)
def test_an_edited_result_is_refused(version, edit, tmp_path):
    header, entry = map(json.loads, stored(version).splitlines())
    edit(entry["result"])
    done = resume(tmp_path, text := f"{json.dumps(header)}\n{json.dumps(entry)}\n")
    assert done.returncode == 2 and "line 2: this checkpoint is damaged" in done.stderr
    assert (tmp_path / "journal").read_text("utf-8") == text


def test_an_edited_header_is_refused(tmp_path):
    assert "line 1" in resume(tmp_path, stored(2).replace('"seed": 5', '"seed": 6')).stderr


def test_an_old_run_of_an_agent_that_has_changed_is_played_again_and_kept(tmp_path):
    run = ["simulate", "--agent", "best", "--games", 2, "--preset", "beginner", "--seed", 1, "--checkpoint"]
    fresh = msa(*run, journal := tmp_path / "journal")
    settings = json.loads(journal.read_text("utf-8").splitlines()[0])["settings"]
    del settings["timed"]
    journal.write_text(
        json.dumps({"format": "msanalysis-checkpoint", "version": 1, "settings": settings}) + "\n"
    )
    old = journal.read_text("utf-8")
    done = msa(*run, journal)
    assert done.stdout == fresh.stdout and "done again" in done.stderr
    assert (tmp_path / "journal.1.0.0").read_text("utf-8") == old and not msa(*run, journal).stderr


def test_two_runs_cannot_share_a_checkpoint(tmp_path):
    with FileLock(tmp_path / ".journal.lock"):
        assert "in use by another run" in resume(tmp_path, "").stderr


def test_a_checkpoint_refuses_changed_boards_and_other_files(tmp_path):
    (board := tmp_path / "board.txt").write_text("1?")
    assert msa("check", board, "--checkpoint", tmp_path / "journal").returncode == 0
    board.write_text("0?")
    assert "other settings" in msa("check", board, "--checkpoint", tmp_path / "journal").stderr
    assert (
        "not a checkpoint" in msa("check", board, "--checkpoint", board).stderr
        and board.read_text("utf-8") == "0?"
    )
