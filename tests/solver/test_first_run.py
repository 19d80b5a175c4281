"""An empty cache, a damaged one, and one that cannot be written."""

import os
import subprocess
import sys

import pytest
from support import ROOT, msa

from msanalysis.solver.kernels import cache

# The smallest group of kernels stands for them all.
SEARCH = """
import msanalysis as ms
from msanalysis.solver import paths
with paths.forced("compiled"):
    best = ms.best_move(ms.parse("mines: 2\\n???\\n???\\n???"), budget=1)
print(best.win[best.cell])
"""


def search(folder, before=""):
    environment = os.environ | {"MSA_CACHE_DIR": str(folder)}
    done = subprocess.run(
        [sys.executable, "-c", before + SEARCH], capture_output=True, text=True, env=environment
    )
    assert done.returncode == 0, done.stderr
    return done.stdout, "compiling" in done.stderr


@pytest.mark.parametrize(
    "line",
    [
        "check puzzles/no-guess puzzles/forced-guess --grade",
        "find-guesses --generate 40 --seed 1",
        "generate --count 3 --seed 1",
        "generate --count 2 --size 9x9/35 --seed 1",
        "generate --pattern finned-box --seed 1",
        "simulate --agent best --games 1 --seed 1",
        "simulate --rules harsh --bias 1 --games 1 --seed 1",
        "play --no-guess --start 4,4 --overlay --preset expert --seed 1",
    ],
)
def test_small_work_compiles_nothing_and_gives_what_the_kernels_give(line, tmp_path, warm_cache):
    environment = os.environ | {"MSA_CACHE_DIR": str(tmp_path), "PYTHONPROFILEIMPORTTIME": "1"}
    cold = msa(*line.split(), cwd=ROOT, env=environment)
    assert cold.returncode == 0 and "numba" not in cold.stderr and not list(tmp_path.iterdir())
    assert cold.stdout == msa(*line.split(), cwd=ROOT).stdout


def test_a_review_names_a_needless_guess_before_it_needs_any_kernel(tmp_path, warm_cache):
    script = (
        "from msanalysis.solver import paths; from msanalysis_cli.main import run; "
        "paths.load = lambda group: exit(); run()"
    )
    command = [sys.executable, "-c", script, "review", "puzzles/examples/lost.rawvf"]
    environment = os.environ | {"MSA_CACHE_DIR": str(tmp_path)}
    ahead = subprocess.run(command, capture_output=True, text=True, env=environment, cwd=ROOT).stdout
    whole = msa(*command[3:], cwd=ROOT).stdout
    assert ahead.endswith("on a needless 50% guess: 6,9 was safe.\n") and whole.startswith(f"{ahead}\nBefore")
    assert whole.count("Lost at move") == 1


def test_compiling_is_told_is_not_charged_and_a_damaged_cache_is_rebuilt(tmp_path):
    answer, compiled = search(tmp_path)
    assert compiled and search(tmp_path) == (answer, False)
    for file in tmp_path.glob("*/search.solve/**/*.nbc"):
        code = file.read_bytes()
        file.write_bytes(code[:2000] + bytes(500) + code[2500:])
    assert search(tmp_path) == (answer, True) and search(tmp_path) == (answer, False)


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_does_not_stop_a_run(tmp_path):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
    assert search(tmp_path, full) == ("2/3\n", True) and not list(tmp_path.glob("*/*.seal"))


def test_the_key_covers_what_the_kernels_take_from_the_model():
    assert {"cells.py", "grades.py", "field.py"} <= {source.name for source in cache.sources()}
