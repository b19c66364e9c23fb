"""Moving work out of lambdas: `filter (== maximum xs) xs` finds the maximum once."""

from synth.lang.core import Call, Core, Function, Let, Local, children
from synth.lang.types import signature


def share(core: Core) -> Core:
    """The same core, with each call that a lambda repeats unchanged bound outside the lambda."""
    if isinstance(core, Function):  # the outermost has no outside
        return Function(core.parameters, _share(core.body))
    return _share(core)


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
