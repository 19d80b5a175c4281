import numpy as np
import pytest

from msanalysis.batch.statistics import Mean, paired_interval


def mean_of(values):
    mean = Mean()
    mean.add(Mean.sums(values))
    return mean


def test_agents_that_never_differ_still_have_an_interval():
    low, high = paired_interval(mean_of([0] * 100))
    assert -low == high == pytest.approx(1.959964**2 / (100 + 1.959964**2))
    progress, (low, high) = mean_of([71] * 100).estimate(71, 0)
    assert 0.9 < low < progress == high == 1


@pytest.mark.parametrize(("gain", "loss", "games"), [(0.01, 0.0, 100), (0.1, 0.05, 40), (0.3, 0.4, 300)])
def test_the_paired_interval_covers_the_truth(gain, loss, games):
    runs = np.random.default_rng(1).choice([1, -1, 0], (1000, games), p=[gain, loss, 1 - gain - loss])
    intervals = [paired_interval(mean_of(run)) for run in runs.tolist()]
    assert np.mean([low <= gain - loss <= high for low, high in intervals]) > 0.93
    assert np.mean([high - low for low, high in intervals]) < 0.4
