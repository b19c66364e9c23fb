# mypy: allow-untyped-defs, allow-untyped-calls, disable-error-code="var-annotated"
"""Counting, factors, and the ways to choose from lists."""

from primitives.guard import bounded
from primitives.integers import gcd
from primitives.primitive import primitive

MOST_FACTORS = 2000
"""A product of more has overflowed, even in Python."""


@primitive("Int -> Int")
def factorial(n):
    if n < 0 or n > MOST_FACTORS:
        raise ValueError("out of range")
    result = 1
    for factor in range(2, n + 1):
        result *= factor
    return result


@primitive("Int -> Int -> Int")
def binomial(n, k):
    if n < 0 or k < 0 or min(k, n - k) > 10 * MOST_FACTORS:
        raise ValueError("out of range")
    result = 1 if k <= n else 0
    for i in range(min(k, n - k)):
        shared = gcd(result, i + 1)  # so that no step is larger than the answer
        result = result // shared * ((n - i) // ((i + 1) // shared))
    return result


@primitive("Int -> Int")
def isqrt(n):
    if n < 0:
        raise ValueError("a negative number has no root")
    root = n // 2 + 1 if n > 1 else n
    while root > 0 and root > n // root:
        root = (root + n // root) // 2
    return root


@primitive("Int -> Bool", name="isSquare")
def is_square(n):
    return n >= 0 and isqrt(n) * isqrt(n) == n


@primitive("Int -> [Int]")
def divisors(n):
    small = [d for d in range(1, bounded(isqrt(n)) + 1) if n % d == 0]
    return small + [n // d for d in reversed(small) if d * d != n]


@primitive("Int -> [Int]", name="primeFactors")
def prime_factors(n):
    factors, divisor = [], 2
    while divisor * divisor <= n:
        if n % bounded(divisor) == 0:
            factors.append(divisor)
            n = n // divisor
        else:
            divisor += 1
    return [*factors, n] if n > 1 else factors


@primitive("Int -> [a] -> [[a]]")
def combinations(k, xs):
    bounded(k * binomial(len(xs), k))
    chosen = [[-1]] if k <= len(xs) else []
    for taken in range(min(k, len(xs))):
        chosen = [[*at, i] for at in chosen for i in range(at[-1] + 1, len(xs) - k + taken + 1)]
    return [[xs[i] for i in at[1:]] for at in chosen]


@primitive("[a] -> [b] -> [(a, b)]")
def cartesian(xs, ys):
    bounded(len(xs) * len(ys))
    return [(x, y) for x in xs for y in ys]


@primitive("[a] -> [(a, a)]")
def pairwise(xs):
    return [(xs[i], xs[i + 1]) for i in range(len(xs) - 1)]


@primitive("Int -> [a] -> [[a]]")
def windows(size, xs):
    if size < 1:
        raise ValueError("the size must be positive")
    bounded(min(size, len(xs)) * max(len(xs) - size, 0))
    return [xs[i : i + size] for i in range(len(xs) - size + 1)]


@primitive("[a] -> [[a]]")
def segments(xs):
    bounded(len(xs) * len(xs) * len(xs) // 6)
    return [xs[i:j] for i in range(len(xs)) for j in range(i + 1, len(xs) + 1)]


@primitive("(a -> a -> b) -> [a] -> [b]", name="pairsWith")
def pairs_with(f, xs):
    bounded(len(xs) * len(xs) // 2)
    return [f(x, y) for i, x in enumerate(xs) for y in xs[i + 1 :]]
