"""What synth.lang.convert does to values, written as Python expressions."""

import ast
from collections.abc import Collection, Sequence
from copy import deepcopy
from functools import partial, reduce

from synth.export.python import trees
from synth.export.python.module import Module
from synth.export.python.representation import Representation
from synth.export.python.scope import Scope
from synth.export.python.trees import fill, variable
from synth.lang.convert import Bindings
from synth.lang.converters import CONSTRUCTORS
from synth.lang.data import DataType
from synth.lang.types import (
    CHAR,
    STRING,
    TCon,
    TVar,
    Type,
    is_function,
    is_list,
    is_tuple,
    list_of,
    parts,
    signature,
    tuple_of,
)
from synth.lang.unify import substitute


def is_text(node: ast.expr | None, texts: Collection[str]) -> bool:
    """Whether the expression is surely a str, given that the variables in `texts` are."""
    match node:
        case ast.Name(name):
            return name in texts
        case ast.Subscript(whole, ast.Slice()) | ast.BinOp(whole, ast.Add() | ast.Mult()):
            return is_text(whole, texts)
        case ast.Call(ast.Attribute(attr="join")):
            return True
        case ast.IfExp(_, yes, no):
            return is_text(yes, texts) and is_text(no, texts)
    return False


def joined(characters: ast.expr) -> ast.expr:
    return fill(f"''.{trees.JOIN}(characters)", characters=characters)


def as_text(characters: ast.expr, texts: Collection[str]) -> ast.expr:
    """A primitive's expression for a list of characters, rewritten to give a str."""
    if is_text(characters, texts):
        return characters
    if isinstance(characters, ast.List):
        spliced = [item.value for item in characters.elts if isinstance(item, ast.Starred)]
        if all(is_text(piece, texts) for piece in spliced):
            pieces = [i.value if isinstance(i, ast.Starred) else i for i in characters.elts]
            return reduce(lambda a, b: ast.BinOp(a, ast.Add(), b), pieces or [ast.Constant("")])
    match characters:
        case ast.ListComp(ast.Name(item), [outer, ast.comprehension(ast.Name(same), piece, [])]):
            if item == same and isinstance(piece, ast.Name | ast.Call):  # whole strs, end to end
                unchanged = ast.unparse(piece) == ast.unparse(outer.target) and not outer.ifs
                strings = outer.iter if unchanged else ast.ListComp(piece, [outer])
                return fill("''.join(pieces)", pieces=strings)
    return joined(characters)


class Coercions:
    def __init__(self, module: Module, scope: Scope, representation: Representation) -> None:
        self._module, self._scope, self._values = module, scope, representation

    def made(self, value: ast.expr, declared: Type, bindings: Bindings) -> ast.expr:
        """A value that a polymorphic primitive made, with its lists of characters joined."""
        texts = {list_of(TVar(name)) for name, type in bindings.items() if type == CHAR}
        if declared in texts:
            return joined(value)
        if isinstance(declared, TVar) or texts.isdisjoint(parts(declared)):
            return self._values.map_of(value) if declared.name == "Map" else value
        if is_tuple(declared) and texts.issuperset(declared.arguments):
            whole, each = self._module.refer(tuple), self._module.refer(map)
            return fill("whole(each(''.join, fields))", whole=whole, each=each, fields=value)
        changes = [partial(self.made, declared=t, bindings=bindings) for t in declared.arguments]
        if declared.name in ("[]", "Map"):
            return self._values.mapped(value, declared, changes[-1])
        return self._values.rebuilt(value, declared, changes)

    def given(self, value: ast.expr, declared: Type, bindings: Bindings) -> ast.expr:
        """A function that takes as many arguments as the primitive will give it."""
        if not is_function(declared):
            return value
        actual = signature(substitute(declared, bindings))[0]
        names = [self._scope.fresh(type) for type in actual]
        now = signature(declared)[0]
        arguments: list[ast.expr] = [*map(variable, names)]
        for index, type in enumerate(now):
            arguments[index] = self.made(arguments[index], type, bindings)
        body = self._scope.apply(value, arguments)
        if later := names[len(now) :]:
            body = trees.function(later, body)
        return trees.function(names[: len(now)], body)

    def copied(self, value: ast.expr, type: Type) -> ast.expr:
        """A value that a user's primitive may change."""
        lists = [part for part in parts(type) if is_list(part) and part != STRING]
        if not lists or is_function(type):
            return value
        return trees.call(self._module.refer(list if lists == [type] else deepcopy), value)

    def holds_text(self, value: ast.expr, type: Type, element: str) -> list[ast.expr]:
        """Tests, any of which shows that the value has a str where its type has `[element]`."""
        text = list_of(TVar(element))
        refer = self._module.refer
        if type == text:
            return [trees.call(refer(isinstance), value, refer(str))]
        if isinstance(type, TVar) or is_function(type) or text not in parts(type):
            return []
        if type.name == "Map":
            pairs = list_of(tuple_of(*type.arguments))
            return self.holds_text(fill("v.items()", v=value), pairs, element)
        if isinstance(type.name, DataType):
            return []
        if type.name in ("[]", "Set"):
            item = variable(self._scope.fresh(type.arguments[0]))
            return [
                fill("some(test for x in xs)", some=refer(any), test=test, x=item, xs=value)
                for test in self.holds_text(item, type.arguments[0], element)
            ]
        return [
            test if guard is None else ast.BoolOp(ast.And(), [guard, test])
            for (guard, field), inner in zip(self._fields(value, type), type.arguments, strict=True)
            for test in self.holds_text(field, inner, element)
        ]

    def _fields(self, value: ast.expr, type: TCon) -> Sequence[tuple[ast.expr | None, ast.expr]]:
        """For each argument of a tuple or sum type: a test that it is there, and the field."""
        if is_tuple(type):
            return [(None, fill(f"v[{index}]", v=value)) for index in range(len(type.arguments))]
        kinds = map(self._module.refer, CONSTRUCTORS[type.name])
        return [(fill("v[0] == k.tag", v=value, k=k), fill("v.value", v=value)) for k in kinds]
