"""A data type's primitives as Python: `case` is a chain of tests, and a fold is a loop or a def."""

import ast
from collections.abc import Sequence
from functools import partial, reduce

from synth.export.python import trees
from synth.export.python.coerce import joined
from synth.export.python.module import Module
from synth.export.python.representation import Representation
from synth.export.python.scope import Scope
from synth.export.python.trees import call, fill, variable
from synth.lang.data import constructors_of, recursive_fields
from synth.lang.structure import Role, Structural
from synth.lang.types import CHAR, INT, TCon, Type, signature

Branch = tuple[Sequence[str], ast.expr]
"""Its variables (the fields, the recursive results, further arguments), and its body."""


class Structures:
    def __init__(self, module: Module, scope: Scope, representation: Representation) -> None:
        self._module, self._scope, self._values = module, scope, representation

    def simple(self, operation: Structural, type: Type, given: Sequence[ast.expr]) -> ast.expr:
        """A constructor, a test or a field, at an instance of its type."""
        parameters, result = signature(type)
        if operation.role is Role.CONSTRUCTOR:
            return self._values.make(result, operation.position, given)
        if operation.role is Role.TEST:
            return self._values.test(given[0], parameters[0], operation.position)
        field = self._values.field(given[0], parameters[0], operation.position, operation.index)
        return self._scope.apply(field, given[1:]) if given[1:] else field

    def case(
        self, subject: Type, branches: Sequence[Branch], given: Sequence[ast.expr]
    ) -> ast.expr:
        """`given` are the value, and any further arguments that each branch takes."""
        whole = variable(self._scope.fresh(subject))
        extra = [variable(self._scope.fresh(delayed=True)) for _ in given[1:]]
        bodies = [
            self._bound(branch, self._values.fields(whole, subject, position), extra)
            for position, branch in enumerate(branches)
        ]
        body = self._values.dispatch(whole, subject, bodies)
        for name, value in zip(extra, given[1:], strict=True):
            body = self._scope.let(name.id, value, body)
        return self._scope.apply(trees.function([whole.id], body), given[:1])

    def fold(
        self, types: Sequence[Type], branches: Sequence[Branch], given: Sequence[ast.expr]
    ) -> ast.expr:
        """`types` are those of `given`, and then that of the result."""
        subject, *more, result = types
        if subject.name in ("[]", "Int") and not more:
            (_, start), (names, step) = branches
            if trees.surely_uses(names[-1], step):
                return self._loop(subject, start, (names, step), given[0])
        itself, whole = variable(self._scope.fresh(hint="go")), variable(self._scope.fresh(subject))
        extra = [variable(self._scope.fresh(each)) for each in more]

        def results(field: ast.expr, type: Type, route: Sequence[str], nested: bool) -> ast.expr:
            if route and isinstance(type, TCon):
                inner = partial(results, type=type.arguments[-1], route=route[1:], nested=True)
                mapped = self._values.mapped(field, type, inner)
                is_text = tuple(route) == ("[]",) and result == CHAR and not more
                return joined(mapped) if is_text else mapped
            if nested and more:  # a lambda would see only the last value of a loop's variable
                return call(self._module.refer(partial), itself, field)
            later = [self._scope.fresh(each) for each in more]
            called = call(itself, field, *map(variable, later))
            return trees.function(later, called) if later else called

        names = [each.id for each in (itself, whole, *extra)]
        if subject.name == "[]":  # by position, since each tail would be a copy
            place = variable(self._scope.fresh(hint="i"))
            texts = ("v[i]", "v[i + 1:]", "i + 1", "i == len(v)")
            *fields, following, is_done = (fill(text, v=whole, i=place) for text in texts)
            step = self._bound(branches[1], fields, [results(following, INT, (), False), *extra])
            body: ast.expr = ast.IfExp(is_done, self._bound(branches[0], [], extra), step)
            function = trees.function([itself.id, place.id, *names[2:]], body)
            body = call(variable(trees.DEEP), function, trees.constant(0), *given[1:])
            return self._scope.apply(trees.function([whole.id], body), given[:1])
        bodies = []
        for position, constructor in enumerate(constructors_of(subject)):
            fields = self._values.fields(whole, subject, position)
            below = [
                results(fields[at], constructor.fields[at], route, False)
                for at, route in recursive_fields(subject)[position].items()
            ]
            bodies.append(self._bound(branches[position], fields, [*below, *extra]))
        function = trees.function(names, self._values.dispatch(whole, subject, bodies))
        return call(variable(trees.DEEP if subject == INT else trees.RECURSIVE), function, *given)

    def _loop(self, subject: Type, start: ast.expr, branch: Branch, value: ast.expr) -> ast.expr:
        """A list or a number may be far longer than Python's stack is deep."""
        (item, *rest, state), step = branch
        whole, refer = variable(self._scope.fresh(subject)), self._module.refer
        if subject == INT:
            items = call(refer(range), whole)
        elif not trees.count_uses(rest[0], step):
            items = call(refer(reversed), whole)
        else:
            index = variable(self._scope.fresh(hint="i"))
            fields = [fill(text, v=whole, i=index) for text in ("v[i]", "v[i + 1:]")]
            item, step = index.id, self._bound(([item, *rest], step), fields, [])
            items = call(refer(reversed), call(refer(range), call(refer(len), whole)))
        result = self._scope.fresh(hint="result")
        step = trees.rename(step, {state: result})
        body = call(refer(reduce), trees.function([result, item], step), items, start)
        return self._scope.apply(trees.function([whole.id], body), [value])

    def _bound(
        self, branch: Branch, fields: Sequence[ast.expr], others: Sequence[ast.expr]
    ) -> ast.expr:
        """The branch's body on these values. The others may fail, or take long, if computed."""
        names, body = branch
        for at, (name, value) in enumerate(zip(names, [*fields, *others], strict=True)):
            is_cheap = at < len(fields) and not isinstance(value, ast.ListComp)
            if is_cheap or isinstance(value, ast.Lambda):
                body = self._scope.inline(name, value, body)
            else:
                body = self._scope.let(name, value, body)
        return body
