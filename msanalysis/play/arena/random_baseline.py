"""The random agent's games, played all at once. Every simulation needs them, for the skill spread."""

import numpy as np

from ...model.cells import HIDDEN, Array
from ...model.dealing import Deal
from ...model.streams import stream_key
from ...solver import ManyBoards
from ..agents.built_in import RandomAgent


def opened_at_random(boards: ManyBoards, deal: Deal, seed: int, first: int, count: int) -> list[int]:
    """The cells open at the end of each game. Any start must leave room for the mines."""
    live, numbers = np.arange(count), range(first, first + count)
    agents = [RandomAgent(stream_key(seed, number, "agent")) for number in numbers]

    def choices() -> Array:
        hidden = boards.shown[live] == HIDDEN
        return np.array([agents[game].pick(cells) for game, cells in zip(live.tolist(), hidden, strict=True)])

    cells = np.full(count, deal.start_index) if deal.start else choices()
    boards.deal(live, cells, [stream_key(seed)] * count, numbers)
    while True:
        is_safe = boards.layouts[live, cells] == 0
        boards.reveal(live := live[is_safe], cells[is_safe])
        live = live[boards.opened[live] < deal.size - deal.mines]
        if not len(live):
            return boards.opened.tolist()
        cells = choices()
