"""Choosing the numbers to chord, so that a known layout is cleared in the fewest clicks.

A set of numbers costs a chord each, a flag for each mine beside them, a left click for each *lone* number
(one that no opening shows) that they do not open, and a left click to start each *group*. The set's members
and all the openings fall into groups, in which each opens the next.

The search anneals many times. Two results usually differ in a few places far apart, so the better side of
each place is kept.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, chain
from math import exp
from typing import NamedTuple

import numpy as np

from ..model.budget import Budget
from ..model.cells import Array
from . import paths
from .kernels.compile_groups import PAR

_RUNS = 24
_TEMPERATURES = np.geomspace(0.4, 0.14, 20)
_SWEEPS = 20  # at each temperature


class ChordProblem(NamedTuple):
    """The *nodes* are the numbers that could be chorded, and then the openings.

    ``links`` has, for each node, those that it opens and that open it. ``touched`` has, for each number, the
    mines beside it and the lone numbers that it opens, itself included. ``is_mine`` tells those cells apart.
    """

    links: list[list[int]]
    touched: list[list[int]]
    is_mine: Array


def best_chords(problem: ChordProblem, budget: Budget) -> tuple[list[int], bool]:
    """Returns the numbers to chord, and whether the search ran to its end. Its seed is fixed."""
    best, trial = _ChosenSet(problem), _ChosenSet(problem)
    for _ in range(_RUNS):
        is_whole = trial.anneal(budget)
        for cluster in _clusters(problem, trial.members ^ best.members):
            best.flip_unless_worse(cluster)
        if not is_whole:
            break
    return sorted(best.members), is_whole


class _ChosenSet:
    """A set of numbers to chord, held by the kernels. It starts empty."""

    def __init__(self, problem: ChordProblem) -> None:
        from .kernels import annealing, jit

        paths.load(PAR)
        self._anneal, self._flip = jit.direct(annealing.anneal), jit.direct(annealing.flip)
        numbers, nodes = len(problem.touched), len(problem.links)
        c = self._chords = annealing.Chords(numbers=numbers)
        for firsts, name, lists in (
            ("first_link", "links", problem.links),
            ("first_touched", "touched", problem.touched),
        ):
            c.attach(firsts, np.array([0, *accumulate(map(len, lists))]))
            c.attach(name, np.array([*chain.from_iterable(lists)]))
        c.attach("price", np.where(problem.is_mine, 1, -1))
        c.attach("chosen", np.arange(nodes) >= numbers)
        c.allocate(len(problem.is_mine), "touches")
        c.allocate(nodes + 1, "queue", "reached_by", "merged_into", "waiting")

    @property
    def members(self) -> set[int]:
        return set(np.flatnonzero(self._chords.chosen[: self._chords.numbers]).tolist())

    def anneal(self, budget: Budget) -> bool:
        """Heats the set and cools it. If the budget ends, it is cooled at once, and the result is False."""
        is_whole = True
        for temperature in _TEMPERATURES:
            if not (is_whole := budget.seconds > 0):
                break
            self._anneal(self._chords, _SWEEPS, exp(-1 / temperature))
        self._anneal(self._chords, _SWEEPS, 0.0)
        return is_whole

    def flip_unless_worse(self, numbers: list[int]) -> None:
        if sum(self._flip(self._chords, number) for number in numbers) > 0:
            for number in numbers:
                self._flip(self._chords, number)


def _clusters(problem: ChordProblem, numbers: set[int]) -> Iterator[list[int]]:
    """Splits numbers into clusters. Two are in one cluster if they are linked, or touch one cell."""
    touching = defaultdict(list)
    for number in numbers:
        for cell in problem.touched[number]:
            touching[cell].append(number)
    left = set(numbers)
    while left:
        cluster = [left.pop()]
        for number in cluster:
            beside = (other for cell in problem.touched[number] for other in touching[cell])
            near = left.intersection(chain(problem.links[number], beside))
            left -= near
            cluster += near
        yield cluster
