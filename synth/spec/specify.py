"""The door through which every kind of specification enters."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from reprlib import repr as brief
from types import CodeType
from typing import Any

from attrs import evolve

from primitives.values import INT_LIMIT, Just, Left, Nothing, Right, Tagged
from synth.errors import InputError
from synth.files import StrPath
from synth.lang.data import DataType, data_types, reachable
from synth.lang.names import names_of_types, type_named
from synth.lang.parse import parse_schemes
from synth.lang.terms import Lit
from synth.lang.types import DOUBLE, INT, TCon, TVar, Type, signature, variables
from synth.lang.unify import match, substitute
from synth.lang.values import holds_big_int, type_of
from synth.library import Library
from synth.spec.infer import (
    Entry,
    check_arity,
    check_values,
    conformed,
    forms_of,
    infer,
    instantiate,
)
from synth.spec.interrogate import calls, interrogate
from synth.spec.predicate import read_predicate
from synth.spec.spec import Example, Spec

Specification = Spec | str | Callable[[Any], Any] | Iterable[Sequence[Any]]

MAX_PROBES = 256


def specify(
    spec: Specification,
    type: str | Type | None = None,
    library: Library | StrPath | None = None,
    *,
    forbidden: Iterable[Sequence[Any]] = (),
    unlabelled: Iterable[Any] = (),
) -> Spec:
    """Read examples (the arguments, then the output), a Python predicate or MagicHaskeller's.

    `forbidden` holds examples that must be false. `unlabelled` holds tuples of arguments.
    """
    if not isinstance(type, str | TCon | TVar | None):
        raise InputError(f'type must be text such as "String -> Int", not {brief(type)}')
    banned = _entries("forbidden example", forbidden)
    bare = [
        Entry(
            "unlabelled input", number, each if _is_plain(each, tuple) else (each,), labelled=False
        )
        for number, each in enumerate(unlabelled, 1)
    ]
    check_values(bare)
    library = Library.of(library)
    entries = [] if isinstance(spec, Spec | str) or callable(spec) else _entries("example", spec)
    declared = _declared(type, entries, library) if isinstance(type, str) else type
    if isinstance(spec, Spec):
        base = spec
    elif isinstance(spec, str):
        base = _from_text(spec, declared, library)
    elif callable(spec):
        base = _from_function(spec, declared, library)
    else:
        base = _from_entries(entries, [*banned, *bare], declared, library)
    check_arity([*banned, *bare], len(signature(base.type)[0]), f"{base.type} takes")
    whole = evolve(
        base,
        type=_as_general_as(declared, base.type),
        examples=_distinct(base.examples),
        forbidden=_distinct([*base.forbidden, *_examples(banned, base.type)]),
        unlabelled=_distinct_inputs([*base.unlabelled, *(conformed(r, base.type) for r in bare)]),
    )
    return _without_big_numbers(whole)


def _declared(text: str, entries: list[Entry], library: Library) -> Type:
    """The type may name the examples' classes. `Num a` is the first number that they all fit."""
    try:
        schemes = parse_schemes(text, library.names)
    except InputError as error:
        try:
            own = names_of_types(data_types(infer(entries))) if entries else {}
        except InputError:
            raise error from None
        schemes = parse_schemes(text, {**library.names, **own})
    for scheme in schemes[:-1]:
        with suppress(InputError):
            _examples(entries, instantiate(scheme.type, entries))
            return scheme.type
    return schemes[-1].type


def _without_big_numbers(spec: Spec) -> Spec:
    """Machine code cannot hold an Int past 2**62. Examples with one only check what it finds."""
    required, forbidden = (
        [each for each in examples if holds_big_int((each.inputs, each.output))]
        for examples in (spec.examples, spec.forbidden)
    )
    unlabelled = tuple(each for each in spec.unlabelled if not holds_big_int(each))
    if not (required or forbidden) or spec.contradiction() or not signature(spec.type)[0]:
        return evolve(spec, unlabelled=unlabelled)
    big = evolve(spec, examples=tuple(required), forbidden=tuple(forbidden))
    return evolve(
        spec,
        examples=tuple(each for each in spec.examples if each not in required),
        forbidden=tuple(each for each in spec.forbidden if each not in forbidden),
        unlabelled=unlabelled,
        predicate=big.accepts,
    )


def _as_in(library: Library, type: Type) -> Type:
    """A data type that the library knows by the same name is taken to be the library's."""
    if isinstance(type, TVar):
        return type
    known = type_named(str(type.name), library.names) if isinstance(type.name, DataType) else None
    if known is not None:
        return known.type
    return TCon(type.name, tuple([_as_in(library, part) for part in type.arguments]))


def _as_general_as(declared: Type | None, instance: Type) -> Type:
    """The search holds the values of a type variable as Ints, so only those variables can stay."""
    bindings = None if declared is None else match(declared, instance)
    if declared is None or bindings is None:
        return instance
    return substitute(declared, {name: type for name, type in bindings.items() if type != INT})


def _from_entries(
    entries: list[Entry], others: list[Entry], declared: Type | None, library: Library
) -> Spec:
    if declared is None and not any(entry.labelled for entry in [*entries, *others]):
        raise InputError('there are no examples: give some, as in [("abc", "cba")]')
    given = [*entries, *others]
    type = instantiate(_as_in(library, infer(given)) if declared is None else declared, given)
    return Spec(type, _examples(entries, type), forms=forms_of(given, type))


def _from_text(text: str, declared: Type | None, library: Library) -> Spec:
    if declared is None or not variables(declared):
        spec = read_predicate(text, declared, library)
    elif match(declared, (spec := read_predicate(text, None, library)).type) is None:
        raise InputError(f"the predicate needs f :: {spec.type}, not {declared}")
    return _with_probes(spec)


def _from_function(
    predicate: Callable[[Any], Any], declared: Type | None, library: Library
) -> Spec:
    found = interrogate(predicate)
    entries, banned = (
        _entries("example", found.required),
        _entries("forbidden example", found.forbidden),
    )
    if declared is None and not entries and not banned:
        raise InputError('the predicate does not show its type: pass one, as type="String -> Int"')
    spec = _from_entries(entries, banned, declared, library)
    spec = evolve(spec, examples=tuple(evolve(each, near=False) for each in spec.examples))
    if found.complete:
        return spec
    constants = _constants(getattr(predicate, "__code__", None))
    literals = dict.fromkeys(Lit(value, type_of(value)) for value in constants)
    return _with_probes(evolve(spec, predicate=predicate, literals=tuple(literals)))


def _with_probes(spec: Spec) -> Spec:
    parameters, result = signature(spec.type)
    if spec.predicate is None or not parameters:
        return spec
    from synth.enumerator.probes import sample_inputs

    results = [value for (value,) in sample_inputs([result], 4)]
    seen = calls(spec.predicate, results)
    entries = [Entry("call of f, number", n, inputs, False) for n, inputs in enumerate(seen, 1)]
    check_arity(entries, len(parameters), f"{spec.type} takes")
    probes = [*spec.probes, *(conformed(entry, spec.type) for entry in entries)]
    return evolve(spec, probes=_distinct_inputs(probes)[:MAX_PROBES])


def _constants(code: CodeType | None) -> list[int | float | str]:
    found: list[int | float | str] = []
    for value in code.co_consts if code else ():
        if isinstance(value, CodeType):
            found += _constants(value)
        elif type(value) is str or (type(value) in (int, float) and abs(value) < INT_LIMIT):
            found.append(value)
    return found


def _entries(kind: str, given: Iterable[Sequence[Any]]) -> list[Entry]:
    if not isinstance(given, Iterable) or isinstance(given, str | Mapping):
        raise InputError(f'expected {kind}s such as [("abc", "cba")], not {brief(given)}')
    entries = []
    for number, each in enumerate(given, 1):
        if not _is_plain(each, tuple, list) or not each:
            message = "must be a tuple of the arguments, then the output"
            raise InputError(f"{kind} {number} {message}, not {brief(each)}")
        entries.append(Entry(kind, number, tuple(each)))
    check_values(entries)
    return entries


def _is_plain(value: Any, *kinds: type) -> bool:
    constructed = value is Nothing or isinstance(value, Just | Left | Right)
    return isinstance(value, kinds) and not constructed and not isinstance(value, Tagged)


def _examples(entries: list[Entry], type: Type) -> tuple[Example, ...]:
    near = DOUBLE in reachable(signature(type)[1])  # nobody types 0.30000000000000004
    values = [conformed(entry, type) for entry in entries]
    return tuple(
        Example(each[:-1], each[-1], near, entry.number)
        for entry, each in zip(entries, values, strict=True)
    )


def _distinct(examples: Iterable[Example]) -> tuple[Example, ...]:
    first: dict[Any, Example] = {}
    for example in examples:
        first.setdefault(repr((example.inputs, example.output, example.near)), example)
    return tuple(first.values())


def _distinct_inputs(inputs: Iterable[tuple[Any, ...]]) -> tuple[tuple[Any, ...], ...]:
    return tuple({repr(each): each for each in inputs}.values())
