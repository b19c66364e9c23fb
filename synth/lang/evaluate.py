"""The reference evaluator: a term is compiled once to closures, and then run."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import takewhile
from operator import itemgetter
from typing import Any, NamedTuple

from attrs import frozen

from primitives import SHIPPED
from primitives.primitive import Primitive
from primitives.values import FAIL, INT_LIMIT
from synth.deadlines import interruptible
from synth.lang.convert import (
    Undefined,
    exposed,
    from_builtin,
    inward,
    to_builtin,
    total,
    untrusted,
)
from synth.lang.converters import Convert
from synth.lang.core import Call, Core, Function, Let, Literal, Local, lower
from synth.lang.parse import scheme_of
from synth.lang.python.forms import OPEN
from synth.lang.sharing import share
from synth.lang.structure import Structural
from synth.lang.terms import Declared, Skill, Term
from synth.lang.thunks import Thunk, force
from synth.lang.types import Type, is_function, is_list, signature, variables
from synth.lang.unify import match, substitute

_Code = Callable[[tuple[Any, ...]], Any]
"""From the values of the variables in scope, outermost first, to a value. Failure is raised."""

_ITEMS_A_STEP = 64


@frozen
class Limits:
    length: int = 10_000_000
    """A primitive fails if its result is a longer list."""
    fuel: int = 20_000_000
    """Steps for one run: each call of a lambda or a skill, and every 64 list items built."""
    integer: int = INT_LIMIT
    """An Int of this magnitude has overflowed. The default is that of machine code."""


def evaluate(term: Term, type: Type, limits: Limits = Limits()) -> Any:
    """The value of a closed term, or FAIL.

    A function takes all its arguments, returns a value or FAIL, and has fresh fuel for each call.
    """
    function = total(compile_term(term, type, limits))
    return function if is_function(type) else function()


def evaluate_lazily(term: Term, type: Type) -> Callable[..., Any]:
    """As a function whose arguments may be FAIL, and may be functions that take FAIL."""

    def fail(_: None) -> None:
        raise Undefined("an argument failed")

    def argument(value: Any, type: Type) -> Any:
        if value is FAIL:
            return Thunk(fail, None)
        if is_function(type):
            its_parameters, result = signature(type)
            return untrusted(its_parameters, result, value, lazy=range(len(its_parameters)))
        return convert(value) if (convert := inward(type)) else value

    parameters, _ = signature(type)
    run = _compiled(term, type, Limits(), lazy=True)
    return total(lambda *values: run(*map(argument, values, parameters)))


def compile_term(term: Term, type: Type, limits: Limits) -> Callable[..., Any]:
    """A function of the term's arguments, if any, that raises the cause of a failure."""
    return exposed(*signature(type), _compiled(term, type, limits, lazy=False))


def _compiled(term: Term, type: Type, limits: Limits, lazy: bool) -> Callable[..., Any]:
    machine = _Machine(limits)
    core = share(lower(term, type))
    parameters, body = (core.parameters, core.body) if isinstance(core, Function) else ((), core)
    machine.evaluated.update(() if lazy else parameters)
    code = machine.compile(body, tuple(parameters))

    def run(*arguments: Any) -> Any:
        machine.fuel = limits.fuel
        return interruptible("", code, arguments)

    return run


class _Machine:
    def __init__(self, limits: Limits) -> None:
        self.fuel = limits.fuel
        self.evaluated: set[Local] = set()
        """Variables that never hold a Thunk."""
        self._length, self._integer = limits.length, limits.integer
        self._skills: dict[tuple[Skill, Type], Any] = {}

    def compile(self, core: Core, scope: tuple[Local, ...]) -> _Code:
        match core:
            case Literal(value):
                return lambda _: value
            case Function(parameters, body):
                return self._function(self.compile(body, (*scope, *parameters)))
            case Let(local, value, body):
                bound, rest = self._delay(value, scope), self.compile(body, (*scope, local))
                return lambda env: rest((*env, bound(env)))
            case Call(Primitive() as primitive, type, arguments):
                return self._primitive(primitive, type, arguments, scope)
            case Call(Skill() as skill, type, arguments):
                if (skill, type) not in self._skills:
                    self._skills[skill, type] = self.compile(share(lower(skill.term, type)), ())
                definition = self._skills[skill, type]
                head: _Code = lambda _: definition(())  # noqa: E731
            case Call(Local() as local, _, arguments):
                head = self._variable(local, scope)
        if not arguments:
            return head
        codes = [self._delay(argument, scope) for argument in arguments]
        return lambda env: head(env)(*[code(env) for code in codes])

    def _function(self, body: _Code) -> _Code:
        def close(env: tuple[Any, ...]) -> Callable[..., Any]:
            def call(*arguments: Any) -> Any:
                self.fuel -= 1
                if self.fuel < 0:
                    raise Undefined("it ran out of fuel")
                return body(env + arguments)

            return call

        return close

    def _variable(self, local: Local, scope: tuple[Local, ...]) -> _Code:
        slot = scope.index(local)
        if local in self.evaluated:
            return itemgetter(slot)
        return lambda env: value.force() if (value := env[slot]).__class__ is Thunk else value

    def _delay(self, core: Core, scope: tuple[Local, ...]) -> _Code:
        """Code that cannot fail, and does no work until its value is needed."""
        if isinstance(core, Call) and isinstance(core.head, Local) and not core.arguments:
            return itemgetter(scope.index(core.head))
        code = self.compile(core, scope)
        return code if isinstance(core, Literal | Function) else lambda env: Thunk(code, env)

    def _primitive(
        self, primitive: Primitive, type: Type, arguments: Sequence[Core], scope: tuple[Local, ...]
    ) -> _Code:
        function, adapters, finish, makes_list = _adapted(primitive, type, self._integer)
        codes = [
            self._delay(argument, scope)
            if index in primitive.lazy
            else self.compile(argument, scope)
            for index, argument in enumerate(arguments[: len(adapters)])
        ]
        constants = [
            *takewhile(lambda each: isinstance(each, Literal), arguments[: len(codes) - 1])
        ]
        if constants and not any(adapters):  # as in `showDate "%d"`, they are passed only once
            function = partial(function, *[code(()) for code in codes[: len(constants)]])
            code = _call(function, codes[len(constants) :])
        else:
            code = _call(function, list(map(_after, codes, adapters)))
        code = _after(code, force if primitive.lazy else None)
        code = self._bounded(code, finish) if makes_list else _after(code, finish)
        # A type variable in the result may stand for a function, which takes the rest.
        rest = [self._delay(argument, scope) for argument in arguments[len(adapters) :]]
        return (lambda env: code(env)(*[more(env) for more in rest])) if rest else code

    def _bounded(self, code: _Code, finish: Convert | None) -> _Code:
        longest = self._length
        short = min(longest, _ITEMS_A_STEP - 1)

        def run(env: tuple[Any, ...]) -> Any:
            items = code(env)
            if finish and items.__class__ is not str:  # text is finished as it is
                items = finish(items)
            if len(items) > short:
                self.fuel -= len(items) // _ITEMS_A_STEP
                if self.fuel < 0 or len(items) > longest:
                    raise Undefined("its lists grew too long")
            return items

        return run


class _Adapted(NamedTuple):
    """A primitive at one type, with what converts each argument and its result."""

    function: Callable[..., Any]
    adapters: Sequence[Convert | None]
    finish: Convert | None
    makes_list: bool


@lru_cache(maxsize=4096)
def _adapted(primitive: Primitive, type: Type, integer: int) -> _Adapted:
    scheme = scheme_of(primitive).type
    bindings = match(scheme, type) or {}
    parameters, result = signature(scheme)
    if isinstance(primitive, Structural):
        return _Adapted(primitive.at(type), [None] * len(parameters), None, False)
    function, finish = primitive.function, from_builtin(result, bindings, integer)
    if primitive not in SHIPPED:
        types = [substitute(parameter, bindings) for parameter in parameters]
        actual = substitute(result, bindings)
        join = finish if variables(result) else None
        function = partial(interruptible, f"the primitive {primitive.name}", function)
        forms = primitive.forms[:-1] if isinstance(primitive, Declared) else [OPEN] * len(types)
        function, finish = untrusted(types, actual, function, primitive.lazy, join, forms), None
    adapters = [to_builtin(parameter, bindings, integer) for parameter in parameters]
    return _Adapted(function, adapters, finish, is_list(result))


def _after(code: _Code, convert: Convert | None) -> _Code:
    return code if convert is None else lambda env: convert(code(env))


def _call(function: Callable[..., Any], codes: Sequence[_Code]) -> _Code:
    match codes:  # the common arities are spelt out: they run twice as fast
        case [first]:
            return lambda env: function(first(env))
        case [first, second]:
            return lambda env: function(first(env), second(env))
        case [first, second, third]:
            return lambda env: function(first(env), second(env), third(env))
    return lambda env: function(*[code(env) for code in codes])
