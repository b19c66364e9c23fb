"""Hypothesis strategies for well-typed programs over every builtin, and values of their types."""

from fractions import Fraction
from functools import cache

from hypothesis import strategies as st

from primitives import BUILTINS
from primitives.values import Just, Left, Nothing, Right
from synth.lang.parse import parse_type, scheme_of
from synth.lang.terms import App, Lam, Ref, Skill, Var, abstract, apply
from synth.lang.types import CHAR, Scheme, arrow, holds_function, signature, variables
from synth.lang.unify import match, substitute
from synth.lang.values import term_of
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


def random_value(random, type):
    def several(make):
        return [make() for _ in range(random.choice([0, 1, 2, 3, 5]))]

    match type.name, type.arguments:
        case "[]", (element,):
            items = several(lambda: random_value(random, element))
            return "".join(items) if element == CHAR else items
        case "()", fields:
            return tuple(random_value(random, field) for field in fields)
        case "Maybe", (held,):
            return random.choice([Nothing, Just(random_value(random, held))])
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
    name = {"[]": "singleton", "Maybe": "Just", "Either": "Left"}.get(type.name)
    name = name or "," * (len(type.arguments) - 1)
    constructor = next(builtin for builtin in BUILTINS if builtin.name == name)
    fields = type.arguments if type.name == "()" else type.arguments[:1]
    return apply(Ref(constructor), *(random_term(random, field, scope, 0) for field in fields))


def random_case(random):
    """A program and some argument tuples for it."""
    parameters = [random.choice(TYPES) for _ in range(random.randint(0, 2))]
    type = arrow(*parameters, random.choice(TYPES))
    program = Program(random_term(random, type, [], random.randint(1, 4)), type, 1)
    return program, [tuple(random_value(random, t) for t in parameters) for _ in range(4)]


cases = st.randoms(use_true_random=True).map(random_case)
