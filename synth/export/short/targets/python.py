"""Printing a tree as a Python function. Guards become statements, and repeated work a variable."""

import ast
import keyword
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from textwrap import indent
from unicodedata import normalize

from synth.errors import InputError
from synth.export.short.targets import numeral, template
from synth.export.short.targets.python_templates import HELPERS, IMPORTS, TEMPLATES, preamble
from synth.export.short.tree import Node, Tree, hoisted, is_a, nodes, op

Examples = Sequence[tuple[tuple[str, ...], str]]

_DOCTESTS = 20
_LONG = 48
"""A longer argument gets a line of its own."""
_BUILTINS = "abs bytes dict float format int isinstance len list max min sorted str sum ValueError"
_RESERVED = {*IMPORTS, *HELPERS, *keyword.kwlist, *_BUILTINS.split()}
_VARIABLES = {
    "match": "fits",
    "date": "strptime in_century to_zone from_zone add_seconds addMonths floor_time from_unix",
    "number": "number fromIntegral + - multiply / abs negate round_down round_up round_to to_unix",
    "count": "length length[] occurrences part whole div mod",
    "value": "json_value",
    "position": "indexOf token_start token_end",
    "parts": "words splitOn find_all split_at each sort[] nub[] reverse[] slice_to[] slice_from[]",
}
_OPPOSITES: dict[type, type[ast.cmpop]] = {
    ast.Eq: ast.NotEq,
    ast.Lt: ast.GtE,
    ast.LtE: ast.Gt,
    ast.In: ast.NotIn,
}
_HINTS = {each: name for name, operations in _VARIABLES.items() for each in operations.split()}


def check_name(name: str) -> None:
    if not name.isidentifier() or name in _RESERVED or name != normalize("NFKC", name):
        raise InputError(f"{name!r} cannot be the name of the Python function")


def module(tree: Tree, name: str, columns: Sequence[str], examples: Examples) -> str:
    printer = _Printer(tree, columns)
    body = printer.block(tree, "return ", printer.parameters)
    code = _function(name, printer.parameters.values(), examples, body)
    return f"{preamble(code)}\n\n\n{code}".lstrip()


def around(general: str, name: str, columns: Sequence[str], examples: Examples) -> str:
    """A general export of `name`, behind a function with the columns' names and the doctest."""
    inner = f"_general_{name}"
    parameters = _Printer("", columns).parameters.values()
    body = [f"return {inner}({', '.join(parameters)})"]
    renamed = re.sub(rf"^def {name}\(", f"def {inner}(", general, count=1, flags=re.MULTILINE)
    return f"{renamed}\n\n{_function(name, parameters, examples, body)}"


def _function(name: str, parameters: Iterable[str], examples: Examples, body: list[str]) -> str:
    doctest = "".join(
        f">>> assert {name}({', '.join(map(repr, cells))}) == {output!r}\n"
        for cells, output in examples[:_DOCTESTS]
    )
    escaped = doctest.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    lines = [f'"""\n{escaped}"""', *body] if doctest else body
    return f"def {name}({', '.join(parameters)}):\n" + _indented(lines)[0] + "\n"


def _indented(lines: list[str]) -> list[str]:
    return [indent("\n".join(lines), "    ")]


def _constant(value: Tree) -> str:
    if isinstance(value, Fraction):
        return f"Decimal('{numeral(value)}')" if value.denominator > 1 else str(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_constant(k)}: {_constant(v)}" for k, v in value.items()) + "}"
    return repr(list(value) if isinstance(value, tuple) else value)


def _tidied(source: str) -> str:
    """Without needless parentheses, and with patterns as raw strings."""
    tree, raw = ast.parse(source, mode="eval"), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("re."):
            for index, argument in enumerate(node.args):
                text = argument.value if isinstance(argument, ast.Constant) else None
                if isinstance(text, str) and "\\" in text and text.isprintable():
                    raw.append((node, index, text))
    for node, index, text in raw:
        quotes = [quote for quote in "'\"" if quote not in text]
        if quotes and not text.endswith("\\"):
            node.args[index] = ast.Name(f"r{quotes[0]}{text}{quotes[0]}")
    return ast.unparse(tree)


def _negated(source: str) -> str:
    match ast.parse(source, mode="eval").body:
        case ast.UnaryOp(ast.Not(), operand):
            return _tidied(ast.unparse(operand))
        case ast.Compare(left, [operator], right):
            return _tidied(ast.unparse(ast.Compare(left, [_OPPOSITES[type(operator)]()], right)))
    return _tidied(f"not ({source})")


def _interpolated(pieces: list[str]) -> str | None:
    """An f-string, if no piece would need a quote or a backslash inside its braces."""
    values: list[ast.expr] = []
    for piece in pieces:
        match value := ast.parse(piece, mode="eval").body:
            case ast.Constant():
                values.append(value)
                continue
            case ast.Call(ast.Name("str"), [inner]):
                field = ast.FormattedValue(inner, -1)
            case ast.Call(ast.Name("format"), [inner, ast.Constant(str(layout))]) if re.fullmatch(
                r"[\w%,.:/ -]+", layout
            ):
                field = ast.FormattedValue(inner, -1, ast.JoinedStr([ast.Constant(layout)]))
            case _:
                field = ast.FormattedValue(value, -1)
        if re.search(r"['\"\\]", ast.unparse(field.value)):
            return None
        values.append(field)
    return ast.unparse(ast.JoinedStr(values))


class _Printer:
    """A scope maps the trees that are already computed to their variables."""

    def __init__(self, tree: Tree, columns: Sequence[str]) -> None:
        self._taken = set(_RESERVED)
        self._uses = Counter[Node]()
        self._count(tree)
        self.parameters = {op.column(at): self._fresh(name) for at, name in enumerate(columns)}

    def _count(self, tree: Tree) -> None:
        conditions, value = hoisted(tree)
        for each in [*conditions, value]:
            if isinstance(each, Node):
                self._uses[each] += 1
                for argument in each.arguments if self._uses[each] == 1 else ():
                    self._count(argument)

    def _fresh(self, hint: str) -> str:
        legal = [c if f"_{c}".isidentifier() else " " for c in normalize("NFKC", hint.lower())]
        stem = "_".join("".join(legal).replace("_", " ").split())
        stem = stem if stem.isidentifier() else f"column_{stem}".rstrip("_")
        name, count = stem + "_" * (stem in _RESERVED), 1
        while name in self._taken:
            name = f"{stem}{(count := count + 1)}"
        self._taken.add(name)
        return name

    def block(self, tree: Tree, sink: str, outer: dict[Node, str]) -> list[str]:
        """Statements that end by putting the tree's value after `sink`."""
        scope, lines = dict(outer), list[str]()
        conditions, value = hoisted(tree)
        for condition in conditions:
            if op.passed(condition) not in scope:
                test = _negated(self._source(condition, scope, lines, walrus=True))
                cells = [f"{{{scope[x]}!r}}" for x in self.parameters if x in nodes(condition)]
                message = (
                    f"f'unexpected form: {', '.join(cells)}'" if cells else "'unexpected form'"
                )
                lines += [f"if {test}:", f"    raise ValueError({message})"]
                scope[op.passed(condition)] = ""
        if is_a(value, "iF") and value not in scope:
            return lines + self._branches(value, sink, scope)
        result = self._source(value, scope, lines)
        return [*lines, sink + result]

    def _branches(self, node: Node, sink: str, scope: dict[Node, str]) -> list[str]:
        condition, yes, no = node.arguments
        lines: list[str] = []
        test = self._source(condition, scope, lines, walrus=True)
        first = self.block(yes, sink, scope | {op.passed(condition): ""})
        second = self.block(no, sink, scope)
        if len(first) == len(second) == 1 and len(first[0] + test + second[0]) < 2 * _LONG:
            values = [each[0].removeprefix(sink) for each in (first, second)]
            return [*lines, sink + _tidied(f"({values[0]}) if ({test}) else ({values[1]})")]
        lines += [f"if {test}:", *_indented(first)]
        if sink == "return ":
            return lines + second
        if is_a(no, "iF") and second[0].startswith("if "):
            return [*lines, "el" + second[0], *second[1:]]
        return [*lines, "else:", *_indented(second)]

    def _source(
        self, tree: Tree, scope: dict[Node, str], lines: list[str], walrus: bool = False
    ) -> str:
        """An expression, which may need statements that it adds to `lines`."""
        if not isinstance(tree, Node):
            return _constant(tree)
        if tree in scope:
            return scope[tree]
        if tree.operation == "iF":
            name = self._fresh(self._hint(tree))
            lines += self._branches(tree, f"{name} = ", scope)
            return scope.setdefault(tree, name)
        if is_a(tree, "each", "select"):
            source = self._comprehension(tree, scope, lines)
        else:
            source = self._filled(tree, scope, lines)
        if self._uses[tree] == 1 or is_a(tree, "avoids") or len(source) < _LONG // 3:
            return source
        if walrus and tree.operation == "fits":
            return f"({scope.setdefault(tree, self._fresh('match'))} := {source})"
        return self._named(tree, source, scope, lines)

    def _named(self, tree: Node, source: str, scope: dict[Node, str], lines: list[str]) -> str:
        lines.append(f"{scope.setdefault(tree, self._fresh(self._hint(tree)))} = {source}")
        return scope[tree]

    def _hint(self, tree: Tree) -> str:
        if is_a(tree, "iF", "guard"):
            return self._hint(tree.arguments[1])
        return _HINTS.get(tree.operation, "text") if isinstance(tree, Node) else "text"

    def _filled(self, node: Node, scope: dict[Node, str], lines: list[str]) -> str:
        text, arguments = template(TEMPLATES, node) or ("", ())
        sources = []
        for index, argument in enumerate(arguments):
            source = self._source(argument, scope, lines)
            is_worth_a_line = len(source) > _LONG or text.count(f"{{{index}}}") > 1
            if isinstance(argument, Node) and argument not in scope and is_worth_a_line:
                source = self._named(argument, source, scope, lines)
            sources.append(source)
        interpolated = node.operation == "concatenate" and _interpolated(sources)
        return interpolated or _tidied(text.format(*[f"({each})" for each in sources]))

    def _comprehension(self, node: Node, scope: dict[Node, str], lines: list[str]) -> str:
        variable, body, items = node.arguments
        source, item = self._source(items, scope, lines), self._fresh("part")
        block = self.block(body, "return ", scope | {variable: item})
        result = block[0].removeprefix("return ")
        if len(block) > 1:
            function = self._fresh("convert" if node.operation == "each" else "is_kept")
            lines += [f"def {function}({item}):", *_indented(block)]
            result = f"{function}({item})"
        if node.operation == "select":
            return _tidied(f"[{item} for {item} in ({source}) if ({result})]")
        return _tidied(f"[({result}) for {item} in ({source})]")
