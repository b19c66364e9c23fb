"""Python expressions as trees that are never changed in place.

A variable's name holds a `#` and a number until the function that it is in is finished. No two
binders share a name, so substitution captures nothing.
"""

import ast
import keyword
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)
JOIN = "join_characters"
"""Stands for `join` where each item is one character, until the function is finished."""
RECURSIVE = "recursive_call"
"""`RECURSIVE(lambda go, x: body, value)` stands for `go(value)`, until `go` can be given a def."""
DEEP = "deep_recursive_call"
"""The same, where the calls may nest deeper than Python's stack allows."""
_COMPREHENSIONS = (ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp)


def rewrite(node: Node, rule: Callable[[Any], Any]) -> Node:
    """A copy with `rule` applied to every node, from the leaves up."""
    fields = {}
    for field, value in ast.iter_fields(node):
        if isinstance(value, list):
            value = [rewrite(item, rule) if isinstance(item, ast.AST) else item for item in value]
        elif isinstance(value, ast.AST):
            value = rewrite(value, rule)
        fields[field] = value
    rewritten: Node = rule(type(node)(**fields))
    return rewritten


def substitute(node: Node, values: Mapping[str, ast.expr]) -> Node:
    return rewrite(node, lambda n: values.get(n.id, n) if isinstance(n, ast.Name) else n)


def rename(node: Node, names: Mapping[str, str]) -> Node:
    """With other names for variables, where they are bound as well as where they are used."""

    def rule(part: ast.AST) -> ast.AST:
        match part:
            case ast.Name(name):
                part.id = names.get(name, name)
            case ast.arg(name):
                part.arg = names.get(name, name)
            case ast.FunctionDef(name=name):
                part.name = names.get(name, name)
            case ast.Global(declared):
                part.names = [names.get(name, name) for name in declared]
        return part

    return rewrite(node, rule)


def names_in(node: ast.AST) -> Iterator[str]:
    """Every occurrence of a name, the outermost first."""
    for part in ast.walk(node):
        if isinstance(part, ast.Name | ast.arg):
            yield part.id if isinstance(part, ast.Name) else part.arg
        elif isinstance(part, ast.FunctionDef) and "#" in part.name:
            yield part.name


def binders_in(node: ast.AST) -> Iterator[str]:
    """The names that parameters, loops and assignments bind, the outermost first."""
    for part in ast.walk(node):
        if isinstance(part, ast.arg):
            yield part.arg
        elif isinstance(part, ast.comprehension | ast.For):
            yield from names_in(part.target)
        elif isinstance(part, ast.Assign):
            yield from names_in(part.targets[0])


def fill(template: str, **parts: ast.expr) -> ast.expr:
    """The expression that a fixed piece of Python spells, with trees in place of its names."""
    return substitute(ast.parse(template, mode="eval").body, parts)


def is_identifier(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


def variable(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def constant(value: Any) -> ast.expr:
    if isinstance(value, int | float) and str(value).startswith("-"):
        return ast.UnaryOp(ast.USub(), ast.Constant(-value))
    return ast.Constant(value)


def call(function: ast.expr, *arguments: ast.expr) -> ast.expr:
    return ast.Call(function, list(arguments), [])


def function(parameters: Sequence[str], body: ast.expr) -> ast.Lambda:
    arguments = ast.arguments([], [ast.arg(name) for name in parameters], None, [], [], None, [])
    return ast.Lambda(arguments, body)


def define(name: str, arguments: ast.arguments, body: list[ast.stmt]) -> ast.FunctionDef:
    definition = ast.parse("def f(): pass").body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.name, definition.args, definition.body = name, arguments, body
    return definition


def assign(name: str, value: ast.expr) -> ast.stmt:
    if isinstance(value, ast.Lambda):
        return define(name, value.args, [ast.Return(value.body)])
    return ast.Assign([ast.Name(name, ast.Store())], value)


def parameters_of(node: ast.Lambda | ast.FunctionDef) -> list[str]:
    return [parameter.arg for parameter in node.args.args]


def is_trivial(node: ast.expr) -> bool:
    """Whether the expression is short, takes no time and cannot fail."""
    match node:
        case ast.Name() | ast.Constant() | ast.List([]) | ast.UnaryOp(operand=ast.Constant()):
            return True
    return False


def is_loop(node: ast.AST) -> bool:
    return isinstance(node, _COMPREHENSIONS)


def count_uses(name: str, node: ast.AST) -> int:
    return sum(isinstance(part, ast.Name) and part.id == name for part in ast.walk(node))


def most_uses(name: str, node: ast.AST) -> int:
    """How often the variable occurs on the one way through the conditionals that has it most."""
    if isinstance(node, ast.IfExp):
        either = max(most_uses(name, node.body), most_uses(name, node.orelse))
        return most_uses(name, node.test) + either
    if isinstance(node, ast.Name):
        return int(node.id == name)
    return sum(most_uses(name, part) for part in ast.iter_child_nodes(node))


def surely_uses(name: str, node: ast.AST) -> bool:
    """Whether evaluating the expression always evaluates the variable."""
    parts: Sequence[ast.AST]
    match node:
        case ast.Name(found):
            return found == name
        case ast.IfExp(test, yes, no):
            return surely_uses(name, test) or (surely_uses(name, yes) and surely_uses(name, no))
        case ast.Lambda():
            parts = []
        case ast.BoolOp(values=[first, *_]):
            parts = [first]
        case ast.Compare(left, comparators=[right, *_]):
            parts = [left, right]
        case ast.Call(ast.Lambda(body=body), arguments):
            parts = [body, *arguments]
        case _ if isinstance(node, _COMPREHENSIONS):
            parts = [node.generators[0].iter]
        case _:
            parts = list(ast.iter_child_nodes(node))
    return True in map(surely_uses, [name] * len(parts), parts)


def may_repeat(name: str, node: ast.AST) -> bool:
    """Whether the variable is used where it could be evaluated many times."""
    for part in ast.walk(node):
        once = count_uses(name, part.generators[0].iter) if isinstance(part, _COMPREHENSIONS) else 0
        if isinstance(part, (ast.Lambda, *_COMPREHENSIONS)) and count_uses(name, part) > once:
            return True
    return False
