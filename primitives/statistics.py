# mypy: allow-untyped-defs, allow-untyped-calls, disable-error-code="var-annotated"
"""Averages and spreads."""

import math

from primitives.doubles import mean, sum_of_doubles
from primitives.maps import counter
from primitives.primitive import primitive


@primitive("[Double] -> Double")
def median(xs):
    ordered, middle = sorted(xs), len(xs) // 2
    return ordered[middle] if len(xs) % 2 == 1 else (ordered[middle - 1] + ordered[middle]) / 2.0


@primitive("Eq a => [a] -> a")
def mode(xs):
    counts = counter(xs)
    most = max([count for _, count in counts])
    return [x for x, count in counts if count == most][0]  # noqa: RUF015


def squared_error(xs):
    centre = mean(xs)
    return sum_of_doubles([(x - centre) * (x - centre) for x in xs])


@primitive("[Double] -> Double")
def variance(xs):
    return squared_error(xs) / float(len(xs) - 1)


@primitive("[Double] -> Double")
def pvariance(xs):
    return squared_error(xs) / float(len(xs))


@primitive("[Double] -> Double")
def stdev(xs):
    return math.sqrt(variance(xs))


@primitive("[Double] -> Double")
def pstdev(xs):
    return math.sqrt(pvariance(xs))
