"""Fit the networks of the `best` agent to the labels in a folder: python training/fit_agent.py FOLDER

Noise that the guesses of a position share says nothing of which is best. So the value network is fitted only
to the *differences* between them. The glance network then learns to foresee the value network's favourites.
Both are judged on shards that they have not seen. Label with the new weights, fit again, and so on.
"""

import json
import pickle
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from label_guesses import MOST_LABELLED, Label
from torch import nn

import msanalysis as ms
from msanalysis.model.budget import UNLIMITED
from msanalysis.solver import paths
from msanalysis.solver.guesses import policy
from msanalysis.solver.kernels.adviser import CompiledAdviser
from msanalysis.solver.kernels.compile_groups import GUESSING

WEIGHTS = Path(policy.__file__).with_name("weights.json")
HELD_OUT_ONE_IN = 8
VALUE_UNITS, VALUE_EPOCHS, VALUE_BATCH = 48, 8, 500
GLANCE_UNITS, GLANCE_EPOCHS, GLANCE_BATCH, GLANCE_POSITIONS = 16, 40, 200, 24_000
# The glance network's aim falls by a factor of e for each such share of the win chance that a guess loses.
_GLANCE_SHARPNESS = 0.01
_NOT_THERE = -1e4


class Fitting(nn.Module):
    """A `policy.Network` in training. It sees each column scaled, and its score is ``gain`` times its sum."""

    def __init__(self, sample: torch.Tensor, units: int, gain: float) -> None:
        super().__init__()
        self.mean, self.spread, self.gain = sample.mean(0), sample.std(0) + 0.03, gain
        self.linear, self.outward = nn.Linear(len(self.mean), 1, bias=False), nn.Linear(units, 1, bias=False)
        self.inward = nn.Linear(len(self.mean), units)
        for layer in self.linear, self.outward:
            layer.weight.data *= 0.05

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        scaled = (rows.float() - self.mean) / self.spread
        return self.gain * (self.linear(scaled) + self.outward(self.inward(scaled).relu())).squeeze(-1)

    def exported(self) -> policy.Network:
        inward = self.inward.weight / self.spread
        linear, outward = self.gain * self.linear.weight[0] / self.spread, self.gain * self.outward.weight[0]
        parts = linear, inward.T, self.inward.bias - inward @ self.mean, outward
        return policy.Network(*(part.detach().double().numpy().round(5) for part in parts))


def train(model: Fitting, batches: Sequence[Any], loss: Callable[[Fitting, Any], Any], epochs: int) -> None:
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.1)
    steps = epochs * len(batches)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.008, total_steps=steps, pct_start=0.1)
    for _ in range(epochs):
        for number in torch.randperm(len(batches)).tolist():
            optimiser.zero_grad()
            loss(model, batches[number]).backward()
            optimiser.step()
            schedule.step()


def adviser_at(board: ms.Board) -> CompiledAdviser:
    adviser = paths.adviser(board.rows, board.cols)
    assert adviser is not None
    adviser.begin(board.cells, board.mines, UNLIMITED)
    return adviser


# The value network.


class Batch(NamedTuple):
    """Some positions. The last three have a row for each, padded with guesses that have no safety."""

    outcomes: torch.Tensor
    chances: torch.Tensor
    guesses: torch.Tensor  # for an outcome: the place of its guess, in all the rows together
    safeties: torch.Tensor
    wins: torch.Tensor
    glances: torch.Tensor  # the score of each guess at a glance
    draws: torch.Tensor


def batch_of(labels: Sequence[Label]) -> Batch:
    safeties, wins, at_a_glance = np.zeros((3, len(labels), MOST_LABELLED), np.float32)
    found = []
    for number, (board, cells, won, _) in enumerate(labels):
        adviser, there = adviser_at(board), slice(len(cells))
        candidates, glances = adviser.candidates()
        glances = glances[candidates.searchsorted(cells)]
        guesses, chances, rows = policy.look_ahead(adviser, cells, glances, UNLIMITED)
        found.append((rows.astype(np.float16), chances.astype(np.float32), number * MOST_LABELLED + guesses))
        safeties[number, there] = [1 - adviser.risk(cell) for cell in cells.tolist()]
        wins[number, there], at_a_glance[number, there] = won, policy.network("glance")(glances)
    draws = np.array([draws for *_, draws in labels], np.float32)
    arrays = *map(np.concatenate, zip(*found, strict=True)), safeties, wins, at_a_glance, draws
    return Batch(*map(torch.from_numpy, arrays))


def values_of(model: Fitting, batch: Batch) -> torch.Tensor:
    """Each guess's win chance if it is safe, up to a factor for each position."""
    weighted = batch.chances * model(batch.outcomes).exp()
    return torch.zeros(batch.wins.numel()).index_add(0, batch.guesses, weighted).view_as(batch.wins)


def value_loss(model: Fitting, batch: Batch) -> torch.Tensor:
    values = values_of(model, batch)
    expected = values * batch.wins.sum(1, keepdim=True) / values.sum(1, keepdim=True)
    return batch.draws @ ((batch.wins - expected) ** 2).sum(1)


def fit_value(batches: Sequence[Batch]) -> Fitting:
    sample = torch.cat([batch.outcomes for batch in batches[:: 1 + len(batches) // 30]])
    model = Fitting(sample.float(), VALUE_UNITS, 0.2)
    train(model, batches, value_loss, VALUE_EPOCHS)
    return model


def report_value(model: Fitting, batches: Sequence[Batch]) -> None:
    """Prints how much more the value network's choices win than those of simpler scores."""
    safeties, wins, glances = (
        torch.cat([getattr(batch, name) for batch in batches]) for name in ("safeties", "wins", "glances")
    )

    def won_by(scores: torch.Tensor) -> torch.Tensor:
        chosen = scores.where(safeties > 0, _NOT_THERE).argmax(1, keepdim=True)
        return 100 * (safeties * wins).gather(1, chosen)

    ours = won_by(safeties * torch.cat([values_of(model, batch) for batch in batches]))
    rivals = {"the safest guess": safeties, "a glance": glances, "the labelling agent": 0 * safeties}
    for name, scores in rivals.items():
        gains = ours - won_by(scores)
        error = 1.96 * gains.std() / len(gains) ** 0.5
        print(f"points gained at a choice, over {name}: {gains.mean():.3f} ± {error:.3f}")


# The glance network.


def glance_batch_of(labels: Sequence[Label]) -> tuple[torch.Tensor, torch.Tensor]:
    """The rows of all candidates, and the log of the share of the best score that each of them has."""
    rows, scores = [], []
    for board, *_ in labels:
        cells, glances = (adviser := adviser_at(board)).candidates()
        logs = policy.scores(adviser, cells, glances, UNLIMITED)
        rows.append(torch.tensor(glances, dtype=torch.float32))
        scores.append(torch.tensor(logs - logs.max(), dtype=torch.float32))
    pad = nn.utils.rnn.pad_sequence
    return pad(rows, batch_first=True), pad(scores, batch_first=True, padding_value=_NOT_THERE)


def glance_loss(model: Fitting, batch: tuple[torch.Tensor, torch.Tensor]) -> torch.Tensor:
    rows, scores = batch
    guessed = model(rows).where(scores > _NOT_THERE, _NOT_THERE)
    return nn.functional.cross_entropy(guessed, (scores / _GLANCE_SHARPNESS).softmax(1))


def fit_glance(labels: Sequence[Label]) -> Fitting:
    held_out, batches = split([glance_batch_of(part) for part in parts_of(labels, GLANCE_BATCH)])
    model = Fitting(torch.cat([rows[scores > _NOT_THERE] for rows, scores in batches]), GLANCE_UNITS, 2.0)
    train(model, batches, glance_loss, GLANCE_EPOCHS)
    for most in 1, policy.SHORTLIST // 2, policy.SHORTLIST:
        kept = [
            scores.gather(1, model(rows).where(scores > _NOT_THERE, _NOT_THERE).topk(most).indices).amax(1)
            for rows, scores in held_out
        ]
        print(f"a shortlist of {most} loses {-100 * torch.cat(kept).mean():.3f}% of the best score")
    return model


def parts_of(labels: Sequence[Label], size: int) -> list[Sequence[Label]]:
    return [labels[first : first + size] for first in range(0, len(labels), size)]


def split(items: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """The items that are held out, and the rest."""
    return list(items[::HELD_OUT_ONE_IN]), [item for k, item in enumerate(items) if k % HELD_OUT_ONE_IN]


def save(name: str, model: Fitting) -> None:
    weights = json.loads(WEIGHTS.read_text())
    weights[name] = {part: array.tolist() for part, array in model.exported()._asdict().items()}
    WEIGHTS.write_text(json.dumps(weights, separators=(",", ":")).replace("],", "],\n") + "\n")
    policy.network.cache_clear()


def main(folder: Path) -> None:
    torch.manual_seed(0)
    paths.load(GUESSING)
    shards = [pickle.loads(file.read_bytes()) for file in sorted(folder.glob("*.pickle"))]
    held_out, batches = (
        [batch_of(part) for shard in some for part in parts_of(shard, VALUE_BATCH)] for some in split(shards)
    )
    report_value(value := fit_value(batches), held_out)
    save("value", value)
    save("glance", fit_glance([label for shard in shards for label in shard][-GLANCE_POSITIONS:]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
