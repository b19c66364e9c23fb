"""A term with its type and cost: what searches return and users call."""

import reprlib
from collections.abc import Callable
from copy import copy
from typing import Any

from primitives.values import BIG_INT_LIMIT, FAIL
from synth.errors import Failure, InputError
from synth.lang.convert import Undefined
from synth.lang.evaluate import Limits, compile_term
from synth.lang.printer import spelling
from synth.lang.python.forms import OPEN, Form
from synth.lang.python.present import form_with, presenter, receiver
from synth.lang.show import show_term
from synth.lang.specialise import bindings_for
from synth.lang.terms import Term, eta_reduce, expand
from synth.lang.types import Type, signature, variables
from synth.lang.unify import rigid, substitute

_Instance = Callable[[tuple[Any, ...], bool], Any]
"""Checks the arguments and runs the term. The flag asks for the result as Python's own value."""
_Dispatcher = Callable[[tuple[Any, ...]], _Instance]


class Program:
    """Call it like a function. Two are equal if their terms are, up to eta."""

    # Streams build millions, so a new one holds its four fields and nothing else.
    __slots__ = ("_forms", "_run", "confidence", "cost", "term", "type")
    _run: _Dispatcher
    _forms: tuple[Form, ...]

    def __init__(self, term: Term, type: Type, cost: int, confidence: float | None = None) -> None:
        self.term = term
        self.type = type
        self.cost = cost
        self.confidence: float | None = confidence
        """For a solver's answer, the chance that it is right on more inputs like the examples."""

    def __call__(self, *arguments: Any) -> Any:
        """The result. Raises Failure where the program is undefined."""
        try:
            return self._runner()(arguments)(arguments, True)
        except Undefined as failure:
            where = f" on {', '.join(map(reprlib.repr, arguments))}" if arguments else ""
            raise Failure(f"{self} is undefined{where}: {failure}") from failure.__cause__

    def attempt(self, *arguments: Any) -> Any:
        """The result, or FAIL where the program is undefined. Before `in_forms`, this is `run`."""
        try:
            return self._runner()(arguments)(arguments, hasattr(self, "_forms"))
        except Undefined:
            return FAIL

    def run(self, *arguments: Any) -> Any:
        """The result in the language's own representation, or FAIL."""
        try:
            return self._runner()(arguments)(arguments, False)
        except Undefined:
            return FAIL

    @property
    def forms(self) -> tuple[Form, ...]:
        """Of each argument and of the result, where examples have shown them."""
        return getattr(self, "_forms", ())

    def in_forms(self, forms: tuple[Form, ...]) -> "Program":
        """As users get it: a copy that gives results in the last of these forms, or the usual."""
        program = copy(self)
        program._forms = forms
        return program

    def expanded(self) -> "Program":
        """The same function without skills. It keeps this program's cost."""
        program = copy(self)
        program.term = expand(self.term)
        return program

    def to_python(self, name: str = "f") -> str:
        """The source of a module that defines `name`. It imports nothing of magicsynth."""
        from synth.export.python import to_python

        return to_python(self.term, self.type, name, self.forms)

    def __str__(self) -> str:
        return show_term(self.term, self.type)

    def __repr__(self) -> str:
        return f"<Program {self}>"

    def _repr_html_(self) -> str:
        from html import escape

        return f"<pre><code>{escape(f'{self}')}\n  :: {escape(f'{self.type}')}</code></pre>"

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Program) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        kept = {
            name: getattr(self, name)
            for name in {*self.__slots__} - {"_run"}
            if hasattr(self, name)
        }
        return Program, (self.term, self.type, self.cost), (None, kept)

    def _runner(self) -> _Dispatcher:
        try:
            return self._run
        except AttributeError:
            self._run = _dispatcher(self.term, self.type, (OPEN, *self.forms)[-1])
            return self._run

    def _key(self) -> tuple[Term | str, ...]:
        return tuple(spelling(eta_reduce(self.term)))


def _dispatcher(term: Term, type: Type, form: Form) -> _Dispatcher:
    """Finds the instance of `type` that some arguments call for. `form` is that of the result."""
    parameters, result = signature(type)
    instances: dict[tuple[Type, Form], _Instance] = {}
    # What a str or a number makes of the type depends on its class alone.
    by_classes: dict[tuple[Any, ...], _Instance] = {}

    def choose(arguments: tuple[Any, ...]) -> _Instance:
        classes = tuple([argument.__class__ for argument in arguments])
        if classes in by_classes:
            return by_classes[classes]
        if len(arguments) != len(parameters):
            wanted = f"{len(parameters)} argument{'s' * (len(parameters) != 1)}"
            raise InputError(f"a program of type {type} takes {wanted}, not {len(arguments)}")
        key = type, form
        if variables(type):
            bindings, forms = bindings_for(parameters, [[each] for each in arguments])
            key = rigid(substitute(type, bindings)), form_with(result, forms, form)
        if key not in instances:
            instances[key] = _instance(term, *key)
        if key[0] is type or {str, int, float, bool}.issuperset(classes):
            by_classes[classes] = instances[key]
        return instances[key]

    return choose


def _instance(term: Term, type: Type, form: Form) -> _Instance:
    parameters, result = signature(type)
    checks, present = list(enumerate(map(receiver, parameters))), presenter(result, form)
    function = compile_term(term, type, Limits(integer=BIG_INT_LIMIT))

    def run(arguments: tuple[Any, ...], presented: bool) -> Any:
        values = []
        for index, check in checks:
            try:
                values.append(check(arguments[index]))
            except InputError as error:
                raise InputError(f"argument {index + 1}: {error}") from None
        try:
            return present(function(*values)) if present and presented else function(*values)
        except Exception as error:
            raise Undefined(str(error) or error.__class__.__name__) from error

    return run
