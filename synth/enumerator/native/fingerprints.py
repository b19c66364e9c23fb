"""The kernels that try candidates: one runs them, and one keeps those that are new.

A fingerprint is a weighted sum of hashes, one for each test input. Rows differ on some input, but
on any one input most of them agree with others. So the work goes input by input, and a cache of the
latest calls saves most of them. A call's *key* is a hash of all that decides its result: within a
level, equal cached values on an input are equal words.
"""

from synth.enumerator.native import layout as at
from synth.enumerator.native.interpreter import cached_value, node_at, refuel, value_at
from synth.enumerator.native.intrinsics import inlined, invoke, load, multiply_add, quotient, store
from synth.enumerator.native.kernels import is_added
from synth.enumerator.native.layout import Choice, FingerprintJob, Machine, Node, Opcode, Span
from synth.enumerator.native.walks import bounded, digest, mix
from synth.enumerator.native.words import is_stopped, size


def span_size(job: FingerprintJob) -> int:
    return Span.SIZE + job.width - Node.SIZE


def span_of(job: FingerprintJob, index: int) -> Span:
    """The one that holds a candidate."""
    low, high = 0, job.span_count
    while high - low > 1:
        middle = (low + high) >> 1
        if Span(job.spans + middle * span_size(job)).start <= job.first + index:
            low = middle
        else:
            high = middle
    return Span(job.spans + low * span_size(job))


def node_in(choice: Choice, row: int) -> Node:
    return Node(choice.nodes + row * choice.width)


@inlined
def peel(span: Span, position: int, place: int) -> tuple[int, int]:
    """Split a place among the choices of children up to this one: the others', and its row."""
    rows = span.choices[position].rows
    others = quotient(place, rows) if position else 0
    return others, place - others * rows


def leans_left(node: Node) -> bool:
    """Whether it is `(a ++ b) ++ c`, which comes after `a ++ (b ++ c)` and so cannot be new."""
    return node.opcode.associative != 0 and node.children[0].opcode == node.opcode


def rebound(opcode: Opcode, position: int) -> int:
    """The sorts whose variables may lose their test values in a child."""
    return opcode.binder_bits if (opcode.binders >> 4 * position) & 15 else 0


def key_of(node: Node, stale: int, column: int) -> int:
    """A word that decides a term's value on one input, given those of the `stale` variables."""
    if node.values and not node.free & stale:
        return cached_value(node, column)
    opcode = node.opcode
    key = mix(0, opcode)
    for position in range(opcode.arity):
        key = mix(key, key_of(node.children[position], stale | rebound(opcode, position), column))
    return key


@inlined
def operand(choice: Choice, row: int, stale: int, column: int, only_length: int) -> int:
    """A child's part in a key."""
    if not choice.values or choice.free & stale:
        return key_of(node_in(choice, row), stale, column)
    word = choice.values[column * choice.rows + row]
    return size(word) if only_length and word != at.FAILED else word


def ignored_items(span: Span) -> int:
    """A bit for each child that is a list of which only the length matters."""
    opcode = span.opcode
    for position in range(opcode.arity):
        if span.choices[position].free & rebound(opcode, position) & opcode.item_bits:
            return 0
    return opcode.item_lists if opcode.binders else 0


def direct_code(span: Span) -> int:
    """The machine code that takes the children's cached values as they are; or 0."""
    opcode = span.opcode
    for position in range(opcode.arity):
        if not span.choices[position].values:
            return 0
    return opcode.payload if opcode.kind == at.PRIMITIVE and not opcode.binders else 0


def counting_one(word: int) -> int:
    """With 1 in its COUNT_BITS. A product of such words is another, and a sum counts its terms."""
    return word & -(1 << at.COUNT_BITS) | 1


@inlined
def hash_of(m: Machine, value: int) -> int:
    return 0 if value == at.FAILED else counting_one(mix(1, digest(m, value, 0)))


@inlined
def value_of(m: Machine, span: Span, code: int, node: Node, column: int) -> int:
    """A candidate's value on one input. `code`, if any, takes `m.operands`."""
    m.top = m.scratch
    if code:
        refuel(m)
        value = bounded(m, invoke(code, m, m.operands), span.opcode.may_nest)
        if not m.deferred:
            return value
        m.deferred = 0
    return value_at(m, node, column)


def weight_of(column: int) -> int:
    """One round would be nearly linear, and sums of such weights would meet far too often."""
    return counting_one(mix(mix(mix(0, column), column), column))


def add_hashes(m: Machine, span: Span, column: int, start: int, end: int) -> None:
    """For some of one span's candidates, in runs that differ only in the last child."""
    job, opcode, node = FingerprintJob(m.job), span.opcode, Node(m.candidate)
    last, sums = opcode.arity - 1, job.sums + m.thread * job.candidates
    code, inner, weight = direct_code(span), span.choices[last], weight_of(column)
    ignored, stale = ignored_items(span), rebound(opcode, last)
    # Where the items are ignored, so is their type: all instances of the primitive are one.
    seed = mix(m.salt, opcode.payload if ignored else int(opcode))
    run, row = peel(span, last, job.first + start - span.start)
    node.opcode = opcode
    while start < end:
        stem, place, usable, stop = seed, run, code, min(start + inner.rows - row, end)
        for position in range(last - 1, -1, -1):
            place, own = peel(span, position, place)
            choice, bound = span.choices[position], rebound(opcode, position)
            node.children[position] = node_in(choice, own)
            word = operand(choice, own, bound, column, ignored >> position & 1)
            m.operands[position] = word
            stem, usable = mix(stem, word), 0 if word == at.FAILED else usable
        if not leans_left(node):
            for index in range(start, stop):
                word = operand(inner, row + index - start, stale, column, ignored >> last & 1)
                key = mix(stem, word)
                slot = m.call_cache + 2 * (key & (at.CALL_CACHE_SLOTS - 1))
                if load(slot) != key:
                    if is_stopped(m):
                        return
                    m.operands[last] = word
                    node.children[last] = node_in(inner, row + index - start)
                    value = value_of(m, span, 0 if word == at.FAILED else usable, node, column)
                    store(slot + 1, hash_of(m, value))
                    store(slot, key)
                store(sums + index, multiply_add(load(slot + 1), weight, load(sums + index)))
        start, run, row = stop, run + 1, 0


def add_given_hashes(m: Machine, span: Span, column: int, start: int, end: int) -> None:
    """For a leaf, or for candidates whose values Python has worked out."""
    job, node = FingerprintJob(m.job), Node(m.candidate)
    node.opcode, sums = span.opcode, job.sums + m.thread * job.candidates
    for index in range(start, end):
        if span.is_computed:
            value = job.computed[column * job.candidates + index]
        else:
            value = value_at(m, node, column)
        store(sums + index, multiply_add(hash_of(m, value), weight_of(column), load(sums + index)))


def fingerprint(m: Machine, task: int) -> None:
    """Add the hashes on one input, of one part of the candidates, to this thread's sums."""
    job = FingerprintJob(m.job)
    part, column = divmod(task, job.columns)
    parts = job.count // job.columns
    start, end = job.candidates * part // parts, job.candidates * (part + 1) // parts
    span = span_of(job, start)
    m.salt += 1
    while start < end:
        stop = min(span.end - job.first, end)
        if span.is_computed or not span.opcode.arity:
            m.top = m.scratch
            add_given_hashes(m, span, column, start, stop)
        else:
            add_hashes(m, span, column, start, stop)
        start, span = stop, Span(span + span_size(job))


def keep_new(m: Machine, _: int) -> None:
    """Add the fingerprints to the table. List those that are new, and write out their nodes."""
    job = FingerprintJob(m.job)
    span, found = span_of(job, 0), 0
    for share in range(1, job.shares):
        for index in range(job.candidates):
            part = job.sums[share * job.candidates + index]
            job.sums[index] = multiply_add(part, 1, job.sums[index])
    for index in range(job.candidates):
        if job.first + index == span.end:
            span = Span(span + span_size(job))
        if is_added(job, job.sums, index, job.candidates):
            job.sums[found], node = job.sums[index], node_at(job, found)
            node.opcode, node.free, place = span.opcode, job.free, job.first + index - span.start
            for position in range(span.opcode.arity - 1, -1, -1):
                place, row = peel(span, position, place)
                node.children[position] = node_in(span.choices[position], row)
            if span.is_computed:
                store(node + Node.values, job.computed + index)
            found += 1
    job.found = found
