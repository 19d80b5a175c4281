"""The same results however a run is spread out or broken off. All servers here are our own, on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time

import pytest
from support import command, msa

import msanalysis as ms

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
LONG = ["find-guesses", "--generate", 40_000, "--seed", 1, "--json"]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def under_way(journal, *more):
    """A long run, once it has finished a few chunks."""
    process = subprocess.Popen(
        command(*LONG, "--checkpoint", journal, *more),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell starts its background jobs with Ctrl-C ignored, and their children would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: journal.exists() and journal.read_bytes().count(b"\n") > 4)
    assert process.poll() is None
    return process


@pytest.fixture(scope="module")
def expected():
    return msa(*LONG, "--jobs", 1).stdout


@pytest.fixture
def cluster(tmp_path):
    def dask(*arguments):
        started.append(
            subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, arguments)], cwd=tmp_path, stderr=subprocess.DEVNULL
            )
        )

    def workers():
        from distributed import Client

        with Client(address) as client:
            return len(client.nthreads())

    started, local, info = (
        [],
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
        tmp_path / "info.json",
    )
    try:
        dask("scheduler", "--port", 0, "--scheduler-file", info, *local)
        wait_until(lambda: info.exists() and info.read_text("utf-8").rstrip().endswith("}"))
        address = json.loads(info.read_text("utf-8"))["address"]
        for _ in range(2):
            dask("worker", address, "--nthreads", 1, "--no-nanny", *local)
        wait_until(lambda: workers() == 2)
        yield address, started[1:]
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_one_job_two_jobs_and_a_cluster_agree(cluster, expected, tmp_path):
    address, workers = cluster
    (layouts := tmp_path / "layouts.txt").write_text(
        msa("generate", "-n", 520, "--format", "tatham", "--seed", 1).stdout
    )
    for run in (
        ["check", layouts, "--json"],
        ["generate", "--count", 24, "--size", "30x16/170", "--seed", 1],
        [
            "simulate",
            "--agent",
            "best",
            "--agent",
            "pafg",
            "--games",
            100,
            "--preset",
            "beginner",
            "--seed",
            1,
            "--json",
        ],
    ):
        outputs = {
            msa(*run, *where).stdout for where in (["--jobs", 1], ["--jobs", 2], ["--scheduler", address])
        }
        assert len(outputs) == 1 and outputs != {""}
    process = under_way(tmp_path / "journal", "--scheduler", address)
    workers[0].kill()
    assert process.communicate(timeout=200)[0] == expected


def test_a_killed_run_resumes(expected, tmp_path):
    process = under_way(journal := tmp_path / "journal", "--jobs", 2)
    process.kill()
    assert process.communicate(timeout=60)[0] == ""
    with journal.open("ab") as stream:
        stream.write(b'{"input": "cut sh')
    assert msa(*LONG[:3], "--json", "--checkpoint", journal).stdout == expected
    other = msa(*LONG, "--preset", "beginner", "--checkpoint", journal)
    assert other.returncode == 2 and "other settings" in other.stderr


def test_ctrl_c_stops_cleanly_and_sums_up(tmp_path):
    process = under_way(tmp_path / "journal", "--jobs", 2)
    os.killpg(process.pid, signal.SIGINT)
    out, errors = process.communicate(timeout=60)
    assert process.returncode == 130 and "Traceback" not in errors and 0 < json.loads(out)["boards"] < 40_000


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_stop_during_an_import_has_the_usual_status(name, tmp_path):
    """An import runs `exec` for each dataclass and named tuple."""
    (tmp_path / "stopped.py").write_text(f"""
import signal
from msanalysis import Runner
from msanalysis_cli.main import run
signal.signal(signal.SIGINT, signal.default_int_handler)
Runner.run = lambda *_: exec("signal.raise_signal(signal.{name})")
run()
""")
    arguments = [sys.executable, "-m", "stopped", *map(str, LONG)]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 130 and "stopped" in done.stderr and json.loads(done.stdout)["boards"] == 0


def test_a_worker_that_is_still_starting_leaves_ctrl_c_to_its_parent():
    script = """
import signal, psutil
from msanalysis.batch.processes import process_pool
signal.signal(signal.SIGINT, signal.default_int_handler)
with process_pool(2) as pool:
    answer = pool.start(abs, -7)
    for child in psutil.Process().children():
        child.send_signal(signal.SIGINT)
    print(answer.result())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("7\n", "")


def test_a_cluster_that_loses_every_worker_says_so(cluster, monkeypatch):
    address, workers = cluster
    monkeypatch.setattr("msanalysis.batch.cluster._WORKER_SECONDS", 1)
    results = ms.Runner(scheduler=address).run(abs, range(10_000))
    assert next(results) == (0, 0)
    for worker in workers:
        worker.kill()
    with (
        pytest.warns(ms.MinesweeperWarning, match="no workers"),
        pytest.raises(ms.MinesweeperError, match="no workers"),
    ):
        list(results)


def test_a_cluster_without_msanalysis_says_so(cluster):
    from distributed import Client

    with Client(cluster[0]) as client:
        client.run(exec, "import sys; sys.modules['msanalysis'] = None")
        client.run_on_scheduler(exec, "import sys; sys.modules['msanalysis'] = None")
    done = msa(*LONG, "--scheduler", cluster[0])
    assert done.returncode == 2 and "cannot import msanalysis" in done.stderr


def test_an_unreachable_scheduler():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        done = msa(*LONG, "--scheduler", f"tcp://127.0.0.1:{silent.getsockname()[1]}")
    assert done.returncode == 2 and "no Dask scheduler answers" in done.stderr
