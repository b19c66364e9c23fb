"""From Python on words to LLVM's assembly language. The code means the same if Python runs it.

A value is an `int` or `bool` that fits a word, a `float`, a struct, an array, or a tuple of these.
Types come from the annotations of functions and structs; a parameter with none is an `int`.
Statements are assignment, `if`, `while`, `for` over a `range`, `return` and `raise`. An exception
carries nothing, and only an entry point catches it: a function returns its results and a flag.
"""

from __future__ import annotations

import ast
import builtins
import inspect
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import count
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from synth.enumerator.native import intrinsics
from synth.enumerator.native.intrinsics import (
    INLINED,
    INSTRUCTIONS,
    SHARED,
    load,
    quotient,
    store,
    to_bits,
)
from synth.enumerator.native.layout import FAILED
from synth.enumerator.native.sources import definition_of
from synth.enumerator.native.structs import Field

Function = Callable[..., Any]

_ON_WORDS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.LShift: "shl", ast.RShift: "ashr",
    ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor",
}  # fmt: skip
_ON_FLOATS = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_PREDICATES = {  # on words, and on floats
    ast.Eq: ("eq", "oeq"), ast.NotEq: ("ne", "une"), ast.Lt: ("slt", "olt"),
    ast.LtE: ("sle", "ole"), ast.Gt: ("sgt", "ogt"), ast.GtE: ("sge", "oge"),
}  # fmt: skip
_ROUNDINGS: dict[object, str] = {math.floor: "floor", math.ceil: "ceil", round: "rint"}


class Value(NamedTuple):
    text: str
    type: Any = int

    def __str__(self) -> str:
        return f"{_llvm(self.type)} {self.text}"


class Signature(NamedTuple):
    symbol: str
    parameters: dict[str, Any]
    results: Sequence[Any]

    @property
    def given(self) -> list[Value]:
        return [Value(f"%p.{name}", type) for name, type in self.parameters.items()]

    @property
    def returned(self) -> str:
        return "{" + ", ".join([*map(_llvm, self.results), "i1"]) + "}"


def translate(entries: Mapping[str, Function], is_primitive: bool = False) -> str:
    """A module with a C function of words for each symbol. One that raises gives FAILED.

    The kernels' module also defines the `shared` functions. A primitive's calls those, and has the
    other routines marked to be inlined.
    """
    module = _Module(is_primitive)
    for function in () if is_primitive else SHARED:
        module.include(function)
    for symbol, function in entries.items():
        callee = module.include(function, inlined=True)
        result = f"extractvalue {callee.returned} %r, 0" if callee.results else "add i64 0, 0"
        words = ", ".join(map(str, callee.given))
        module.lines += [
            f"define i64 @{symbol}({words}) nounwind {{",
            f"%r = call {callee.returned} {callee.symbol}({words})",
            f"%raised = extractvalue {callee.returned} %r, {len(callee.results)}",
            f"%result = {result}",
            f"%word = select i1 %raised, i64 {FAILED}, i64 %result",
            "ret i64 %word }",
        ]
    return "\n".join(module.lines)


class _Module:
    def __init__(self, is_primitive: bool) -> None:
        self._is_primitive = is_primitive
        self.lines = [*intrinsics.DECLARATIONS]
        self.raising: set[Function] = set()
        self._signatures: dict[Function, Signature] = {}
        self._tables: dict[bytes, str] = {}

    def include(self, function: Function, inlined: bool = False) -> Signature:
        """Translate a function, once. One that is recursive must not raise."""
        if function in self._signatures:
            return self._signatures[function]
        is_shared = function in SHARED
        symbol = f"@{function.__name__}.{'shared' if is_shared else len(self._signatures)}"
        signature = self._signatures[function] = Signature(symbol, *_types_of(function))
        header = f"{signature.returned} {symbol}({', '.join(map(str, signature.given))}) nounwind"
        if is_shared and self._is_primitive:
            self.raising.add(function)
            self.lines.append(f"declare {header}")
        else:
            body = _Body(self, function, signature).translated()
            is_routine = self._is_primitive and function.__module__ is not None  # not generated
            inlined |= is_routine or function in INLINED
            linkage, attribute = "internal" * (not is_shared), "alwaysinline" * inlined
            self.lines += [f"define {linkage} {header} {attribute} {{", *body, "}"]
        return signature

    def table(self, contents: bytes) -> str:
        if contents not in self._tables:
            name = self._tables[contents] = f"@table.{len(self._tables)}"
            items = ", ".join(f"i8 {byte}" for byte in contents)
            self.lines.append(f"{name} = private constant [{len(contents)} x i8] [{items}]")
        return self._tables[contents]


class _Body:
    """Translates one function. Each variable has a slot on the stack, which LLVM optimises away."""

    def __init__(self, module: _Module, function: Function, signature: Signature) -> None:
        self._module = module
        self._function = function
        self._signature = signature
        self._locals = set(function.__code__.co_varnames)
        self._types: dict[str, Any] = {}
        self._lines: list[str] = []
        self._serials = count()
        self._loops: list[tuple[str, str]] = []
        """Where `continue` and `break` go."""

    def translated(self) -> list[str]:
        signature = self._signature
        for name, value in zip(signature.parameters, signature.given, strict=True):
            self._set(name, value)
        definition = definition_of(self._function)
        assert definition
        self._statements(definition.body)
        zeros = [str(_constant(0.0 if type is float else 0)) for type in signature.results]
        return [
            *[f"%v.{name} = alloca i64" for name in self._types],
            *self._lines,
            f"ret {signature.returned} zeroinitializer",
            f"raise: ret {signature.returned} {{{', '.join([*zeros, 'i1 1'])}}}",
        ]

    # Writing code

    def _let(self, code: str, type: Any = int) -> Value:
        self._lines.append(f"{(name := f'%t{next(self._serials)}')} = {code}")
        return Value(name, type)

    def _labels(self, number: int) -> Iterator[str]:
        return (f"l{next(self._serials)}" for _ in range(number))

    def _jump(self, target: str, following: str | None = None) -> None:
        """End a block, and start another. One without a name cannot be reached."""
        self._lines.append(f"br label %{target}\n{following or next(self._labels(1))}:")

    def _set(self, name: str, value: Value) -> None:
        if _llvm(self._types.get(name, value.type)) != _llvm(value.type):
            raise TypeError(f"{name} changes its type in {self._function.__name__}")
        self._types[name] = value.type
        self._lines.append(f"store {value}, ptr %v.{name}")

    def _get(self, name: str) -> Value:
        type = self._types.setdefault(name, int)
        return self._let(f"load {_llvm(type)}, ptr %v.{name}", type)

    # Statements

    def _statements(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(ast.Constant()) | ast.Pass():
                pass
            case ast.Expr(value):
                self._values(value)
            case ast.Assign(targets, value):
                values = self._values(value)
                for target in targets:
                    parts = target.elts if isinstance(target, ast.Tuple) else [target]
                    for part, each in zip(parts, values, strict=True):
                        self._assign(part, each)
            case ast.AugAssign(target, operator, value):
                self._assign(target, self._value(ast.BinOp(target, operator, value)))
            case ast.Return(value):
                self._return(self._values(value) if value else [])
            case ast.Raise():
                self._module.raising.add(self._function)
                self._jump("raise")
            case ast.Continue() | ast.Break():
                self._jump(self._loops[-1][isinstance(node, ast.Break)])
            case ast.If(test, body, otherwise):
                self._if(test, lambda: self._statements(body), lambda: self._statements(otherwise))
            case ast.While(test, body, []):
                self._loop(test, lambda: self._statements(body))
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), bounds), body, []):
                self._for(name, bounds, body)
            case _:
                raise NotImplementedError(ast.unparse(node))

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self._set(target.id, value)
        else:
            self._call(store, [self._address(target)[0], value])

    def _return(self, values: Sequence[Value]) -> None:
        returned, result = self._signature.returned, "zeroinitializer"
        for place, (value, type) in enumerate(zip(values, self._signature.results, strict=True)):
            insertion = f"insertvalue {returned} {result}, {self._as(type, value)}, {place}"
            result = self._let(insertion).text
        self._lines.append(f"ret {returned} {result}\n{next(self._labels(1))}:")

    def _if(self, test: ast.expr, yes: Callable[[], None], no: Callable[[], None]) -> None:
        then, otherwise, end = self._labels(3)
        self._branch(test, then, otherwise, then)
        yes()
        self._jump(end, otherwise)
        no()
        self._jump(end, end)

    def _loop(self, test: ast.expr, body: Callable[[], None]) -> None:
        top, inside, end = self._labels(3)
        self._jump(top, top)
        self._branch(test, inside, end, inside)
        self._loops.append((top, end))
        body()
        self._loops.pop()
        self._jump(top, end)

    def _for(self, name: str, bounds: Sequence[ast.expr], body: Sequence[ast.stmt]) -> None:
        """The step is positive, unless it is written with a minus sign."""
        values = [*map(self._value, bounds)]
        start, stop, step = [*[Value("0")] * (len(values) == 1), *values, Value("1")][:3]
        counter, limit = self._temporary(start), self._temporary(stop)
        falls = len(bounds) == 3 and isinstance(bounds[2], ast.UnaryOp)

        def turn() -> None:
            self._set(name, now := self._value(counter))
            self._assign(counter, self._arithmetic(ast.Add, now, step))
            self._statements(body)

        self._loop(ast.Compare(counter, [ast.Gt() if falls else ast.Lt()], [limit]), turn)

    def _temporary(self, value: Value | None = None) -> ast.Name:
        self._locals.add(name := str(next(self._serials)))
        if value:
            self._set(name, value)
        return ast.Name(name)

    # Conditions

    def _branch(self, test: ast.expr, yes: str, no: str, following: str) -> None:
        """Go to `yes` or `no`, and start the block `following`."""
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                self._branch(operand, no, yes, following)
            case ast.BoolOp(operator, [*firsts, last]):
                for operand in firsts:
                    (rest,) = self._labels(1)
                    targets = (rest, no) if isinstance(operator, ast.And) else (yes, rest)
                    self._branch(operand, *targets, rest)
                self._branch(last, yes, no, following)
            case _:
                truth = self._truth(test)
                self._lines.append(f"br i1 {truth}, label %{yes}, label %{no}\n{following}:")

    def _truth(self, node: ast.expr) -> str:
        """An `i1`. All the operands of a chain of comparisons are evaluated."""
        if not isinstance(node, ast.Compare):
            return self._compare(ast.NotEq, self._value(node), Value("0"))
        operands = [*map(self._value, [node.left, *node.comparators])]
        links = map(self._compare, map(type, node.ops), operands, operands[1:])
        return reduce(lambda left, right: self._let(f"and i1 {left}, {right}").text, links)

    def _compare(self, operator: type[ast.cmpop], left: Value, right: Value) -> str:
        left, right = self._alike(left, right)
        on_words, on_floats = _PREDICATES[operator]
        instruction = f"fcmp {on_floats}" if left.type is float else f"icmp {on_words}"
        return self._let(f"{instruction} {left}, {right.text}").text

    # Expressions

    def _values(self, node: ast.expr) -> Sequence[Value]:
        """The parts of a tuple, or the results of a call, of which there may be none."""
        match node:
            case ast.Tuple(elements):
                return [*map(self._value, elements)]
            case ast.Call(function, arguments, []):
                return self._call(self._resolve(function), [*map(self._value, arguments)])
        return [self._value(node)]

    def _value(self, node: ast.expr) -> Value:
        if isinstance(known := self._resolve(node), int | float):
            return _constant(known)
        match node:
            case ast.Name(name) if name in self._locals:
                return self._get(name)
            case ast.Call():
                (result,) = self._values(node)
                return result
            case ast.Subscript(ast.Call() as call, ast.Constant(int(place))):
                return self._values(call)[place]
            case ast.Subscript(table, index) if isinstance(items := self._resolve(table), bytes):
                start = self._module.table(items)
                pointer = self._let(f"getelementptr i8, ptr {start}, {self._value(index)}").text
                return self._let(f"zext i8 {self._let(f'load i8, ptr {pointer}').text} to i64")
            case ast.Attribute() | ast.Subscript():
                address, is_inline = self._address(node)
                return address if is_inline else Value(self._load(address).text, address.type)
            case ast.BinOp(left, operator, right):
                return self._arithmetic(type(operator), self._value(left), self._value(right))
            case ast.UnaryOp(ast.USub(), operand):
                return self._arithmetic(ast.Mult, Value("-1"), self._value(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return self._arithmetic(ast.BitXor, Value("-1"), self._value(operand))
            case ast.UnaryOp(ast.Not(), operand):
                return self._let(f"select i1 {self._truth(operand)}, i64 0, i64 1")
            case ast.Compare():
                return self._let(f"zext i1 {self._truth(node)} to i64")
            case ast.BoolOp(operator, [first, *rest]):
                left = self._temporary(self._value(first))
                right = ast.BoolOp(operator, rest) if len(rest) > 1 else rest[0]
                yes, no = (right, left) if isinstance(operator, ast.And) else (left, right)
                return self._value(ast.IfExp(left, yes, no))
            case ast.IfExp(test, yes, no):
                chosen = self._temporary()
                self._if(
                    test,
                    lambda: self._assign(chosen, self._value(yes)),
                    lambda: self._assign(chosen, self._value(no)),
                )
                return self._value(chosen)
        raise NotImplementedError(ast.unparse(node))

    def _resolve(self, node: ast.expr) -> Any:
        """What a literal, a global name or an attribute of one stands for; else None."""
        match node:
            case ast.Constant(constant):
                return constant
            case ast.Name(name) if name not in self._locals:
                return self._function.__globals__.get(name, vars(builtins).get(name))
            case ast.Attribute(owner, name) if (found := self._resolve(owner)) is not None:
                return getattr(found, name)
        return None

    def _address(self, node: ast.expr) -> tuple[Value, bool]:
        """Of a field or an item, with its type; and whether it is an inline array."""
        assert isinstance(node, ast.Attribute | ast.Subscript)
        owner = self._value(node.value)
        if isinstance(node, ast.Subscript):
            offset, type, is_inline = self._value(node.slice), owner.type.ITEM, False
        else:
            field: Field = inspect.getattr_static(owner.type, node.attr)
            offset, type, is_inline = _constant(field.offset), field.type, field.is_inline
        return self._let(f"add {owner}, {offset.text}", type), is_inline

    def _load(self, address: Value) -> Value:
        return self._call(load, [address])[0]

    def _as(self, type: Any, value: Value) -> Value:
        if (type is float) == (value.type is float):
            return Value(value.text, type)
        conversion = "sitofp" if type is float else "fptosi"
        return self._let(f"{conversion} {value} to {_llvm(type)}", type)

    def _alike(self, left: Value, right: Value) -> tuple[Value, Value]:
        type = float if float in (left.type, right.type) else int
        return self._as(type, left), self._as(type, right)

    def _arithmetic(self, operator: type[ast.operator], left: Value, right: Value) -> Value:
        left, right = self._alike(self._as(float, left) if operator is ast.Div else left, right)
        if operator in (ast.FloorDiv, ast.Mod) and left.type is int:
            return self._call(_divmod, [left, right])[operator is ast.Mod]
        instruction = (_ON_FLOATS if left.type is float else _ON_WORDS)[operator]
        return self._let(f"{instruction} {left}, {right.text}", left.type)

    # Calls

    def _call(self, function: Any, arguments: Sequence[Value]) -> Sequence[Value]:
        if function in INSTRUCTIONS:
            name = f"%t{next(self._serials)}"
            code = INSTRUCTIONS[function].format(*[each.text for each in arguments], t=name)
            self._lines += code.split("; ")
            return [Value(name, type) for type in _types_of(function)[1]]
        if function is divmod:
            return self._call(_divmod, arguments)
        if not inspect.isfunction(function):
            return [self._builtin(function, *arguments)]
        callee = self._module.include(function)
        pairs = zip(callee.parameters.values(), arguments, strict=True)
        operands = ", ".join([str(self._as(*pair)) for pair in pairs])
        returned = self._let(f"call {callee.returned} {callee.symbol}({operands})")
        part = f"extractvalue {callee.returned} {returned.text}, "
        if function in self._module.raising:
            self._module.raising.add(self._function)
            raised, (rest,) = self._let(f"{part}{len(callee.results)}"), self._labels(1)
            self._lines.append(f"br i1 {raised.text}, label %raise, label %{rest}\n{rest}:")
        return [self._let(f"{part}{place}", type) for place, type in enumerate(callee.results)]

    def _builtin(self, function: Any, first: Value, *rest: Value) -> Value:
        """A conversion to a number, a struct or an array; `abs`, `min` or `max`; or from `math`."""
        if isinstance(function, type) and function is not bool:
            return self._as(function, first)
        if function in (min, max):
            for other in rest:
                first, other = self._alike(first, other)
                beats = self._compare(ast.Lt if function is min else ast.Gt, other, first)
                first = self._let(f"select i1 {beats}, {other}, {first}", first.type)
            return first
        if function is abs and first.type is float:
            return self._let(f"call double @llvm.fabs.f64({first})", float)
        if function is abs:
            return self._builtin(max, first, self._arithmetic(ast.Sub, Value("0"), first))
        if function in _ROUNDINGS:
            rounded = self._let(f"call double @llvm.{_ROUNDINGS[function]}.f64({first})", float)
            return self._as(int, rounded)
        if function in intrinsics.REAL_FUNCTIONS:
            operands = ", ".join(map(str, [first, *rest]))
            return self._let(f"call double @{function.__name__}({operands})", float)
        raise NotImplementedError(f"{function} in {self._function.__name__}")


def _divmod(a: int, b: int) -> tuple[int, int]:
    if b == 0:
        raise ZeroDivisionError
    whole = quotient(a, b)
    rest = a - whole * b
    if rest != 0 and (rest < 0) != (b < 0):
        return whole - 1, rest + b
    return whole, rest


def _llvm(type: Any) -> str:
    return "double" if type is float else "i64"


def _constant(number: float) -> Value:
    if isinstance(number, float):
        return Value(f"0x{to_bits(number) % 2**64:016X}", float)
    return Value(str(int(number)))


@lru_cache(maxsize=256)
def _types_of(function: Function) -> tuple[dict[str, Any], Sequence[Any]]:
    """Of its parameters, and of its results."""
    hints, code = get_type_hints(function), function.__code__
    parameters = {name: hints.get(name, int) for name in code.co_varnames[: code.co_argcount]}
    result = hints.get("return", int)
    if get_origin(result) is tuple:
        return parameters, get_args(result)
    return parameters, [] if result is type(None) else [result]
