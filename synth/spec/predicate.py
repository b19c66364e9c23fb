"""MagicHaskeller's predicates, such as `f "abcde" 2 == "de" && not (null (f "x" 1))`."""

from collections.abc import Iterator
from typing import Any

from primitives.values import FAIL
from synth.errors import InputError
from synth.lang.evaluate import evaluate
from synth.lang.parse import parse_term
from synth.lang.show import show_term
from synth.lang.terms import App, Lam, Lit, Ref, Term, Var, mentions, spine
from synth.lang.types import BOOL, Type, arrow, list_of, signature
from synth.lang.unify import ground
from synth.library import Library
from synth.spec.spec import Example, Spec


def read_predicate(text: str, type: Type | None, library: Library) -> Spec:
    """Each conjunct that gives the output for some inputs becomes an example."""
    body, type = _parse(text, type, library)
    examples: list[Example] = []
    rest = []
    for conjunct in _conjuncts(body):
        stated = _examples(conjunct, type, len(examples) + 1)
        examples += stated or []
        rest += [conjunct] if stated is None else []
    if not rest:
        return Spec(type, tuple(examples))
    tests = [evaluate(Lam(conjunct), arrow(type, BOOL)) for conjunct in rest]

    def predicate(f: Any) -> bool:
        return all(test(f) is True for test in tests)

    subterms = [part for conjunct in rest for part in _subterms(conjunct)]
    probes = [inputs for part in subterms if (inputs := _call(part, type))]
    literals = dict.fromkeys(part for part in subterms if isinstance(part, Lit))
    return Spec(type, tuple(examples), (), (), predicate, tuple(probes), tuple(literals))


def _parse(text: str, type: Type | None, library: Library) -> tuple[Term, Type]:
    """The body, in which f is Var(0), and the type of f."""
    wanted = None if type is None else arrow(type, BOOL)
    term, scheme = parse_term(text, library.names, wanted, free=("f",))
    assert isinstance(term, Lam)
    if not mentions(term.body, 0):
        raise InputError('a predicate must say something about f, as in: f "abc" == "cba"')
    (type, *missing), verdict = signature(scheme.type)
    if missing or verdict != BOOL:
        raise InputError('a predicate must be True or False, as in: f "abc" == "cba"')
    if any(_subtracts_from_f(part) for part in _subterms(term.body)):
        raise InputError("a negative argument needs parentheses, as in: f (-1) == 1")
    return term.body, ground(type)


def _subtracts_from_f(term: Term) -> bool:
    name, arguments = _named(term)
    return name == "-" and arguments[:1] == [Var(0)]


def _conjuncts(term: Term) -> Iterator[Term]:
    pending = [term]
    while pending:
        match _named(term := pending.pop()):
            case "&&", [left, right]:
                pending += [right, left]
            case _:
                yield term


def _examples(conjunct: Term, type: Type, number: int) -> list[Example] | None:
    """Examples that say just what the conjunct does, if there are any."""
    parameters, result = signature(type)
    match _named(conjunct):
        case "==" | "~=" as relation, [left, right]:
            call, wanted = (right, left) if mentions(right, 0) else (left, right)
            if mentions(wanted, 0):
                return None
            near = relation == "~="
            if (inputs := _call(call, type)) is not None:
                return [Example(inputs, _value(wanted, result), near, number)]
            match _named(call):
                case "map" | "fmap", [Var(0), items] if not mentions(items, 0) and parameters:
                    given = _value(items, list_of(parameters[0]))
                    outputs = _value(wanted, list_of(result))
                    if isinstance(given, list | str) and len(given) == len(outputs):
                        pairs = enumerate(zip(given, outputs, strict=True), number)
                        return [Example((x,), y, near, place) for place, (x, y) in pairs]
        case "not", [call] if (inputs := _call(call, type)) is not None:
            return [Example(inputs, False, number=number)]
        case _ if (inputs := _call(conjunct, type)) is not None:
            return [Example(inputs, True, number=number)]
    return None


def _call(term: Term, type: Type) -> tuple[Any, ...] | None:
    """The arguments, if the term is f applied to all of them and they are closed."""
    head, arguments = spine(term)
    parameters, _ = signature(type)
    if head != Var(0) or len(arguments) != len(parameters):
        return None
    if any(mentions(argument, 0) for argument in arguments):
        return None
    return tuple(map(_value, arguments, parameters))


def _value(term: Term, type: Type) -> Any:
    value = evaluate(term, type)
    if value is FAIL:
        raise InputError(f"{show_term(term)} is undefined")
    return value


def _named(term: Term) -> tuple[str | None, list[Term]]:
    head, arguments = spine(term)
    return head.definition.name if isinstance(head, Ref) else None, arguments


def _subterms(term: Term) -> Iterator[Term]:
    """Those outside every lambda, where f is still Var(0)."""
    pending = [term]
    while pending:
        yield (term := pending.pop())
        pending += [term.argument, term.function] if isinstance(term, App) else []
