"""Cutting text at markers. A marker is literal text, or a class of tokens such as "<digits>".

Occurrences count from 1 at the front and from -1 at the back. A missing one is a failure.
"""

import re
import unicodedata
from functools import lru_cache

from primitives.primitive import primitive

_UPPER, _LOWER = "[:upper:]", "[:lower:]"  # `re` lacks these, so `_pattern` spells them out
_LETTER = r"[^\W\d_]"
_BEFORE_NAMES = r"mr|mrs|ms|mx|miss|dr|prof|sir|rev|mme|mlle|herr|frau|(?:sr|sra|hr|fr)(?=\.)"
_AFTER_NAMES = r"jr|sr|ii|iii|iv|esq|ph\.?d|m\.d"

CLASSES = {
    "<digits>": r"\d+",
    "<number>": r"(?:(?<![\w.])-)?\d+(?:[.,]\d+)*",
    "<letters>": rf"{_LETTER}+",
    "<name>": rf"{_LETTER}+(?:['’-]{_LETTER}+)*",
    "<phrase>": rf"{_LETTER}+(?:(?:['’-]|\.? +){_LETTER}+)*",
    "<alphanumeric>": r"[^\W_]+",
    "<word>": r"\S+",
    "<space>": r"\s+",
    "<upper>": rf"{_UPPER}+",
    "<lower>": rf"{_LOWER}+",
    "<capitalised>": rf"{_UPPER}{_LOWER}+",
    "<hump>": rf"{_UPPER}?{_LOWER}+|{_UPPER}+(?!{_LOWER})|\d+",
    "<acronym>": rf"\b{_UPPER}{{2,}}\b",
    "<initial>": r"(?<![\w'’])[^\W_]",
    "<code>": rf"\b(?=\w*\d)(?=\w*{_LETTER})\w+",
    "<hashtag>": r"(?<=(?<!\w)[#@])\w+",
    "<compound>": r"\b(?=[\w./-]{0,40}\d)\w+(?:[-./]\w+)+",
    "<sentence>": r"\S.*?(?:[.!?]+(?!\S)|$)",
    "<title>": rf"^(?i:(?:{_BEFORE_NAMES})\b\.? ?)+|(?:,? (?i:{_AFTER_NAMES})\.?)+$",
    "<domain>": r"(?<![\w-])(?!www\.)(?:[\w-]+\.){1,20}[A-Za-z]{2,}(?![\w@-])",
    "<email>": r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    "<address>": r"\b\d{1,3}(?:\.\d{1,3}){3}\b",
    "<tag>": r"</?[A-Za-z][^<>]*>",
    "<aside>": r" ?(?:\([^()]*\)|\[[^][]*\])",
    **{f"<{width} digits>": rf"(?<!\d)\d{{{width}}}(?!\d)" for width in range(2, 11)},
    **{f"<{width} characters>": rf"\w{{1,{width}}}" for width in range(2, 6)},
}


@lru_cache(maxsize=1024)
def _pattern(marker: str) -> re.Pattern[str]:
    pattern = CLASSES.get(marker) or re.escape(marker)
    for name, test in [(_UPPER, str.isupper), (_LOWER, str.islower)]:
        if name in pattern:
            alphabets = map(chr, [*range(0x530), *range(0x1E00, 0x2000)])  # Latin, Greek, Cyrillic
            pattern = pattern.replace(name, "[" + "".join(filter(test, alphabets)) + "]")
    return re.compile(pattern)


def _ordinal_index(occurrence: int) -> int:
    if occurrence == 0:
        raise ValueError("occurrences count from 1")
    return occurrence - 1 if occurrence > 0 else occurrence


@lru_cache(maxsize=4096)
def _spans(marker: str, text: str) -> list[tuple[int, int]]:
    return [found.span() for found in _pattern(marker).finditer(text)]


def _span(marker: str, occurrence: int, text: str) -> tuple[int, int]:
    return _spans(marker, text)[_ordinal_index(occurrence)]


@primitive("String -> Int -> String -> String")
def token(marker: str, occurrence: int, text: str) -> str:
    """An occurrence of a marker, which is text or a class like "<word>". 1 is the first."""
    found: str = _pattern(marker).findall(text)[_ordinal_index(occurrence)]
    return found


@primitive("String -> Int -> String -> String")
def field(marker: str, position: int, text: str) -> str:
    """What stands between markers, without the spaces around it."""
    part: str = _pattern(marker).split(text)[_ordinal_index(position)]
    return part.strip()


@primitive("String -> Int -> String -> String", name="textBefore")
def text_before_marker(marker: str, occurrence: int, text: str) -> str:
    """What precedes an occurrence of the marker."""
    return text[: _span(marker, occurrence, text)[0]].strip()


@primitive("String -> Int -> String -> String", name="textThrough")
def text_through_marker(marker: str, occurrence: int, text: str) -> str:
    """Up to an occurrence of the marker, and that too."""
    return text[: _span(marker, occurrence, text)[1]].lstrip()


@primitive("String -> Int -> String -> String", name="textFrom")
def text_from_marker(marker: str, occurrence: int, text: str) -> str:
    """From an occurrence of the marker on."""
    return text[_span(marker, occurrence, text)[0] :].rstrip()


@primitive("String -> Int -> String -> String", name="textAfter")
def text_after_marker(marker: str, occurrence: int, text: str) -> str:
    """What follows an occurrence of the marker."""
    return text[_span(marker, occurrence, text)[1] :].strip()


@primitive("Int -> Int -> String -> String")
def mid(position: int, count: int, text: str) -> str:
    """So many characters from a position, which counts as occurrences do."""
    part = text[_ordinal_index(position) :][:count]
    if len(part) != count or -position > len(text):
        raise ValueError("the text is too short")
    return part


@primitive("String -> String -> String -> String", name="joinTokens")
def join_tokens(marker: str, separator: str, text: str) -> str:
    """Every occurrence of the marker, with a separator between them."""
    return separator.join(_pattern(marker).findall(text))


@primitive("String -> String -> String", name="dropTokens")
def drop_tokens(marker: str, text: str) -> str:
    """Without the occurrences of the marker, or spaces at its ends."""
    return _pattern(marker).sub("", text).strip()


@primitive("String -> String -> String -> String", name="replaceWord")
def replace_word(old: str, new: str, text: str) -> str:
    """Wherever `old` is not part of a longer word."""
    return re.sub(rf"(?<!{_LETTER}){re.escape(old)}(?!{_LETTER})", lambda _: new, text)


@primitive("String -> String -> Int", name="countTokens")
def count_tokens(marker: str, text: str) -> int:
    """How often the marker occurs."""
    return len(_spans(marker, text))


@primitive("String -> String -> Bool", name="hasToken")
def has_token(marker: str, text: str) -> bool:
    """Whether the marker occurs."""
    return _pattern(marker).search(text) is not None


@primitive("String -> String -> String", name="trimStart")
def trim_start(characters: str, text: str) -> str:
    """Without any of these characters at its start."""
    return text.lstrip(characters)


@primitive("String -> String -> String", name="trimEnd")
def trim_end(characters: str, text: str) -> str:
    """Without any of these characters at its end."""
    return text.rstrip(characters)


@primitive("String -> String", name="properCase")
def proper_case(text: str) -> str:
    """A capital starts each word and follows O' and D', but not the apostrophe of "Ann's"."""
    words = r"(?<![^\W_])[^\W\d_]['’](?=\w\w)|[^\W_]+(?:['’]\w+)*"
    return re.sub(words, lambda word: word[0].capitalize(), text)


@primitive("String -> String", name="camelCase")
def camel_case(text: str) -> str:
    """From "first_name" to "firstName"."""
    first, *others = _pattern("<hump>").findall(text)
    return str(first.lower()) + "".join(map(str.capitalize, others))


@primitive("String -> String", name="dropAccents")
def drop_accents(text: str) -> str:
    """From "Gödel" to "Godel"."""
    parts = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", "".join(c for c in parts if not unicodedata.combining(c)))
