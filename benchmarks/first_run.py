"""Whole commands with an empty cache, beside the first release."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import release
from .inputs import MSA
from .measure import Row, timed, within

# Each command, and the most of the release's time that it may take.
COMMANDS = {
    "analyze puzzles/finned-box.txt": 1.3,
    "check puzzles/no-guess": 0.2,
    "generate --count 3 --seed 1": 0.2,
    "find-guesses --generate 1000 --seed 1": 0.6,
}


def _run_cold(command: str, home: Path) -> None:
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"MSA_CACHE_DIR": cache}
        subprocess.run([*MSA, *command.split()], cwd=home, env=environment, capture_output=True, check=True)


def cold_times() -> Iterator[Row]:
    with release.checked_out() as old:
        for command, goal in COMMANDS.items():
            ours, theirs = (timed(_run_cold, command, home) for home in (release.ROOT, old))
            yield within(f"`msa {command}`, empty cache", "release 1.0.0", ours, theirs, goal)
