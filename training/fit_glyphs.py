"""Train the network that names a screenshot's cells: python training/fit_glyphs.py

It needs PyTorch, Pillow, and the fonts that `draw_cells` names. It does not need msanalysis installed.
"""

import runpy
from multiprocessing import Pool
from pathlib import Path
from random import Random

import numpy as np
import torch
from draw_cells import BLANK, FLAG, OTHER, draw_cell
from torch import nn

SEED = 1
CELLS, EPOCHS, BATCH = 300_000, 8, 128
LOT = 3000
HOME = Path(__file__).parent.parent / "msanalysis" / "formats" / "screenshots"
GLYPHS = runpy.run_path(str(HOME / "glyphs.py"))


def examples(seed: int) -> tuple[np.ndarray, np.ndarray]:
    rng = Random(seed)
    labels = rng.choices(
        [*range(GLYPHS["CLASSES"]), BLANK, BLANK, BLANK, FLAG, FLAG, OTHER, 1, 1, 2, 3], k=LOT
    )
    tiles = [np.asarray(draw_cell(rng, label)) for label in labels]
    return np.array(tiles), np.array(labels)


def network() -> nn.Sequential:
    layers: list[nn.Module] = []
    for before, after in ((4, 16), (16, 32), (32, 64)):
        layers += [nn.Conv2d(before, after, 3, padding=1), nn.MaxPool2d(2), nn.ReLU()]
    return nn.Sequential(
        *layers, nn.Flatten(), nn.Linear(64 * 9, 128), nn.ReLU(), nn.Linear(128, GLYPHS["CLASSES"])
    )


def main() -> None:
    torch.manual_seed(SEED)
    with Pool() as pool:
        (held_out, answers), *lots = pool.map(examples, range(1 + CELLS // LOT))
    tiles, labels = map(np.concatenate, zip(*lots, strict=True))
    model = network().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=EPOCHS * (CELLS // BATCH))

    def guess(some: np.ndarray) -> torch.Tensor:
        return model(torch.from_numpy(GLYPHS["ink_of"](some)).permute(0, 3, 1, 2))

    for _ in range(EPOCHS):
        for batch in torch.randperm(CELLS)[: CELLS // BATCH * BATCH].view(-1, BATCH).numpy():
            optimiser.zero_grad()
            nn.functional.cross_entropy(guess(tiles[batch]), torch.from_numpy(labels[batch])).backward()
            optimiser.step()
            schedule.step()
        print(
            f"right on {np.mean(guess(held_out).argmax(1).numpy() == answers):.1%} of other cells", flush=True
        )
    np.savez_compressed(
        HOME / "glyphs.npz", *(part.detach().numpy().astype(np.float16) for part in model.parameters())
    )


if __name__ == "__main__":
    main()
