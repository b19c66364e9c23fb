"""Text for types, terms and values, which parses back to the same thing."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from primitives.values import FAIL
from synth.lang.ambiguity import Annotations, disambiguated, is_default
from synth.lang.data import DataType, constructors_of, take_apart
from synth.lang.printer import Printer, as_parsed, is_unparsed, show_literal, with_patterns
from synth.lang.showing import SHOW
from synth.lang.structure import Structural
from synth.lang.terms import App, Lam, Lit, Ref, Term, constants_in, eta_reduce
from synth.lang.typed import Typed, annotate, principal_type
from synth.lang.types import (
    CHAR,
    STRING,
    TCon,
    TVar,
    Type,
    list_of,
    parts,
    signature,
    tuple_of,
)
from synth.lang.unify import match
from synth.lang.values import call_builtin, conform, term_of, type_of

_CONS, _NIL = call_builtin(":"), call_builtin("[]")


def show_term(term: Term, type: Type | None = None) -> str:
    """A closed term. Given its type, an empty String shows as `""` and not as `[]`."""
    return printed(term, type).text


def printed(term: Term, type: Type | None = None) -> Printer:
    type = type or principal_type(term)
    term = _reduced(term)
    constants = constants_in(term)
    if any(map(is_unparsed, constants)):
        constants = constants_in(term := as_parsed(term))
    if any(isinstance(leaf, Ref) and isinstance(leaf.definition, Structural) for leaf in constants):
        term = with_patterns(term)
    names = {leaf.definition.name for leaf in constants if isinstance(leaf, Ref)}
    # Variables are named after the types that a reader would infer, so that text is stable.
    root = annotate(term)
    if "[]" in names:
        spelt = _with_empty_strings(root if root.type == type else annotate(term, type))
        root = root if spelt is term else annotate(spelt)
    is_vague = _hides_text(root.type, type) or (Ref(SHOW) in constants and root.type != type)
    annotations: Annotations = {root: type} if is_vague else {}
    if not all(map(is_default, constants)):
        annotations = disambiguated(root, annotations, type)
    return Printer(root, annotations, names)


def _reduced(term: Term) -> Term:
    """Eta-reduced, except that the program's own parameters keep their names."""
    return term.rebuilt(_reduced(term.body)) if isinstance(term, Lam) else eta_reduce(term)


def _with_empty_strings(node: Typed) -> Term:
    term, inside = node.term, node.parts
    if isinstance(term, App):
        # `[c]` shows no `""` to a reader.
        ends_list = term.argument == _NIL and getattr(term.function, "function", None) == _CONS
        argument = _NIL if ends_list else _with_empty_strings(inside[1])
        return term.rebuilt(_with_empty_strings(inside[0]), argument)
    if isinstance(term, Lam):
        return term.rebuilt(_with_empty_strings(inside[0]))
    return Lit("", STRING) if node.type == STRING and term == _NIL else term


@lru_cache(maxsize=4096)
def _hides_text(general: Type, type: Type) -> bool:
    """Whether the result can be a String, but no argument would tell the general program so."""
    parameters, result = signature(general)
    texts = {STRING, *_parts_of(signature(type)[0])}
    return any(
        list_of(TVar(name)) in {*parts(result)} - _parts_of(parameters)
        for name, element in (match(general, type) or {}).items()
        if (element == CHAR or isinstance(element, TVar)) and list_of(element) in texts
    )


def _parts_of(types: Iterable[Type]) -> set[Type]:
    return {part for type in types for part in parts(type)}


def show_value(value: Any, type: Type | None = None, *, nested: bool = False) -> str:
    """A value, Python's or the language's, in Haskell's notation.

    `nested` brackets it as the argument of a function.
    """
    if value is FAIL or callable(value):
        return "undefined" if value is FAIL else "<function>"
    if type is None or isinstance(type, TVar):
        type = type_of(value)
    return _shown(conform(value, type), type, nested)


def _shown(value: Any, type: Type, nested: bool = False) -> str:
    if isinstance(type, TVar) or callable(value):
        return show_value(value, nested=nested)
    match type:
        case TCon("[]", (element,)) if not isinstance(value, str):
            return f"[{', '.join([_shown(item, element) for item in value])}]"
        case TCon("[]"):
            return show_literal(Lit(value, STRING))
        case TCon("()", fields):
            return f"({', '.join(map(_shown, value, fields))})"
        case TCon("Map", held):
            text = f"fromList {_shown(value, list_of(tuple_of(*held)))}"
        case TCon("Set", (element,)):
            text = f"toSet {_shown(''.join(value) if element == CHAR else value, list_of(element))}"
        case TCon("Maybe" | "Either" | DataType()):
            position, given = take_apart(value, type)
            constructor = constructors_of(type)[position]
            pairs = zip(given, constructor.fields, strict=True)
            text = " ".join([constructor.name, *[_shown(*pair, nested=True) for pair in pairs]])
        case TCon("Ratio"):
            text = f"{value.numerator} % {value.denominator}"
        case _:
            term = term_of(value, type)
            if isinstance(term, Ref):
                return term.definition.name
            text = show_literal(Lit(value, type))
            return f"({text})" if nested and text.startswith("-") else text
    return f"({text})" if nested and " " in text else text
