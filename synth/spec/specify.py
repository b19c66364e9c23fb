"""The door through which every kind of specification enters."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from reprlib import repr as brief
from types import CodeType
from typing import Any

from attrs import evolve

from primitives.values import INT_LIMIT, Just, Left, Nothing, Right
from synth.errors import InputError
from synth.files import StrPath
from synth.lang.parse import parse_type
from synth.lang.terms import Lit
from synth.lang.types import DOUBLE, INT, TCon, TVar, Type, parts, signature, variables
from synth.lang.unify import match, substitute
from synth.lang.values import type_of
from synth.library import Library
from synth.spec.infer import Entry, check_arity, conformed, infer, instantiate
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
    declared = parse_type(type) if isinstance(type, str) else type
    if not isinstance(declared, TCon | TVar | None):
        raise InputError(f'type must be text such as "String -> Int", not {brief(type)}')
    banned = _entries("forbidden example", forbidden)
    bare = [
        Entry(
            "unlabelled input", number, each if _is_plain(each, tuple) else (each,), labelled=False
        )
        for number, each in enumerate(unlabelled, 1)
    ]
    if isinstance(spec, Spec):
        base = spec
    elif isinstance(spec, str):
        base = _from_text(spec, declared, Library.of(library))
    elif callable(spec):
        base = _from_function(spec, declared)
    else:
        base = _from_entries(_entries("example", spec), [*banned, *bare], declared)
    check_arity([*banned, *bare], len(signature(base.type)[0]), f"{base.type} takes")
    return evolve(
        base,
        type=_as_general_as(declared, base.type),
        examples=_distinct(base.examples),
        forbidden=_distinct([*base.forbidden, *_examples(banned, base.type)]),
        unlabelled=_distinct_inputs([*base.unlabelled, *(conformed(r, base.type) for r in bare)]),
    )


def _as_general_as(declared: Type | None, instance: Type) -> Type:
    """The search holds the values of a type variable as Ints, so only those variables can stay."""
    bindings = None if declared is None else match(declared, instance)
    if declared is None or bindings is None:
        return instance
    return substitute(declared, {name: type for name, type in bindings.items() if type != INT})


def _from_entries(entries: list[Entry], others: list[Entry], declared: Type | None) -> Spec:
    if declared is None and not any(entry.labelled for entry in [*entries, *others]):
        raise InputError('there are no examples: give some, as in [("abc", "cba")]')
    type = (
        infer([*entries, *others])
        if declared is None
        else instantiate(declared, [*entries, *others])
    )
    return Spec(type, _examples(entries, type))


def _from_text(text: str, declared: Type | None, library: Library) -> Spec:
    if declared is None or not variables(declared):
        spec = read_predicate(text, declared, library)
    elif match(declared, (spec := read_predicate(text, None, library)).type) is None:
        raise InputError(f"the predicate needs f :: {spec.type}, not {declared}")
    return _with_probes(spec)


def _from_function(predicate: Callable[[Any], Any], declared: Type | None) -> Spec:
    found = interrogate(predicate)
    entries, banned = (
        _entries("example", found.required),
        _entries("forbidden example", found.forbidden),
    )
    if declared is None and not entries and not banned:
        raise InputError('the predicate does not show its type: pass one, as type="String -> Int"')
    spec = _from_entries(entries, banned, declared)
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
    return entries


def _is_plain(value: Any, *kinds: type) -> bool:
    constructed = value is Nothing or isinstance(value, Just | Left | Right)
    return isinstance(value, kinds) and not constructed


def _examples(entries: list[Entry], type: Type) -> tuple[Example, ...]:
    near = DOUBLE in parts(signature(type)[1])  # nobody types 0.30000000000000004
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
