"""The kernels that try candidates: one writes out their nodes, and one runs them.

A fingerprint is a weighted sum of hashes, one for each test input. Rows differ on some input, but
on any one input most of them agree with others. So the work goes input by input, and a cache of the
latest calls saves most of them: within a level, equal cached values on an input are equal words.
"""

from synth.enumerator.native import layout as at
from synth.enumerator.native.interpreter import cached_value, node_at, refuel, value_at
from synth.enumerator.native.intrinsics import inlined, invoke, load, multiply_add, store
from synth.enumerator.native.layout import Choice, FingerprintJob, Machine, Node, Span
from synth.enumerator.native.walks import bounded, digest, mix
from synth.enumerator.native.words import is_stopped


def span_size(job: FingerprintJob) -> int:
    return Span.SIZE + Choice.SIZE * (job.width - Node.SIZE)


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


def choice_at(span: Span, position: int) -> Choice:
    return Choice(span + Span.SIZE + Choice.SIZE * position)


def node_in(choice: Choice, row: int) -> Node:
    return Node(choice.nodes + row * choice.width)


def write_node(m: Machine, index: int) -> None:
    """Write out a candidate. Within a span, the last child changes fastest."""
    job = FingerprintJob(m.job)
    span, node = span_of(job, index), node_at(job, index)
    place = job.first + index - span.start
    for position in range(span.opcode.arity - 1, -1, -1):
        choice = choice_at(span, position)
        place, row = divmod(place, choice.rows)
        node.children[position] = node_in(choice, row)
    node.opcode, node.free = span.opcode, job.free


def direct_code(span: Span) -> int:
    """The machine code that takes the children's cached values as they are; or 0."""
    opcode = span.opcode
    for position in range(opcode.arity):
        if choice_at(span, position).values <= 0:
            return 0
    return opcode.payload if opcode.kind == at.PRIMITIVE and not opcode.binders else 0


def leans_left(node: Node) -> bool:
    """Whether it is `(a ++ b) ++ c`, which comes after `a ++ (b ++ c)` and so cannot be new."""
    return node.opcode.associative != 0 and node.children[0].opcode == node.opcode


def call_key(node: Node, column: int) -> int:
    """A hash of the call that gives a node its value, which takes less than making that call."""
    opcode = node.opcode
    key = int(opcode)
    for position in range(opcode.arity):
        child = node.children[position]
        is_cached = child.values and not child.free & opcode.binder_bits
        key = mix(key, cached_value(child, column) if is_cached else int(child))
    return key


@inlined
def operand(choice: Choice, column: int, row: int) -> int:
    """A child's value, if it is cached; or else a word that determines it."""
    if choice.values > 0:
        return choice.values[column * choice.rows + row]
    return row if choice.values == at.UNREAD else call_key(node_in(choice, row), column)


def counting_one(word: int) -> int:
    """With 1 in its COUNT_BITS. A product of such words is another, and a sum counts its terms."""
    return word & -(1 << at.COUNT_BITS) | 1


@inlined
def hash_of(m: Machine, code: int, may_nest: int, node: Node, column: int) -> int:
    """Of a candidate's value on one input; 0 if it fails. `code`, if any, takes `m.operands`."""
    m.top = m.scratch
    value = at.FAILED
    if code:
        refuel(m)
        value = bounded(m, invoke(code, m, m.operands), may_nest)
    if not code or m.deferred:
        m.deferred = 0
        value = value_at(m, node, column)
    return 0 if value == at.FAILED else counting_one(mix(1, digest(m, value, 0)))


def weight_of(column: int) -> int:
    """One round would be nearly linear, and sums of such weights would meet far too often."""
    return counting_one(mix(mix(mix(0, column), column), column))


def add_hashes(m: Machine, span: Span, column: int, start: int, end: int) -> None:
    """For some of one span's candidates, in runs that differ only in the last child."""
    job = FingerprintJob(m.job)
    last, sums = max(span.opcode.arity - 1, 0), job.sums + m.thread * job.candidates
    code, inner, weight = direct_code(span), choice_at(span, last), weight_of(column)
    # A direct call means the same anywhere in the job. Other entries serve only this part of it, so
    # that nothing depends on what its thread did before.
    salt = mix(job.salt, span.opcode)
    if not code:
        salt = mix(mix(salt, column), start)
    run, row = divmod(job.first + start - span.start, inner.rows)
    while start < end:
        stem, place, usable, stop = salt, run, code, min(start + inner.rows - row, end)
        for position in range(last - 1, -1, -1):
            choice, own = choice_at(span, position), place
            if position:
                place, own = divmod(place, choice.rows)
            m.operands[position] = word = operand(choice, column, own)
            stem, usable = mix(stem, word), 0 if word == at.FAILED else usable
        if not leans_left(node_at(job, start)):
            for index in range(start, stop):
                word = operand(inner, column, row + index - start)
                key = mix(stem, word)
                slot = m.call_cache + 2 * (key & (at.CALL_CACHE_SLOTS - 1))
                if load(slot) != key:
                    if is_stopped(m):
                        return
                    m.operands[last] = word
                    shortcut = 0 if word == at.FAILED else usable
                    node = node_at(job, index)
                    store(slot + 1, hash_of(m, shortcut, span.opcode.may_nest, node, column))
                    store(slot, key)
                store(sums + index, multiply_add(load(slot + 1), weight, load(sums + index)))
        start, run, row = stop, run + 1, 0


def fingerprint(m: Machine, task: int) -> None:
    """Add the hashes on one input, of one part of the candidates, to this thread's sums."""
    job = FingerprintJob(m.job)
    part, column = divmod(task, job.columns)
    parts = job.count // job.columns
    start, end = job.candidates * part // parts, job.candidates * (part + 1) // parts
    span = span_of(job, start)
    while start < end:
        stop = min(span.end - job.first, end)
        add_hashes(m, span, column, start, stop)
        start, span = stop, Span(span + span_size(job))
