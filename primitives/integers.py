# mypy: allow-untyped-defs, allow-untyped-calls
"""Whole numbers."""

from attrs import evolve

from primitives.guard import bounded
from primitives.primitive import Primitive, primitive


@primitive("Int -> Int -> Int", name="+")
def add(x, y):
    return x + y


@primitive("Int -> Int -> Int", name="-")
def minus(x, y):
    return x - y


@primitive("Int -> Int -> Int")
def subtract(y, x):
    return x - y


@primitive("Int -> Int -> Int", name="*")
def multiply(x, y):
    return x * y


@primitive("Int -> Int")
def negate(x):
    return -x


@primitive("Int -> Int", name="abs")
def magnitude(x):
    return abs(x)


@primitive("Int -> Int")
def succ(x):
    return x + 1


@primitive("Int -> Int")
def pred(x):
    return x - 1


def arithmetic_on(number: str) -> list[Primitive]:
    """The functions above, which are the same for every type of number."""
    shared = (add, minus, subtract, multiply, negate, magnitude, succ, pred)
    return [evolve(each, type=each.type.replace("Int", number)) for each in shared]


@primitive("Int -> Int")
def signum(x):
    return 1 if x > 0 else -1 if x < 0 else 0


@primitive("Int -> Int -> Int")
def div(x, y):
    return x // y


@primitive("Int -> Int -> Int")
def mod(x, y):
    return x % y


@primitive("Int -> Int -> Int")
def quot(x, y):
    return x // y if (x < 0) == (y < 0) else -(-x // y)


@primitive("Int -> Int -> Int")
def rem(x, y):
    return x - y * quot(x, y)


@primitive("Int -> Int -> Int", name="divRound")
def div_round(x, y):
    above = (2 * x + y) // (2 * y)
    return above - above % 2 if (2 * x + y) % (2 * y) == 0 else above


@primitive("Int -> Int -> (Int, Int)", name="divMod")
def div_mod(x, y):
    return (x // y, x % y)


@primitive("Int -> Int -> (Int, Int)", name="quotRem")
def quot_rem(x, y):
    return (quot(x, y), rem(x, y))


@primitive("Int -> Int -> Int", name="^")
def power(base, exponent):
    if exponent < 0 or (exponent > 62 and abs(base) > 1 and exponent * len(str(base)) > 20_000):
        raise ValueError("the exponent is out of range")
    return base**exponent


@primitive("Int -> Int -> Int")
def gcd(x, y):
    while y != 0:
        x, y = y, x % y
    return abs(x)


@primitive("Int -> Int -> Int")
def lcm(x, y):
    return 0 if y == 0 else abs(x // gcd(x, y) * y)


@primitive("Int -> Bool")
def even(x):
    return x % 2 == 0


@primitive("Int -> Bool")
def odd(x):
    return x % 2 == 1


@primitive("Int -> Int -> Bool")
def divides(divisor, x):
    return x % divisor == 0


@primitive("Int -> Bool", name="isPrime")
def is_prime(n):
    divisor = 2
    while divisor * divisor <= n:
        if n % bounded(divisor) == 0:
            return False
        divisor += 1
    return n > 1


@primitive("Int -> Bool", name="isLeapYear")
def is_leap_year(year):
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


@primitive("[Int] -> Int", name="sum")
def sum_of(xs):
    return sum(xs)


@primitive("[Int] -> Int")
def product(xs):
    if 0 in xs:  # however large the other factors are
        return 0
    result = 1
    for x in xs:
        result *= x
    return result


@primitive("Int -> [Int]")
def digits(n):
    return [ord(c) - ord("0") for c in str(abs(n))]


@primitive("[Int] -> Int", name="fromDigits")
def from_digits(xs):
    n = 0
    for x in xs:
        n = 10 * n + x
    return n


@primitive("Int -> Int -> [Int]", name="enumFromTo")
def from_to(first, last):
    return [first + i for i in range(bounded(last - first + 1))]


@primitive("Int -> Int -> Int -> [Int]", name="enumFromThenTo")
def from_then_to(first, second, last):
    if first == second and last < first:
        return []
    step = second - first
    return [first + i * step for i in range(bounded((last - first) // step + 1))]


@primitive("Int -> [Int]", name="range")
def below(n):
    return list(range(bounded(n)))


@primitive("Bool -> Int", name="fromEnum")
def from_bool(p):
    return 1 if p else 0
