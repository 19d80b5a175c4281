"""Train a small convolutional policy on Bayesweeper, from nothing but whether its own clicks survive.

    pip install ".[rl]" torch matplotlib
    python examples/train_policy.py --curve learning.svg

The network scores each cell's chance of surviving a click. It plays its best cell, or now and then any,
and learns from a replay buffer. It never sees a layout or a posterior.
"""

import argparse
from typing import Any

import gymnasium
import numpy as np
import torch
from torch import nn

import msanalysis as ms
import msanalysis.play.env
from msanalysis.batch.statistics import wilson
from msanalysis.play import simulate

SIDE, MINES, ENVS, WIDTH = 6, 6, 32, 32
START = 2 * SIDE + 2
TEST_SEED, TEST_GAMES = 10**6, 1000


def network() -> nn.Module:
    layers: list[nn.Module] = [nn.Conv2d(ms.HIDDEN + 1, WIDTH, 3, padding=1), nn.ReLU()]
    for _ in range(4):
        layers += [nn.Conv2d(WIDTH, WIDTH, 3, padding=1), nn.BatchNorm2d(WIDTH), nn.ReLU()]
    return nn.Sequential(*layers, nn.Conv2d(WIDTH, 1, 1))


def scores(net: nn.Module, boards: Any) -> Any:
    planes = nn.functional.one_hot(torch.as_tensor(boards.astype(np.int64)), ms.HIDDEN + 1)
    return net(planes.permute(0, 3, 1, 2).float())[:, 0]


def choose(net: nn.Module, boards: Any, noise: Any = 0) -> Any:
    """The best hidden cell of each board; on an untouched board, the start."""
    net.eval()
    with torch.no_grad():
        values = scores(net, boards).numpy() + noise
    hidden = (boards == ms.HIDDEN).reshape(len(boards), -1)
    return np.where(hidden.all(1), START, np.where(hidden, values.reshape(hidden.shape), -np.inf).argmax(1))


def make(rules: str) -> Any:
    return gymnasium.make(f"msanalysis/{rules.capitalize()}-v0", rows=SIDE, cols=SIDE, mines=MINES).unwrapped


def wins(net: nn.Module, rules: str) -> int:
    """Out of TEST_GAMES that training never dealt."""
    envs = [make(rules) for _ in range(TEST_GAMES)]
    live, won = [(env, env.reset(seed=TEST_SEED + k)[0]) for k, env in enumerate(envs)], 0
    while live:
        actions = choose(net, np.array([board for _, board in live]))
        steps = [(env, *env.step(action)) for (env, _), action in zip(live, actions, strict=True)]
        won += sum(info["state"] == "won" for *_, info in steps)
        live = [(env, board) for env, board, _, over, *_ in steps if not over]
    return won


def train(rules: str, clicks: int, seed: int) -> list[tuple[int, int]]:
    torch.manual_seed(seed)
    rng, net, rounds = np.random.default_rng(seed), network(), clicks // ENVS
    optimiser = torch.optim.AdamW(net.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=rounds, pct_start=0.05)
    envs = [make(rules) for _ in range(ENVS)]
    boards = np.array([env.reset(seed=seed * ENVS + k)[0] for k, env in enumerate(envs)])
    # For each click: the board, the cell clicked, and that cell again if it survived.
    memory, curve = np.zeros((rounds * ENVS, 3, SIDE, SIDE), np.uint8), [(0, wins(net, rules))]
    for turn in range(rounds):
        explore = 100 * rng.random(boards.shape) * (rng.random((ENVS, 1, 1)) < 0.1)
        for k, action in enumerate(choose(net, boards, explore)):
            entry = memory[turn * ENVS + k]
            entry[0], entry[1].flat[action] = boards[k], 1
            board, _, over, _, info = envs[k].step(action)
            entry[2].flat[action] = info["state"] != "lost"
            boards[k] = envs[k].reset()[0] if over else board
        batch = np.rot90(memory[rng.integers((turn + 1) * ENVS, size=192)], turn % 4, (2, 3))
        batch = np.ascontiguousarray(batch[..., ::-1] if turn // 4 % 2 else batch)
        clicked, survived = torch.as_tensor(batch[:, 1] > 0), torch.as_tensor(batch[:, 2]).float()
        net.train()
        loss = nn.functional.binary_cross_entropy_with_logits(
            scores(net, batch[:, 0])[clicked], survived[clicked]
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if (turn + 1) % max(1, rounds // 10) == 0:
            curve.append(((turn + 1) * ENVS, wins(net, rules)))
            print(f"{rules}: {curve[-1][0]:,} clicks, {curve[-1][1] / TEST_GAMES:.1%} won", flush=True)
    return curve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--clicks", type=int, default=640_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--curve", help="draw the learning curves to this new file")
    options = parser.parse_args()
    torch.set_num_threads(1)
    curves = {rules: train(rules, options.clicks, options.seed) for rules in ("lenient", "harsh")}
    deal = ms.Deal(SIDE, SIDE, MINES, start=divmod(START, SIDE))
    for rules, curve in curves.items():
        others = simulate(deal, ["random", "safest"], TEST_GAMES, rules=rules, seed=TEST_SEED)
        for name, won in [("policy", curve[-1][1]), *((score.agent, score.wins) for score in others)]:
            low, high = wilson(won, TEST_GAMES)
            print(f"{rules:8}{name:8}{won / TEST_GAMES:7.1%} ({low:.1%} to {high:.1%})")
    if options.curve:
        from matplotlib import pyplot

        _, axes = pyplot.subplots(figsize=(6, 3.2), layout="tight")
        for (rules, curve), style in zip(curves.items(), ("o-", "s--"), strict=True):
            axes.plot(
                [clicks for clicks, _ in curve],
                [100 * won / TEST_GAMES for _, won in curve],
                style,
                label=rules,
            )
        axes.set(xlabel="clicks played in training", ylabel="games won, %", ylim=(0, 100))
        axes.legend(loc="lower right")
        with open(options.curve, "xb") as stream:
            pyplot.savefig(stream, format=options.curve.rpartition(".")[2])


if __name__ == "__main__":
    main()
