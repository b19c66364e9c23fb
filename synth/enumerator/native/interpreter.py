"""The compiled evaluator: a node's value in an environment, and what is done with values."""

from synth.enumerator.native import layout as at
from synth.enumerator.native.intrinsics import (
    folded_product,
    invoke,
    jit,
    jit_recursive,
    load,
    multiply_add,
    store,
)
from synth.enumerator.native.words import (
    address,
    bind,
    copy,
    enter,
    is_character,
    is_sequence,
    is_stopped,
    sequence,
    size,
)

_UNKNOWN = at.INTERRUPTED + 1  # no value is this low
_ODD = 0x6545F4914F6CDD1D
_GOLDEN = 0x1E3779B97F4A7C15
_NEGATIVE_ZERO = -(2**63)
# What one value may take, as multiples of the longest list allowed.
_STEPS_PER_LENGTH = 64
_WORDS_PER_LENGTH = 128


@jit
def mix(state: int, word: int) -> int:
    return folded_product(multiply_add(state, _GOLDEN, word) ^ _ODD, _ODD)


@jit
def flat_digest(word: int) -> int:
    """Of a scalar, or of a sequence of them, which is the hot case; else _UNKNOWN."""
    if word < at.REFERENCE:
        return word
    if word >= at.DOUBLE:
        return _UNKNOWN
    state, highest = multiply_add(size(word), _GOLDEN, _ODD), 0
    for offset in range(size(word)):
        element = load(address(word) + offset)
        state = folded_product(state ^ element, _ODD)
        highest = max(highest, element)
    return state if highest < at.REFERENCE else _UNKNOWN


@jit_recursive
def deep_digest(word: int, exact: int) -> int:
    if word >= at.CLOSURE:
        return word
    if word >= at.DOUBLE:
        bits = load(address(word))
        return mix(_ODD, bits if exact or bits != _NEGATIVE_ZERO else 0)
    state = mix(_ODD, size(word))
    for offset in range(size(word)):
        element = load(address(word) + offset)
        flat = flat_digest(element)
        state = mix(state, deep_digest(element, exact) if flat == _UNKNOWN else flat)
    return state


@jit
def digest(word: int, exact: int) -> int:
    """Equal values have equal digests, wherever they lie. If `exact`, -0.0 differs from 0.0."""
    flat = flat_digest(word)
    return deep_digest(word, exact) if flat == _UNKNOWN else flat


@jit
def is_flat(items: int) -> bool:
    highest = 0
    for offset in range(size(items)):
        highest = max(highest, load(address(items) + offset))
    return highest < at.REFERENCE


@jit
def is_nested(items: int) -> bool:
    """A list's items are all alike, but a tuple's or a constructor's are not."""
    first = load(address(items)) if size(items) else at.CHARACTER
    if first >= at.REFERENCE:
        return True
    return not is_character(first) and size(items) <= at.MAX_ARITY + 1 and not is_flat(items)


@jit_recursive
def weight(word: int, low: int, high: int, most: int, depth: int) -> int:
    """The words that `relocate` would take; counting stops past `most`, or if it is too deep."""
    if word < at.REFERENCE or word >= at.CLOSURE or not low <= address(word) < high:
        return 0
    if word >= at.DOUBLE:
        return 1
    total = size(word) if depth < at.DEEPEST else most + 1
    for offset in range(size(word)):
        element = load(address(word) + offset)
        if element >= at.REFERENCE and total <= most and low <= address(element) < high:
            flat = element < at.DOUBLE and is_flat(element)
            total += size(element) if flat else weight(element, low, high, most - total, depth + 1)
    return total


@jit_recursive
def relocate(word: int, cursor: int, low: int, high: int) -> int:
    """Copy what lies between `low` and `high` to the address in `cursor`, and advance that."""
    if word < at.REFERENCE or word >= at.CLOSURE or not low <= address(word) < high:
        return word
    count = size(word) if word < at.DOUBLE else 1
    start = load(cursor)
    store(cursor, start + count)
    if word >= at.DOUBLE:
        copy(start, address(word), 1)
        return at.DOUBLE + start
    for offset in range(count):
        element = load(address(word) + offset)
        if element >= at.REFERENCE:
            element = relocate(element, cursor, low, high)
        store(start + offset, element)
    return sequence(start, count)


@jit
def bounded(m: int, word: int) -> int:
    if is_sequence(word):
        longest = load(m + at.MAX_LENGTH)
        if size(word) > longest:
            return at.FAILED
        heaviest = at.WEIGHT_PER_LENGTH * longest
        if is_nested(word) and weight(word, 0, at.ADDRESS_MASK, heaviest, 0) > heaviest:
            return at.FAILED
    return word


@jit
def ask_python(m: int, operation: int, arguments: int) -> int:
    job = load(m + at.JOB)
    if is_stopped(m):
        return at.FAILED
    store(m + at.ASKED, operation)
    result = invoke(load(job + at.CALLBACK), m, arguments)
    # Python clears ASKED. If Ctrl-C falls even before that, the result means nothing.
    if result == at.INTERRUPTED or load(m + at.ASKED):
        store(job + at.STOP, 1)
    return at.FAILED if is_stopped(m) else result


@jit
def recall_or_ask(m: int, operation: int, arguments: int, arity: int) -> int:
    """Python runs once for each distinct tuple of arguments, for as long as the memo holds it."""
    if not load(operation + at.SERIAL):
        return ask_python(m, operation, arguments)
    key = mix(_GOLDEN, load(operation + at.SERIAL))
    for position in range(arity):
        key = mix(key, digest(load(arguments + position), 1))
    slot = m + at.MEMO_START + 2 * (key & (at.MEMO_SLOTS - 1))
    if load(slot) == key:
        return load(slot + 1)
    result = ask_python(m, operation, arguments)
    room = m + at.SCRATCH_START - load(m + at.KEPT)
    if not is_stopped(m) and weight(result, 0, at.ADDRESS_MASK, room, 0) <= room:
        store(slot, key)
        store(slot + 1, relocate(result, m + at.KEPT, 0, at.ADDRESS_MASK))
    return result


@jit
def look_up(environment: int, variable: int) -> int:
    index, sort = load(variable + at.PAYLOAD), load(variable + at.SORT)
    while True:
        if sort == load(environment + at.CELL_SORT) or not sort:
            if index == 0:
                return load(environment + at.CELL_VALUE)
            index -= 1
        environment = load(environment + at.CELL_REST)


@jit
def remembered(node: int, column: int) -> int:
    return load(load(node + at.VALUES) + column * load(node + at.STEP))


@jit
def at_hand(m: int, node: int, environment: int, stale: int) -> int:
    """The value of a leaf or of a remembered node; else _UNKNOWN. Most nodes need no more."""
    if load(node + at.VALUES) and not load(node + at.FREE) & stale:
        return remembered(node, load(m + at.COLUMN))
    operation = load(node + at.OPERATION)
    if load(operation + at.KIND) == at.VARIABLE and not load(operation + at.ARITY):
        return look_up(environment, operation)
    return load(operation + at.PAYLOAD) if load(operation + at.KIND) == at.CONSTANT else _UNKNOWN


@jit
def evaluate(m: int, node: int, environment: int, stale: int) -> int:
    value = at_hand(m, node, environment, stale)
    return apply(m, node, environment, stale) if value == _UNKNOWN else value


@jit_recursive
def apply(m: int, node: int, environment: int, stale: int) -> int:
    """Arguments are evaluated first; as failure is a value, that is as good as laziness."""
    operation = load(node + at.OPERATION)
    kind, arity = load(operation + at.KIND), load(operation + at.ARITY)
    payload = load(operation + at.PAYLOAD)
    frame = load(m + at.STACK)
    if store(m + at.FUEL, load(m + at.FUEL) - 1) < 0 or frame > m + at.STACK_END:
        return at.FAILED
    store(m + at.STACK, frame + (1 + arity) * (1 + at.CLOSURE_SIZE))
    binders, sorts = load(operation + at.BINDERS), operation + at.BINDER_SORTS
    for position in range(arity):
        child = load(node + at.CHILDREN + position)
        if (binders >> 4 * position) & 15:
            closure = frame + arity + position * at.CLOSURE_SIZE
            store(closure + at.BODY, child)
            store(closure + at.ENVIRONMENT, environment)
            store(closure + at.STALE, stale | load(operation + at.BINDER_BITS))
            store(closure + at.SORTS, sorts)
            sorts += (binders >> 4 * position) & 15
            value = at.CLOSURE + closure
        else:
            value = at_hand(m, child, environment, stale)
            if value == _UNKNOWN:
                value = apply(m, child, environment, stale)
        if value == at.FAILED and not (load(operation + at.LAZY) >> position) & 1:
            store(m + at.STACK, frame)
            return at.FAILED
        store(frame + position, value)
    if kind == at.PRIMITIVE:
        result = invoke(payload, m, frame) if payload else at.FAILED
        if result == at.FAILED and (not payload or load(m + at.DEFERRED)):
            store(m + at.DEFERRED, 0)
            result = recall_or_ask(m, operation, frame, arity)
        result = bounded(m, result)
    elif kind == at.VARIABLE:
        function = look_up(environment, operation)
        result = function if function == at.FAILED else enter(m, function, frame, arity)
    else:
        for position in range(arity):
            environment = bind(m, environment, load(frame + position), at.ANY_SORT)
        result = at_hand(m, payload, environment, stale)
        if result == _UNKNOWN:
            result = apply(m, payload, environment, stale)
    store(m + at.STACK, frame)
    return result


@jit
def refuel(m: int) -> None:
    longest = load(m + at.MAX_LENGTH)
    store(m + at.FUEL, _STEPS_PER_LENGTH * longest)
    store(m + at.LIMIT, min(load(m + at.TOP) + _WORDS_PER_LENGTH * longest, m + at.MACHINE_SIZE))


@jit
def value_at(m: int, job: int, node: int, column: int) -> int:
    stale = load(job + at.NEW_INPUTS)
    if load(node + at.VALUES) and not stale:
        return remembered(node, column)
    refuel(m)
    store(m + at.COLUMN, column)
    return evaluate(m, node, load(load(job + at.ENVIRONMENTS) + column), stale)


@jit
def node_at(job: int, index: int) -> int:
    return load(job + at.NODES) + index * load(job + at.WIDTH)
