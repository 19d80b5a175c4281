"""Warm speed beside the first release: a process for each, taking turns on one core."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import msanalysis as ms

from . import release
from .inputs import tier
from .measure import Row, faster, one_core, typical

# Our workload, the release's, and how many times its rate ours should be.
ROWS = {
    "`probabilities`, expert tier": ("probabilities", "probabilities", 1.4),
    "`probabilities_of`, the same": ("probabilities_of", "probabilities", 2),
    "`check`, expert": ("check", "check", 1.4),
    "`walk`, expert": ("walk", "walk", 1.4),
    "`analyze`, expert tier": ("analyze", "analyze", 1.4),
    "`analyze`, scattered 100x100/3000": ("scattered", "scattered", 3),
    "`safest` as a user's agent": ("agent", "agent", 3),
    "`best`, an expert game": ("best", "best", 0.33),
    "256 vector environments, classic": ("classic", "classic", 20),
    "256 vector environments, harsh": ("harsh", "harsh", 20),
}
_ROUNDS = 9


def _ask(process: "subprocess.Popen[str]", line: str) -> float:
    assert process.stdin and process.stdout
    print(line, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def speeds() -> Iterator[Row]:
    boards = json.dumps([ms.dumps(board) for board in tier("expert")])
    command = [sys.executable, "-c", Path(__file__).with_name("workloads.py").read_text()]
    with release.checked_out() as old, one_core(), ExitStack() as stack:
        sides = [
            stack.enter_context(
                subprocess.Popen(command, cwd=home, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            )
            for home in (release.ROOT, old)
        ]
        for side in sides:
            print(boards, file=side.stdin)
        for work, (ours, theirs, goal) in ROWS.items():
            rounds = [[_ask(sides[0], ours), _ask(sides[1], theirs)] for _ in range(_ROUNDS + 1)][1:]
            mine, other = typical(rounds)
            yield faster(work, "release 1.0.0", mine, other, goal)
