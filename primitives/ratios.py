# mypy: allow-untyped-defs, allow-untyped-calls
"""Exact fractions."""

import math
from fractions import Fraction

from attrs import evolve

from primitives import doubles
from primitives.primitive import primitive

divide = evolve(doubles.divide, type="Ratio Int -> Ratio Int -> Ratio Int")
nearest = evolve(doubles.nearest, type="Ratio Int -> Int")
floor = evolve(doubles.floor, type="Ratio Int -> Int")
ceiling = evolve(doubles.ceiling, type="Ratio Int -> Int")
truncate = evolve(doubles.truncate, type="Ratio Int -> Int")


@primitive("Int -> Int -> Ratio Int", name="%")
def ratio(top, bottom):
    return Fraction(top, bottom)


@primitive("Int -> Ratio Int", name="fromIntegral")
def to_ratio(n):
    return Fraction(n)


@primitive("Ratio Int -> Int")
def numerator(x):
    return x.numerator


@primitive("Ratio Int -> Int")
def denominator(x):
    return x.denominator


@primitive("[Ratio Int] -> Ratio Int", name="sum")
def sum_of_ratios(xs):
    return Fraction(sum(xs))


@primitive("[Ratio Int] -> Ratio Int", name="product")
def product_of_ratios(xs):
    return Fraction(math.prod(xs))


@primitive("Ratio Int -> (Int, Ratio Int)", name="properFraction")
def mixed_number(x):
    return (int(x), x - int(x))


@primitive("Ratio Int -> Int -> Ratio Int", name="^^")
def ratio_power(x, n):
    if abs(n) > 62 and x not in (-1, 0, 1):
        raise OverflowError("the result would be too large")
    return x**n


@primitive("Int -> Ratio Int -> Ratio Int", name="roundTo")
def round_ratio_to(places, x):
    scale = ratio_power(Fraction(10), places)
    return Fraction(round(x * scale)) / scale
