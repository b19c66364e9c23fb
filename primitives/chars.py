# mypy: allow-untyped-defs, allow-untyped-calls
"""Characters, in any script."""

import unicodedata

from primitives.integers import from_then_to
from primitives.primitive import primitive


@primitive("Char -> Char", name="toUpper")
def to_upper(c):
    return c.upper() if len(c.upper()) == 1 else c


@primitive("Char -> Char", name="toLower")
def to_lower(c):
    return c.lower()[0]


@primitive("Char -> Int", name="ord")
def code_of(c):
    return ord(c)


@primitive("Int -> Char", name="chr")
def char_of(code):
    return chr(code)


@primitive("Char -> Char", name="succ")
def next_char(c):
    return chr(ord(c) + 1)


@primitive("Char -> Char", name="pred")
def previous_char(c):
    return chr(ord(c) - 1)


@primitive("Char -> Char -> String", name="enumFromTo")
def chars_from_to(first, last):
    return "".join([chr(code) for code in range(ord(first), ord(last) + 1)])


@primitive("Char -> Char -> Char -> String", name="enumFromThenTo")
def chars_from_then_to(first, second, last):
    return "".join([chr(code) for code in from_then_to(ord(first), ord(second), ord(last))])


@primitive("Char -> Int", name="digitToInt")
def digit_to_int(c):
    return ord(c) - ord("a") + 10 if "a" <= c <= "f" else "0123456789ABCDEF".index(c)


@primitive("Int -> Char", name="intToDigit")
def int_to_digit(n):
    if n < 0:
        raise ValueError(n)
    return "0123456789abcdef"[n]


@primitive("Char -> Bool", name="isDigit")
def is_digit(c):
    return "0" <= c <= "9"


@primitive("Char -> Bool", name="isOctDigit")
def is_oct_digit(c):
    return "0" <= c <= "7"


@primitive("Char -> Bool", name="isHexDigit")
def is_hex_digit(c):
    return c in "0123456789abcdefABCDEF"


@primitive("Char -> Bool", name="isAscii")
def is_ascii(c):
    return ord(c) < 128


@primitive("Char -> Bool", name="isSpace")
def is_space(c):
    return c.isspace()


@primitive("Char -> Bool", name="isAlpha")
def is_alpha(c):
    return c.isalpha()


@primitive("Char -> Bool", name="isAlphaNum")
def is_alpha_num(c):
    return c.isalnum()


@primitive("Char -> Bool", name="isUpper")
def is_upper(c):
    return c.isupper()


@primitive("Char -> Bool", name="isLower")
def is_lower(c):
    return c.islower()


@primitive("Char -> Bool", name="isControl")
def is_control(c):
    return unicodedata.category(c) == "Cc"


@primitive("Char -> Bool", name="isPrint")
def is_print(c):
    return c.isprintable() or unicodedata.category(c) == "Zs"


@primitive("Char -> Bool", name="isPunctuation")
def is_punctuation(c):
    return unicodedata.category(c).startswith("P")


@primitive("Char -> Bool", name="isSymbol")
def is_symbol(c):
    return unicodedata.category(c).startswith("S")


@primitive("Char -> Bool", name="isVowel")
def is_vowel(c):
    """Of the basic Latin alphabet."""
    return c in "aeiouAEIOU"
