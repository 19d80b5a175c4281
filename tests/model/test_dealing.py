import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import msanalysis as ms


def test_dealing_is_uniform_and_keeps_the_opening_clear():
    dealt = ms.Deal(3, 4, 3, start=(0, 0)).arrays(7, 0, 11_200)
    counts = np.unique(dealt, axis=0, return_counts=True)[1]
    assert len(counts) == 56 and not dealt[:, [0, 1, 4, 5]].any()
    assert ((counts - 200) ** 2 / 200).sum() < 93  # the 99.9% point for 55 degrees of freedom


@given(st.integers(1, 12), st.integers(2, 12), st.floats(0, 1), st.integers(0, 10**6))
def test_dealing_many_is_dealing_each(rows, cols, density, seed):
    deal = ms.Deal(rows, cols, int(density * (rows * cols - 1)), "safe")
    assert [row.tobytes() for row in deal.arrays(seed, 5, 20)] == [
        deal.layout(seed, k).cells for k in range(5, 25)
    ]
