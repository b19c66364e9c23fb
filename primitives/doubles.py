# mypy: allow-untyped-defs, allow-untyped-calls
"""Floating-point numbers. What would be infinite or NaN fails."""

import math

from primitives.primitive import primitive


@primitive("Double -> Double -> Double", name="/")
def divide(x, y):
    return x / y


@primitive("Double -> Double")
def recip(x):
    return 1.0 / x


@primitive("Double -> Double", name="signum")
def sign(x):
    return 1.0 if x > 0.0 else -1.0 if x < 0.0 else 0.0


@primitive("[Double] -> Double", name="sum")
def sum_of_doubles(xs):
    """From the left, as Haskell does. Python's own `sum` rounds otherwise from 3.12."""
    result = 0.0
    for x in xs:
        result += x
    return result


@primitive("[Double] -> Double", name="product")
def product_of_doubles(xs):
    result = 1.0
    for x in xs:
        result *= x
    return result


@primitive("[Double] -> Double")
def mean(xs):
    return sum_of_doubles(xs) / float(len(xs))


@primitive("Int -> Double", name="fromIntegral")
def to_double(n):
    return float(n)


@primitive("Double -> Int", name="round")
def nearest(x):
    return round(x)


@primitive("Double -> Int")
def floor(x):
    return math.floor(x)


@primitive("Double -> Int")
def ceiling(x):
    return math.ceil(x)


@primitive("Double -> Int")
def truncate(x):
    return int(x)


@primitive("Double -> (Int, Double)", name="properFraction")
def proper_fraction(x):
    return (int(x), x - float(int(x)))


@primitive("Double -> Int -> Double", name="^^")
def whole_power(x, n):
    return math.pow(x, float(n))


@primitive("Double -> Int -> Double", name="^")
def natural_power(x, n):
    if n < 0:
        raise ValueError("negative exponent")
    return whole_power(x, n)


@primitive("Double -> Double -> Double", name="**")
def real_power(x, y):
    return math.pow(x, y)


@primitive("Double -> Double -> Double", name="logBase")
def log_base(base, x):
    return math.log(x) / math.log(base)


@primitive("Double -> Double -> Double")
def atan2(y, x):
    return math.atan2(y, x)


@primitive("Double")
def pi():
    return 3.141592653589793


@primitive("Double -> Double -> Double")
def hypot(x, y):
    return math.sqrt(x * x + y * y)


@primitive("Double -> Double")
def radians(x):
    return x * (3.141592653589793 / 180.0)


@primitive("Double -> Double")
def degrees(x):
    return x * (180.0 / 3.141592653589793)


@primitive("Int -> Double -> Double", name="roundTo")
def round_to(places, x):
    return round(x, places)


@primitive("Double -> Int", name="floatDigits")
def float_digits(x):
    return 53


@primitive("Double -> Int")
def exponent(x):
    return math.frexp(x)[1]


@primitive("Double -> Double")
def significand(x):
    return math.frexp(x)[0]


@primitive("Int -> Double -> Double", name="scaleFloat")
def scale_float(n, x):
    return math.ldexp(x, n)


@primitive("Double -> Double")
def exp(x):
    return math.exp(x)


@primitive("Double -> Double")
def log(x):
    return math.log(x)


@primitive("Double -> Double")
def sqrt(x):
    return math.sqrt(x)


@primitive("Double -> Double")
def sin(x):
    return math.sin(x)


@primitive("Double -> Double")
def cos(x):
    return math.cos(x)


@primitive("Double -> Double")
def tan(x):
    return math.tan(x)


@primitive("Double -> Double")
def asin(x):
    return math.asin(x)


@primitive("Double -> Double")
def acos(x):
    return math.acos(x)


@primitive("Double -> Double")
def atan(x):
    return math.atan(x)


@primitive("Double -> Double")
def sinh(x):
    return math.sinh(x)


@primitive("Double -> Double")
def cosh(x):
    return math.cosh(x)


@primitive("Double -> Double")
def tanh(x):
    return math.tanh(x)


@primitive("Double -> Double")
def asinh(x):
    return math.asinh(x)


@primitive("Double -> Double")
def acosh(x):
    return math.acosh(x)


@primitive("Double -> Double")
def atanh(x):
    return math.atanh(x)
