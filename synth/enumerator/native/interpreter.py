"""The compiled evaluator: a node's value in an environment.

`stale` is the set of the sorts whose variables have been bound to other than their test values. A
node that mentions none of them has its cached value, if it has one.
"""

from synth.enumerator.native import layout as at
from synth.enumerator.native.intrinsics import inlined, invoke, load, store
from synth.enumerator.native.layout import Binding, Closure, Job, Machine, Node, Opcode
from synth.enumerator.native.walks import bounded, digest, mix, relocate, weight
from synth.enumerator.native.words import bind, enter, is_stopped

# What one value may take, as multiples of the longest list allowed.
_STEPS_PER_LENGTH = 64
_WORDS_PER_LENGTH = 128


def ask_python(m: Machine, opcode: Opcode, arguments: int) -> int:
    if is_stopped(m):
        return at.FAILED
    m.asked = opcode
    invoke(m.job.callback, m, arguments)
    if m.asked:  # Python raised, or Ctrl-C fell before it could reply
        m.job.stop = 1
    return at.FAILED if is_stopped(m) else m.reply


def python_result(m: Machine, opcode: Opcode, arguments: int) -> int:
    """Python runs once for each distinct tuple of arguments, for as long as the cache holds it."""
    if not opcode.serial:
        return ask_python(m, opcode, arguments)
    key = mix(1, opcode.serial)
    for position in range(opcode.arity):
        key = mix(key, digest(m, load(arguments + position), 1))
    slot = 2 * (key & (at.PYTHON_CACHE_SLOTS - 1))
    if m.python_cache[slot] == key:
        return m.python_cache[slot + 1]
    result = ask_python(m, opcode, arguments)
    room = m.python_results + at.PYTHON_RESULT_WORDS - m.results_top[0]
    if not is_stopped(m) and weight(m, result, True, room, 0) <= room:
        m.python_cache[slot] = key
        m.python_cache[slot + 1] = relocate(m, result, True, m.results_top)
    return result


@inlined
def look_up(environment: Binding, variable: Opcode) -> int:
    index, sort = variable.payload, variable.sort
    while True:
        if sort == environment.sort or sort == at.ANY_SORT:
            if index == 0:
                return environment.value
            index -= 1
        environment = environment.rest


def cached_value(node: Node, column: int) -> int:
    return node.values[column * node.step]


@inlined
def evaluate(m: Machine, node: Node, environment: Binding, stale: int) -> int:
    """Most nodes are leaves or have a cached value, and need no call."""
    if node.values and not node.free & stale:
        return cached_value(node, m.column)
    opcode = node.opcode
    if opcode.kind == at.VARIABLE and not opcode.arity:
        return look_up(environment, opcode)
    if opcode.kind == at.CONSTANT:
        return opcode.payload
    return apply(m, node, environment, stale)


def apply(m: Machine, node: Node, environment: Binding, stale: int) -> int:
    """Arguments are evaluated first; as failure is a value, that is as good as laziness."""
    opcode, frame = node.opcode, m.frame
    arity, binders, sorts = opcode.arity, opcode.binders, int(opcode.binder_sorts)
    m.fuel -= 1
    # Each call takes some of the machine's stack, which so bounds the processor's too.
    if m.fuel < 0 or frame > m.stack + at.STACK_WORDS:
        return at.FAILED
    m.frame = frame + (1 + arity) * (1 + Closure.SIZE)
    for position in range(arity):
        child, bound = node.children[position], (binders >> 4 * position) & 15
        if bound:
            closure = Closure(frame + arity + position * Closure.SIZE)
            closure.body, closure.environment = child, environment
            closure.stale = stale | opcode.binder_bits
            store(closure + Closure.sorts, sorts)
            sorts += bound
            value = at.CLOSURE + closure
        else:
            value = evaluate(m, child, environment, stale)
            if value == at.FAILED and not (opcode.lazy >> position) & 1:
                m.frame = frame
                return at.FAILED
        store(frame + position, value)
    if opcode.kind == at.PRIMITIVE:
        result = invoke(opcode.payload, m, frame) if opcode.payload else at.FAILED
        if result == at.FAILED and (not opcode.payload or m.deferred):
            m.deferred = 0
            result = python_result(m, opcode, frame)
        result = bounded(m, result, opcode.may_nest)
    elif opcode.kind == at.VARIABLE:
        function = look_up(environment, opcode)
        result = function if function == at.FAILED else enter(m, function, frame, arity)
    else:
        for position in range(arity):
            environment = bind(m, environment, load(frame + position), at.ANY_SORT)
        result = evaluate(m, Node(opcode.payload), environment, stale)
    m.frame = frame
    return result


def refuel(m: Machine) -> None:
    """Allow the steps and the memory of one value."""
    m.fuel = _STEPS_PER_LENGTH * m.max_length
    m.limit = min(m.top + _WORDS_PER_LENGTH * m.max_length, m + Machine.SIZE)


def value_at(m: Machine, node: Node, column: int) -> int:
    """A node's value on one of the job's test inputs."""
    if node.values and not m.job.stale:
        return cached_value(node, column)
    refuel(m)
    m.column = column
    return evaluate(m, node, m.job.environments[column], m.job.stale)


def node_at(job: Job, index: int) -> Node:
    return Node(job.nodes + index * job.width)
