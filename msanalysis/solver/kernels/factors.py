"""Small independent groups of cells: the compiled version of the first half of `guesses.pockets`.

The layouts split into independent *factors*, and a pocket is made of whole ones. They are found in three
steps, each of which may rule cells out of every pocket:

1. *Peel* the cells that some cell outside any pocket would reveal.
2. Split each part into *groups*, joined by non-zero covariance over its feasible arrangements. A group that
   always holds the same number of mines owes nothing to the total, so it is a factor.
3. The other groups are *loose*: a mine more in one is a mine fewer in another. So all of them, with the free
   cells if those vary, make one factor, which is ruled out if any of its cells is. The exception is where
   some loose groups keep a constant sum among themselves. That is rare, and left to the exact engine.
"""

from .arrays import Floats, Int8s, Int32s
from .field import OK, OPEN, TOO_WIDE, UNKNOWN, Field
from .jit import kernel, popcount, shared
from .structs import Struct, struct
from .sweep import NO_BOX, NO_CELL, Sweep
from .weigh import Weights, backward, end_of, forward

LARGEST = 16
# With this many free cells, they can make up for any change in a group's number of mines.
_PLENTY = 2 * LARGEST
# With up to this many arrangements, sums over them are exact as floats; and products of sums as integers.
_EXACT_SUMS = 2.0**46
_EXACT_PRODUCTS = 2.0**23
_MOST_LOOSE = 12

# A cell's label is one of these, or else a cell of its factor. Cells 0 to 3 are in the wall, so none clash.
RULED_OUT, _UNSORTED, _LOOSE, _FREE = range(4)


@struct
class Factors(Struct):
    label: Int32s  # for a cell
    members: Int32s  # the cells that peeling began with, in reading order
    n_members: int
    touching: Int8s  # for a cell, while peeling: its neighbours that are still in

    # The group being grown.
    boxes: Int32s
    n_boxes: int
    variance: int  # of its number of mines, times the square of the part's number of arrangements
    box_mines: Floats  # for a box: its mines, summed over the feasible arrangements
    joint_mines: Floats  # ``box_mines``, with each arrangement counted once for each mine in the marked box
    box_clear: Floats  # written by `backward`, and not needed here

    loose_means: Floats  # for a loose group: its mean number of mines
    n_loose: int
    loose_is_ruled_out: bool  # some cell that is ruled out is loose too


def new_factors(f: Field) -> Factors:
    p = Factors()
    p.allocate(
        f.size,
        "label",
        "members",
        "touching",
        "boxes",
        "box_mines",
        "joint_mines",
        "box_clear",
        "loose_means",
    )
    return p


@kernel
def _label_box(s: Sweep, p: Factors, box: int, label: int) -> None:
    cell = s.box_cell[box]
    while cell != NO_CELL:
        p.label[cell] = label
        cell = s.next_in_box[cell]


@kernel
def _touch(f: Field, p: Factors, cell: int, change: int) -> None:
    touching, width = p.touching, f.width
    for step in (-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1):
        touching[cell + step] += change


@kernel
def _is_seen_alone(f: Field, p: Factors, cell: int) -> bool:
    """Whether a neighbour that is ruled out, and may be safe, touches no other cell that is still in."""
    is_seen, width = False, f.width
    for step in (-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1):
        watcher = cell + step
        may_be_safe = (f.state[watcher] == UNKNOWN) | (f.state[watcher] == OPEN)
        is_seen |= (p.touching[watcher] == 1) & (p.label[watcher] == RULED_OUT) & may_be_safe
    return is_seen


@kernel
def _peel_off(f: Field, s: Sweep, p: Factors, cell: int) -> None:
    """Rule out a cell and the rest of its box, since a box's cells are interchangeable."""
    in_box = s.box_of[cell] != NO_BOX
    cell = s.box_cell[s.box_of[cell]] if in_box else cell
    while cell != NO_CELL:
        p.label[cell] = RULED_OUT
        _touch(f, p, cell, -1)
        cell = s.next_in_box[cell] if in_box else NO_CELL


@kernel
def _peel(f: Field, s: Sweep, p: Factors) -> bool:
    """Step 1. Returns whether any cell is still in."""
    label, members, touching, state, box_of = p.label, p.members, p.touching, f.state, s.box_of
    for cell in range(f.size):
        label[cell], touching[cell] = RULED_OUT, 0
    count, few_free = 0, s.n_free <= LARGEST
    for cell in range(f.size):
        members[count] = cell
        count += (box_of[cell] != NO_BOX) | (few_free & (state[cell] == UNKNOWN))
    p.n_members = count
    for k in range(count):
        label[members[k]] = _UNSORTED
        _touch(f, p, members[k], 1)
    changed, any_left = True, False
    while changed:
        changed = any_left = False
        for k in range(count):
            if label[members[k]] == RULED_OUT:
                continue
            if _is_seen_alone(f, p, members[k]):
                _peel_off(f, s, p, members[k])
                changed = True
            else:
                any_left = True
    return any_left


@kernel
def _grow_group(f: Field, s: Sweep, w: Weights, p: Factors, seed: int, ways: int) -> bool:
    """Add every box that covaries with the group. Stops with False once it cannot be in a pocket.

    Products may wrap around. A difference that is not zero modulo 2^64 is still not zero.
    """
    part, cells, done = s.box_part[seed], s.box_size[seed], 0
    p.boxes[0], p.n_boxes, p.variance = seed, 1, 0
    while done < p.n_boxes:
        box = p.boxes[done]
        done += 1
        forward(s, w, part, box, w.ahead)
        backward(s, w, part, box, p.joint_mines, p.box_clear)
        f.fuel -= w.series_at[s.end_node[part]] - w.series_at[s.start_node[part]]
        for other in range(s.first_box[part], s.first_box[part + 1]):
            covariance = ways * int(p.joint_mines[other]) - int(p.box_mines[box]) * int(p.box_mines[other])
            p.variance += covariance
            is_new = covariance != 0
            for k in range(p.n_boxes):
                is_new &= p.boxes[k] != other
            if is_new:
                p.boxes[p.n_boxes] = other
                p.n_boxes += 1
                cells += s.box_size[other]
                if cells > LARGEST or p.label[s.box_cell[other]] == RULED_OUT:
                    return False
    return True


@kernel
def _keep_feasible(s: Sweep, w: Weights, part: int) -> tuple[float, int]:
    """Weigh a part's feasible arrangements alike. Returns how many there are, and their different totals."""
    at, length = end_of(s, w, part)
    ways, totals = 0.0, 0
    for k in range(at, at + length):
        feasible = w.behind[k] > 0 and w.ahead[k] > 0
        w.behind[k] = 1.0 if feasible else 0.0
        ways += w.behind[k] * w.ahead[k]
        totals += feasible
    return ways, totals


@kernel
def _variance_of_part(s: Sweep, w: Weights, part: int, ways: int) -> int:
    """The variance of a part's number of mines, in the units of `Factors.variance`."""
    at, length = end_of(s, w, part)
    mines = squares = 0
    for k in range(length):
        count = int(w.ahead[at + k] * w.behind[at + k])
        mines += count * k
        squares += count * k * k
    return ways * squares - mines * mines


@kernel
def _add_loose(s: Sweep, w: Weights, p: Factors) -> None:
    mean = 0.0
    for k in range(p.n_boxes):
        mean += w.mined[p.boxes[k]] * s.box_size[p.boxes[k]]
    p.loose_means[p.n_loose] = mean
    p.n_loose += 1


@kernel
def _split_part(f: Field, s: Sweep, w: Weights, p: Factors, part: int) -> int:
    """Step 2, for one part."""
    ways, totals = _keep_feasible(s, w, part)
    any_in = False
    for box in range(s.first_box[part], s.first_box[part + 1]):
        any_in |= p.label[s.box_cell[box]] != RULED_OUT
    if not any_in:
        p.loose_is_ruled_out |= totals > 1
        return OK
    if ways > _EXACT_SUMS:
        return TOO_WIDE

    # Groups do not covary, so their variances add up to the part's. What the groups that stay in do not
    # explain must belong to cells that are ruled out.
    unexplained = _variance_of_part(s, w, part, int(ways))
    backward(s, w, part, NO_BOX, p.box_mines, p.box_clear)
    for box in range(s.first_box[part], s.first_box[part + 1]):
        if p.label[s.box_cell[box]] != _UNSORTED:
            continue
        is_small = _grow_group(f, s, w, p, box, int(ways))
        if not is_small or (p.variance != 0 and s.n_free >= _PLENTY):
            label = RULED_OUT
        elif ways > _EXACT_PRODUCTS or f.fuel <= 0:
            return TOO_WIDE
        elif p.variance == 0:
            label = s.box_cell[box]
        else:
            label = _LOOSE
            unexplained -= p.variance
            _add_loose(s, w, p)
        for k in range(p.n_boxes):
            _label_box(s, p, p.boxes[k], label)
    p.loose_is_ruled_out |= unexplained != 0 or (totals > 1 and ways > _EXACT_PRODUCTS)
    return OK


@kernel
def _label_free_cells(s: Sweep, w: Weights, p: Factors) -> None:
    """Label the free cells. They are interchangeable, so they are one group, all in or all out."""
    still_in = 0
    for k in range(p.n_members):
        still_in += p.label[p.members[k]] == _UNSORTED
    if still_in < s.n_free:
        label = RULED_OUT
        p.loose_is_ruled_out |= w.free_varies
    elif still_in and w.free_varies:
        label = _LOOSE
        p.loose_means[p.n_loose] = still_in * w.free_mined
        p.n_loose += 1
    else:
        label = _FREE
    _relabel(p, _UNSORTED, label)


@kernel
def _relabel(p: Factors, old: int, new: int) -> None:
    for k in range(p.n_members):
        if p.label[p.members[k]] == old:
            p.label[p.members[k]] = new


@kernel
def _loose_may_split(p: Factors) -> bool:
    """Whether some loose groups might keep a constant sum apart from the rest.

    Their mean would then be a whole number. They must be at least two groups, and so must the rest.
    """
    if p.n_loose > _MOST_LOOSE:
        return True
    for subset in range(1 << p.n_loose):
        inside = popcount(subset)
        if inside >= 2 and (p.loose_is_ruled_out or p.n_loose - inside >= 2):
            mean = 0.0
            for k in range(p.n_loose):
                mean += p.loose_means[k] * ((subset >> k) & 1)
            if abs(mean - round(mean)) < 1e-9:
                return True
    return False


@shared
def find_factors(f: Field, s: Sweep, w: Weights, p: Factors) -> int:
    """Label the factors of a weighed position that has a total. It overwrites ``ahead`` and ``behind``."""
    if not _peel(f, s, p):
        return OK
    p.n_loose, p.loose_is_ruled_out = 0, False
    for part in range(s.n_parts):
        if _split_part(f, s, w, p, part) != OK:
            return TOO_WIDE
    _label_free_cells(s, w, p)
    if _loose_may_split(p):
        return TOO_WIDE
    if p.loose_is_ruled_out:
        _relabel(p, _LOOSE, RULED_OUT)
    return OK
