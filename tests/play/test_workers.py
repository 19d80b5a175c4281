"""What must hold of runs on every system, Windows included."""

import subprocess
import sys

import psutil

import msanalysis as ms
from msanalysis import play
from msanalysis.batch import checkpoint

WAITING = """
import os, time
from msanalysis.batch.processes import Processes
workers = Processes(1)
print(workers.start(os.getpid).result(), flush=True)
time.sleep(100)
"""


def test_a_worker_ends_when_its_parent_is_killed():
    with subprocess.Popen([sys.executable, "-c", WAITING], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    _, alive = psutil.wait_procs([worker], timeout=5)
    assert not alive or worker.status() == psutil.STATUS_ZOMBIE


def test_an_older_checkpoint_of_bayesweeper_is_played_again(tmp_path, monkeypatch):
    def run(rules):
        runner = ms.Runner(checkpoint=tmp_path / rules)
        return play.simulate(ms.Deal(6, 6, 6), "safest", 5, rules=rules, seed=1, runner=runner)

    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "__version__", "1.1.0")
        patch.setattr(checkpoint, "_is_outdated", lambda *_: False)
        before = run("harsh"), run("classic")
    assert (run("harsh"), run("classic")) == before
    assert [path.name for path in tmp_path.glob("*.1.1.0")] == ["harsh.1.1.0"]
