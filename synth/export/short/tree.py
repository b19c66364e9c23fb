"""The tree that exports are printed from, and its translation from a term.

A node applies an operation to subtrees. An operation is a shipped primitive, under its own name,
or one of the small core that `meaning.py` defines. A leaf is a variable or a plain Python constant.
Every operation fails if an argument does, but for the `LAZY` arguments.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from attrs import frozen

from primitives import SHIPPED
from primitives.primitive import Primitive
from synth.lang.core import Call, Core, Function, Let, Literal, Local, lower
from synth.lang.parse import scheme_of
from synth.lang.terms import Term, expand
from synth.lang.types import CHAR, DOUBLE, STRING, TCon, TVar, Type, is_list, parts, signature

Tree = Any
"""A Node or a constant."""

LAZY = {"iF": (1, 2), "otherwise": (0, 1), "unless_date": (1,), "each": (1,), "select": (1,)}
"""The arguments that are not evaluated exactly once on every row."""


class Unsupported(Exception):
    """No short form does the work of a step. The argument is the step's text, once it is known."""


@frozen(cache_hash=True)
class Node:
    operation: str
    arguments: tuple[Tree, ...]

    def __str__(self) -> str:
        """The operation and its constants, as in a printed rule."""
        constants = [each for each in self.arguments if isinstance(each, str | int)]
        shown = [f'"{each}"' if isinstance(each, str) else str(each) for each in constants]
        return " ".join([self.operation.removesuffix("[]"), *shown])


def call(operation: str, *arguments: Tree) -> Node:
    return Node(operation, arguments)


class _Builder:
    """`op.take(3, text)` is `call("take", 3, text)`."""

    def __getattr__(self, operation: str) -> Callable[..., Node]:
        return lambda *arguments: Node(operation, arguments)


op = _Builder()


def is_a(tree: Tree, *operations: str) -> bool:
    return isinstance(tree, Node) and tree.operation in operations


def nodes(tree: Tree) -> Iterator[Node]:
    if isinstance(tree, Node):
        yield tree
        for argument in tree.arguments:
            yield from nodes(argument)


def substituted(tree: Tree, old: Node, new: Tree) -> Tree:
    if not isinstance(tree, Node) or tree == old:
        return new if tree == old else tree
    return call(tree.operation, *[substituted(each, old, new) for each in tree.arguments])


def concatenation(*pieces: Tree) -> Tree:
    """Flat, with neighbouring constants joined."""
    flat: list[Tree] = []
    for piece in pieces:
        for each in piece.arguments if is_a(piece, "concatenate") else [piece]:
            if flat and isinstance(each, str) and isinstance(flat[-1], str):
                flat[-1] += each
            elif each != "":
                flat.append(each)
    return op.concatenate(*flat) if len(flat) > 1 else flat[0] if flat else ""


def hoisted(tree: Tree, passed: Sequence[Tree] = ()) -> tuple[list[Tree], Tree]:
    """The conditions of the guards that every evaluation passes, and the tree without them.

    Those in `passed` are known to hold, and are left out.
    """
    conditions: dict[Tree, None] = {}

    def bare(tree: Tree) -> Tree:
        if not isinstance(tree, Node):
            return tree
        if tree.operation == "guard":
            conditions[bare(tree.arguments[0])] = None
            return bare(tree.arguments[1])
        lazy = LAZY.get(tree.operation, ())
        kept = [each if at in lazy else bare(each) for at, each in enumerate(tree.arguments)]
        return concatenation(*kept) if is_a(tree, "concatenate") else call(tree.operation, *kept)

    value = bare(tree)
    return [each for each in conditions if each is not True and each not in passed], value


def translate(term: Term, type: Type) -> Tree:
    """The body of a function of cells, with its constant parts computed."""
    core = lower(expand(term), type)
    if not isinstance(core, Function):
        return _translate(core, {})
    columns = {local: op.column(index) for index, local in enumerate(core.parameters)}
    return _translate(core.body, columns)


def _translate(core: Core, scope: dict[Local, Tree]) -> Tree:
    match core:
        case Literal(value):
            return value
        case Let(local, value, body):
            return _translate(body, scope | {local: _translate(value, scope)})
        case Call(Local() as local, _, []):
            return scope[local]
        case Call(
            Primitive(name="map" | "filter" as name), _, [Function([local], body), items]
        ) if local.type != CHAR:
            variable = op.variable(len(scope))
            inner = _translate(body, scope | {local: variable})
            return call(
                "each" if name == "map" else "select", variable, inner, _translate(items, scope)
            )
        case Function([local], Call(Primitive() as test, _, [Call(head)])) if head is local:
            return test
        case Call(Primitive() as primitive, type, arguments) if primitive in SHIPPED:
            try:
                return _applied(primitive, type, [_translate(each, scope) for each in arguments])
            except Unsupported as error:
                raise Unsupported(*error.args or [primitive.name]) from None
        case Call(Primitive(name=name)):
            raise Unsupported(name)
    raise Unsupported


def _applied(primitive: Primitive, type: Type, arguments: list[Tree]) -> Tree:
    parameters, result = signature(type)
    if not any(isinstance(each, Node) for each in arguments):
        try:
            value = primitive(*arguments)
        except Exception:  # which is how a primitive fails
            raise Unsupported from None
        return "".join(value) if _is_text(result) else tuple(value) if is_list(result) else value
    # Each engine orders text and spells truth values in its own way, and rounds doubles in its own.
    orders_text = primitive.type.startswith("Ord a => a") and _is_text(parameters[0])
    if orders_text or DOUBLE in parts(type) or primitive.type == "Bool -> String":
        raise Unsupported
    # Python treats text and lists alike, but SQL and Excel do not.
    declared = zip(signature(scheme_of(primitive).type)[0], parameters, strict=False)
    on_lists = any(_is_any_list(general) and not _is_text(given) for general, given in declared)
    return call(primitive.name + "[]" * on_lists, *arguments)


def _is_text(type: Type) -> bool:
    return type == STRING


def _is_any_list(type: Type) -> bool:
    return isinstance(type, TCon) and is_list(type) and isinstance(type.arguments[0], TVar)
