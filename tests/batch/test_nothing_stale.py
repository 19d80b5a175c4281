"""Runs that are stopped, resumed or repeated lose nothing, and report nothing stale."""

import json
import os
import subprocess
import time

import numpy as np
import pytest
from support import command, msa, records

import msanalysis as ms
from msanalysis.batch import checkpoint
from msanalysis.batch.code import code_digest
from msanalysis.model.files import partial_name, write_file
from msanalysis.tasks import dataset
from msanalysis.tasks.dataset import WriteShards
from msanalysis.tasks.shards import Dataset

GENERATE = ["generate", "--preset", "beginner", "--jobs", 1, "--seed"]
AGENT = """
import numpy as np

class Agent:
    def act(self, observation):
        from choice import WHICH
        return tuple(np.argwhere(observation.board.hidden)[WHICH])
"""


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("file", "edited", "is_changed"),
    [
        ("agent.py", AGENT.replace("[WHICH]", "[WHICH - 1]"), True),
        ("choice.py", "WHICH = -1", True),
        ("agent.py", f"# A remark changes nothing.\n{AGENT}", False),
    ],
)
def test_a_checkpoint_knows_its_agents_code(tmp_path, file, edited, is_changed):
    (tmp_path / "agent.py").write_text(AGENT)
    (tmp_path / "choice.py").write_text("WHICH = 0")
    run = ["simulate", "--agent", "agent:Agent", "--preset", "beginner", "--games", 4, "--checkpoint", "kept"]
    first = msa(*run, cwd=tmp_path)
    (tmp_path / file).write_text(edited)
    second = msa(*run, cwd=tmp_path)
    if is_changed:
        assert second.returncode == 2 and "agent:Agent has changed" in second.stderr and not second.stdout
    else:
        assert second.stdout == first.stdout and "agent:Agent" in first.stdout


NOTEBOOK = """
LIMIT, calls = 0.25, 0
def helper(): return LIMIT + 1
class Base:
    def risk(self, weight=2): return weight * helper()
def make(bonus):
    class Agent(Base):
        depth = 3
        weights = [{"a": 7}]
        @staticmethod
        def first(): return 4
        def act(self, seen):
            global calls
            calls += 1
            return [self.risk() + bonus + 5 for _ in seen]
    return Agent
Agent = make(6)
"""


def digest_of(source):
    exec(source, cell := {"__name__": "notebook"})
    return code_digest(cell["Agent"])


@pytest.mark.parametrize("old", ["0.25", "+ 1", "=2", "= 3", "n 4", "+ 5", "(6", ": 7"])
def test_any_edit_in_a_notebook_changes_the_digest(old):
    assert digest_of(NOTEBOOK.replace(old, old + "1")) != digest_of(NOTEBOOK)


def test_what_an_agent_counts_as_it_plays_is_no_edit():
    assert digest_of(NOTEBOOK + "Agent().act([1])") == digest_of(NOTEBOOK)


def as_of_release(journal, release, edit=lambda entry: None):
    header, *entries = map(json.loads, journal.read_text("utf-8").splitlines())
    header["msanalysis"] = release
    header["sum"] = checkpoint._header_sum(header)
    for entry in entries:
        edit(entry)
        entry["sum"] = checkpoint._digest([header["settings"], entry["input"], entry["result"]])
    journal.write_text("".join(json.dumps(line) + "\n" for line in [header, *entries]))


def test_an_older_checkpoint_gives_todays_answers(tmp_path):
    def passed(entry):
        entry["result"][0]["status"], entry["result"][0]["record"]["passed"] = 0, True

    (board := tmp_path / "board.txt").write_text("0???\n????\n")
    run = ["check", board, "--expect", "no-guess", "--json", "--checkpoint", journal := tmp_path / "journal"]
    fresh = msa(*run)
    as_of_release(journal, "1.1.0", passed)
    resumed = msa(*run)
    assert (resumed.returncode, resumed.stdout, resumed.stderr) == (1, fresh.stdout, fresh.stderr)
    as_of_release(journal, "1.1.0", lambda entry: entry.update(input="read another way"))
    assert msa(*run).stdout == fresh.stdout and (tmp_path / "journal.1.1.0").exists()
    as_of_release(journal, "99.0.0")
    assert "newer msanalysis" in msa(*run).stderr


def write_shards(folder, seed, journal=None, force=False, stop_after=None):
    task = WriteShards(ms.Deal(6, 6, 5), seed, 6, False, 30, str(folder))
    writing = Dataset(task, ms.Runner(checkpoint=journal), force).write()
    for number, _ in enumerate(writing, 1):
        if number == stop_after:
            writing.close()
    return contents(folder)


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(dataset, "_SHARD_CELLS", 36 * 40)


@pytest.mark.parametrize("harm", ["cut", "flipped", "foreign", "renamed", "extra"])
def test_a_resumed_dataset_takes_only_its_own_whole_shards(tmp_path, small_shards, harm):
    folder, journal = tmp_path / "shards", tmp_path / "journal"
    whole, other = write_shards(folder, 1, journal), write_shards(tmp_path / "other", 2)
    name, data = "shard-00001.npz", whole["shard-00001.npz"]
    harmed = {
        "cut": data[:-200],
        "flipped": data[:900] + bytes([data[900] ^ 1]) + data[901:],
        "foreign": other[name],
        "renamed": whole["shard-00000.npz"],
        "extra": other[name],
    }
    name = "shard-00009.npz" if harm == "extra" else name
    (folder / name).write_bytes(harmed[harm])
    with pytest.raises(ms.MinesweeperError, match=name):
        write_shards(folder, 1, journal)
    assert write_shards(folder, 1, journal, force=True) == whole


def test_a_dataset_stays_until_the_one_that_replaces_it_is_complete(tmp_path, small_shards):
    folder, journal = tmp_path / "shards", tmp_path / "journal"
    old, new = write_shards(folder, 1), write_shards(tmp_path / "new", 2)
    assert write_shards(folder, 2, force=True, stop_after=1) == old
    assert write_shards(folder, 2, journal, force=True, stop_after=1) == old | {".incoming": False}
    assert write_shards(folder, 2, journal, force=True) == new


def test_a_dataset_removes_only_shards(tmp_path, small_shards):
    write_shards(tmp_path, 1)
    (tmp_path / ".incoming").mkdir()
    for name in "shard-best.npz", ".incoming/notes.txt":
        (tmp_path / name).touch()
    assert (
        "shard-best.npz" in write_shards(tmp_path, 2, force=True)
        and (tmp_path / ".incoming/notes.txt").exists()
    )


def test_a_dataset_that_cannot_run_deletes_nothing(tmp_path):
    run = ["dataset", "--size", "6x5/7", "--games", 3, "--out", folder := tmp_path / "shards", "--force"]
    msa(*run, "--seed", 1)
    assert msa(*run, "--checkpoint", folder / "shard-00000.npz" / "journal").returncode == 2
    assert np.load(folder / "shard-00000.npz")["seed"] == "1"


def test_a_folder_holds_the_boards_of_one_run(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    msa(*GENERATE, 1, "--count", 3, "--out", tmp_path, "--format", "tatham")
    old = contents(tmp_path)
    again = [*GENERATE, 2, "--count", 2, "--out", tmp_path, "--json"]
    assert "--force" in msa(*again).stderr and contents(tmp_path) == old
    assert msa(*again, "--force", "--budget", 0).returncode == 3 and contents(tmp_path) == old
    assert msa(*again, "--force").returncode == 0
    assert sorted(contents(tmp_path)) == ["board-0001.json", "board-0002.json", "notes.txt"]


def test_boards_that_are_read_from_a_folder_are_no_earlier_run(tmp_path):
    msa(*GENERATE, 1, "--count", 3, "--out", tmp_path)
    assert msa("convert", tmp_path / "board-0002.txt", "--json", "--out", tmp_path, "--force").returncode == 0
    assert len(contents(tmp_path)) == 4


@pytest.mark.parametrize(
    ("run", "option"),
    [
        (["simulate", "--agent", "random", "--preset", "beginner", "--seed", 1, "--games"], "--save-losses"),
        (["find-guesses", "--preset", "expert", "--seed", 1, "--generate"], "--out"),
    ],
)
def test_what_is_saved_on_the_side_is_of_one_run(tmp_path, run, option):
    msa(*run, 9, option, tmp_path / "both")
    msa(*run, 3, option, tmp_path / "fresh")
    assert msa(*run, 3, option, tmp_path / "both").returncode == 2
    assert msa(*run, 3, option, tmp_path / "both", "--force").returncode == 0
    assert contents(tmp_path / "both") == contents(tmp_path / "fresh") != {}


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(
    ("name", "stop"), [("a.txt", "terminate"), ("a.json", "terminate"), ("a.txt", "kill")]
)
def test_a_stopped_generate_resumes_with_the_same_command(tmp_path, name, stop):
    run = [*GENERATE, 1, "--count", 400, "--out", tmp_path / name]
    resumable = [*run, "--checkpoint", journal := tmp_path / "journal"]
    with subprocess.Popen(command(*resumable), stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (
            journal.exists() and journal.read_text("utf-8").count("\n") > 2
        ):
            time.sleep(0.01)
        getattr(process, stop)()
    assert process.returncode and msa(*resumable).returncode == 0
    resumed = contents(tmp_path)
    assert sorted(resumed) == [name, "journal"]
    assert msa(*run, "--force").returncode == 0 and contents(tmp_path) == resumed
    (tmp_path / name).write_text("someone else's")
    assert "--force" in msa(*resumable).stderr and (tmp_path / name).read_text("utf-8") == "someone else's"


def test_what_a_killed_process_left_is_swept_up(tmp_path):
    with subprocess.Popen(command("--version"), stdout=subprocess.DEVNULL) as ended:
        pass
    ours = tmp_path / partial_name(tmp_path / "elsewhere").name
    left = tmp_path / ours.name.replace(f"-{os.getpid()}-", f"-{ended.pid}-")
    ours.touch()
    left.touch()
    write_file(tmp_path / "board.txt", "1?")
    assert ours.exists() and not left.exists()


def test_a_pack_is_valid_json_and_keeps_its_fields(tmp_path):
    msa(*GENERATE, 1, "--count", 3, "--out", pack := tmp_path / "pack.json")
    boards = [
        board | {"author": "Ada", "level": k} for k, board in enumerate(json.loads(pack.read_text("utf-8")))
    ]
    pack.write_text(json.dumps(boards))
    assert len(boards) == 3 and {"seed", "grade"} <= boards[0].keys()
    msa("convert", pack, "--out", text := tmp_path / "pack.txt")
    msa("convert", text, "--out", lines := tmp_path / "pack.jsonl")
    assert [json.loads(line) for line in lines.read_text("utf-8").splitlines()] == boards
    assert records(msa("mend", pack, "--json")) == [board | {"moved": [], "least": True} for board in boards]
    assert len({record["source"] for record in records(msa("check", pack, "--json"))}) == 3
    assert "cannot hold the field 'author'" in msa("convert", pack, "--to", "tatham").stderr


def test_a_mend_brings_our_figures_up_to_date():
    board = {"grid": ["...*", "...."], "start": [1, 1], "grade": None, "bbbv": 99, "level": "7b"}
    done = msa("mend", "-", "--json", stdin=json.dumps(board))
    (mended,), (checked,) = records(done), records(msa("check", "-", "--grade", "--json", stdin=done.stdout))
    assert mended["moved"] and mended["level"] == "7b"
    assert (mended["grade"], mended["bbbv"]) == (checked["grade"], checked["bbbv"]) and checked["grade"]
