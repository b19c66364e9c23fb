"""The parts that vary from question to question, each with a program that reads it.

They become the solver's arguments, so that its search is spent on the operation and not on
peeling off the wording around it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, takewhile
from os.path import commonprefix
from typing import Any

from attrs import frozen

from synth.lang.program import Program
from synth.lang.show import show_type, show_value
from synth.lang.terms import App, Term, Var
from synth.lang.types import CHAR, INT, STRING, Type, arrow, list_of
from synth.library import parse

NUMERAL = re.compile(r"-?[1-9][0-9]{0,14}|0")

_SEPARATOR = re.compile(r"(?<=\w)\W+(?=\w)")
_MOST_FIELDS = 8
_NO_COINCIDENCE = 5  # so many different values do not share letters at their ends by chance


@frozen
class Field:
    values: tuple[Any, ...]
    type: Type = STRING
    term: Term = Var(0)  # noqa: RUF009
    """Reads the value from the question, which is its free variable."""


@lru_cache(maxsize=1024)
def function_of_x(body: str, parameter: Type, result: Type) -> Program:
    return parse(rf"(\x -> {body}) :: {show_type(arrow(parameter, result))}")


def quoted(text: str) -> str:
    return show_value(text, STRING)


def fields(questions: Sequence[str]) -> list[Field]:
    """Each with its value on every question. No two have the same values."""
    distinct: dict[str, Field] = {}
    for part in islice(_parts(Field(tuple(questions))), 10 * _MOST_FIELDS):
        if len(set(map(repr, part.values))) > 1 or len(set(questions)) == 1:
            for field in _typed(part):
                distinct.setdefault(f"{field.type}{field.values}", field)
    return list(distinct.values())[:_MOST_FIELDS] or [Field(tuple(questions))]


def separator(texts: Sequence[str]) -> str | None:
    """The run of marks that stands between the items of most texts, if they are lists."""
    runs = Counter(run for text in texts for run in dict.fromkeys(_SEPARATOR.findall(text)))
    return next((run for run, count in runs.most_common(1) if 2 * count >= len(texts)), None)


def _parts(question: Field) -> Iterator[Field]:
    sentences = [text.split() for text in question.values]
    count = len(sentences[0])
    if not all(sentences):
        return
    ends = {words[-1][-1] for words in sentences}
    mark = int(len(ends) == 1 or not any(map(str.isalnum, ends)))  # what ends a question
    aligned = all(len(words) == count for words in sentences)
    if aligned:
        # From the end, so that a rule still works when a preamble is added.
        for place in reversed(range(count)):
            source = f"reverse (words x) !! {place}" if place else "last (words x)"
            word = question if count == 1 else _map(question, source)
            if len(set(word.values)) > 1 or len(set(question.values)) == 1:
                yield from _pieces(_trimmed(word, closing=0 if place else mark))
    opening = len(commonprefix(sentences)) if len(set(question.values)) > 1 else 1
    opening = min(opening, *(len(words) - 1 for words in sentences))
    body = _map(question, f"unwords (drop {opening} (words x))" if opening else "unwords (words x)")
    closing = len(" ".join(commonprefix([words[opening:][::-1] for words in sentences])))
    body = _trimmed(body, closing=closing + 1 if 1 < closing < min(map(len, body.values)) else mark)
    if not (aligned and set.intersection(*(set(text.split()) for text in body.values))):
        yield from _pieces(body)
    if any("  " in text for text in question.values):
        yield _trimmed(question, closing=mark)


def _pieces(text: Field) -> Iterator[Field]:
    """The text, and what it falls into at a separator or a word that all its values have."""
    yield text
    mark = separator(text.values)
    if mark is None:
        return
    items = _map(text, "words x" if mark == " " else f"splitOn {quoted(mark)} x", list_of(STRING))
    counts = set(map(len, items.values))
    if min(counts) == 0:
        return
    pivots = [word for word in items.values[0] if all(v.count(word) == 1 for v in items.values)]
    if len(counts) > 1 and pivots:
        for side in ("before", "after"):
            yield from _smaller(text, _map(text, f"{side} {quoted(mark + pivots[0] + mark)} x"))
    elif len(counts) > 1:
        yield items
        for end in ("head x", "last x"):
            yield from _smaller(text, _map(items, end))
    else:
        for place in range(min(counts)):
            yield from _smaller(text, _map(items, f"x !! {place}"))
        if min(counts) > 2 and not pivots:
            yield items


def _smaller(whole: Field, part: Field) -> Iterator[Field]:
    if part.values != whole.values:
        yield from _pieces(_trimmed(part))


def _trimmed(text: Field, closing: int = 0) -> Field:
    """Without what all values share at their ends, and at least `closing` last characters."""
    certain = len(set(text.values)) >= _NO_COINCIDENCE

    def shared(values: Sequence[str]) -> int:
        common = commonprefix(values)
        return len(common if certain else list(takewhile(lambda c: not c.isalnum(), common)))

    room = min(map(len, text.values)) - 1
    end = max(closing, min(room, shared([value[::-1] for value in text.values])))
    start = min(room - end, shared(text.values))
    if end:
        text = _map(text, "init x" if end == 1 else f"dropEnd {end} x")
    return _map(text, f"drop {start} x") if start > 0 else text


def _typed(field: Field) -> Iterator[Field]:
    """The field, and its readings as a number or a character."""
    if field.type != STRING:
        numeric = all(NUMERAL.fullmatch(item) for items in field.values for item in items)
        yield _map(field, "map read x", list_of(INT)) if numeric else field
        return
    if all(map(NUMERAL.fullmatch, field.values)):
        yield _map(field, "read x", INT)
    elif all(len(value) == 1 for value in field.values):
        yield _map(field, "head x", CHAR)
    yield field


def _map(field: Field, body: str, result: Type = STRING) -> Field:
    function = function_of_x(body, field.type, result)
    return Field(tuple(map(function, field.values)), result, App(function.term, field.term))
