"""Each shipped primitive does the same compiled as in the reference evaluator."""

from functools import partial
from itertools import product
from random import Random

import pytest

from primitives import BUILTINS
from synth.enumerator.bank import Bank
from synth.enumerator.native.operations import machine_code
from synth.enumerator.probes import sample_inputs
from synth.lang.evaluate import Limits, evaluate
from synth.lang.parse import scheme_of
from synth.lang.terms import Ref, Var, abstract, apply
from synth.lang.types import (
    CHAR,
    DOUBLE,
    INT,
    STRING,
    arrow,
    is_list,
    is_tuple,
    list_of,
    parts,
    signature,
    variables,
)
from synth.lang.unify import substitute
from synth.library import Library

# These build so much that the compiled path gives up on long lists sooner.
EXPLOSIVE = {"permutations", "subsequences"}
SEARCHED = sorted(
    {each for name in ("default", "strings") for each in Library.load(name).definitions},
    key=repr,
)
EDGES = {
    INT: [0, 1, 2, 2**31, 2**53 + 1, 2**59, 2**61, 2**61 + 1, 2**62 - 1],
    DOUBLE: [0.0, 0.1, 0.5, 1.0, 2.5, 5e-324, 2.0**53, 2.0**62, 1e19, 1.7e308],
}
# Left out are those that count up to their argument: the compiled path gives up sooner.
NUMERIC = [
    each
    for each in BUILTINS
    if machine_code(each) and each.name not in {*EXPLOSIVE, "isPrime", "divisors"}
    if variables(scheme_of(each).type) or EDGES.keys() & parts(scheme_of(each).type)
]


def instances(primitive):
    type = scheme_of(primitive).type
    return {substitute(type, dict.fromkeys(variables(type), each)) for each in (INT, CHAR, STRING)}


def disagreements(primitive, type, inputs):
    parameters, result = signature(type)
    call = apply(Ref(primitive), *[Var(index) for index in reversed(range(len(parameters)))])
    bank = Bank(Library(), parameters, inputs, [result])
    reference = evaluate(abstract(call, len(parameters)), type, Limits(bank.memo.max_length))
    (compiled,) = bank.run([call], result, inputs)
    expected = [reference(*row) if parameters else reference for row in inputs]
    rows = zip(inputs, compiled, expected, strict=True)
    return [row for row in rows if repr(row[1]) != repr(row[2])]  # -0.0 == 0.0


def builtin(name, type):
    return next(each for each in BUILTINS if (each.name, each.type) == (name, type))


def at_the_edges(random, value, type):
    """The value, with most of its numbers replaced."""
    if is_list(type) and type != STRING:
        return [at_the_edges(random, item, type.arguments[0]) for item in value]
    if is_tuple(type):
        return tuple(map(partial(at_the_edges, random), value, type.arguments))
    if type in EDGES and random.random() < 0.7:
        return random.choice(EDGES[type]) * random.choice([1, -1])
    return value


@pytest.mark.parametrize("primitive", BUILTINS, ids=lambda each: each.name)
def test_compiled_agrees_with_reference(primitive):
    for type in instances(primitive):
        parameters, _ = signature(type)
        inputs = sample_inputs(parameters, 30, seed=1)
        if primitive.name in EXPLOSIVE:
            inputs = [row for row in inputs if len(row[0]) < 5]
        assert disagreements(primitive, type, inputs) == []


@pytest.mark.parametrize("text", ["Ünï çödé\u2003ß", " İǅ\x85\ud800 ", "１２", "-12", "😀 a"])
def test_text_beyond_ascii(text):
    for primitive in BUILTINS:
        type = scheme_of(primitive).type
        inputs = {(STRING,): [(text,)], (CHAR,): [(character,) for character in text]}
        if signature(type)[0] in inputs and not variables(type):
            assert disagreements(primitive, type, inputs[signature(type)[0]]) == []


@pytest.mark.parametrize("primitive", NUMERIC, ids=lambda each: each.name)
def test_they_agree_over_the_whole_range_of_numbers(primitive):
    random, type = Random(0), scheme_of(primitive).type
    for number in (INT, DOUBLE) if variables(type) else (INT,):
        instance = substitute(type, dict.fromkeys(variables(type), number))
        parameters, _ = signature(instance)
        inputs = [
            tuple(map(partial(at_the_edges, random), row, parameters))
            for row in sample_inputs(parameters, 60)
        ]
        assert disagreements(primitive, instance, inputs) == []


def test_rows_that_differ_only_in_high_bits_keep_their_own_values():
    type, library = list_of(INT), Library.load("lists")
    inputs = [([64, 2**61],), ([-(2**61), 2**61, 0],)]
    bank = Bank(library, [type], inputs, [type])
    for cost in range(1, 8):
        level = bank.level(type, cost)
        for row, values in list(enumerate(level.values()))[:: len(level) // 400 + 1]:
            reference = evaluate(abstract(level.term(row), 1), arrow(type, type), Limits(256))
            if "enumFromTo" not in repr(level.term(row)):
                assert values == [reference(*each) for each in inputs]
    lists = [list(each) for each in product(range(-(2**61), 2**62, 2**60), repeat=4)]
    assert len(set(bank.hashes(type, lists).tolist())) == len(lists)


def test_negative_zero_is_kept_and_still_equals_zero():
    library = Library() | builtin("negate", "Double -> Double")
    bank = Bank(library, [DOUBLE], [(0.0,), (1.0,)], [DOUBLE])
    rows = [row for cost in range(1, 5) for row in bank.level(DOUBLE, cost).values()]
    assert "[-0.0, -1.0]" in map(repr, rows)
    assert len(set(bank.hashes(list_of(DOUBLE), [[0.0], [-0.0]]).tolist())) == 1


def test_a_sum_of_doubles_is_the_same_on_every_python():
    total = builtin("sum", "[Double] -> Double")
    assert total([0.1] * 10) == 0.9999999999999999
    assert disagreements(total, scheme_of(total).type, [([0.1] * 10,)]) == []


def test_what_is_searched_by_default_is_compiled():
    in_python = [each.name for each in SEARCHED if not machine_code(each)]
    assert {*in_python} <= {"%", "read", "roundTo", "show", "showDate", "showNumber"}
