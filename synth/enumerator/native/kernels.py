"""Entry points of compiled code, besides those in `fingerprints`.

Each takes a machine and one word, as primitives do. `drive` works through a job, calling its
kernel for each index. Several threads drive one job, and a kernel writes only what belongs to its
index or to its thread, so the outcome does not depend on who did what.
"""

from synth.enumerator.native import layout as at
from synth.enumerator.native.interpreter import (
    digest,
    evaluate,
    mix,
    node_at,
    refuel,
    relocate,
    value_at,
    weight,
)
from synth.enumerator.native.intrinsics import fetch_add, invoke, jit, load, prefetch, store
from synth.enumerator.native.words import bind, enter, is_stopped

_WORDS_PER_RUN = 512


def drive(m: int, job: int) -> int:
    store(m + at.JOB, job)
    store(m + at.SEAT, fetch_add(job + at.SEATS, 1))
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


def remember(m: int, column: int) -> int:
    """Put each node's value on one column in that row of OUT. Equal values get equal words.

    Each distinct value is copied to the job's heap, unless HEAP has passed HEAP_END.
    """
    job = load(m + at.JOB)
    rows, mask = load(job + at.CANDIDATES), load(job + at.TABLE_MASK)
    table = load(m + at.TOP)  # a slot holds a place in the next two, from 1
    digests, values = table + mask + 1, table + mask + 1 + rows
    for slot in range(mask + 1):
        store(table + slot, 0)
    cursor, end, count = load(m + at.STACK), 0, 0
    store(m + at.STACK, cursor + 1)
    store(cursor, 0)
    for row in range(rows):
        if is_stopped(m):
            return 0
        store(m + at.TOP, values + rows)
        value = value_at(m, job, node_at(job, row), column)
        key = digest(value, 1)
        slot = mix(1, key) & mask
        while load(table + slot) and load(digests + load(table + slot) - 1) != key:
            slot = (slot + 1) & mask
        if not load(table + slot):
            needed = weight(value, m, m + at.MACHINE_SIZE, at.MACHINE_SIZE, 0)
            if load(cursor) + needed > end:  # threads take room in runs, to keep apart
                needed += min(rows - row, _WORDS_PER_RUN)
                end = store(cursor, fetch_add(job + at.HEAP, needed)) + needed
                if end > load(job + at.HEAP_END):
                    return 0
            store(values + count, relocate(value, cursor, m, m + at.MACHINE_SIZE))
            store(digests + count, key)
            count = store(table + slot, count + 1)
        store(load(job + at.OUT) + column * rows + row, load(values + load(table + slot) - 1))
    return 0


def scan(m: int, index: int) -> int:
    """On each chosen column, FUNCTION of a node's value and the wanted one; or else its digest."""
    job = load(m + at.JOB)
    node, columns = node_at(job, index), load(job + at.COLUMNS)
    call, out = load(job + at.FUNCTION), load(job + at.OUT)
    for position in range(columns):
        store(m + at.TOP, m + at.SCRATCH_START)
        result = value_at(m, job, node, load(load(job + at.CHOSEN) + position))
        if not call:
            result = digest(result, load(job + at.EXACT))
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
