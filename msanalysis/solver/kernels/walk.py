"""The walk, and the pockets that it meets: the compiled twin of `guesses.pockets`' second half."""

from ...model.grid import Array
from .deduce import WITH_TOTAL
from .factors import LARGEST, Factors, find_factors
from .field import MINED, UNKNOWNS, WALL, Field, index_of, popcount
from .jit import inner, int64, kernel
from .referee import GUESSES, STATUS, Truth, advance, click, mark_opened, resume
from .sweep import HARD, OK, Sweep
from .ties import UNSETTLED, safest
from .weigh import Weights

# A column of a batch's results: where a board's entries end in the log.
LOG_END = 1


@inner
def _seen_by(f: Field, p: Factors, size: int, watcher: int) -> int:
    """Which of the cells being tried lie around this one, as a mask; -1 if it is one of them."""
    mask, width = 0, f.steps[6]
    for k in range(size):
        gap = abs(p.cells[k] - watcher)
        if gap == 0:
            return -1
        if gap == 1 or width - 1 <= gap <= width + 1:
            mask |= 1 << k
    return mask


@inner
def _list_arrangements(f: Field, t: Truth, p: Factors, size: int) -> int:
    """Those that give every clue, and the total, the same share as the true one does."""
    true, sums = 0, 0
    for k in range(size):
        true |= int64(t.mine[p.cells[k]]) << k
        for j in range(8):
            clue = p.cells[k] + f.steps[j]
            if f.state[clue] > MINED and f.state[clue] != WALL:
                mask = _seen_by(f, p, size, clue)
                if mask & (1 << k) - 1 == 0:
                    p.sums[sums], sums = mask, sums + 1
    found, trial = 0, (1 << popcount(true)) - 1
    while 0 < trial < 1 << size:
        k = 0
        while k < sums and popcount(trial & p.sums[k]) == popcount(true & p.sums[k]):
            k += 1
        if k == sums:
            p.arrangements[found], found = trial, found + 1
        # Gosper's hack: the next number with as many bits.
        lowest = trial & -trial
        trial = (((trial + lowest) ^ trial) >> 2) // lowest | trial + lowest
    return found


@inner
def _onlooker(f: Field, p: Factors, size: int, count: int) -> int:
    """A cell outside that is no certain mine and tells the arrangements apart; 0 if there is none."""
    for k in range(8 * size):
        watcher = p.cells[k // 8] + f.steps[k % 8]
        mask = _seen_by(f, p, size, watcher) if f.state[watcher] < MINED else -1
        for j in range(1, count if mask >= 0 else 0):
            if popcount(p.arrangements[j] & mask) != popcount(p.arrangements[0] & mask):
                return watcher
    return 0


@inner
def _close(f: Field, t: Truth, p: Factors, members: int, name: int) -> tuple[int, int]:
    """The smallest set around a factor that nothing outside can resolve: its size and arrangements."""
    size = 0
    while name:
        for k in range(members):
            cell = p.stack[k]
            if p.group[cell] == name:
                at = size
                while at and p.cells[at - 1] > cell:
                    p.cells[at], at = p.cells[at - 1], at - 1
                p.cells[at], size = cell, size + 1
        if size > LARGEST:
            break
        count = _list_arrangements(f, t, p, size)
        watcher = _onlooker(f, p, size, count)
        if watcher == 0:
            return size, count
        name = p.group[watcher]
    return LARGEST + 1, 0


@inner
def _log_pockets(f: Field, t: Truth, p: Factors, log: Array, at: int, guess: int) -> int:
    """Append each pocket as: guess, cells, arrangements, then both lists. Returns the end, or -1 if full."""
    members = 0
    for cell in range(len(f.state)):
        if p.group[cell]:
            p.stack[members], members = cell, members + 1
            p.sizes[p.group[cell]] = 0
    for k in range(members):
        name = p.group[p.stack[k]]
        if p.sizes[name] == 0:
            p.sizes[name] = _close(f, t, p, members, name)[0]
    for k in range(members):
        name = p.group[p.stack[k]]
        if not 0 < p.sizes[name] <= LARGEST:
            continue
        size, count = _close(f, t, p, members, name)
        minimal = True
        for j in range(size):
            minimal &= abs(p.sizes[p.group[p.cells[j]]]) == size
        # A negative size marks a factor as dealt with.
        p.sizes[name] = -size
        if not minimal:
            continue
        if at + 3 + size + count > len(log):
            return -1
        log[at], log[at + 1], log[at + 2] = guess, size, count
        for j in range(size):
            log[at + 3 + j], p.sizes[p.group[p.cells[j]]] = index_of(f.n, p.cells[j]), -size
        for j in range(count):
            log[at + 3 + size + j] = p.arrangements[j]
        at += 3 + size + count
    return at


@kernel
def walk_many(
    f: Field,
    s: Sweep,
    w: Weights,
    t: Truth,
    p: Factors,
    layouts: Array,
    opened: Array,
    out: Array,
    log: Array,
) -> None:
    """Walk on from the cells marked in ``opened``. At a HARD position, stop and mark that one instead."""
    at = 0
    for k in range(len(layouts)):
        resume(f, t, layouts[k], opened[k])
        out[k, GUESSES] = 0
        while advance(f, s, w, t, int64(WITH_TOTAL)) == OK and f.n[UNKNOWNS]:
            cell = safest(f, s, w, t.mine)
            status, any_factor = find_factors(f, s, w, p) if cell != UNSETTLED else (HARD, False)
            end = _log_pockets(f, t, p, log, at, out[k, GUESSES] + 1) if status == OK and any_factor else at
            if status != OK or end < 0:
                break
            at = end
            out[k, GUESSES] += 1
            click(f, cell)
        out[k, STATUS], out[k, LOG_END] = HARD if f.n[UNKNOWNS] else OK, at
        if f.n[UNKNOWNS]:
            mark_opened(f, opened[k])
