"""Doing work once: `filter (== maximum xs) xs` finds the maximum once, and so does any repeat."""

from collections import Counter
from collections.abc import Hashable

from synth.lang.core import Call, Core, Function, Let, Literal, Local, children
from synth.lang.types import signature


def share(core: Core) -> Core:
    """The same core, with each call that a lambda repeats unchanged bound outside the lambda."""
    if isinstance(core, Function):  # the outermost has no outside
        return Function(core.parameters, _share(_without_repeats(core.body)))
    return _share(core)


def _without_repeats(body: Core) -> Core:
    """With a variable for each call that comes more than once outside every lambda and `let`."""
    keys: dict[Core, Hashable] = {}
    numbers: dict[Hashable, int] = {}
    counts = Counter[Hashable]()
    bound: dict[Hashable, tuple[Local, Core]] = {}

    def key_of(core: Core) -> Hashable:
        if isinstance(core, Call):
            parts = id(core.head), *map(key_of, core.arguments)
            keys[core] = key = numbers.setdefault((core.type, *parts), len(numbers))
            counts[key] += bool(core.arguments)
            return key
        return repr(core.value) if isinstance(core, Literal) else core

    def shared(core: Core) -> Core:
        if not isinstance(core, Call):
            return core
        if (key := keys[core]) not in bound:
            call = Call(core.head, core.type, [*map(shared, core.arguments)])
            if counts[key] < 2:
                return call
            bound[key] = Local(signature(core.type)[1]), call
        return Call(local := bound[key][0], local.type)

    key_of(body)
    if max(counts.values(), default=0) > 1:
        body = shared(body)
        for local, value in reversed(bound.values()):
            body = Let(local, value, body)
    return body


def _share(core: Core) -> Core:
    match core:
        case Call(head, type, arguments):
            return Call(head, type, [_share(argument) for argument in arguments])
        case Let(local, value, body):
            return Let(local, _share(value), _share(body))
        case Function(parameters, body):
            moved: list[tuple[Local, Core]] = []
            core = Function(parameters, _share(_move_out(body, {*parameters}, moved)))
            for local, value in moved:
                core = Let(local, _share(value), core)
    return core


def _move_out(core: Core, varying: set[Local], moved: list[tuple[Local, Core]]) -> Core:
    match core:
        case Call(head, type, arguments) if arguments:
            if _uses(core, varying):
                return Call(head, type, [_move_out(a, varying, moved) for a in arguments])
            moved.append((local := Local(signature(type)[1]), core))
            return Call(local, local.type)
        case Function(parameters, body):
            return Function(parameters, _move_out(body, varying | {*parameters}, moved))
        case Let(local, value, body):
            value = _move_out(value, varying, moved)
            return Let(local, value, _move_out(body, varying | {local}, moved))
    return core


def _uses(core: Core, locals: set[Local]) -> bool:
    stack = [core]
    while stack:
        node = stack.pop()
        if isinstance(node, Call) and node.head in locals:
            return True
        stack += children(node)
    return False
