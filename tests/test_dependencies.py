"""One quick use of each dependency. `.ci/lowest` runs these with the lowest versions that we admit."""

import io

import gymnasium
import httpx
import pytest
from support import FINNED, FINNED_TEXT, ROOT, msa, records

import msanalysis as ms
from benchmarks.drawing import screenshot
from msanalysis.solver import paths
from tests.web.serving import served


@pytest.mark.parametrize(
    "run",
    [
        "--help",
        "analyze puzzles/finned-box.txt --best --fractions --image {}/odds.png",
        "explain puzzles/finned-box.txt --cell 4,3",
        "convert puzzles/finned-box.txt --to graphml",
        "convert puzzles/pencil --out {}/book.pdf",
        "mend puzzles/forced-guess/box.txt",
        "review puzzles/examples/lost.rawvf --budget 5",
        "generate --kind pencil --size 6x6/9 --jobs 2 --checkpoint {}/journal",
        "simulate --rules ranked --size 5x5/4 --games 2",
    ],
)
def test_a_command(run, tmp_path):
    assert msa(*(word.format(tmp_path) for word in run.split()), cwd=ROOT).returncode == 0


def test_a_screenshot():
    board = ms.Deal.preset("beginner").layout(1).position()
    screenshot(board).save(stream := io.BytesIO(), "PNG")
    assert ms.parse(stream.getvalue()).cells == board.cells


def test_the_compiled_kernels():
    layout = ms.Deal.preset("beginner").layout(1)
    with paths.forced("exact"):
        exact = ms.check(layout)
    with paths.forced("compiled"):
        assert ms.check(layout) == exact


def test_the_page():
    with served() as address:
        answer = httpx.post(
            f"{address}/api/read", json={"text": FINNED_TEXT}, timeout=60, trust_env=False
        ).json()
    assert answer["position"]["mines"] == FINNED.mines


def test_an_environment():
    env = gymnasium.make("msanalysis.play.env:msanalysis/Classic-v0")
    env.reset(seed=1)
    assert env.step(0)[1] > 0


def test_a_cluster():
    run = ["check", "--generate", 40, "--preset", "beginner", "--seed", 1, "--json"]
    with pytest.importorskip("distributed").LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert records(msa(*run, "--scheduler", cluster.scheduler_address)) == records(msa(*run))
