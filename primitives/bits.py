# mypy: allow-untyped-defs, allow-untyped-calls, disable-error-code="var-annotated"
"""Bits and bases. A negative number has endless ones to its left, as in Python."""

from primitives.integers import power
from primitives.primitive import primitive

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def bitwise(by_count, x, y):
    """`by_count` gives the result's bit where none, one or both of the two bits are set."""
    bits = []
    while x > 0 or x < -1 or y > 0 or y < -1:
        bits.append(by_count[x % 2 + y % 2])
        x, y = x // 2, y // 2
    result = -by_count[x % 2 + y % 2]
    for bit in reversed(bits):
        result = result + (result + bit)
    return result


@primitive("Int -> Int -> Int", name=".&.")
def bit_and(x, y):
    return bitwise((0, 0, 1), x, y)


@primitive("Int -> Int -> Int", name=".|.")
def bit_or(x, y):
    return bitwise((0, 1, 1), x, y)


@primitive("Int -> Int -> Int")
def xor(x, y):
    return bitwise((0, 1, 0), x, y)


@primitive("Int -> Int")
def complement(x):
    return -x - 1


@primitive("Int -> Int -> Int", name="shiftL")
def shift_left(x, n):
    return 0 if x == 0 and n >= 0 else x * power(2, n)


@primitive("Int -> Int -> Int", name="shiftR")
def shift_right(x, n):
    if n < 0:
        raise ValueError("negative shift")
    for _ in range(min(n, bit_length(x))):
        x = x // 2
    return x


@primitive("Int -> Int -> Bool", name="testBit")
def is_bit_set(x, n):
    return shift_right(x, n) % 2 == 1


@primitive("Int -> Int", name="popCount")
def pop_count(x):
    return sum(to_radix(2, x))


@primitive("Int -> Int", name="bitLength")
def bit_length(x):
    return 0 if x == 0 else len(to_radix(2, x))


@primitive("Int -> Int -> [Int]", name="toRadix")
def to_radix(base, n):
    if base < 2:
        raise ValueError("a base is at least 2")
    digits, n = [abs(n) % base], abs(n) // base
    while n > 0:
        digits.append(n % base)
        n = n // base
    return digits[::-1]


@primitive("Int -> [Int] -> Int", name="fromRadix")
def from_radix(base, digits):
    n = 0
    for digit in digits:
        if digit < 0 or digit >= base:
            raise ValueError("no digit of this base")
        n = base * n + digit
    return n


@primitive("Int -> Int -> String", name="showRadix")
def show_radix(base, n):
    return ("-" if n < 0 else "") + "".join([DIGITS[digit] for digit in to_radix(base, n)])


@primitive("Int -> String -> Int", name="readRadix")
def read_radix(base, text):
    numeral = text[1:] if text[0] == "-" and len(text) > 1 else text
    n = from_radix(base, [DIGITS.index(c) for c in numeral.lower()])
    return -n if text[0] == "-" else n
