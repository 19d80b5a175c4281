"""Users' agents, wherever they are defined."""

import subprocess
import sys
import threading
from pathlib import Path

import pytest

import msanalysis as ms
from msanalysis.play import simulate

BEGINNER = ms.Deal.preset("beginner")
# As in a notebook: the classes live in a __main__ that no worker can import, and nothing guards the call.
NOTEBOOK = """
import os
import msanalysis as ms
from msanalysis import play
from msanalysis.batch import runner
runner._ALONE_SECONDS = 0

# A forked worker would inherit this, as it would OpenMP's threads, and those hang it.
import sys
sys.inherited = True

class Careful:
    def act(self, observation):
        return ms.analyze(observation.board).optimal[0]

class Unforked(Careful):
    def __init__(self, parent=os.getpid()):
        assert os.getpid() == parent or not hasattr(sys, "inherited")

def run(jobs):
    return play.simulate(ms.Deal(5, 5, 3), [Careful, "__main__:Unforked"], 30, seed=1, runner=ms.Runner(jobs))

assert run(1) == run(2)
print(*[(score.agent, score.wins > 20, score.forfeits) for score in run(2)])
"""


def test_an_agent_from_a_notebook_plays_on_fresh_workers():
    done = subprocess.run([sys.executable, "-c", NOTEBOOK], capture_output=True, text=True, timeout=300)
    assert done.stdout == "('__main__:Careful', True, 0) ('__main__:Unforked', True, 0)\n", done.stderr


def test_an_agent_that_cannot_be_sent_plays_here():
    class Holder:
        lock = threading.Lock()

        def act(self, observation):
            return ms.analyze(observation.board).optimal[0]

    with pytest.warns(ms.MinesweeperWarning, match="cannot be pickled"):
        (score,) = simulate(BEGINNER, Holder, 4, seed=1, runner=ms.Runner(2))
    assert score.wins and not score.forfeits


class NoWeights:
    def __init__(self):
        open("no such weights.bin")  # noqa: SIM115

    def act(self, observation):
        return 0, 0


class NoLibrary:
    def act(self, observation):
        import no_such_library  # noqa: F401


@pytest.mark.parametrize("agent", [NoWeights, NoLibrary, "no_such_module:Agent"])
def test_an_agent_that_cannot_be_loaded_stops_the_run(agent):
    with pytest.raises(ms.MinesweeperError, match="cannot load the agent"):
        simulate(BEGINNER, [agent], 2)


class Endless:
    def act(self, observation):
        while True:
            try:  # noqa: SIM105
                sum(range(1000))
            except Exception:
                pass


@pytest.mark.skipif(sys.platform == "win32", reason="a move can be stopped only where there are alarms")
def test_a_move_that_overruns_the_budget_forfeits():
    script = f"import {__name__} as own; print(own.simulate(own.BEGINNER, own.Endless, 2, budget=0.05)[0])"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=300, cwd=Path(__file__).parent
    )
    assert "forfeits=2" in done.stdout and "overran the budget" in done.stdout
