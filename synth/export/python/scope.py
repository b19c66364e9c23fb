"""Binding values to variables in Python expressions, without changing what gets evaluated."""

import ast
import builtins
from collections.abc import Sequence
from functools import cache, reduce
from itertools import count

from synth.export.python import trees
from synth.export.python.blocks import with_definitions, with_loops
from synth.export.python.module import Module
from synth.export.python.trees import count_uses, is_trivial, may_repeat, surely_uses
from synth.lang.names import unused_name
from synth.lang.naming import variable_name
from synth.lang.types import TVar, Type

_SHORT = 8
"""An expression of so few parts is written out in each branch that needs it."""


class Scope:
    """Hands out variables, and names them once their function is finished."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._numbers = count()
        self._types: dict[str, Type] = {}
        self._delayed: set[str] = set()
        """Variables that may turn out to be computed on demand, so that using one can fail."""

    def fresh(self, type: Type | None = None, hint: str = "", *, delayed: bool = False) -> str:
        name = f"{hint}#{next(self._numbers)}"
        if type is not None:
            self._types[name] = type
        if delayed:
            self._delayed.add(name)
        return name

    def can_inline(self, name: str, value: ast.expr, body: ast.expr) -> bool:
        """Whether putting `value` in place of `name` still evaluates it, and only once."""
        if isinstance(value, ast.Lambda):
            return count_uses(name, body) <= 1
        if is_trivial(value):
            return getattr(value, "id", None) not in self._delayed or surely_uses(name, body)
        return count_uses(name, body) == 1 and surely_uses(name, body)

    def inline(self, name: str, value: ast.expr, body: ast.expr) -> ast.expr:
        if isinstance(value, ast.Name) and "#" in value.id and name in self._types:
            self._types.setdefault(value.id, self._types[name])

        def rule(node: ast.AST) -> ast.AST:
            match node:
                case ast.Name(found) if found == name:
                    return value
                case ast.Call(callee, arguments, []) if callee is value:
                    return self.apply(callee, arguments)
            return node

        return trees.rewrite(body, rule)

    def apply(self, function: ast.expr, arguments: Sequence[ast.expr]) -> ast.expr:
        """A call that evaluates all its arguments, written without the lambda if it can be."""
        if not isinstance(function, ast.Lambda):
            return trees.call(function, *arguments)
        body = function.body
        for name, value in zip(trees.parameters_of(function), arguments, strict=True):
            if self.can_inline(name, value, body):
                body = self.inline(name, value, body)
            else:
                body = trees.call(trees.function([name], body), value)
        return body

    def let(self, name: str, value: ast.expr, body: ast.expr) -> ast.expr:
        """`body`, with `value` computed at most once, and only if it is needed."""
        is_short = sum(isinstance(part, ast.expr) for part in ast.walk(value)) <= _SHORT
        uses = (trees.most_uses if is_short else count_uses)(name, body)
        if is_trivial(value) or uses == 0 or (uses == 1 and not may_repeat(name, body)):
            return self.inline(name, value, body)
        if not isinstance(value, ast.Lambda) and not surely_uses(name, body):
            value, body = self.delay(value), forcing(name, body)
        return trees.call(trees.function([name], body), value)

    def delay(self, value: ast.expr) -> ast.expr:
        thunk = trees.function([], value)
        return thunk if is_trivial(value) else trees.call(self._module.refer(cache), thunk)

    def finish(self, name: str, parameters: Sequence[str], body: list[ast.stmt]) -> ast.FunctionDef:
        """The def, with a readable name for each variable. Outer ones choose first, as in print."""
        refer, itself = self._module.refer, "" if name in vars(builtins) else name
        body = with_definitions(itself, parameters, body, refer)
        body = with_loops(body, refer(reduce).id)
        arguments = trees.function(parameters, ast.Constant(None)).args
        definition = trees.define(name, arguments, body)
        occurring = dict.fromkeys([*trees.binders_in(definition), *trees.names_in(definition)])
        taken = {found for found in occurring if "#" not in found} | {name}
        hints = {each: each.partition("#")[0] for each in parameters}
        names = {each: hint for each, hint in hints.items() if hint and hint not in taken}
        taken.update(names.values())
        for found in occurring:
            if "#" in found and found not in names:
                hint = found.partition("#")[0]
                if hint in ("go", "step", "i"):
                    hint = unused_name(hint, taken)
                elif found in self._types or hint in taken or not hint:
                    hint = variable_name(self._types.get(found, TVar("a")), taken)
                names[found] = hint
                taken.add(hint)
        return trees.rewrite(trees.rename(definition, names), _plain_join)


def _plain_join(node: ast.AST) -> ast.AST:
    if isinstance(node, ast.Attribute) and node.attr == trees.JOIN:
        node.attr = "join"
    return node


def forcing(name: str, body: ast.expr) -> ast.expr:
    """`body` where the variable holds a function that computes its value."""
    return trees.substitute(body, {name: trees.call(trees.variable(name))})
