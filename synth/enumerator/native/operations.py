"""Operations: variables, values and terms, in the form that the compiled evaluator runs."""

from __future__ import annotations

import inspect
from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count
from typing import Any

from primitives import SHIPPED
from primitives.primitive import Primitive
from primitives.values import INT_LIMIT
from synth.deadlines import interruptible
from synth.enumerator.native import layout as at
from synth.enumerator.native import structures
from synth.enumerator.native.codec import Codec
from synth.enumerator.native.layout import Closure, Node, Opcode
from synth.enumerator.native.loader import load
from synth.enumerator.native.machine import ANSWERS, Host, current
from synth.enumerator.native.memory import MEMORY, Arena, Space, put
from synth.enumerator.native.probing import Probing
from synth.enumerator.native.sorts import bits_of, sort_of
from synth.errors import InputError
from synth.forks import cached
from synth.lang.convert import total, untrusted
from synth.lang.core import Call, Core, Function, Let, Literal, Local, children, lower, use
from synth.lang.data import compares_maps
from synth.lang.evaluate import evaluate, evaluate_lazily
from synth.lang.parse import scheme_of
from synth.lang.structure import Structural
from synth.lang.terms import Generic, Lam, Lit, Ref, Skill, Term, Var
from synth.lang.types import (
    BOOL,
    CHAR,
    INT,
    RATIO,
    Scheme,
    TCon,
    TVar,
    Type,
    arrow,
    holds_function,
    is_list,
    list_of,
    parts,
    signature,
    tuple_of,
    variables,
)

_ALL_LAZY = -1
_FLAT_LISTS = {*map(list_of, [BOOL, CHAR, INT])}
_serials = count(1)


class Operation:
    """A term at one type. Nodes refer to it by its `opcode`, so their maker keeps it alive."""

    def __init__(self, term: Term, type: Type, sort: int = at.ANY_SORT) -> None:
        self.term = term
        self.sort = sort
        self.type = type
        self.parameters, self.result = signature(type)
        self.binder_sorts = [*map(_binder_sorts, self.parameters)]
        if max([len(self.parameters), *map(len, self.binder_sorts)]) > at.MAX_ARITY:
            raise InputError(f"search takes functions of at most {at.MAX_ARITY} arguments: {type}")
        self.rebinds = [*map(_binder_bits, self.parameters)]
        """For each parameter, the set of the sorts that its lambdas bind."""
        self.in_python: Primitive | None = None
        self._space = Arena()
        kind, payload, lazy = self._implement()
        takes_data = not any(map(holds_function, self.parameters))
        self.in_batches = bool(
            self.in_python and takes_data and not lazy and any(map(is_list, self.parameters))
        )
        """Python runs it on many candidates at once. Calls on numbers and characters recur so
        often that the machine's cache of results serves them better."""
        lists: Sequence[int] = ()
        if isinstance(term, Ref) and kind == at.PRIMITIVE and payload:
            lists = _item_lists(scheme_of(term.definition))
        if not all(is_list(self.parameters[each]) for each in lists):
            lists = ()  # in a fold's definition, every value is typed as a plain word
        record = _record(
            self.parameters,
            kind=kind,
            payload=payload,
            lazy=lazy,
            serial=next(_serials) * takes_data,
            sort=sort,
            associative=_is_associative(term),
            may_nest=self.result not in _FLAT_LISTS,
            item_lists=sum([1 << each for each in lists]),
            item_bits=bits_of([_item_of(self.parameters[each]) for each in lists]),
        )
        self._record = array("q", record)
        self.opcode = self._record.buffer_info()[0] >> 3
        ANSWERS[self.opcode] = self

    @cached
    def function(self) -> Callable[..., Any]:
        """The same in Python: it gives FAIL rather than raise."""
        value = evaluate(self.term, self.type)
        return value if self.parameters else lambda: value

    def answer(self, host: Host, arguments: int) -> int:
        """Run it in Python, on the words at an address."""
        values = [
            CODEC.decode([MEMORY[arguments + position]], type)[0]
            for position, type in enumerate(self.parameters)
        ]
        try:
            return int(CODEC.encode([self.function(*values)], self.result, host)[0])
        except (OverflowError, InputError):  # too large a result, or none of that type
            return at.FAILED

    def _implement(self) -> tuple[int, int, int]:
        """The kind, the payload, and a bit for each argument that may fail."""
        match self.term:
            case Var(index):
                return at.VARIABLE, index, _ALL_LAZY
            case Lit(value):
                return at.CONSTANT, int(CODEC.encode([value], self.type, self._space)[0]), 0
            case Ref(Structural() as structural):
                return self._define(structures.definition(structural, self.type))
            case Ref(Generic()):
                return self._define(lower(self.term, self.type))
            case Ref(Primitive() as primitive):
                if len(self.parameters) > len(signature(scheme_of(primitive).type)[0]):
                    return self._implement_in_python()  # as in `(if b then f else g) x`
                code = _code_at(primitive, self.type)
                self.in_python = None if code else primitive
                return at.PRIMITIVE, code, sum(1 << position for position in primitive.lazy)
        core = lower(_definition(self.term), self.type)
        return self._define(None if _any_call_makes_functions(core) else core)

    def _define(self, core: Core | None) -> tuple[int, int, int]:
        if core is None:
            return self._implement_in_python()
        scope, body = (core.parameters, core.body) if isinstance(core, Function) else ((), core)
        return at.DEFINED, assemble(body, tuple(scope), self._space), _ALL_LAZY

    def _implement_in_python(self) -> tuple[int, int, int]:
        self.function = evaluate_lazily(self.term, self.type)
        return at.PRIMITIVE, 0, _ALL_LAZY


class _Foreign(Operation):
    """A caller's Python function, used as an input."""

    def __init__(self, function: Callable[..., Any], type: Type) -> None:
        self.function = self.whole = total(untrusted(*signature(type), function))
        """If it only finishes an input's work, `whole` is that input."""
        super().__init__(Var(0), type)

    def _implement(self) -> tuple[int, int, int]:
        return at.PRIMITIVE, 0, 0


class Relation(Operation):
    """A function of two values that gives an Int or a truth value. No program may call it.

    The project's own are compiled if they can be. A user's runs in Python, as primitives do.
    """

    def __init__(self, function: Callable[..., Any], type: Type) -> None:
        self._code = machine_code(function)
        name = f"the test {getattr(function, '__name__', function)}"
        self.function = total(lambda *values: _as_int(interruptible(name, function, *values)))
        super().__init__(Var(0), type)

    def _implement(self) -> tuple[int, int, int]:
        return at.PRIMITIVE, self._code, 0


def _as_int(result: object) -> int:
    return result if isinstance(result, int) and abs(result) < INT_LIMIT else bool(result)


def _record(parameters: Sequence[Type], **fields: int) -> list[int]:
    """An Opcode with these fields, and those that follow from its parameters."""
    counts, bits, sorts = 0, 0, list[int]()
    for position, parameter in enumerate(parameters):
        if own := _binder_sorts(parameter):
            counts += len(own) << 4 * position
            bits |= _binder_bits(parameter)
            sorts += own
    return Opcode.words(arity=len(parameters), binders=counts, binder_bits=bits, **fields) + sorts


def _item_of(container: Type) -> Type:
    assert isinstance(container, TCon)
    return container.arguments[0]


@lru_cache(maxsize=1024)
def _item_lists(scheme: Scheme) -> list[int]:
    """The positions of the lists whose items a function of this type can only hand to lambdas.

    There are none unless its other types all follow from its result's.
    """
    parameters, result = signature(scheme.type)
    hidden = {*map(TVar, variables(scheme.type))} - {*parts(result)}
    containers: set[Type] = {*map(list_of, hidden)}
    lists = [place for place, each in enumerate(parameters) if each in containers]
    exposed: set[Type] = {*map(TVar, scheme.comparable)}
    for place, each in enumerate(parameters):
        binders, body = signature(each)
        if place not in lists:
            exposed.update(parts(tuple_of(body, *set(binders) - hidden)))
    is_all = containers <= {*parameters} and hidden.isdisjoint(exposed)
    return lists if is_all else []


@lru_cache(maxsize=4096)
def _binder_bits(parameter: Type) -> int:
    return bits_of(signature(parameter)[0])


@lru_cache(maxsize=4096)
def _binder_sorts(parameter: Type) -> tuple[int, ...]:
    return tuple(map(sort_of, signature(parameter)[0]))


def _is_associative(term: Term) -> bool:
    match term:
        case Ref(Primitive(associative=True)):
            return True
    return False


@lru_cache(maxsize=4096)
def _binders_of(type: Type) -> tuple[int, ...]:
    """For each parameter, how many arguments it takes itself."""
    return tuple(len(signature(parameter)[0]) for parameter in signature(type)[0])


def _code_at(primitive: Primitive, type: Type) -> int:
    """Machine code takes a function only where the declared type has one.

    It would also tell equal maps apart by the order of their keys.
    """
    scheme = scheme_of(primitive)
    if _binders_of(scheme.type) != _binders_of(type):
        return 0
    return 0 if scheme.comparable and compares_maps(scheme, type) else _primitive_code(primitive)


def makes_functions(term: Term, type: Type) -> bool:
    """Whether a call puts functions into data, rather than moving those that an input holds.

    No node may: a closure lasts only as long as the call that made it, and has no fingerprint.
    """
    parameters, result = signature(type)
    if not holds_function(result):
        return False
    match term:
        case Var():
            return bool(parameters)
        case Ref(Primitive() as primitive):
            return not _code_at(primitive, type)
    return _any_call_makes_functions(lower(_definition(term), type))


def _any_call_makes_functions(core: Core) -> bool:
    if isinstance(core, Call):
        term = Var(0) if isinstance(core.head, Local) else Ref(core.head)
        if makes_functions(term, core.type):
            return True
    return any(map(_any_call_makes_functions, children(core)))


def machine_code(wanted: Primitive | Callable[..., Any]) -> int:
    """The address of the code of a primitive or a relation; 0 if it runs in Python."""
    source = _source(wanted)
    return load(*source) if source else 0


_primitive_code = lru_cache(maxsize=1024)(machine_code)


def _source(wanted: Primitive | Callable[..., Any]) -> tuple[Callable[..., Any], Type] | None:
    if not isinstance(wanted, Primitive):
        package = str(getattr(wanted, "__module__", "")).partition(".")[0]
        is_ours = inspect.isfunction(wanted) and package in ("primitives", "synth")
        return (wanted, arrow(INT, INT, INT)) if is_ours else None
    type = scheme_of(wanted).type
    is_shipped = wanted in SHIPPED or wanted in structures.NEEDED
    return (wanted.function, type) if is_shipped and RATIO not in parts(type) else None


@lru_cache(maxsize=256)
def identity_on(type: Type) -> Operation:
    """Applied to nodes of any shape, it gives nodes of one width."""
    return Operation(Lam(Var(0)), arrow(type, type))


def node(operation: Operation, arguments: Sequence[int], space: Space) -> int:
    space.keep(operation)
    return put(space, [*Node.words(opcode=operation.opcode), *arguments])


def on_variables(operation: Operation, space: Space) -> int:
    """The node that applies an operation to the innermost variables, in order."""
    scope = tuple(map(Local, operation.parameters))
    arguments = [assemble(use(variable), scope, space) for variable in scope]
    return node(operation, arguments, space)


def assemble(core: Core, scope: tuple[Local, ...], space: Space) -> int:
    """The node for `core`, whose free variables are `scope`, outermost first."""
    match core:
        case Literal(value, type):
            return node(Operation(Lit(value, type), type), (), space)
        case Function(parameters, body):
            return assemble(body, (*scope, *parameters), space)
        case Let(local, value, body):
            rest = assemble(body, (*scope, local), space)
            record = _record([local.type], kind=at.DEFINED, payload=rest, lazy=_ALL_LAZY)
            binding = put(space, record)
            return put(space, [*Node.words(opcode=binding), assemble(value, scope, space)])
        case Call(head, type, arguments):
            term = Var(scope[::-1].index(head)) if isinstance(head, Local) else Ref(head)
            nodes = [assemble(argument, scope, space) for argument in arguments]
            return node(Operation(term, type), nodes, space)


def _definition(term: Term) -> Term:
    match term:
        case Ref(Skill() as skill):
            return skill.term
    return term


class _Functions:
    def closure(self, function: Callable[..., Any], type: Type, space: Space) -> int:
        parameters, result = signature(type)
        foreign, scope = _Foreign(function, type), tuple(map(Local, parameters))
        if isinstance(function, Probing) and (calls := function.calls(scope)):
            seen = [signature(call.type)[1] for call in calls]
            rest = _Foreign(function.conclude, arrow(*seen, result))
            rest.whole = foreign.whole
            body = node(rest, [assemble(call, scope, space) for call in calls], space)
        else:
            body = on_variables(foreign, space)
        sorts = put(space, [at.ANY_SORT] * len(parameters))
        return at.CLOSURE + put(space, Closure.words(body=body, stale=-1, sorts=sorts))

    def callable(self, closure: int, type: Type) -> Callable[..., Any]:
        body = Closure(closure & at.ADDRESS_MASK).body
        if isinstance(operation := ANSWERS.get(body.opcode), _Foreign):
            return operation.whole
        parameters, result = signature(type)
        lease = current.lease

        def call(*arguments: Any) -> Any:
            with lease.host() as host:
                pairs = zip(arguments, parameters, strict=True)
                words = [CODEC.encode([v], t, host)[0] for v, t in pairs]
                request = put(host, [closure, len(words), *words])
                return CODEC.decode([host.call("call_closure", request)], result)[0]

        return call


CODEC = Codec(_Functions())
