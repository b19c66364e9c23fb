"""Text for types, terms and values, which parses back to the same thing."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from primitives.values import FAIL
from synth.errors import InputError
from synth.lang.infer import Names
from synth.lang.parse import parse_term
from synth.lang.printer import Printer, as_parsed, show_literal, spelling
from synth.lang.syntax import builtin_names
from synth.lang.terms import App, Definition, Lam, Lit, Ref, Term, Var, eta_reduce, subterms
from synth.lang.typed import Typed, annotate, principal_type
from synth.lang.types import (
    CHAR,
    RATIO,
    STRING,
    TCon,
    TVar,
    Type,
    list_of,
    parts,
    show_scheme,
    show_type,
    signature,
    variables,
)
from synth.lang.unify import match, substitute
from synth.lang.values import CONSTRUCTORS, call_builtin, is_builtin, term_of, type_of

__all__ = ["show_scheme", "show_term", "show_type", "show_value"]


def show_term(term: Term, type: Type | None = None) -> str:
    """A closed term. Given its type, an empty String shows as `""` and not as `[]`."""
    type = type or principal_type(term)
    term = _tidy(term)
    if call_builtin("[]") in subterms(term):
        term = _with_empty_strings(annotate(term, type))
    # Variables are named after the types that a reader would infer, so that text is stable.
    root = annotate(term)
    annotations = {root: type} if _hides_text(root.type, type) else {}
    if not all(map(_is_default, subterms(term))):
        annotations = _disambiguated(root, annotations)
    return Printer(root, annotations).text


def _tidy(term: Term) -> Term:
    """Eta-reduced, except that the program's own parameters keep their names."""
    return Lam(_tidy(term.body)) if isinstance(term, Lam) else as_parsed(eta_reduce(term))


def _with_empty_strings(node: Typed) -> Term:
    match node.term:
        case App(App(cons, _), end) if (cons, end) == (call_builtin(":"), call_builtin("[]")):
            return App(_with_empty_strings(node.parts[0]), end)  # `[c]` shows no `""` to a reader
        case App():
            function, argument = node.parts
            return App(_with_empty_strings(function), _with_empty_strings(argument))
        case Lam():
            return Lam(_with_empty_strings(node.parts[0]))
    is_empty_text = node.term == call_builtin("[]") and node.type == STRING
    return Lit("", STRING) if is_empty_text else node.term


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


def _is_default(term: Term) -> bool:
    """Whether the parser, left to itself, reads this part's text as this part."""
    if isinstance(term, Ref):
        return builtin_names().get(term.definition.name, [term.definition])[0] == term.definition
    return not isinstance(term, Lit) or term.type != RATIO


def _disambiguated(root: Typed, required: dict[Typed, Type]) -> dict[Typed, Type]:
    """Annotates the first part that is misread until none is, then drops what proved needless."""
    nodes, names, wanted = root.walk(), _names(root.term), spelling(root.term)

    def reading(annotations: dict[Typed, Type]) -> list[Term | str]:
        try:
            return spelling(parse_term(Printer(root, annotations | required).text, names)[0])
        except InputError:
            return []

    added: dict[Typed, Type] = {}
    while (read := reading(added)) != wanted:
        misread = (
            index
            for index, node in enumerate(nodes)
            if (wanted[index : index + 1] != read[index : index + 1] and not node.parts)
            and (read or not _is_default(node.term))
        )
        places = (place for index in misread for place in _places(nodes, index))
        if (place := next((p for p in places if p not in added), None)) is None:
            break
        added[place] = _spellable(place.type)
    for place in list(added)[:-1]:
        fewer = {other: type for other, type in added.items() if other is not place}
        added = fewer if reading(fewer) == wanted else added
    return added | required


def _places(nodes: list[Typed], index: int) -> Iterator[Typed]:
    """Where an annotation could settle the overload at `index`, the neatest first."""
    head = call = nodes[index]
    while index and isinstance(nodes[index - 1].term, App) and nodes[index - 1].parts[0] is call:
        call = nodes[index := index - 1]
    if isinstance(head.term, Ref):
        default = annotate(Ref(_names(head.term)[head.term.definition.name][0])).type
        for argument, expected in zip(call.spine()[1], signature(default)[0], strict=False):
            if not variables(argument.type) and match(expected, argument.type) is None:
                inside = (part for part in argument.walk() if isinstance(part.term, Var))
                yield from islice((part for part in inside if part.type == argument.type), 1)
                yield argument
        if not variables(call.type) and call is not head:
            yield call
    yield head


def _spellable(type: Type) -> Type:
    """Unknowns get the same name wherever they appear, since annotations share their variables."""
    return substitute(type, {name: TVar(name.replace("?", "t")) for name in variables(type)})


def _names(term: Term) -> Names:
    """The shipped names, hidden by any of the user's own that the term has."""
    names: dict[str, tuple[Definition, ...]] = dict(builtin_names())
    for part in dict.fromkeys(part for part in subterms(term) if isinstance(part, Ref)):
        if not is_builtin(part):
            names[part.definition.name] = (part.definition,)
    return names


def show_value(value: Any, type: Type | None = None, *, nested: bool = False) -> str:
    """A value in Haskell's notation. `nested` brackets it as the argument of a function."""
    if value is FAIL or callable(value):
        return "undefined" if value is FAIL else "<function>"
    if type is None or isinstance(type, TVar):
        type = type_of(value)
    match type:
        case TCon("[]", (element,)) if element != CHAR and not isinstance(value, str):
            return f"[{', '.join([show_value(item, element) for item in value])}]"
        case TCon("[]"):
            return show_literal(Lit("".join(value), STRING))
        case TCon("()", fields):
            return f"({', '.join(map(show_value, value, fields))})"
        case TCon("Maybe" | "Either", arguments):
            text = "Nothing"
            for constructor, argument in zip(CONSTRUCTORS[type.name], arguments, strict=True):
                if isinstance(value, constructor):
                    text = (
                        f"{constructor.__name__} {show_value(value.value, argument, nested=True)}"
                    )
        case TCon("Ratio"):
            text = f"{value.numerator} % {value.denominator}"
        case _:
            term = term_of(value, type)
            if isinstance(term, Ref):
                return term.definition.name
            text = show_literal(Lit(value, type))
            return f"({text})" if nested and text.startswith("-") else text
    return f"({text})" if nested and " " in text else text
