"""Boards to test with, the shared cases, and a way to run the command."""

import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import brute
import pytest
from hypothesis import strategies as st
from msanalysis_cli.groups import flattened
from typer import Typer
from typer.testing import CliRunner

import msanalysis as ms

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests" / "cases"
SHARED = ROOT.parent / "shared"
FINNED_TEXT = "mines: 4\n00000\n11111\n1*22*\n12??2\n01???\n"
FINNED = ms.parse(FINNED_TEXT)


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"../shared/{name} is absent")
    return SHARED / name


def cases(name):
    return [json.loads(line) for line in shared(name).read_text("utf-8").splitlines()]


def one_based(cells):
    return [[r + 1, c + 1] for r, c in cells]


def command(*arguments):
    return [sys.executable, "-m", "msanalysis_cli", *map(str, arguments)]


def msa(*arguments, stdin="", **options):
    done = subprocess.run(
        command(*arguments), input=stdin, capture_output=True, encoding="utf-8", timeout=300, **options
    )
    assert "Traceback" not in done.stderr
    return done


def msa_here(*arguments):
    """As `msa`, for a command that reports every fault by board. It spares the start of a process."""
    name = str(arguments[0])
    (app := Typer()).command()(flattened(getattr(import_module(f"msanalysis_cli.{name}"), name)))
    done = CliRunner().invoke(app, [*map(str, arguments[1:])], catch_exceptions=False)
    return subprocess.CompletedProcess(arguments, done.exit_code, done.stdout, done.stderr)


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def lattice(side, seed=1):
    """A clue on every other cell, both ways: too wide to count quickly."""
    layout = ms.Deal(side, side, side * side // 3, "safe").layout(seed)
    mines = layout.to_array().copy()
    mines[1::2, 1::2] = 0
    layout = ms.Layout.from_array(mines)
    codes = mines * 0 + ms.HIDDEN
    codes[1::2, 1::2] = layout.counts[1::2, 1::2]
    return ms.Board.from_array(codes, layout.mines), layout


@st.composite
def layouts(draw, most=5, clues="classic", start=True):
    rng = draw(st.randoms(use_true_random=True))
    rows, cols, density = (
        rng.randint(1, most),
        rng.randint(1, most),
        rng.choice([0, 0.15, 0.2, 0.3, 0.3, 0.5, 1]),
    )
    cells = bytearray(rng.random() < density for _ in range(rows * cols))
    first = rng.randrange(rows * cols)
    if start:
        cells[first] = 0
    return ms.Layout(rows, cols, bytes(cells), divmod(first, cols) if start else None, clues=clues)


@st.composite
def positions(draw, clues="classic", hidden=10, corrupt=False, totals=(True, True, False)):
    """A random part of a layout, shown. Among them: 1xN, no mines, all mines, and nothing open or hidden."""
    layout, rng = draw(layouts(clues=clues, start=False)), draw(st.randoms(use_true_random=True))
    rows, cols, mines = layout.rows, layout.cols, set(layout.mine_cells)
    cells = brute.grid(rows, cols)
    covered = set(rng.sample(cells, min(len(cells), rng.choice([0, 3, 6, hidden, hidden, hidden, hidden]))))
    opened = set(cells) - covered - mines
    cascade = clues == "classic" or rng.random() < 0.5
    if cascade and clues == "ranked":
        opened = brute.flood(rows, cols, mines, opened)
    shown = brute.display(rows, cols, mines, opened, clues)
    codes = [shown.get(cell, ms.HIDDEN if cell in covered else ms.MINE) for cell in cells]
    for k, code in enumerate(codes):
        if rng.random() < 0.05 and clues == "classic":
            codes[k] = ms.FLAG if code == ms.HIDDEN else ms.BLANK if code < ms.HIDDEN else code
        if corrupt and code < 8 and rng.random() < 0.1:
            codes[k] = abs(code + rng.choice([-1, 1]))
    total = min(len(cells), len(mines) + (corrupt and rng.random() < 0.3)) if rng.choice(totals) else None
    return ms.Board(rows, cols, bytes(codes), total, clues=clues, cascade=cascade)


any_position = st.one_of(
    positions(), positions(corrupt=True), positions("ranked", 8), positions("ranked", 8, True)
)
