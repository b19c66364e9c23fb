"""From core to Python expressions. A primitive that is one expression is written in place."""

import ast
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import compress
from types import FunctionType
from typing import NamedTuple

from primitives import SHIPPED
from primitives.primitive import Primitive
from synth.export.python import trees
from synth.export.python.coerce import Coercions, as_text, is_text, joined
from synth.export.python.laziness import attempt, defined
from synth.export.python.module import Module
from synth.export.python.scope import Scope, forcing, statements
from synth.export.python.source import function_source, namespace_of, outer_names
from synth.lang.core import Call, Core, Function, Let, Literal, Local, lower
from synth.lang.parse import scheme_of
from synth.lang.terms import Skill
from synth.lang.types import RATIO, STRING, Type, is_function, is_list, signature
from synth.lang.unify import match, substitute

_shipped_source = cache(function_source)


class Callee(NamedTuple):
    """A variable or a skill. It takes the arguments at `delayed` as functions that compute them."""

    name: str
    delayed: Sequence[int] = ()


class _Template(NamedTuple):
    """A primitive that is one expression. Each copy of it renames its `own` variables."""

    parameters: Sequence[str]
    own: Sequence[str]
    body: ast.expr


Variables = Mapping[Local, Callee]
_Texts = tuple[bool, ...] | None
"""Which arguments are strs, if the result must be one."""


class Translator:
    def __init__(self, module: Module) -> None:
        self._module = module
        self.scope = Scope(module)
        self.coercions = Coercions(module, self.scope)
        self._skills: dict[tuple[Skill, Type], Callee] = {}
        self._templates: dict[tuple[Primitive, _Texts], tuple[_Template | None, bool]] = {}

    def body(self, core: Core, names: Sequence[str]) -> ast.expr:
        """What a closed core gives, when its parameters have these names."""
        if not isinstance(core, Function):
            return trees.rewrite(self._expression(core, {}), trees.tidy)
        known = dict(zip(core.parameters, map(Callee, names), strict=True))
        return trees.rewrite(self._expression(core.body, known), trees.tidy)

    def _expression(self, core: Core, known: Variables) -> ast.expr:
        match core:
            case Literal(value, type) if type == RATIO:
                parts = value.as_integer_ratio()[: 1 + (value.denominator > 1)]
                return trees.call(self._module.refer(Fraction), *map(trees.constant, parts))
            case Literal(value):
                return trees.constant(value)
            case Function(parameters, body):
                bound = {local: Callee(self.scope.fresh(local.type)) for local in parameters}
                names = [callee.name for callee in bound.values()]
                return trees.function(names, self._expression(body, {**known, **bound}))
            case Let(local, value, body):
                name = self.scope.fresh(local.type, delayed=not isinstance(value, Function))
                bound_value, delayed = self._non_strict(value, known)
                rest = self._expression(body, {**known, local: Callee(name, delayed)})
                return self.scope.let(name, bound_value, rest)
            case Call(head, type, given):
                arguments = [self._expression(argument, known) for argument in given]
        if isinstance(head, Primitive):
            return self._primitive(head, type, arguments)
        name, delayed = self._skill(head, type) if isinstance(head, Skill) else known[head]
        if isinstance(head, Local) and not arguments:
            return trees.variable(name)
        passed = [self.scope.delay(a) if i in delayed else a for i, a in enumerate(arguments)]
        return trees.call(trees.variable(name), *passed)

    def _non_strict(self, core: Core, known: Variables) -> tuple[ast.expr, Sequence[int]]:
        """A function whose calls are all in sight, and the parameters that it may not need."""
        if not isinstance(core, Function):
            return self._expression(core, known), ()
        names = [self.scope.fresh(p.type, delayed=not is_function(p.type)) for p in core.parameters]
        bound = dict(zip(core.parameters, map(Callee, names), strict=True))
        body = self._expression(core.body, {**known, **bound})
        delayed = []
        for index, (local, name) in enumerate(zip(core.parameters, names, strict=True)):
            if not is_function(local.type) and not trees.surely_uses(name, body):
                delayed.append(index)
                body = forcing(name, body)
        return trees.function(names, body), delayed

    def _skill(self, skill: Skill, type: Type) -> Callee:
        if (skill, type) not in self._skills:
            value, delayed = self._non_strict(lower(skill.term, type), {})
            function = value if isinstance(value, ast.Lambda) else trees.function([], value)
            body = statements(trees.rewrite(function.body, trees.tidy))
            name = self._module.claim(skill.name)
            self._module.add(name, self.scope.finish(name, trees.parameters_of(function), body))
            self._skills[skill, type] = Callee(name, delayed)
        return self._skills[skill, type]

    def _primitive(self, primitive: Primitive, type: Type, given: Sequence[ast.expr]) -> ast.expr:
        declared = scheme_of(primitive).type
        bindings = match(declared, type) or {}
        parameters, result = signature(declared)
        types = [substitute(parameter, bindings) for parameter in parameters]
        arguments = [
            self.coercions.given(argument, parameter, bindings)
            for argument, parameter in zip(given, parameters, strict=False)
        ]
        wants_text = is_list(result) and result != STRING == substitute(result, bindings)
        if primitive in SHIPPED and isinstance(primitive.function, FunctionType):
            value = self._shipped(primitive, primitive.function, arguments, types, wants_text)
        else:
            value = self._users(primitive, arguments, types)
            if wants_text:
                value = joined(value)
            elif is_list(result) and result != STRING:  # it may return any sequence
                value = trees.call(self._module.refer(list), value)
        if not wants_text:
            value = self.coercions.made(value, result, bindings)
        rest = given[len(parameters) :]
        return self.scope.apply(value, rest) if rest else value

    def _users(
        self, primitive: Primitive, given: Sequence[ast.expr], types: Sequence[Type]
    ) -> ast.expr:
        refer = self._module.refer
        arguments = list(map(self.coercions.copied, given, types))
        for index in primitive.lazy:
            arguments[index] = trees.call(refer(attempt), trees.function([], arguments[index]))
        value = trees.call(refer(primitive, primitive.name), *arguments)
        return trees.call(refer(defined), value) if primitive.lazy else value

    def _shipped(
        self,
        primitive: Primitive,
        function: FunctionType,
        arguments: Sequence[ast.expr],
        types: Sequence[Type],
        wants_text: bool,
    ) -> ast.expr:
        texts = tuple([type == STRING for type in types]) if wants_text else None
        if (key := (primitive, texts)) not in self._templates:
            self._templates[key] = self._template(function, texts)
        template, needs_joining = self._templates[key]
        if template and (inlined := self._inline(primitive, template, arguments)):
            return inlined
        value = trees.call(self._module.refer(primitive), *arguments)
        return joined(value) if needs_joining else value

    def _template(self, function: FunctionType, texts: _Texts) -> tuple[_Template | None, bool]:
        """The function as one expression, if it is one, and whether a call of it needs joining."""
        source = _shipped_source(function)
        parameters = trees.parameters_of(source)
        strings = set(compress(parameters, texts or ()))
        needs_joining = texts is not None and not _returns_text(source, strings)
        match source.body[ast.get_docstring(source) is not None :]:
            case [ast.Return(ast.expr() as body)] if not _has_f_string(body):
                written = trees.function(
                    parameters, body if texts is None else as_text(body, strings)
                )
                outer = outer_names(written)
                own = [name for name in dict.fromkeys(trees.names_in(written)) if name not in outer]
                linked = self._module.link(written, namespace_of(function))
                return _Template(parameters, own, linked.body), needs_joining
        return None, needs_joining

    def _inline(
        self, primitive: Primitive, template: _Template, arguments: Sequence[ast.expr]
    ) -> ast.expr | None:
        """None if a call reads better, because an argument would need a name of its own."""
        own = {name: self.scope.fresh(hint=name) for name in template.own}
        body = trees.rename(template.body, own)
        pairs = [
            (own[name], value) for name, value in zip(template.parameters, arguments, strict=True)
        ]
        if not primitive.lazy and not all(self.scope.can_inline(*pair, body) for pair in pairs):
            return None
        for index, (name, value) in enumerate(pairs):
            if index in primitive.lazy:
                body = self.scope.inline(name, value, body)
            else:
                body = self.scope.apply(trees.function([name], body), [value])
        return body


def _has_f_string(node: ast.AST) -> bool:
    """Before Python 3.12, not every argument can be written inside one."""
    return any(isinstance(part, ast.JoinedStr) for part in ast.walk(node))


def _returns_text(source: ast.FunctionDef, texts: set[str]) -> bool:
    nodes = list(ast.walk(source))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return all(is_text(n.value, texts - stored) for n in nodes if isinstance(n, ast.Return))
