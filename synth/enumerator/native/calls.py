"""Lowering calls: builtins, methods, constructors, function arguments and other primitives."""

import ast
import inspect
import math

from primitives.values import Just, Left, Right
from synth.enumerator.native.intrinsics import REAL_FUNCTIONS
from synth.enumerator.native.layout import CHARACTER_CLASSES
from synth.enumerator.native.lower import Body, Function, Module, Unsupported
from synth.lang.types import CHAR, DOUBLE, STRING, Type, signature

_ROUTINES: dict[object, str] = {
    len: "len_", abs: "abs_", ord: "ord_", chr: "chr_", float: "float_", round: "round_",
    sorted: "sorted_", list: "list_", tuple: "list_", int: "int_", str: "str_",
    math.floor: "floor_", math.ceil: "ceil_", math.trunc: "trunc_",
}  # fmt: skip
_BIT = {test: str(bit) for bit, test in enumerate(CHARACTER_CLASSES)}
# (method, arguments given) -> routine, and the values of the arguments left out
_METHODS: dict[tuple[str, int], tuple[str, ...]] = {
    ("join", 1): ("join",), ("rfind", 1): ("rfind",),
    ("startswith", 1): ("startswith",), ("endswith", 1): ("endswith",),
    ("find", 1): ("find", "0"), ("find", 2): ("find",),
    ("replace", 2): ("replace", "-1"), ("replace", 3): ("replace",),
    ("split", 0): ("split_words",), ("split", 1): ("split", "-1"), ("split", 2): ("split",),
    ("strip", 0): ("strip", "1", "1"), ("lstrip", 0): ("strip", "1", "0"),
    ("rstrip", 0): ("strip", "0", "1"),
    ("capitalize", 0): ("capitalize", "0"), ("title", 0): ("capitalize", "1"),
    ("upper", 0): ("change_case", _BIT["islower"]), ("lower", 0): ("change_case", _BIT["isupper"]),
    **{(test, 0): ("all_in_class", bit) for test, bit in _BIT.items()},
    **{(test, 0): ("is_cased", _BIT[test]) for test in ("islower", "isupper")},
}  # fmt: skip
_CONSTRUCTORS = (Just, Left, Right)
# Python blurs these types with others: a character is a string, and an int will do for a float.
_COERCIONS: dict[Type, str] = {
    STRING: "w.as_sequence(m, {})",
    CHAR: "w.as_character({})",
    DOUBLE: "r.float_(m, {})",
}


def lower(function: Function, type: Type) -> str:
    """The source of `entry(m, arguments)`, which applies the function to words in memory."""
    parameters, result = signature(type)
    module = Module(_call)
    texts = [position for position, parameter in enumerate(parameters) if parameter == STRING]
    entry = Body(module, function).as_entry(texts, _COERCIONS.get(result, "{}"))
    return "\n".join([*module.definitions, entry])


def _call(body: Body, node: ast.Call) -> str:
    function = body.resolve(node.func)
    if node.keywords:
        raise Unsupported(ast.unparse(node))
    match node.func, node.args:
        case ast.Attribute(items, "index" | "count" as method), [element] if function is None:
            return body.run(method, *body.sought(items, element))
        case ast.Attribute(owner, method), given if function is None:
            if (method, len(given)) in _METHODS:
                routine, *defaults = _METHODS[method, len(given)]
                return body.run(routine, *map(body.value, [owner, *given]), *defaults)
        case ast.Name(), given if function is None:
            for operand in [body.value(argument) for argument in given]:
                body.emit(f"w.push(m, {operand})")
            return body.let(f"w.call(m, {body.value(node.func)}, {len(given)})")
        case _, [iterable] if function in (sum, any, all, min, max):
            return _reduction(body, function, iterable)
        case _, [_, _, *_] if function in (min, max):
            best, *rest = [body.let(body.value(argument)) for argument in node.args]
            for operand in rest:
                body.emit(f"if {_beats(function, operand, best)}: {best} = {operand}")
            return best
        case _, [argument] if function in _ROUTINES:
            return body.run(_ROUTINES[function], body.value(argument))
        case _, given if len(given) == REAL_FUNCTIONS.get(function):
            operands = ", ".join(f"w.as_float({body.value(each)})" for each in given)
            return body.let(f"w.double(m, math.{function.__name__}({operands}))")
        case _, [field] if function in _CONSTRUCTORS:
            return body.pack([(str(function.tag), False), (body.value(field), False)])
        case _, [value, kind] if function is isinstance and body.resolve(kind) in _CONSTRUCTORS:
            tag = body.run("item", body.value(value), "0")
            return body.let(f"int({tag} == {body.resolve(kind).tag})")
        case _ if function in (range, zip, enumerate, reversed):
            return body.gather(node)
        case _, given if inspect.isfunction(function):
            if function.__code__.co_argcount == len(given):
                operands = ", ".join(["m", *map(body.value, given)])
                return body.let(f"{body.module.name_of(function)}({operands})")
    raise Unsupported(ast.unparse(node))


def _beats(function: object, challenger: str, holder: str) -> str:
    return f"w.compare({challenger}, {holder}) {'<' if function is min else '>'} 0"


def _reduction(body: Body, function: object, iterable: ast.expr) -> str:
    result = body.let("1" if function is all else "0")
    if function is sum:
        body.for_each(iterable, lambda x: body.emit(f"{result} = r.add_to_sum(m, {result}, {x})"))
    elif function in (any, all):
        # A list is built whole, failures included, before it is looked at.
        eager = isinstance(iterable, ast.ListComp)
        body.for_each(
            ast.List([ast.Starred(iterable)]) if eager else iterable,
            lambda x: body.emit(f"{result} = int(w.truth({x}))"),
            until=f"{result} == {int(function is any)}",
        )
    else:
        seen = body.let("False")
        improve = (
            f"if not {seen} or {_beats(function, '{0}', result)}: {result}, {seen} = {{0}}, True"
        )
        body.for_each(iterable, lambda x: body.emit(improve.format(x)))
        body.emit(f"if not {seen}: raise ValueError")
    return result
