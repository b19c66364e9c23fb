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
from synth.export.python.blocks import statements
from synth.export.python.coerce import Coercions, as_text, is_text, joined
from synth.export.python.idioms import Use, idiom_for
from synth.export.python.laziness import attempt, defined
from synth.export.python.module import Module
from synth.export.python.needs import Needs, forms_of
from synth.export.python.representation import Representation
from synth.export.python.scope import Scope, forcing
from synth.export.python.source import function_source, namespace_of, outer_names
from synth.export.python.structures import Branch, Structures
from synth.export.python.tidying import tidy
from synth.lang.core import Call, Core, Function, Let, Literal, Local, lower
from synth.lang.data import compared_types, constructors_of
from synth.lang.parse import scheme_of
from synth.lang.python.forms import Form
from synth.lang.structure import Role, Structural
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
    def __init__(self, module: Module, needs: Needs) -> None:
        self._module = module
        self.scope = Scope(module)
        self.values = Representation(
            module, self.scope, tagged=needs.tagged, maps_compared=needs.maps_compared
        )
        self.coercions = Coercions(module, self.scope, self.values)
        self._structures = Structures(module, self.scope, self.values)
        self._skills: dict[tuple[Skill, Type], Callee] = {}
        self._templates: dict[tuple[FunctionType, _Texts], tuple[_Template | None, bool]] = {}

    def body(self, core: Core, type: Type, names: Sequence[str], forms: Sequence[Form]) -> ast.expr:
        """What a closed core gives, when its parameters have these names and forms."""
        types, result = signature(type)
        given = list(map(self.values.inward, map(trees.variable, names), types, forms))
        inner = [
            value.id if isinstance(value, ast.Name) else self.scope.fresh(type)
            for value, type in zip(given, types, strict=True)
        ]
        parameters, body = (
            (core.parameters, core.body) if isinstance(core, Function) else ((), core)
        )
        value = self._expression(body, dict(zip(parameters, map(Callee, inner), strict=True)))
        value = self.values.outward(value, result, forms[-1])
        for name, argument, each in zip(inner, given, types, strict=True):
            if each.name == "Map" and not any(map(trees.is_loop, ast.walk(argument))):
                value = self.scope.inline(name, argument, value)  # most uses tidy to the dict
            elif not isinstance(argument, ast.Name) and trees.count_uses(name, value):
                value = self.scope.apply(trees.function([name], value), [argument])
        return trees.rewrite(value, tidy)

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
            case Call(Structural() as operation, type, given):
                return self._structural(operation, type, given, known)
            case Call(head, type, given):
                arguments = [self._expression(argument, known) for argument in given]
        if isinstance(head, Primitive):
            return self._primitive(head, type, arguments)
        name, delayed = self._skill(head, type) if isinstance(head, Skill) else known[head]
        if isinstance(head, Local) and not arguments:
            return trees.variable(name)
        passed = [self.scope.delay(a) if i in delayed else a for i, a in enumerate(arguments)]
        return trees.call(trees.variable(name), *passed)

    def _structural(
        self, operation: Structural, type: Type, arguments: Sequence[Core], known: Variables
    ) -> ast.expr:
        def branch(core: Core) -> Branch:
            if not isinstance(core, Function):
                return [], self._expression(core, known)
            names = [self.scope.fresh(each.type, delayed=True) for each in core.parameters]
            bound = dict(zip(core.parameters, map(Callee, names), strict=True))
            return names, self._expression(core.body, {**known, **bound})

        has_branches = operation.role in (Role.CASE, Role.FOLD)
        count = len(constructors_of(operation.subject)) if has_branches else 0
        given = [self._expression(each, known) for each in arguments[count:]]
        branches, (parameters, result) = [*map(branch, arguments[:count])], signature(type)
        if operation.role is Role.FOLD:
            return self._structures.fold([*parameters[count:], result], branches, given)
        if operation.role is Role.CASE:
            return self._structures.case(parameters[count], branches, given)
        return self._structures.simple(operation, type, given)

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
            body = statements(trees.rewrite(function.body, tidy))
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
            compared = compared_types(scheme_of(primitive), type)
            use = Use(types, arguments, compared, self.values.tagged, self._module.maybe_as_none)
            function = idiom_for(primitive.function, use)
            value = self._shipped(primitive, function, arguments, types, wants_text)
        else:
            value = self._users(primitive, arguments, types, substitute(result, bindings))
            if wants_text:
                value = joined(value)
            elif is_list(result) and result != STRING:  # it may return any sequence
                value = trees.call(self._module.refer(list), value)
        if not wants_text:
            value = self.coercions.made(value, result, bindings)
        rest = given[len(parameters) :]
        return self.scope.apply(value, rest) if rest else value

    def _users(
        self, primitive: Primitive, given: Sequence[ast.expr], types: Sequence[Type], result: Type
    ) -> ast.expr:
        refer, forms = self._module.refer, forms_of(primitive, len(types) + 1)
        copies = map(self.coercions.copied, given, types)
        arguments = list(map(self.values.outward, copies, types, forms))
        for index in primitive.lazy:
            arguments[index] = trees.call(refer(attempt), trees.function([], arguments[index]))
        value = trees.call(refer(primitive, primitive.name), *arguments)
        value = trees.call(refer(defined), value) if primitive.lazy else value
        return self.values.inward(value, result, forms[-1])

    def _shipped(
        self,
        primitive: Primitive,
        function: FunctionType,
        arguments: Sequence[ast.expr],
        types: Sequence[Type],
        wants_text: bool,
    ) -> ast.expr:
        texts = tuple([type == STRING for type in types]) if wants_text else None
        if (key := (function, texts)) not in self._templates:
            self._templates[key] = self._template(function, texts)
        template, needs_joining = self._templates[key]
        if template and (inlined := self._inline(primitive, template, arguments)):
            return inlined
        value = trees.call(self._module.refer(function), *arguments)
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
