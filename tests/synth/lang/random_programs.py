"""Hypothesis strategies for well-typed programs over every builtin, and values of their types."""

from fractions import Fraction
from functools import cache, partial

from hypothesis import strategies as st

from primitives import BUILTINS
from primitives.maps import from_list
from primitives.sets import to_set
from primitives.values import Just, Left, Map, Nothing, Right
from synth.lang.converters import same
from synth.lang.data import DataType, constructors_of, put_together
from synth.lang.parse import parse_type, scheme_of
from synth.lang.python.present import presenter
from synth.lang.structure import Role, branch_types, operations_of
from synth.lang.terms import App, Lam, Ref, Skill, Var, abstract, apply
from synth.lang.types import (
    CHAR,
    Scheme,
    arrow,
    holds_function,
    list_of,
    signature,
    tuple_of,
    variables,
)
from synth.lang.unify import match, substitute
from synth.lang.values import call_builtin, term_of
from synth.program import Program

AWKWARD = "ab Z1'\"\\\n\r\t\0\x7f{}#é字\u2028\ud800😀"
COMMON = [parse_type(text) for text in ("Char", "Char", "Int", "String")]
TYPES = COMMON + [
    parse_type(text)
    for text in (
        *("Bool", "Double", "Ratio Int", "Ordering", "[Int]", "[String]", "[Double]"),
        *("Maybe String", "Either Int String", "(String, Int)", "(String, String)"),
    )
]
FUNCTION = parse_type("Int -> Int")


def random_value(random, type, depth=2):
    def several(make):
        return [make() for _ in range(random.choice([0, 1, 2, 3, 5]) if depth >= 0 else 0)]

    if isinstance(type.name, DataType):
        options = constructors_of(type)
        position = random.randrange(len(options) if depth > 0 else 1)
        fields = [random_value(random, each, depth - 1) for each in options[position].fields]
        return put_together(type, position, fields)
    match type.name, type.arguments:
        case "Map", held:
            return Map(from_list(random_value(random, list_of(tuple_of(*held)), depth)))
        case "Set", (element,):
            return to_set(random_value(random, list_of(element), depth))
        case "[]", (element,):
            items = several(lambda: random_value(random, element, depth))
            return "".join(items) if element == CHAR else items
        case "()", fields:
            return tuple(random_value(random, field, depth) for field in fields)
        case "Maybe", (held,):
            return random.choice([Nothing, Just(random_value(random, held, depth))])
        case "Either", (left, right):
            sides = Left(random_value(random, left)), Right(random_value(random, right))
            return random.choice(sides)
    return random.choice(
        {
            "Int": range(-2, 6),
            "Char": AWKWARD,
            "Bool": [False, True],
            "Double": [0.0, -1.5, 2.0, 1e-7],
            "Ratio": [Fraction(0), Fraction(-3), Fraction(2, 3)],
            "Ordering": [-1, 0, 1],
        }[type.name]
    )


@cache
def _heads(type):
    results = [(builtin, signature(scheme_of(builtin).type)[1]) for builtin in BUILTINS]
    return [builtin for builtin, result in results if match(result, type) is not None]


def random_call(random, builtin, bindings, scope, depth):
    """The builtin applied to random arguments, and the type of that."""
    scheme = scheme_of(builtin)
    for name in variables(scheme.type):
        bindings.setdefault(name, random.choice(COMMON + ([] if scheme.comparable else [FUNCTION])))
    parameters, result = signature(substitute(scheme.type, bindings))
    arguments = [random_term(random, parameter, scope, depth - 1) for parameter in parameters]
    return apply(Ref(builtin), *arguments), result


def random_structure(random, type, scope, depth):
    """A constructor, a field, `case` or a fold, of one of the data types in scope."""
    subject = random.choice([each for each in scope if isinstance(each.name, DataType)])
    value = random_term(random, subject, scope, depth - 1)
    options = [
        each
        for each in operations_of(subject)
        if match(signature(each.scheme.type)[1], type) is not None
    ]
    chosen = random.choice(options)
    if chosen.role in (Role.FIELD, Role.TEST):
        return App(Ref(chosen), value)
    if chosen.role is Role.CONSTRUCTOR:
        needed, last = signature(chosen.scheme.type)[0], []
    else:
        needed, last = branch_types(subject, type, chosen.role is Role.FOLD), [value]
    return apply(Ref(chosen), *(random_term(random, t, scope, depth - 1) for t in needed), *last)


def random_term(random, type, scope, depth):
    parameters, result = signature(type)
    if parameters:
        return abstract(random_term(random, result, [*scope, *parameters], depth), len(parameters))
    fitting = [index for index, kind in enumerate(reversed(scope)) if signature(kind)[1] == type]
    roll = random.random()
    if depth > 0 and roll < 0.1:
        bound = random.choice(COMMON)
        value = random_term(random, bound, scope, depth - 1)
        if roll < 0.05:
            return App(Lam(random_term(random, type, [*scope, bound], depth - 1)), value)
        body = random_term(random, arrow(bound, type), [], depth - 1)
        skill = Skill(f"skill{random.randrange(10**9)}", body, Scheme(arrow(bound, type)))
        return App(Ref(skill), value)
    has_data = any(isinstance(each.name, DataType) for each in scope)
    if depth > 0 and has_data and roll < 0.45 and not holds_function(type):
        return random_structure(random, type, scope, depth)
    if depth > 0 and roll < 0.8:
        builtin = random.choice(_heads(type))
        scheme = scheme_of(builtin)
        if not (scheme.comparable and holds_function(type)):
            bindings = match(signature(scheme.type)[1], type)
            return random_call(random, builtin, bindings, scope, depth)[0]
    if fitting and random.random() < 0.7:
        index = random.choice(fitting)
        needed = signature(scope[-1 - index])[0]
        return apply(Var(index), *(term_of(random_value(random, t), t) for t in needed))
    if holds_function(type):
        return _holding_functions(random, type, scope)
    return term_of(random_value(random, type), type)


def _holding_functions(random, type, scope):
    if type.name == "Map":
        pairs = _holding_functions(random, list_of(tuple_of(*type.arguments)), scope)
        return call_builtin("fromList", pairs)
    name = {"[]": "singleton", "Maybe": "Just", "Either": "Left"}.get(type.name)
    name = name or "," * (len(type.arguments) - 1)
    constructor = next(builtin for builtin in BUILTINS if builtin.name == name)
    fields = type.arguments if type.name == "()" else type.arguments[:1]
    return apply(Ref(constructor), *(random_term(random, field, scope, 0) for field in fields))


def random_case(random, types=TYPES):
    """A program and some argument tuples for it, as Python's own values."""
    parameters = [random.choice(types) for _ in range(random.randint(0, 2))]
    type = arrow(*parameters, random.choice([*types, *COMMON]))
    program = Program(random_term(random, type, [], random.randint(1, 4)), type, 1)
    shown = [(each, presenter(each) or same) for each in parameters]
    return program, [tuple(show(random_value(random, t)) for t, show in shown) for _ in range(4)]


def random_cases(library):
    """Over its data types, and maps, sets and Json."""
    types = [data.type for data in library.data_types if str(data) != "Person"]
    types += map(parse_type, ("Json", "Map String Int", "Map [Int] String", "Set Int", "Set Char"))
    return st.randoms(use_true_random=True).map(partial(random_case, types=types))


cases = st.randoms(use_true_random=True).map(random_case)
