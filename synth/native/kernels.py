"""The entry points of compiled code. Each takes a machine and one word, as primitives do.

`drive` works through a job, calling its kernel for each index. Several threads drive one job, and
a kernel writes only what belongs to its index, so the outcome does not depend on who did what.
"""

from synth.native import layout as at
from synth.native.interpreter import bounded, digest, evaluate, mix, relocate, weight
from synth.native.intrinsics import fetch_add, invoke, jit, load, prefetch, store
from synth.native.words import bind, enter, is_stopped

# What one value may take, as multiples of the longest list allowed.
_STEPS_PER_LENGTH = 64
_WORDS_PER_LENGTH = 128


def drive(m: int, job: int) -> int:
    store(m + at.JOB, job)
    store(m + at.EVALUATE, load(job + at.EVALUATOR))
    store(m + at.MAX_LENGTH, load(job + at.LENGTH_LIMIT))
    count, stride = load(job + at.COUNT), load(job + at.STRIDE)
    while True:
        first = fetch_add(job + at.NEXT, stride)
        if first >= count:
            return 0
        if not m + at.KEPT_START <= load(m + at.KEPT) < m + at.SCRATCH_START - 2**18:
            forget(m)
        for index in range(first, min(first + stride, count)):
            if is_stopped(m):
                return 0
            store(m + at.TOP, m + at.SCRATCH_START)
            store(m + at.STACK, m + at.STACK_START)
            invoke(load(job + at.KERNEL), m, index)


@jit
def forget(m: int) -> None:
    if load(m + at.KEPT):  # a new machine's memo is empty already
        for slot in range(at.MEMO_SLOTS):
            store(m + at.MEMO_START + 2 * slot, 0)
    store(m + at.KEPT, m + at.KEPT_START)


def evaluate_closure(m: int, closure: int) -> int:
    """`evaluate` for primitives, which are compiled apart from it."""
    body, stale = load(closure + at.BODY), load(closure + at.STALE)
    return evaluate(m, body, load(closure + at.ENVIRONMENT), stale)


def call_closure(m: int, request: int) -> int:
    """For primitives that run in Python. The request is a closure, a count and the arguments."""
    return enter(m, load(request), request + 2, load(request + 1))


@jit
def refuel(m: int) -> None:
    longest = load(m + at.MAX_LENGTH)
    store(m + at.FUEL, _STEPS_PER_LENGTH * longest)
    store(m + at.LIMIT, min(load(m + at.TOP) + _WORDS_PER_LENGTH * longest, m + at.MACHINE_SIZE))


@jit
def value_at(m: int, job: int, node: int, column: int) -> int:
    stale = load(job + at.NEW_INPUTS)
    if load(node + at.VALUES) and not stale:
        return load(load(node + at.VALUES) + column)
    refuel(m)
    store(m + at.COLUMN, column)
    return evaluate(m, node, load(load(job + at.ENVIRONMENTS) + column), stale)


@jit
def node_at(job: int, index: int) -> int:
    return load(job + at.NODES) + index * load(job + at.WIDTH)


@jit
def is_direct(node: int) -> bool:
    """Whether the node is one call of machine code on remembered values, as most candidates are."""
    if load(node + at.VALUES):
        return False
    operation = load(node + at.OPERATION)
    if load(operation + at.KIND) != at.PRIMITIVE or load(operation + at.BINDERS):
        return False
    for position in range(load(operation + at.ARITY)):
        if not load(load(node + at.CHILDREN + position) + at.VALUES):
            return False
    return 1 <= load(operation + at.ARITY) <= 3 and load(operation + at.PAYLOAD) != 0


@jit
def operand_row(node: int, position: int) -> int:
    last = load(load(node + at.OPERATION) + at.ARITY) - 1
    return load(load(node + at.CHILDREN + min(position, last)) + at.VALUES)


@jit
def leans_left(node: int) -> bool:
    """Whether it is `(a ++ b) ++ c`, which comes after `a ++ (b ++ c)` and so cannot be new."""
    operation = load(node + at.OPERATION)
    if not load(operation + at.ASSOCIATIVE):
        return False
    return load(load(node + at.CHILDREN) + at.OPERATION) == operation


def fingerprint(m: int, index: int) -> int:
    """One odd word for a node's behaviour on all the columns; 0 if it is not worth keeping."""
    job = load(m + at.JOB)
    node, frame, state, defined = node_at(job, index), m + at.OPERANDS, 0, False
    if leans_left(node):
        return store(load(job + at.OUT) + index, 0)
    code = first = second = third = 0
    if is_direct(node):
        code = load(load(node + at.OPERATION) + at.PAYLOAD)
        first, second, third = operand_row(node, 0), operand_row(node, 1), operand_row(node, 2)
    for column in range(load(job + at.COLUMNS)):
        store(m + at.TOP, m + at.SCRATCH_START)
        value = at.FAILED
        if code:  # a shortcut past `evaluate`, which still has the last word on any failure
            a = store(frame, load(first + column))
            b = store(frame + 1, load(second + column))
            c = store(frame + 2, load(third + column))
            if min(a, b, c) != at.FAILED:
                refuel(m)
                value = bounded(m, invoke(code, m, frame))
        if value == at.FAILED:
            value = value_at(m, job, node, column)
        defined |= value != at.FAILED
        state = mix(state, digest(value))
    return store(load(job + at.OUT) + index, state | 1 if defined else 0)


def spell(m: int, index: int) -> int:
    """Write out a candidate's node, given its place among the blocks."""
    job = load(m + at.JOB)
    place, blocks = load(job + at.FIRST) + index, load(job + at.BLOCKS)
    block_size = at.BLOCK_CHILDREN + at.CHOICE_SIZE * (load(job + at.WIDTH) - at.CHILDREN)
    low, high = 0, load(job + at.BLOCK_COUNT)
    while high - low > 1:
        middle = (low + high) >> 1
        if load(blocks + middle * block_size + at.BLOCK_START) <= place:
            low = middle
        else:
            high = middle
    block, node = blocks + low * block_size, node_at(job, index)
    operation = load(block + at.BLOCK_OPERATION)
    place -= load(block + at.BLOCK_START)
    for position in range(load(operation + at.ARITY) - 1, -1, -1):
        choice = block + at.BLOCK_CHILDREN + at.CHOICE_SIZE * position
        place, row = divmod(place, load(choice + 1))
        store(node + at.CHILDREN + position, load(choice) + row * load(choice + 2))
    store(node + at.OPERATION, operation)
    store(node + at.VALUES, 0)
    return store(node + at.FREE, load(job + at.MENTIONS))


def admit(m: int, _: int) -> int:
    """Move the nodes whose fingerprints are new to the front, in order, and count them."""
    job = load(m + at.JOB)
    table, mask = load(job + at.TABLE), load(job + at.TABLE_MASK)
    prints, count, kept = load(job + at.OUT), load(job + at.CANDIDATES), 0
    for index in range(count):
        prefetch(table + ((load(prints + min(index + 12, count - 1)) >> 20) & mask))
        key = load(prints + index)
        slot = (key >> 20) & mask
        while load(table + slot) and load(table + slot) != key:
            slot = (slot + 1) & mask
        if key and not load(table + slot):
            store(table + slot, key)
            store(prints + kept, key)
            for word in range(load(job + at.WIDTH)):
                store(node_at(job, kept) + word, load(node_at(job, index) + word))
            kept += 1
    return store(job + at.CANDIDATES, kept)


def number(m: int, _: int) -> int:
    """Replace each word of OUT by a number for its kind, and list in NODES the first of each."""
    job = load(m + at.JOB)
    table, mask = load(job + at.TABLE), load(job + at.TABLE_MASK)
    words, firsts, kinds = load(job + at.OUT), load(job + at.NODES), 0
    for index in range(load(job + at.CANDIDATES)):
        word = load(words + index)
        slot = mix(1, mix(1, word)) & mask
        while load(table + 2 * slot + 1) and load(table + 2 * slot) != word:
            slot = (slot + 1) & mask
        if not load(table + 2 * slot + 1):
            store(firsts + kinds, index)
            kinds += 1
            store(table + 2 * slot, word)
            store(table + 2 * slot + 1, kinds)
        store(words + index, load(table + 2 * slot + 1) - 1)
    return store(job + at.CANDIDATES, kinds)


def remember(m: int, index: int) -> int:
    """Copy a node's values to the job's heap, if there is room. OUT gets their address."""
    job = load(m + at.JOB)
    node, columns, row = node_at(job, index), load(job + at.COLUMNS), load(m + at.TOP)
    if load(node + at.VALUES):
        return store(load(job + at.OUT) + index, load(node + at.VALUES))
    store(m + at.TOP, row + columns)
    needed = columns
    for column in range(columns):
        value = store(row + column, value_at(m, job, node, column))
        needed += weight(value, m, m + at.MACHINE_SIZE, at.MACHINE_SIZE)
    start = fetch_add(job + at.HEAP, needed)
    if start + needed > load(job + at.HEAP_END):
        return store(load(job + at.OUT) + index, 0)
    cursor = load(m + at.STACK)
    store(cursor, start + columns)
    for column in range(columns):
        store(start + column, relocate(load(row + column), cursor, m, m + at.MACHINE_SIZE))
    return store(load(job + at.OUT) + index, start)


def scan(m: int, index: int) -> int:
    """On each chosen column, FUNCTION of a node's value and the wanted one; or else its digest."""
    job = load(m + at.JOB)
    node, columns = node_at(job, index), load(job + at.COLUMNS)
    call, out = load(job + at.FUNCTION), load(job + at.OUT)
    for position in range(columns):
        store(m + at.TOP, m + at.SCRATCH_START)
        result = value_at(m, job, node, load(load(job + at.CHOSEN) + position))
        if not call:
            result = digest(result)
        else:
            # The call's two children are the variables of this little environment.
            store(m + at.STACK, m + at.STACK_START)
            cells = bind(m, 0, result, at.ANY_SORT)
            cells = bind(m, cells, load(load(job + at.WANTED) + position), at.ANY_SORT)
            refuel(m)
            result = evaluate(m, call, cells, 0)
        if not load(job + at.ALL_MUST_HOLD):
            store(out + index * columns + position, result)
        elif not result or result == at.FAILED:
            return store(out + index, 0)
    return store(out + index, 1) if load(job + at.ALL_MUST_HOLD) else 0
