"""Train the network that gives each cell of a screenshot its role: python training/fit_roles.py

It needs msanalysis, PyTorch, and the fonts that `draw_cells` names. Its cues include what the network of
`fit_glyphs` says, so train that one first.
"""

from multiprocessing import Pool
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from draw_cells import BLANK, FLAG
from draw_screens import Screen, draw_screen
from torch import nn

from msanalysis.formats.screenshots import roles
from msanalysis.formats.screenshots.cues import KINDS, Cues
from msanalysis.formats.screenshots.lattice import Axis, Lattice, lattices

SCREENS, HELD_OUT, BATCH = 30_000, 500, 12
# Screens in which the board is a small part. They are costly, so they come in only at the end.
WIDE_SCREENS = 4000
WIDTH, ROUNDS = 48, 5
_MOST_CELLS, _MOST_WIDE_CELLS = 1100, 1600
_UNCLEAR = -100  # a label that is not trained on


class Example(NamedTuple):
    """Each has rows and columns first."""

    cues: np.ndarray
    kinds: np.ndarray
    labels: np.ndarray


def example(seed: int) -> Example:
    """A board under its own lattice; or one under a wrong lattice, or no board, and then all is outside."""
    rng, is_wide = Random(seed), seed >= SCREENS
    while True:
        sort = rng.choices(["board", "misfit", "none"], [8, 1, 1])[0]
        screen = draw_screen(rng, has_board=sort != "none", is_wide=is_wide)
        lattice = _lattice(rng, screen, is_misfit=sort == "misfit")
        if sort == "none" and rng.random() < 0.8:
            lattice = rng.choice(list(lattices(screen.pixels))[:3] or [lattice])
        if lattice.down.cells * lattice.across.cells <= (_MOST_WIDE_CELLS if is_wide else _MOST_CELLS):
            cues = Cues(screen.pixels, lattice)
            labels = _labels(screen, lattice) if sort == "board" else np.full(cues.shape, roles.OUTSIDE)
            values = cues.values.astype(np.float16).reshape(*cues.shape, -1)
            return Example(values, cues.kinds.astype(np.int8).reshape(cues.shape), labels.astype(np.int8))


def _lattice(rng: Random, screen: Screen, is_misfit: bool) -> Lattice:
    axes, wrong = [], rng.choice([(0,), (1,), (0, 1), (0, 1)]) if is_misfit else ()
    stretch = rng.choice([1, 1, 1, 0.5, 2, 2, 3, rng.uniform(0.6, 0.8), rng.uniform(1.25, 1.6)])
    for k, (corner, pitch) in enumerate(zip(screen.corner, screen.pitch, strict=True)):
        start = corner + pitch * float(np.clip(rng.gauss(0, 0.05), -0.14, 0.14))
        pitch *= 1 + rng.gauss(0, 0.04) / screen.shown.shape[k]
        if k in wrong:
            start, pitch = start + pitch * rng.uniform(0.33, 0.67) * (stretch == 1), pitch * stretch
        axes.append(Axis(start, pitch, 0).over(screen.pixels.shape[k]))
    return Lattice(*axes)


def _labels(screen: Screen, lattice: Lattice) -> np.ndarray:
    board = np.select([screen.shown == BLANK, screen.shown < FLAG], [roles.ZERO, roles.NUMBER], roles.CLOSED)
    board = np.select([screen.cover > 0.25, screen.cover > 0.05], [roles.COVERED, _UNCLEAR], board)
    places, shares = [], []
    for axis, corner, pitch, cells, length in zip(
        lattice, screen.corner, screen.pitch, board.shape, screen.pixels.shape, strict=False
    ):
        middles = axis.start + axis.pitch * (np.arange(axis.cells) + 0.5)
        places.append(np.clip((middles - corner) // pitch, -1, cells).astype(int) + 1)
        shares.append(axis.shares_within(length))
    labels, within = np.pad(board, 1, constant_values=roles.OUTSIDE)[np.ix_(*places)], np.outer(*shares)
    return np.where((labels != roles.OUTSIDE) & (within < 0.7), roles.COVERED, labels)


class Round(nn.Module):
    """As in `roles.roles_of`, for a batch that is padded to one size."""

    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Conv2d(WIDTH, WIDTH, 3, padding=1)
        self.far = nn.Linear(WIDTH, 3 * WIDTH, bias=False)
        self.out = nn.Linear(WIDTH, WIDTH)

    def forward(
        self, state: torch.Tensor, mask: torch.Tensor, kinds: torch.Tensor, members: torch.Tensor
    ) -> torch.Tensor:
        grid = nn.functional.rms_norm(state, [WIDTH], eps=1e-6) * mask
        heard = self.near(grid.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        by_row, by_column, by_kind = self.far(grid).chunk(3, dim=3)
        padding = (mask - 1) * 50
        heard = heard + (by_row + padding).amax(2, keepdim=True) + (by_column + padding).amax(1, keepdim=True)
        heard = heard + (kinds @ (members @ by_kind.flatten(1, 2))).view_as(heard)
        return state + self.out(heard.relu())


class Network(nn.Module):
    def __init__(self, cues: int) -> None:
        super().__init__()
        self.first = nn.Linear(cues, WIDTH)
        self.rounds = nn.ModuleList(Round() for _ in range(ROUNDS))
        self.last = nn.Linear(WIDTH, roles.ROLES)

    def forward(self, cues: torch.Tensor, kinds: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        kinds = nn.functional.one_hot(kinds.flatten(1), KINDS).float()
        members = torch.cat([torch.ones_like(kinds[..., :1]), kinds[..., 1:]], 2) * mask.flatten(1, 2)
        members = (members / members.sum(1, keepdim=True).clamp(min=1)).transpose(1, 2)
        state = self.first(cues).relu()
        for one in self.rounds:
            state = one(state, mask, kinds, members)
        return self.last(nn.functional.rms_norm(state, [WIDTH], eps=1e-6))


def batches(examples: list[Example], rng: Random) -> list[list[Example]]:
    """Of like sizes, in a random order."""
    ordered = sorted(examples, key=lambda one: (len(one.labels) // 2, one.labels.shape[1] + rng.random()))
    groups = [ordered[first : first + BATCH] for first in range(0, len(ordered), BATCH)]
    return rng.sample(groups, len(groups))


def scored(network: Network, batch: list[Example]) -> tuple[torch.Tensor, torch.Tensor]:
    """Each cell's scores, and its label."""
    rows, cols = (2 * -(-max(one.labels.shape[k] for one in batch) // 2) for k in (0, 1))

    def stacked(arrays: list[np.ndarray], fill: int = 0) -> torch.Tensor:
        whole = np.full((len(arrays), rows, cols, *arrays[0].shape[2:]), fill, arrays[0].dtype)
        for place, array in zip(whole, arrays, strict=True):
            place[: len(array), : array.shape[1]] = array
        return torch.from_numpy(whole)

    cues, kinds = stacked([one.cues for one in batch]), stacked([one.kinds for one in batch])
    mask = stacked([np.ones((*one.labels.shape, 1), np.float32) for one in batch])
    scores = network(cues.float(), kinds.long(), mask)
    return scores.flatten(0, 2), stacked([one.labels for one in batch], _UNCLEAR).long().flatten()


def fit(network: Network, examples: list[Example], held_out: list[Example], epochs: int, rate: float) -> None:
    rng = Random(1)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    steps = epochs * -(-len(examples) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.1)
    for _ in range(epochs):
        for batch in batches(examples, rng):
            optimiser.zero_grad()
            nn.functional.cross_entropy(*scored(network, batch)).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 0.5)
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            results = (scored(network, [one]) for one in held_out)
            whole = [((scores.argmax(1) == labels) | (labels < 0)).all() for scores, labels in results]
        print(f"every cell right in {np.mean(whole):.1%} of other screens", flush=True)


def save(network: Network) -> None:
    weights = (part.detach().numpy().astype(np.float16) for part in network.parameters())
    np.savez_compressed(Path(roles.__file__).with_name("roles.npz"), *weights)


def main() -> None:
    with Pool() as pool:
        drawn = pool.map(example, range(SCREENS + WIDE_SCREENS), 50)
    held_out, close, wide = drawn[:HELD_OUT], drawn[HELD_OUT:SCREENS], drawn[SCREENS:]
    torch.manual_seed(1)
    network = Network(drawn[0].cues.shape[2])
    fit(network, close, held_out, epochs=10, rate=3e-3)
    early = [part.detach().clone() for part in network.parameters()]
    fit(network, close + wide, held_out, epochs=2, rate=6e-4)
    # Halfway between the two is steadier than either.
    for part, earlier in zip(network.parameters(), early, strict=True):
        part.data = (part.data + earlier) / 2
    save(network)


if __name__ == "__main__":
    main()
