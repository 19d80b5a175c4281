"""What a seed draws must stay as the first release had it. The checksums were made by that release."""

from zlib import crc32

import numpy as np
import pytest

import msanalysis as ms
from msanalysis.play import Game


def scattered(side, share):
    layout = ms.Deal(side, side, side * side * 3 // 10, "safe").layout(1)
    safe = ms.Deal(side, side, int(side * side * share), "safe").layout(2).to_array() > layout.to_array()
    return ms.Board.from_array(np.where(safe, layout.counts, ms.HIDDEN), layout.mines)


def drawn_from_a_position(side, share):
    return crc32(b"".join(layout.cells for layout in ms.sample(scattered(side, share), 3, seed=5)))


def drawn_in_games(rules):
    layouts = []
    for seed in range(6):
        game = Game(ms.Deal(12, 12, 40), rules, seed=seed)
        game.open((3, 3))
        while not game.over:
            game.open(game.analysis().optimal[-1])
        layouts.append(game.layout.cells)
    return crc32(b"".join(layouts))


@pytest.mark.parametrize(
    ("side", "share", "checksum"),
    [(8, 0.4, 962103916), (16, 0.6, 1370070763), (24, 0.3, 406014611), (40, 0.4, 936465271)],
)
def test_samples(side, share, checksum):
    assert drawn_from_a_position(side, share) == checksum


@pytest.mark.parametrize(("rules", "checksum"), [("harsh", 1165765701), ("lenient", 1165765701)])
def test_bayesweeper(rules, checksum):
    assert drawn_in_games(rules) == checksum
