"""Whole runs of the command, start-up included."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import msanalysis as ms

from .inputs import EXPERT, MSA, ROOT, SEED, played
from .measure import Row, faster, one_core, peak_memory, race, timed, within


def _run(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout


def _census(boards: int, jobs: int) -> tuple[float, int]:
    """Its time, and its peak memory in kB."""
    start, options = time.perf_counter(), ["--generate", boards, "--jobs", jobs, "--seed", SEED, "--json"]
    peak = peak_memory(*MSA, "find-guesses", *options)
    return time.perf_counter() - start, peak


def start_up() -> Iterator[Row]:
    imports = "import numpy, networkx, typer"
    with tempfile.TemporaryDirectory() as folder:
        ms.save(played(EXPERT, 1, 0.3)[0], path := Path(folder, "board.txt"))
        ours, theirs = race(
            lambda: _run(*MSA, "analyze", path), lambda: _run(sys.executable, "-c", imports), rounds=9
        )
    yield within("`msa analyze`, whole process", f"`{imports}`", ours, theirs, 2)


def _with_an_empty_cache(*words: object) -> tuple[float, float]:
    """The time until the command's first line, and until its end."""
    with tempfile.TemporaryDirectory() as folder:
        start, command = time.perf_counter(), [*MSA, *map(str, words)]
        streams: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, env=os.environ | {"MSA_CACHE_DIR": folder}, **streams) as process:
            assert process.stdout and process.stdout.readline()
            first_line = time.perf_counter() - start
            process.stdout.read()
        return first_line, time.perf_counter() - start


def first_run() -> Iterator[Row]:
    imports = "import numpy, networkx, typer, numba"

    def importing() -> float:
        return median(timed(_run, sys.executable, "-c", imports) for _ in range(5))

    _, whole = _with_an_empty_cache("find-guesses", "--generate", 1000)
    yield within("`find-guesses --generate 1000`, empty cache", f"`{imports}`", whole, importing(), 12)
    first_line, whole = _with_an_empty_cache("review", ROOT / "puzzles" / "examples" / "lost.rawvf")
    yield within("the README's review, empty cache", f"`{imports}`", whole, theirs := importing(), 12)
    yield within("its first line", f"`{imports}`", first_line, theirs, 4)


def jobs() -> Iterator[Row]:
    _census(100, 1)
    yield faster(
        "`find-guesses --generate 300000 --jobs 2`",
        "`--jobs 1`",
        _census(300_000, 2)[0],
        _census(300_000, 1)[0],
        1.8,
    )


def million() -> Iterator[Row]:
    with one_core():
        _census(100, 1)
        (few_time, few_memory), (many_time, many_memory) = _census(100_000, 1), _census(1_000_000, 1)
    work, ratio = "`find-guesses --generate 1000000`", many_memory / few_memory
    yield within(work, "100,000", many_time, few_time, 11)
    sizes = f"{many_memory // 1024} MB", f"{few_memory // 1024} MB"
    yield Row(work, "100,000", *sizes, f"{ratio:.2f}× its memory", "≤ 1.2×", ratio <= 1.2)
