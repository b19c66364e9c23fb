"""Entry points of compiled code, besides those in `fingerprints`.

Each takes a machine and one word, as primitives do. `drive` works through a job, calling its
kernel for each index. Several threads drive one job, and a kernel writes only what belongs to its
index or to its thread, so the outcome does not depend on who did what.
"""

from synth.enumerator.native import layout as at
from synth.enumerator.native.interpreter import evaluate, node_at, refuel, value_at
from synth.enumerator.native.intrinsics import fetch_add, inlined, invoke, load, prefetch, store
from synth.enumerator.native.layout import (
    Binding,
    CacheJob,
    Job,
    Machine,
    Node,
    ScanJob,
    TableJob,
)
from synth.enumerator.native.walks import clear_walk_caches, digest, mix, relocate, weight
from synth.enumerator.native.words import bind, enter, is_stopped

_WORDS_PER_RUN = 512
_NEARLY_FULL = at.PYTHON_RESULT_WORDS - 2**18
_LOOK_AHEAD = 12


def drive(m: Machine, address: int) -> None:
    """Work on a job until no index is left, or it is stopped."""
    m.job = job = Job(address)
    m.thread = fetch_add(job + Job.threads, 1)
    m.evaluator, m.max_length = job.evaluator, job.max_length
    clear_walk_caches(m)
    while True:
        first = fetch_add(job + Job.next, job.stride)
        if first >= job.count:
            return
        if not 0 <= m.results_top[0] - m.python_results < _NEARLY_FULL:
            clear_python_cache(m)
        for index in range(first, min(first + job.stride, job.count)):
            if is_stopped(m):
                return
            m.top, m.frame = m.scratch, m.stack
            invoke(job.kernel, m, index)


def clear_python_cache(m: Machine) -> None:
    if m.results_top[0]:  # a new machine's is empty already
        for slot in range(at.PYTHON_CACHE_SLOTS):
            m.python_cache[2 * slot] = 0
    m.results_top[0] = m.python_results


def call_closure(m: Machine, request: int) -> int:
    """For primitives that run in Python. The request is a closure, a count and the arguments."""
    return enter(m, load(request), request + 2, load(request + 1))


@inlined
def is_added(job: TableJob, keys: int, index: int, length: int) -> bool:
    """Add one of some keys to the table, unless it is there already or is 0."""
    table, mask = job.table, job.mask
    prefetch(table + ((load(keys + min(index + _LOOK_AHEAD, length - 1)) >> 20) & mask))
    key = load(keys + index)
    slot = (key >> 20) & mask
    while table[slot] and table[slot] != key:
        slot = (slot + 1) & mask
    if table[slot] == key or not key:
        return False
    table[slot] = key
    return True


def admit(m: Machine, _: int) -> None:
    job, found = TableJob(m.job), 0
    for index in range(job.length):
        found += is_added(job, job.keys, index, job.length)
    job.found = found


def number(m: Machine, _: int) -> None:
    """Replace each key by its rank among the distinct ones, and list where each first occurs."""
    job = TableJob(m.job)
    table, mask, found = job.table, job.mask, 0  # a slot holds a key, and its rank plus one
    for index in range(job.length):
        key = job.keys[index]
        slot = mix(1, mix(1, key)) & mask
        while table[2 * slot + 1] and table[2 * slot] != key:
            slot = (slot + 1) & mask
        if not table[2 * slot + 1]:
            job.firsts[found] = index
            found += 1
            table[2 * slot], table[2 * slot + 1] = key, found
        job.keys[index] = table[2 * slot + 1] - 1
    job.found = found


def cache_values(m: Machine, column: int) -> None:
    """Store each node's value on one test input. Equal values get equal words.

    Each distinct value is copied to the job's heap. If that is too small, `heap` passes `heap_end`.
    """
    job = CacheJob(m.job)
    rows, mask = job.rows, job.mask
    table = m.top  # a slot holds a place in the next two, from 1
    digests, values = table + mask + 1, table + mask + 1 + rows
    for slot in range(mask + 1):
        store(table + slot, 0)
    cursor, end, count = m.frame, 0, 0
    m.frame += 1
    store(cursor, 0)
    for row in range(rows):
        if is_stopped(m):
            return
        m.top = values + rows
        value = value_at(m, node_at(job, row), column)
        key = digest(m, value, 1)
        slot = mix(1, key) & mask
        while load(table + slot) and load(digests + load(table + slot) - 1) != key:
            slot = (slot + 1) & mask
        if not load(table + slot):
            needed = weight(m, value, False, Machine.SIZE, 0)
            if load(cursor) + needed > end:  # threads take room in runs, to keep apart
                needed += min(rows - row, _WORDS_PER_RUN)
                store(cursor, fetch_add(job + Job.heap, needed))
                end = load(cursor) + needed
                if end > job.heap_end:
                    return
            store(values + count, relocate(m, value, False, cursor))
            store(digests + count, key)
            count += 1
            store(table + slot, count)
        job.values[column * rows + row] = load(values + load(table + slot) - 1)


def arguments_in(node: Node) -> int:
    """A bit for each argument of the search that a term mentions."""
    opcode, found = node.opcode, 0
    if opcode.kind == at.VARIABLE and opcode.sort == at.ARGUMENT_SORT:
        found = 1 << min(opcode.payload, 62)
    for position in range(opcode.arity):
        found |= arguments_in(node.children[position])
    return found


def find_arguments(m: Machine, index: int) -> None:
    ScanJob(m.job).results[index] = arguments_in(node_at(m.job, index))


def scan(m: Machine, index: int) -> None:
    """On each chosen input, the relation of a node's value to the wanted one; or else its hash."""
    job = ScanJob(m.job)
    for position in range(job.columns):
        m.top, m.frame = m.scratch, m.stack
        result = value_at(m, node_at(job, index), job.chosen[position])
        if job.relation:  # its two children are the variables of this environment
            environment = bind(m, Binding(0), result, at.ANY_SORT)
            environment = bind(m, environment, job.wanted[position], at.ANY_SORT)
            refuel(m)
            result = evaluate(m, job.relation, environment, 0)
        else:
            result = digest(m, result, job.exact)
        if not job.all_must_hold:
            job.results[index * job.columns + position] = result
        elif not result or result == at.FAILED:
            return
    if job.all_must_hold:
        job.results[index] = 1
