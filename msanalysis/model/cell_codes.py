"""What a player is shown: the codes of cells, and the cascade of zeros."""

from collections.abc import Iterator

# Codes 0 to 9 are clues.
HIDDEN = 10
FLAG = 11  # hidden, with a player's mark that proves nothing
MINE = 12  # a known mine
BLANK = 13  # known to be safe, its number not given
SYMBOLS = "0123456789?F*s"

_IS_NOT_ZERO = b"\0" + b"\1" * 255


def cascade(counts: bytes, index: int, cols: int) -> Iterator[slice]:
    """The runs of cells that opening a safe cell opens: itself, and all around its zeros.

    Runs may overlap.
    """
    if counts[index]:
        yield slice(index, index + 1)
        return
    # Zeros are flooded a run at a time, and each run is then marked as if it were no zero.
    done, seeds = bytearray(counts.translate(_IS_NOT_ZERO)), [index]
    while seeds:
        if done[seed := seeds.pop()]:
            continue
        row_start = seed - seed % cols
        first = max(done.rfind(1, row_start, seed) + 1, row_start)
        stop = _end_of_run(done, seed, row_start + cols)
        done[first:stop] = b"\1" * (stop - first)
        left, right = max(first - 1, row_start), min(stop + 1, row_start + cols)
        yield slice(left, right)
        for shift in (-cols, cols):
            if 0 <= row_start + shift < len(counts):
                at, end = left + shift, right + shift
                yield slice(at, end)
                while (at := done.find(0, at, end)) >= 0:
                    seeds.append(at)
                    at = _end_of_run(done, at, end)


def _end_of_run(done: bytearray, start: int, limit: int) -> int:
    end = done.find(1, start, limit)
    return limit if end < 0 else end
