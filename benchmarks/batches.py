"""Many layouts."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

import msanalysis as ms
from msanalysis.formats.options import ReadOptions
from msanalysis.formats.sources import read_text
from msanalysis.tasks.checking import CheckBoards
from msanalysis.tasks.generating import MakeBoards
from msanalysis.tasks.walking import CheckDeals, WalkBoards, WalkDeals

from .inputs import EXPERT, MSA, SEED, cases, peer
from .measure import Row, Unavailable, faster, over, race, within


def _for_is_solvable(layout: ms.Layout) -> tuple[Any, ...]:
    return np.where(layout.to_array(), -1, layout.counts).tolist(), *(layout.start or ())


def _check(name: str, layouts: list[ms.Layout]) -> Iterator[Row]:
    given = list(map(_for_is_solvable, layouts))
    is_solvable = peer().is_solvable
    ours, theirs = race(
        over(ms.check, layouts), over(lambda item: is_solvable(*item), given), each=len(layouts), rounds=3
    )
    yield faster(f"`check`, {name}", "`is_solvable` (incomplete)", ours, theirs, 5)
    cleared = {k for k, layout in enumerate(layouts) if ms.check(layout).verdict == "no-guess"}
    solvable = {k for k, item in enumerate(given) if is_solvable(*item)}
    result = f"{len(solvable & cleared)} of its {len(solvable)} agree"
    yield Row(
        f"no-guess among the {len(layouts):,} {name}",
        "`is_solvable` (incomplete)",
        f"{len(cleared)}",
        f"{len(solvable)}",
        result,
        "all",
        solvable <= cleared,
    )


def check() -> Iterator[Row]:
    yield from _check("fresh expert layouts", [EXPERT.layout(SEED, k) for k in range(1000)])
    boards = [ms.parse(case["id"]) for case in cases("layouts.jsonl")]
    yield from _check("shared layouts", [board for board in boards if isinstance(board, ms.Layout)])


def check_command() -> Iterator[Row]:
    layouts, is_solvable = list(EXPERT.layouts(SEED, 0, 30_001)), peer().is_solvable
    ids, given = (
        [ms.dumps(layout, "tatham") for layout in layouts],
        list(map(_for_is_solvable, layouts[:1500])),
    )
    with tempfile.TemporaryDirectory() as folder:
        runs = []
        for name, lines in ("all", ids), ("one", ids[:1]):
            (path := Path(folder, name)).write_text("".join(lines))
            command = [*MSA, "check", str(path), "--jobs", "1"]
            runs.append(partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True))
        whole, start, theirs = race(*runs, over(lambda item: is_solvable(*item), given))
    ours, theirs = (whole - start) / 30_000, theirs / len(given)
    yield faster("`msa check` on 30,000 game IDs, less its start", "`is_solvable`", ours, theirs, 20)


def find_guesses() -> Iterator[Row]:
    walk, check, first = (
        WalkDeals(EXPERT, SEED, 0, 30, None, False),
        CheckDeals(EXPERT, SEED, 0, 30),
        count(0, 4000),
    )
    ours, theirs = race(lambda: walk((next(first), 4000)), lambda: check((next(first), 4000)), each=4000)
    yield within("`find-guesses`, dealt expert layouts", "our `check`", ours, theirs, 6)
    ids = [ms.dumps(EXPERT.layout(SEED, k), "tatham") for k in range(6000)]
    texts = [iter(["".join(ids[k : k + 1000]) for k in range(0, 6000, 1000)]) for _ in range(2)]
    ours, theirs = race(
        lambda: WalkBoards(30, None, False)(list(read_text("", next(texts[0]), ReadOptions()))),
        lambda: CheckBoards(30, None, False)(list(read_text("", next(texts[1]), ReadOptions()))),
        each=1000,
    )
    yield within("`find-guesses`, expert layouts read from IDs", "our `check`", ours, theirs, 6)


def generate() -> Iterator[Row]:
    if not (
        tatham := shutil.which("sgt-mines", path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"]))
    ):
        raise Unavailable("sgt-mines is not installed; Debian has it in sgt-puzzles")
    for mines, boards, goal in ((99, 500, 15), (170, 50, 1)):
        make = MakeBoards(ms.Recipe(ms.Deal(16, 30, mines)), SEED, boards, 30, "tatham")
        command = [tatham, "--generate", str(boards), f"30x16n{mines}"]
        theirs = partial(subprocess.run, command, capture_output=True, check=True)
        times = race(partial(make, (0, boards)), theirs, each=boards, rounds=3)
        yield faster(f"`generate`, no-guess 30x16/{mines}", "Tatham's Mines", times[0], times[1], goal)
