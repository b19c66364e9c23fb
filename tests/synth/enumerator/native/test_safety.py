"""No Python that a user writes can make machine code read where it should not."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import synth
from primitives.inverse import undo
from primitives.inverses import fits
from primitives.values import FAIL
from synth.enumerator.bank import FAILED, Bank
from synth.enumerator.native.layout import Node
from synth.enumerator.native.memory import Arena, put
from synth.enumerator.native.operations import identity_on
from synth.enumerator.native.rows import Rows
from synth.lang.types import DOUBLE, INT, list_of


def last_digit(k, output):
    return k[-1] == output


def test_a_test_with_a_type_slip_only_costs_its_inverse():
    inverse = undo(lambda output, k: [output / k], {0: last_digit})
    scale = synth.primitive("Double -> Double -> Double", name="scale", inverse=inverse)
    library = synth.Library() | scale(lambda k, x: k * x)
    with pytest.raises(synth.NotFound):
        synth.solve([(1.5, 7.25), (2.5, 1.0), (4.0, 9.5)], library=library, effort=300_000)


@pytest.mark.parametrize("test", [last_digit, fits.as_long, fits.covers, fits.is_rotation])
@pytest.mark.parametrize(("type", "value"), [(DOUBLE, 1.5), (INT, 7)])
def test_a_test_at_the_wrong_type_fails(test, type, value):
    level = Bank(synth.Library(), [type], [(value,)], [type]).level(type, 1)
    assert level.measure(test, [value], type).tolist() == [[FAILED]]


@pytest.mark.parametrize(("result", "rows"), [(2**62 + 2**46, [0]), ("yes", [0]), (None, [])])
def test_a_test_may_return_anything(result, rows):
    level = Bank(synth.Library(), [INT], [(1,)], [INT]).level(INT, 1)
    assert level.select(lambda *_: result, [0], INT).tolist() == rows


@pytest.mark.parametrize("result", [2**62 + 2**46, "text"])
@pytest.mark.parametrize("type", ["a -> a", "[a] -> a"])
def test_a_polymorphic_primitive_cannot_make_up_a_value(type, result):
    library = synth.Library() | synth.primitive(type, name="forge")(lambda _: result)
    assert all(each.cost == 1 for each in synth.enumerate(type, library, max_cost=3))


def rows_of(function):
    library = synth.Library() | synth.primitive("(Int -> Int) -> [Int] -> [Int]", name="m")(
        function
    )
    type = list_of(INT)
    return Bank(library, [type], [([*range(50)],)], [type]).level(type, 3).values()


def test_a_function_argument_may_be_shared_among_threads():
    def in_parallel(f, xs):
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(f, xs))[::-1]

    assert rows_of(in_parallel) == [[[*range(49, -1, -1)]]]


def test_a_function_argument_is_undefined_once_its_primitive_has_returned():
    kept = []
    rows_of(lambda f, xs: kept.append(f) or xs[:1])
    assert kept[0](3) is FAIL


def test_calls_nested_too_deeply_fail():
    level = Bank(synth.Library(), [INT], [(7,)], [INT]).level(INT, 1)
    space, head = Arena(), Node.words(opcode=identity_on(INT).opcode)
    results = []
    for depth in 100, 10_000:
        node = level._address
        for _ in range(depth):
            node = put(space, [*head, node])
        results += Rows(level.columns, INT, np.array([[*head, node]])).values()
    assert results == [[7], [FAIL]]
