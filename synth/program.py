"""A term with its type and cost: what searches return and users call."""

import reprlib
from collections.abc import Callable
from html import escape
from typing import Any

from primitives.values import FAIL
from synth.errors import Failure, InputError
from synth.lang.convert import Undefined
from synth.lang.evaluate import Limits, compile_term
from synth.lang.printer import spelling
from synth.lang.show import show_term
from synth.lang.specialise import specialise
from synth.lang.terms import Term, eta_reduce, expand
from synth.lang.types import Type, signature, variables
from synth.lang.values import checker

_Runner = Callable[[tuple[Any, ...]], Any]


class Program:
    """Call it like a function. Two are equal if their terms are, up to eta."""

    # Streams build millions, so a new one holds its three fields and nothing else.
    __slots__ = ("_run", "cost", "term", "type")
    _run: _Runner

    def __init__(self, term: Term, type: Type, cost: int) -> None:
        self.term = term
        self.type = type
        self.cost = cost

    def __call__(self, *arguments: Any) -> Any:
        """The result. Raises Failure where the program is undefined."""
        try:
            return self._runner()(arguments)
        except Undefined as failure:
            where = f" on {', '.join(map(reprlib.repr, arguments))}" if arguments else ""
            raise Failure(f"{self} is undefined{where}: {failure}") from failure.__cause__

    def attempt(self, *arguments: Any) -> Any:
        """The result, or FAIL where the program is undefined."""
        try:
            return self._runner()(arguments)
        except Undefined:
            return FAIL

    def expanded(self) -> "Program":
        """The same function without skills. It keeps this program's cost."""
        return Program(expand(self.term), self.type, self.cost)

    def to_python(self, name: str = "f") -> str:
        """The source of a module that defines `name` and needs only the standard library."""
        from synth.export.python import to_python

        return to_python(self.term, self.type, name)

    def __str__(self) -> str:
        return show_term(self.term, self.type)

    def __repr__(self) -> str:
        return f"<Program {self}>"

    def _repr_html_(self) -> str:
        return f"<pre><code>{escape(f'{self}')}\n  :: {escape(f'{self.type}')}</code></pre>"

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Program) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, (self.term, self.type, self.cost)

    def _runner(self) -> _Runner:
        try:
            return self._run
        except AttributeError:
            self._run = _dispatcher(self.term, self.type)
            return self._run

    def _key(self) -> tuple[Term | str, ...]:
        return tuple(spelling(eta_reduce(self.term)))


def _dispatcher(term: Term, type: Type) -> _Runner:
    """Checks the arguments, then runs the term at the instance of `type` that they call for."""
    parameters = signature(type)[0]
    instances: dict[Type, _Runner] = {}
    # What a str or a number makes of the type depends on its class alone.
    by_classes: dict[tuple[Any, ...], _Runner] = {}

    def run(arguments: tuple[Any, ...]) -> Any:
        classes = tuple([argument.__class__ for argument in arguments])
        if classes in by_classes:
            return by_classes[classes](arguments)
        if len(arguments) != len(parameters):
            wanted = f"{len(parameters)} argument{'s' * (len(parameters) != 1)}"
            raise InputError(f"a program of type {type} takes {wanted}, not {len(arguments)}")
        instance = specialise(type, arguments) if variables(type) else type
        if instance not in instances:
            instances[instance] = _checked(term, instance)
        if instance is type or {str, int, float, bool}.issuperset(classes):
            by_classes[classes] = instances[instance]
        return instances[instance](arguments)

    return run


def _checked(term: Term, type: Type) -> _Runner:
    checks = list(enumerate(map(checker, signature(type)[0])))
    function = compile_term(term, type, Limits())

    def run(arguments: tuple[Any, ...]) -> Any:
        values = []
        for index, check in checks:
            try:
                values.append(check(arguments[index]))
            except InputError as error:
                raise InputError(f"argument {index + 1}: {error}") from None
        try:
            return function(*values)
        except Exception as error:
            raise Undefined(str(error) or error.__class__.__name__) from error

    return run
