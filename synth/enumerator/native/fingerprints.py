"""The kernels that try candidates: one writes out their nodes, and one runs them.

A fingerprint is a weighted sum, with a share for each test input. Rows differ on some input, but on
any one input most of them agree with others. So the work goes input by input, and a crib of the
latest shares saves most calls: within a remembered level, equal values on an input are equal words.
"""

from synth.enumerator.native import layout as at
from synth.enumerator.native.interpreter import (
    bounded,
    digest,
    mix,
    node_at,
    refuel,
    remembered,
    value_at,
)
from synth.enumerator.native.intrinsics import invoke, jit, load, multiply_add, store
from synth.enumerator.native.words import is_stopped


@jit
def block_size(job: int) -> int:
    return at.BLOCK_CHILDREN + at.CHOICE_SIZE * (load(job + at.WIDTH) - at.CHILDREN)


@jit
def block_of(job: int, index: int) -> int:
    place, blocks, size = load(job + at.FIRST) + index, load(job + at.BLOCKS), block_size(job)
    low, high = 0, load(job + at.BLOCK_COUNT)
    while high - low > 1:
        middle = (low + high) >> 1
        if load(blocks + middle * size + at.BLOCK_START) <= place:
            low = middle
        else:
            high = middle
    return blocks + low * size


@jit
def choice_at(block: int, position: int) -> int:
    return block + at.BLOCK_CHILDREN + at.CHOICE_SIZE * position


def spell(m: int, index: int) -> int:
    """Write out a candidate's node. Within a block, the last child changes fastest."""
    job = load(m + at.JOB)
    block, node = block_of(job, index), node_at(job, index)
    operation = load(block + at.BLOCK_OPERATION)
    place = load(job + at.FIRST) + index - load(block + at.BLOCK_START)
    for position in range(load(operation + at.ARITY) - 1, -1, -1):
        choice = choice_at(block, position)
        place, row = divmod(place, load(choice + at.CHOICE_ROWS))
        store(node + at.CHILDREN + position, node_in(choice, row))
    store(node + at.OPERATION, operation)
    return store(node + at.FREE, load(job + at.MENTIONS))


@jit
def direct_code(block: int) -> int:
    """The machine code that takes the children's remembered values as they are, if any."""
    operation = load(block + at.BLOCK_OPERATION)
    for position in range(load(operation + at.ARITY)):
        if load(choice_at(block, position) + at.CHOICE_VALUES) <= 0:
            return 0
    plain = load(operation + at.KIND) == at.PRIMITIVE and not load(operation + at.BINDERS)
    return load(operation + at.PAYLOAD) if plain else 0


@jit
def leans_left(node: int) -> bool:
    """Whether it is `(a ++ b) ++ c`, which comes after `a ++ (b ++ c)` and so cannot be new."""
    operation = load(node + at.OPERATION)
    if not load(operation + at.ASSOCIATIVE):
        return False
    return load(load(node + at.CHILDREN) + at.OPERATION) == operation


@jit
def node_in(choice: int, row: int) -> int:
    return load(choice + at.CHOICE_NODES) + row * load(choice + at.CHOICE_WIDTH)


@jit
def recipe(node: int, column: int) -> int:
    """A hash of the call that gives a node its value, which takes less than making that call."""
    operation = key = load(node + at.OPERATION)
    for position in range(load(operation + at.ARITY)):
        child = load(node + at.CHILDREN + position)
        stale = load(child + at.FREE) & load(operation + at.BINDER_BITS)
        known = load(child + at.VALUES) and not stale
        key = mix(key, remembered(child, column) if known else child)
    return key


@jit
def operand(choice: int, column: int, row: int) -> int:
    """A child's value, if it is remembered; or else a word that determines it."""
    values = load(choice + at.CHOICE_VALUES)
    if values > 0:
        return load(values + column * load(choice + at.CHOICE_ROWS) + row)
    return row if values == at.UNREAD else recipe(node_in(choice, row), column)


@jit
def share_of(m: int, job: int, code: int, node: int, column: int) -> int:
    store(m + at.TOP, m + at.SCRATCH_START)
    value = at.FAILED
    if code:  # a shortcut past `evaluate`
        refuel(m)
        value = bounded(m, invoke(code, m, m + at.OPERANDS))
    if not code or load(m + at.DEFERRED):
        store(m + at.DEFERRED, 0)
        value = value_at(m, job, node, column)
    return 0 if value == at.FAILED else mix(1, digest(value, 0))


@jit
def weight_of(column: int) -> int:
    """One round would be nearly linear, and sums of such weights would meet far too often."""
    return mix(mix(mix(0, column), column), column) | 1


@jit
def add_shares(m: int, job: int, block: int, column: int, start: int, end: int) -> None:
    """For some of one block's candidates, in runs that differ only in the last child."""
    last = max(load(load(block + at.BLOCK_OPERATION) + at.ARITY) - 1, 0)
    sums = load(job + at.OUT) + load(m + at.SEAT) * load(job + at.CANDIDATES)
    code, inner, weight = direct_code(block), choice_at(block, last), weight_of(column)
    # A direct call means the same anywhere in the job. Other entries serve only this part of it, so
    # that nothing depends on what its thread did before.
    salt = mix(load(job + at.SALT), load(block + at.BLOCK_OPERATION))
    if not code:
        salt = mix(mix(salt, column), start)
    rows = load(inner + at.CHOICE_ROWS)
    run, row = divmod(load(job + at.FIRST) + start - load(block + at.BLOCK_START), rows)
    while start < end:
        stem, place, usable, stop = salt, run, code, min(start + rows - row, end)
        for position in range(last - 1, -1, -1):
            choice, own = choice_at(block, position), place
            if position:
                place, own = divmod(place, load(choice + at.CHOICE_ROWS))
            word = store(m + at.OPERANDS + position, operand(choice, column, own))
            stem, usable = mix(stem, word), 0 if word == at.FAILED else usable
        if not leans_left(node_at(job, start)):
            for index in range(start, stop):
                word = operand(inner, column, row + index - start)
                key = mix(stem, word)
                slot = m + at.CRIB_START + 2 * (key & (at.CRIB_SLOTS - 1))
                if load(slot) != key:
                    if is_stopped(m):
                        return
                    store(m + at.OPERANDS + last, word)
                    shortcut = 0 if word == at.FAILED else usable
                    store(slot + 1, share_of(m, job, shortcut, node_at(job, index), column))
                    store(slot, key)
                store(sums + index, multiply_add(load(slot + 1), weight, load(sums + index)))
        start, run, row = stop, run + 1, 0


def fingerprint(m: int, task: int) -> int:
    """Add one column's shares, for one part of the candidates, to this thread's row of OUT."""
    job = load(m + at.JOB)
    columns, count = load(job + at.COLUMNS), load(job + at.CANDIDATES)
    part, column = divmod(task, columns)
    parts = load(job + at.COUNT) // columns
    start, end = count * part // parts, count * (part + 1) // parts
    block = block_of(job, start)
    while start < end:
        stop = min(load(block + at.BLOCK_END) - load(job + at.FIRST), end)
        add_shares(m, job, block, column, start, stop)
        start, block = stop, block + block_size(job)
    return 0
