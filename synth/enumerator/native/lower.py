"""From a primitive's source to source for `translate`, in which every value is a word.

Each expression becomes a name or a literal, after statements that compute it by calls into
`runtime` and `methods` (as `r`) and `words` (as `w`). Whatever is not handled here raises
`Unsupported`, and the primitive then runs in Python.
"""

import ast
import builtins
import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from primitives.primitive import Primitive
from synth.enumerator.native import layout as at
from synth.enumerator.native.sources import definition_of

Function = Callable[..., Any]

_OPERATORS = {
    ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide",
    ast.FloorDiv: "floor_divide", ast.Mod: "modulo", ast.Pow: "power",
}  # fmt: skip
_ORDERINGS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


class Unsupported(Exception):
    pass


class Module:
    """The lowered forms of the functions that a primitive calls."""

    def __init__(self, lower_call: Callable[["Body", ast.Call], str]) -> None:
        self.lower_call = lower_call
        self.definitions: list[str] = []
        self._names: dict[Function, str | None] = {}

    def name_of(self, function: Function) -> str:
        if function not in self._names:
            self._names[function] = None
            definition = Body(self, function).as_helper(name := f"f{len(self._names)}")
            self.definitions.append(definition)
            self._names[function] = name
        if (known := self._names[function]) is None:
            raise Unsupported("recursion")
        return known


class Body:
    """Lowers one function's statements and expressions."""

    def __init__(self, module: Module, function: Function) -> None:
        if (tree := definition_of(function)) is None:
            raise Unsupported("not a plain function")
        self.module = module
        self._tree = tree
        self._globals = vars(builtins) | function.__globals__
        self._parameters = [parameter.arg for parameter in tree.args.args]
        self._texts: set[str] = set()
        self._result = "{}"
        self._locals = {name: f"v_{name}" for name in function.__code__.co_varnames}
        self._locals |= {name: f"v_{name}" for name in function.__code__.co_cellvars}
        self._lines: list[str] = []
        self._depth = 1
        self._serials = count()

    def as_helper(self, name: str) -> str:
        parameters = "".join(f", v_{parameter}" for parameter in self._parameters)
        return self._define(f"def {name}(m{parameters}):")

    def as_entry(self, texts: Iterable[int], result: str) -> str:
        """`texts` are the positions of string parameters. `result` is a pattern for each return."""
        self._texts, self._result = {self._parameters[position] for position in texts}, result
        for position, parameter in enumerate(self._parameters):
            self.emit(f"v_{parameter} = load(arguments + {position})")
        return self._define("def entry(m, arguments):")

    def _define(self, header: str) -> str:
        self._statements(self._tree.body)
        self.emit("raise TypeError")
        return "\n".join([header, *self._lines])

    # Writing code

    def emit(self, line: str) -> None:
        self._lines.append("    " * self._depth + line)

    def let(self, code: str) -> str:
        self.emit(f"{(name := f't{next(self._serials)}')} = {code}")
        return name

    def run(self, routine: str, *operands: str) -> str:
        return self.let(f"r.{routine}({', '.join(['m', *operands])})")

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.emit(f"{header}:")
        self._depth += 1
        self.emit("pass")
        yield
        self._depth -= 1

    def pack(self, parts: list[tuple[str, bool]]) -> str:
        """A new sequence of single words and, where the flag is set, spliced sequences."""
        sizes = [f"w.size({part})" if spliced else "1" for part, spliced in parts]
        total = self.let(" + ".join(["0", *sizes]))
        start = cursor = self.let(f"w.allocate(m, {total})")
        for (part, spliced), size in zip(parts, sizes, strict=True):
            copying = f"w.copy({cursor}, w.address({part}), {size})"
            self.emit(copying if spliced else f"store({cursor}, {part})")
            cursor = self.let(f"{cursor} + {size}")
        return self.let(f"w.sequence({start}, {total})")

    # Statements

    def _statements(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(ast.Constant()) | ast.Pass():
                pass
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [element])) if (
                name in self._locals and name not in self._parameters
            ):
                items, word = self._locals[name], self.value(element)
                self.emit(f"{items}, room_{items} = r.append(m, {items}, room_{items}, {word})")
            case ast.Expr(value):
                self.value(value)
            case ast.Return(ast.expr() as value):
                self.emit(f"return {self._result.format(self.value(value))}")
            case ast.Raise():
                self.emit("raise ValueError")
            case ast.Break() | ast.Continue():
                self.emit(ast.unparse(node))
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                words = [self.let(self.value(value)) for value in values]
                for target, word in zip(targets, words, strict=True):
                    self._assign(target, word)
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self.value(value))
            case ast.AugAssign(target, operator, value):
                self._assign(target, self.value(ast.BinOp(target, operator, value)))
            case ast.If(test, body, otherwise):
                with self.block(f"if {self.test(test)}"):
                    self._statements(body)
                with self.block("else"):
                    self._statements(otherwise)
            case ast.While(test, body, []):
                with self.block("while True"):
                    self.emit("w.tick(m)")
                    self.emit(f"if not {self.test(test)}: break")
                    self._statements(body)
            case ast.For(target, iterable, body, []):
                leaves = any(isinstance(each, ast.Break | ast.Return) for each in ast.walk(node))
                with self._loop(iterable, leaves) as piece:
                    self._assign(target, piece)
                    self._statements(body)
            case _:
                raise Unsupported(ast.unparse(node))

    def _assign(self, target: ast.expr, word: str | list[Any]) -> None:
        match target:
            case ast.Tuple(targets) if isinstance(word, list):
                for each, element in zip(targets, word, strict=True):
                    self._assign(each, element)
            case ast.Tuple(targets) if isinstance(word, str):
                self.emit(f"if r.len_(m, {word}) != {len(targets)}: raise ValueError")
                self._assign(target, [self.run("item", word, str(i)) for i in range(len(targets))])
            case ast.Name(name):
                local = self._locals[name]
                self.emit(f"{local}, room_{local} = {self._word(word)}, 0")
            case _:
                raise Unsupported(ast.unparse(target))

    # Loops. An element is a word or, from `zip` and `enumerate`, a list of elements.

    def _word(self, element: str | list[Any]) -> str:
        if isinstance(element, str):
            return element
        return self.pack([(self._word(part), False) for part in element])

    @contextmanager
    def _loop(self, iterable: ast.expr, leaves: bool) -> Iterator[str | list[Any]]:
        """One that never `leaves` early fails at once if its fuel cannot last."""
        length, element_at = self._indexed(iterable)
        if not leaves and isinstance(iterable, ast.Call) and self.resolve(iterable.func) is range:
            self.emit(f"w.afford(m, {length})")
        index = self.let("-1")
        self.emit("w.poll(m)")
        with self.block(f"while {index} + 1 < {length}"):
            self.emit(f"{index} += 1")
            yield element_at(index)

    def _indexed(self, node: ast.expr) -> tuple[str, Callable[[str], Any]]:
        function = self.resolve(node.func) if isinstance(node, ast.Call) else None
        arguments = node.args if isinstance(node, ast.Call) else []
        if function is range:
            bounds = [self.let(self.value(argument)) for argument in arguments]
            start, stop, step = ["0", *bounds, "1"] if len(bounds) == 1 else [*bounds, "1"][:3]

            def number(index: str) -> str:
                self.emit("w.tick(m)")
                return self.let(f"{start} + {index} * {step}")

            return self.run("span", start, stop, step), number
        if function in (enumerate, reversed) and len(arguments) == 1:
            length, inner = self._indexed(arguments[0])
            if function is enumerate:
                return length, lambda index: [index, inner(index)]
            return length, lambda index: inner(self.let(f"{length} - 1 - {index}"))
        if function is zip:
            lengths, inners = zip(*map(self._indexed, arguments), strict=True)
            shortest = self.let(f"min({', '.join(lengths)}, {lengths[0]})")
            return shortest, lambda index: [inner(index) for inner in inners]
        items = self.run("list_", self.value(node))
        return self.let(f"w.size({items})"), lambda i: self.let(f"load(w.address({items}) + {i})")

    def for_each(self, node: ast.expr, visit: Callable[[str], None], until: str = "False") -> None:
        """Emit `visit` for each element of a comprehension or iterable, until a test holds."""
        if not isinstance(node, ast.ListComp | ast.GeneratorExp):
            with self._loop(node, until != "False") as element:
                visit(self._word(element))
                self.emit(f"if {until}: break")
            return

        def clauses(remaining: list[ast.comprehension]) -> None:
            if not remaining:
                visit(self.value(node.elt))
                return
            with self._loop(remaining[0].iter, until != "False") as element:
                for name in ast.walk(remaining[0].target):
                    if isinstance(name, ast.Name):
                        self._locals[name.id] = f"t{next(self._serials)}"
                self._assign(remaining[0].target, element)
                for condition in remaining[0].ifs:
                    self.emit(f"if not {self.test(condition)}: continue")
                clauses(remaining[1:])
                self.emit(f"if {until}: break")

        outer = dict(self._locals)
        clauses(node.generators)
        self._locals = outer

    def gather(self, node: ast.expr) -> str:
        items, room = self.let("w.sequence(0, 0)"), self.let("0")
        append = f"{items}, {room} = r.append(m, {items}, {room}, "
        self.for_each(node, lambda element: self.emit(f"{append}{element})"))
        return items

    # Expressions

    def resolve(self, node: ast.expr) -> Any:
        """The object that a global name, or an attribute of a module, stands for."""
        match node:
            case ast.Name(name) if name not in self._locals:
                found = self._globals.get(name)
            case ast.Attribute(owner, name) if inspect.ismodule(module := self.resolve(owner)):
                found = getattr(module, name, None)
            case _:
                return None
        return found.function if isinstance(found, Primitive) else found

    def sought(self, items: ast.expr, element: ast.expr) -> tuple[str, str]:
        in_text = isinstance(items, ast.Name) and items.id in self._texts
        word = self.value(items)
        return word, self.run("sought", word, self.value(element), str(int(in_text)))

    def test(self, node: ast.expr) -> str:
        return self.let(f"w.truth({self.value(node)})")

    def value(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(constant):
                return self._constant(constant)
            case ast.Name(name) if name in self._locals:
                return self._locals[name]
            case ast.Name() | ast.Attribute() if (constant := self.resolve(node)) is not None:
                return self._constant(constant)
            case ast.Attribute(constructed, "value"):
                return self.run("item", self.value(constructed), "1")
            case ast.List(elements) | ast.Tuple(elements):
                return self.pack([self._part(element) for element in elements])
            case ast.ListComp() | ast.GeneratorExp():
                return self.gather(node)
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return self.run(_OPERATORS[type(operator)], self.value(left), self.value(right))
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
                return self._constant(-number)
            case ast.UnaryOp(ast.USub(), operand):
                return self.run("negate", self.value(operand))
            case ast.UnaryOp(ast.Not(), operand):
                return self.let(f"int(not {self.test(operand)})")
            case ast.BoolOp(operator, [first, *rest]):
                result = self.let(self.value(first))
                for operand in rest:
                    undecided = "" if isinstance(operator, ast.And) else "not "
                    with self.block(f"if {undecided}w.truth({result})"):
                        self.emit(f"{result} = {self.value(operand)}")
                return result
            case ast.IfExp(test, yes, no):
                result = self.let("0")
                for header, branch in (f"if {self.test(test)}", yes), ("else", no):
                    with self.block(header):
                        self.emit(f"{result} = {self.value(branch)}")
                return result
            case ast.Compare(left, [comparison], [right]):
                return self.let(f"int({self._comparison(left, comparison, right)})")
            case ast.Compare(left, comparisons, rights):
                links = zip([left, *rights], comparisons, rights, strict=False)
                pairs: list[ast.expr] = [ast.Compare(a, [link], [b]) for a, link, b in links]
                return self.value(ast.BoolOp(ast.And(), pairs))
            case ast.Subscript(items, ast.Slice(start, stop, None)):
                low = self.value(start) if start else "0"
                high = self.value(stop) if stop else str(at.LONGEST)
                return self.run("cut", self.value(items), low, high)
            case ast.Subscript(
                items, ast.Slice(None, None, ast.UnaryOp(ast.USub(), ast.Constant(1)))
            ):
                return self.run("reversed_", self.value(items))
            case ast.Subscript(items, index):
                return self.run("item", self.value(items), self.value(index))
            case ast.Call():
                return self.module.lower_call(self, node)
        raise Unsupported(ast.unparse(node))

    def _part(self, node: ast.expr) -> tuple[str, bool]:
        if isinstance(node, ast.Starred):
            return self.run("list_", self.value(node.value)), True
        return self.value(node), False

    def _constant(self, constant: object) -> str:
        match constant:
            case int() if abs(constant) < at.REFERENCE:
                return f"({int(constant)})"
            case float():
                return self.let(f"w.double(m, {constant!r})")
            case str() if len(constant) == 1:
                return f"({at.CHARACTER + ord(constant)})"
            case str() | tuple():
                return self.pack([(self._constant(element), False) for element in constant])
        raise Unsupported(repr(constant))

    def _comparison(self, left: ast.expr, comparison: ast.cmpop, right: ast.expr) -> str:
        if isinstance(comparison, ast.In | ast.NotIn):
            found = self.run("find", *self.sought(right, left), "0")
            return f"{found} {'>=' if isinstance(comparison, ast.In) else '<'} 0"
        operands = f"{self.value(left)}, {self.value(right)}"
        if isinstance(comparison, ast.Eq | ast.NotEq):
            return f"{'' if isinstance(comparison, ast.Eq) else 'not '}w.equal({operands})"
        if type(comparison) not in _ORDERINGS:
            raise Unsupported("is")
        return f"w.compare({operands}) {_ORDERINGS[type(comparison)]} 0"
