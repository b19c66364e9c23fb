# mypy: allow-untyped-defs
"""Vowels of the Latin alphabet."""

from primitives.primitive import primitive


@primitive("Char -> Bool", name="isVowel")
def is_vowel(c):
    return c in "aeiouAEIOU"
