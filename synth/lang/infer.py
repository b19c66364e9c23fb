"""Hindley-Milner inference over syntax, which also picks overloads and the types of numbers."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from math import isfinite

from synth.errors import InputError, brief, nearest
from synth.lang.equations import elaborate, text_of_call
from synth.lang.names import Names, builtin, type_named
from synth.lang.overloads import FRACTIONAL, WHOLE, Choice, Overloads
from synth.lang.syntax import (
    MAX_DEPTH,
    Annotated,
    Apply,
    Constant,
    Expression,
    Items,
    Lambda,
    Match,
    Name,
    Number,
    Resolved,
    error_at,
    item_depth,
    list_literal,
    too_deep,
)
from synth.lang.terms import App, Definition, Lam, Lit, Ref, Term, Var
from synth.lang.type_syntax import checked_schemes
from synth.lang.types import (
    DOUBLE,
    INT,
    Scheme,
    TCon,
    Type,
    arrow,
    holds_function,
    is_function,
    list_of,
    variables,
)
from synth.lang.unify import Unifier, match, name_unknowns, substitute
from synth.lang.values import call_builtin, is_small_ratio

_Build = Callable[[], Term]
"""Makes a term once the overloads in it are settled."""
_Scope = tuple[tuple[str, Type], ...]

_MAX_DIGITS = 400
_PYTHON_HABITS = {"!=": "/=", "len": "length", "true": "True", "false": "False"}
_ABSENT = {
    "<-": "; there are no comprehensions: use map and filter",
    "lambda": "; a function is written \\x -> x",
    "--": "; only a library file has comments, which start with #",
}


class Inference:
    """Types one expression."""

    def __init__(self, names: Names, scheme_of: Callable[[Definition], Scheme]) -> None:
        self._names = names
        self._scheme_of = scheme_of
        self._unifier = Unifier()
        self._overloads = Overloads(self._unifier)
        self._sources: dict[Choice, Name | Number] = {}
        self._numbers: dict[tuple[Type, Sequence[Type]], Choice] = {}
        self._comparable: list[tuple[Type, int]] = []
        self._defining: list[tuple[str, int]] = []
        """The functions whose equations are being typed, each with the size of its scope."""

    def run(self, expression: Expression, wanted: Type | None) -> tuple[Term, Scheme]:
        build, type = self._infer(expression, (), 0, wanted)
        if wanted is not None:
            self._expect(wanted, type, expression)
        if conflict := self._overloads.settle():
            raise self._no_overload(conflict)
        term = build()
        comparable: set[str] = set()
        for compared, position in self._comparable:
            if holds_function(compared := self._unifier.resolve(compared)):
                raise error_at(position, "functions cannot be compared")
            comparable.update(variables(compared))
        type = self._unifier.resolve(type)
        names = name_unknowns([type])
        kept = comparable.intersection(variables(type))
        constrained = frozenset(names[name].name if name in names else name for name in kept)
        return term, Scheme(substitute(type, names), constrained)

    def _infer(
        self, node: Expression, scope: _Scope, depth: int, hint: Type | None
    ) -> tuple[_Build, Type]:
        """`hint` is the type that will be expected, so that an error is found where it is made."""
        if depth > MAX_DEPTH:
            raise too_deep(node.position)
        if self._defining and (call := self._recursive_call(node, scope)):
            return call
        match node:
            case Apply(_, function, argument):
                build_function, type = self._infer(function, scope, depth + 1, None)
                parameter, result = self._as_function(type, argument)
                build_argument, actual = self._infer(argument, scope, depth + 1, parameter)
                self._expect(parameter, actual, argument)
                return lambda: App(build_function(), build_argument()), result
            case Lambda(_, name, body):
                parameter, hint = self._split(hint) or (self._unifier.fresh(), None)
                build_body, result = self._infer(body, ((name, parameter), *scope), depth + 1, hint)
                return lambda: Lam(build_body()), arrow(parameter, result)
            case Annotated(position, expression, written):
                schemes = checked_schemes(written, partial(type_named, names=self._names))
                choice = self._overloads.add([scheme.type for scheme in schemes])
                self._sources[choice] = Name(position, "::")
                build, actual = self._infer(expression, scope, depth + 1, choice.type)
                self._expect(choice.type, actual, expression)
                self._constrain(schemes[0], schemes[0].type, position)
                return build, choice.type
            case Match(_, name):
                self._defining.append((name, len(scope)))
                typed = self._infer(elaborate(node, self._names), scope, depth + 1, None)
                self._defining.pop()
                return typed
            case Resolved(position, definition):
                return self._reference(Name(position, definition.name), [definition])
            case Constant(_, literal):
                return lambda: literal, literal.type
            case Number():
                return self._number(node, hint)
            case Items():
                return self._list(node, scope, depth)
            case Name():
                for index, (name, type) in enumerate(() if node.builtin else scope):
                    if name == node.text != "_":
                        self._check_recursion(node, len(scope) - index)
                        return lambda: Var(index), type  # noqa: B023
                self._check_recursion(node, 0)
                return self._reference(node, self._lookup(node, scope))

    def _recursive_call(self, node: Expression, scope: _Scope) -> tuple[_Build, Type] | None:
        """The variable that holds the result of this call, unless a name in it is bound anew."""
        text = text_of_call(node) if isinstance(node, Apply) else None
        words = (text or "").replace("(", "").replace(")", "").split()
        for index, (name, type) in enumerate(scope if text and "_" not in words else ()):
            if name == text:
                return lambda: Var(index), type  # noqa: B023
            if name in words:
                break
        return None

    def _check_recursion(self, node: Name, level: int) -> None:
        """`level` counts the binders up to the one of this name."""
        if not node.builtin and any(
            n == node.text != "" and level <= size for n, size in self._defining
        ):
            problem = f"{node.text} may call itself only on a field of its pattern, so that it ends"
            raise error_at(node.position, problem)

    def _list(self, node: Items, scope: _Scope, depth: int) -> tuple[_Build, Type]:
        element, builds = self._unifier.fresh(), []
        for index, item in enumerate(node.items):
            below = depth + item_depth(index, len(node.items))
            build, type = self._infer(item, scope, below, element)
            self._expect(element, type, item)
            builds.append(build)
        return lambda: list_literal([each() for each in builds], call_builtin), list_of(element)

    def _lookup(self, node: Name, scope: _Scope) -> Sequence[Definition]:
        if found := (not node.builtin and self._names.get(node.text)) or builtin(node.text):
            return found
        if node.text.startswith(","):
            raise error_at(node.position, "this tuple has too many fields")
        known = [*self._names, *(name for name, _ in scope)]
        hint = _ABSENT.get(node.text) or nearest(_PYTHON_HABITS.get(node.text, node.text), known)
        raise error_at(node.position, f"unknown name {brief(node.text)!r}{hint}")

    def _reference(self, node: Name, definitions: Sequence[Definition]) -> tuple[_Build, Type]:
        schemes = [self._scheme_of(definition) for definition in definitions]
        options = [self._unifier.instantiate(scheme.type) for scheme in schemes]
        self._sources[choice := self._overloads.add(options)] = node

        def build() -> Term:
            index = self._overloads.chosen(choice)
            self._constrain(schemes[index], options[index], node.position)
            return Ref(definitions[index])

        return build, choice.type

    def _number(self, node: Number, hint: Type | None) -> tuple[_Build, Type]:
        """Numbers that are expected at the same type, as those of a list are, share one choice."""
        options = WHOLE if _is_whole(node.text) else FRACTIONAL
        key = hint or self._unifier.fresh(), options
        if (choice := self._numbers.get(key)) is None:
            choice = self._numbers[key] = self._overloads.add(options)
            self._sources[choice] = node

        def build() -> Term:
            type = options[self._overloads.chosen(choice)]
            if literal := _literal(node.text, type):
                return literal
            raise error_at(node.position, f"this number is out of range for {type}")

        return build, choice.type

    def _constrain(self, scheme: Scheme, instance: Type, position: int) -> None:
        if scheme.comparable:
            bindings = match(scheme.type, instance) or {}
            for name in scheme.comparable & bindings.keys():
                self._comparable.append((bindings[name], position))

    def _split(self, type: Type | None) -> tuple[Type, Type] | None:
        """The parameter and result of a type that is already known to be a function."""
        match type and self._unifier.head(type):
            case TCon("->", (parameter, result)):
                return parameter, result
        return None

    def _as_function(self, type: Type, argument: Expression) -> tuple[Type, Type]:
        if known := self._split(type):
            return known
        parameter, result = self._unifier.fresh(), self._unifier.fresh()
        if not self._unifier.unify(type, arrow(parameter, result)):
            [shown] = self._show(type)
            message = f"one argument too many: what comes before it has type {shown}"
            raise error_at(argument.position, message)
        return parameter, result

    def _expect(self, expected: Type, actual: Type, node: Expression) -> None:
        if not self._unifier.unify(expected, actual):
            wanted, found = self._show(expected, actual)
            short = is_function(found) and not holds_function(wanted)
            hint = "; is an argument missing?" if short else ""
            raise error_at(node.position, f"expected {wanted}, but this has type {found}{hint}")

    def _no_overload(self, choice: Choice) -> InputError:
        node, [wanted] = self._sources[choice], self._show(choice.type)
        if isinstance(node, Number):
            kind = "a number" if INT in choice.options else "a number with a fraction"
            return error_at(node.position, f"expected {wanted}, but this is {kind}")
        options = "; ".join(str(self._show(option)[0]) for option in choice.options)
        message = f"{node.text!r} cannot have type {wanted}; its types are {options}"
        return error_at(node.position, message)

    def _show(self, *types: Type) -> list[Type]:
        resolved = [self._unifier.resolve(type) for type in types]
        names = name_unknowns(resolved)
        return [substitute(type, names) for type in resolved]


def _is_whole(number: str) -> bool:
    return number.lstrip("-").isdigit() or _has_radix(number)


def _has_radix(number: str) -> bool:
    return number.lstrip("-").lower().startswith(("0x", "0o"))


def _literal(number: str, type: Type) -> Lit | None:
    """None if it is out of range."""
    if len(number) > _MAX_DIGITS:
        return None
    if _has_radix(number):
        number = str(int(number, 0))
    if type == INT:
        return Lit(int(number), type)
    if abs(int(number.lower().partition("e")[2] or 0)) > _MAX_DIGITS:
        return None
    if type == DOUBLE:
        return Lit(float(number), type) if isfinite(float(number)) else None
    exact = Fraction(number)
    return Lit(exact, type) if is_small_ratio(exact) else None
