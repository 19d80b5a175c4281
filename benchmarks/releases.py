"""Whole runs of the command, beside those of the last release, which is taken from git."""

import compileall
import io
import os
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from .inputs import CASES, MSA, ROOT, SEED
from .measure import Row, Unavailable, faster, race, within

RELEASE = "fb2317b"
_PEER = f"release `{RELEASE}`"
_REPLAYS = CASES.parent / "public" / "replays"

Msa = Callable[..., object]


def _run(options: dict[str, Any], *words: object) -> None:
    command = [*MSA, *map(str, words), "--jobs", "1"]
    subprocess.run(command, capture_output=True, check=True, **options)


@contextmanager
def _both() -> Iterator[tuple[Msa, Msa]]:
    """Our command, and the release's. The first run of each compiles its kernels."""
    with tempfile.TemporaryDirectory() as folder:
        for source, package in ("msanalysis", "msanalysis"), ("cli", "msanalysis_cli"):
            command = ["git", "archive", "--format=zip", f"--prefix={package}/", f"{RELEASE}:{source}"]
            archive = subprocess.run(command, cwd=ROOT, capture_output=True)
            if archive.returncode:
                raise Unavailable(f"git does not have {_PEER}")
            zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
        compileall.compile_dir(folder, quiet=1)
        environment = os.environ | {"MSA_CACHE_DIR": str(Path(folder, "cache"))}
        yield partial(_run, {}), partial(_run, {"cwd": folder, "env": environment})


def _a_game(sides: tuple[Msa, Msa], games: int, *options: object) -> list[float]:
    """Each side's time for a game of `best`, less the command's start."""
    words = "simulate", "--agent", "best", "--seed", SEED, *options, "--games"
    long, short = (race(*(partial(msa, *words, n) for msa in sides), rounds=1) for n in (games + 2, 2))
    return [(whole - start) / games for whole, start in zip(long, short, strict=True)]


def against_the_release() -> Iterator[Row]:
    with _both() as sides:
        ours, theirs = _a_game(sides, 2000, "--first", "safe")
        yield within("`simulate --agent best`, expert", _PEER, ours, theirs, 3)
        ours, theirs = _a_game(sides, 150, "--rules", "ranked")
        yield faster("`simulate --rules ranked --agent best`", _PEER, ours, theirs, 4)
        if not _REPLAYS.exists():
            raise Unavailable("../shared/public/replays is absent")
        ours, theirs = race(*(partial(msa, "review", _REPLAYS) for msa in sides), rounds=1)
        yield within("`msa review` of eight real games", _PEER, ours, theirs, 1)
