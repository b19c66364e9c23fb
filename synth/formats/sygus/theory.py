"""SMT-LIB's sorts and operators, as types and terms of the language."""

from collections.abc import Mapping, Sequence
from functools import cache, reduce
from itertools import combinations, pairwise

from attrs import frozen

from synth.errors import InputError, brief, nearest
from synth.formats.sygus.syntax import Constant, Expression, complaint, constant, write
from synth.lang.extent import check_extent
from synth.lang.names import BUILTIN_NAMES
from synth.lang.parse import parse_term
from synth.lang.terms import Lit, Term, Var, abstract, apply
from synth.lang.types import BOOL, INT, STRING, Type, arrow

SORTS: dict[str, Type] = {"String": STRING, "Int": INT, "Bool": BOOL}

_S, _I, _B = STRING, INT, BOOL
_OPERATORS: list[tuple[str, tuple[Type, ...], str]] = [
    ("str.++", (_S, _S, _S), "(++)"),
    ("str.len", (_S, _I), "length"),
    ("str.at", (_S, _I, _S), "strAt"),
    ("str.substr", (_S, _I, _I, _S), "strSubstr"),
    ("str.indexof", (_S, _S, _I, _I), "strIndexOf"),
    ("str.replace", (_S, _S, _S, _S), "strReplace"),
    ("str.replace_all str.replaceall", (_S, _S, _S, _S), "strReplaceAll"),
    ("str.prefixof", (_S, _S, _B), "isPrefixOf"),
    ("str.suffixof", (_S, _S, _B), "isSuffixOf"),
    ("str.contains", (_S, _S, _B), "strContains"),
    ("str.to_int str.to.int", (_S, _I), "strToInt"),
    ("str.from_int int.to.str", (_I, _S), "strFromInt"),
    ("str.to_code", (_S, _I), "strToCode"),
    ("str.from_code", (_I, _S), "strFromCode"),
    ("str.is_digit", (_S, _B), r"\s -> length s == 1 && strToInt s >= 0"),
    ("str.<", (_S, _S, _B), "(<)"),
    ("str.<=", (_S, _S, _B), "(<=)"),
    ("-", (_I, _I), "negate"),
    ("abs", (_I, _I), "abs"),
    ("div", (_I, _I, _I), r"\m n -> signum n * div m (abs n)"),
    ("mod", (_I, _I, _I), r"\m n -> mod m (abs n)"),
    *((name, (_I, _I, _I), f"({name})") for name in ("+", "-", "*")),
    *((name, (_I, _I, _B), f"({name})") for name in ("<", "<=", ">", ">=")),
    ("not", (_B, _B), "not"),
    ("and", (_B, _B, _B), "(&&)"),
    ("or", (_B, _B, _B), "(||)"),
    ("xor", (_B, _B, _B), "(/=)"),
    ("=>", (_B, _B, _B), r"\p q -> not p || q"),
    *(("=", (sort, sort, _B), "(==)") for sort in SORTS.values()),
    *(("distinct", (sort, sort, _B), "(/=)") for sort in SORTS.values()),
    *(("ite", (_B, sort, sort, sort), "iF") for sort in SORTS.values()),
]
OPERATORS = [(spellings.split(), sorts, source) for spellings, sorts, source in _OPERATORS]
"""Its spellings, version 2's first; its operands' sorts and then its own; its meaning."""
_MEANINGS = {
    (name, sorts[:-1]): (source, sorts[-1])
    for spellings, sorts, source in OPERATORS
    for name in spellings
}
LEFT_ASSOCIATIVE = {"str.++", "+", "-", "*", "div", "and", "or", "xor"}
_CHAINABLE = {"=", "<", "<=", ">", ">=", "str.<", "str.<="}
MAX_DISTINCT = 100

Typed = tuple[Term, Type]


@frozen
class Macro:
    """A function that the file defines."""

    term: Term
    parameters: tuple[Type, ...]
    result: Type


def sort_named(name: Expression) -> Type:
    if name in SORTS:
        return SORTS[str(name)]
    kind = (
        "bit-vector problems" if "BitVec" in write(name) else f"problems over {brief(write(name))}"
    )
    raise complaint(name, f"{kind} are not supported, only String, Int and Bool")


def sort_name(type: Type) -> str:
    return next(name for name, sort in SORTS.items() if sort == type)


def sort_of(value: Constant) -> Type:
    return {str: STRING, int: INT, bool: BOOL}[type(value)]


@cache
def builtin(source: str, type: Type) -> Term:
    return parse_term(source, BUILTIN_NAMES, type)[0]


def translate(
    expression: Expression, scope: Mapping[str, Typed], macros: Mapping[str, Macro]
) -> Typed:
    value = constant(expression)
    if value is not None:
        term = builtin(str(value), BOOL) if isinstance(value, bool) else Lit(value, sort_of(value))
        return term, sort_of(value)
    match expression:
        case str(name) if name in scope:
            return scope[name]
        case str(name) if name in macros:
            return _call(name, [], macros)
        case ("let", tuple(bindings), body) if all(isinstance(b, tuple) and b for b in bindings):
            bound = {str(each[0]): translate(each[-1], scope, macros) for each in bindings}
            return translate(body, {**scope, **bound}, macros)
        case (str(name), *operands):
            arguments = [translate(operand, scope, macros) for operand in operands]
            if len(arguments) > 2 and name not in macros:
                return _variadic(name, arguments)
            return _call(name, arguments, macros)
    text = brief(write(expression))
    raise complaint(expression, f"unknown symbol {text}{nearest(text, scope)}")


def _variadic(name: str, arguments: Sequence[Typed]) -> Typed:
    """SMT-LIB's shorthands, such as `(<= 0 x 9)`, in calls of two operands."""

    def binary(left: Typed, right: Typed) -> Typed:
        return _call(name, [left, right], {})

    if name in LEFT_ASSOCIATIVE:
        return reduce(binary, arguments)
    if name == "=>":
        return reduce(lambda right, left: binary(left, right), reversed(arguments))
    if name in _CHAINABLE:
        return _variadic("and", [binary(*pair) for pair in pairwise(arguments)])
    if name == "distinct":
        if len(arguments) > MAX_DISTINCT:
            raise complaint(name, f"this is over the limit of {MAX_DISTINCT} operands of distinct")
        return _variadic("and", [binary(*pair) for pair in combinations(arguments, 2)])
    return _call(name, arguments, {})


def _call(name: str, arguments: Sequence[Typed], macros: Mapping[str, Macro]) -> Typed:
    terms, sorts = [term for term, _ in arguments], tuple(sort for _, sort in arguments)
    if name in macros and macros[name].parameters == sorts:
        return apply(macros[name].term, *terms), macros[name].result
    if (name, sorts) in _MEANINGS:
        source, result = _MEANINGS[name, sorts]
        return apply(builtin(source, arrow(*sorts, result)), *terms), result
    known = [*macros, *(operator for operator, _ in _MEANINGS)]
    if name in known:
        raise complaint(name, f"{name} does not take ({brief(' '.join(map(sort_name, sorts)))})")
    raise complaint(name, f"the operator {brief(name)} is not supported{nearest(name, known)}")


def function_term(
    parameters: Mapping[str, Type], result: Type, body: Expression, macros: Mapping[str, Macro]
) -> Term:
    scope: dict[str, Typed] = {
        name: (Var(len(parameters) - 1 - index), sort)
        for index, (name, sort) in enumerate(parameters.items())
    }
    term, sort = translate(body, scope, macros)
    if sort != result:
        raise complaint(body, f"the body has the sort {sort_name(sort)}, not {sort_name(result)}")
    return _within_limits(abstract(term, len(parameters)), body)


def closed(expression: Expression, macros: Mapping[str, Macro]) -> Macro:
    """A term with no free variable, as a macro of no parameters."""
    term, sort = translate(expression, {}, macros)
    return Macro(_within_limits(term, expression), (), sort)


def _within_limits(term: Term, source: Expression) -> Term:
    try:
        check_extent(term)
    except InputError as error:
        raise complaint(source, error.message) from None
    return term
