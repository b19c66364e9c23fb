"""The parts that vary from question to question, each with a program that reads it.

They become the solver's arguments, so that its search is spent on the operation and not on
peeling off the wording around it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, takewhile
from typing import Any

from attrs import frozen

from agent.policy.affixes import shared_end, shared_start
from synth.lang.show import show_value
from synth.lang.terms import App, Term, Var
from synth.lang.types import CHAR, INT, STRING, Type, arrow, list_of
from synth.library import parse
from synth.program import Program

NUMERAL = re.compile(r"-?[1-9][0-9]{0,14}|0")

_DIGITS = re.compile("[0-9]+")
_SEPARATOR = re.compile(r"(?<=\w)\W+(?=\w)")
_MOST_FIELDS = 8  # each argument widens the search
_MOST_PARTS = 80  # looked at; most repeat an earlier one
_NO_COINCIDENCE = 5  # so many different values do not share letters at their ends by chance


@frozen
class Field:
    values: tuple[Any, ...]
    type: Type = STRING
    term: Term = Var(0)  # noqa: RUF009
    """Reads the value from the question, which is its free variable."""


@lru_cache(maxsize=1024)
def function_of_x(body: str, parameter: Type, result: Type) -> Program:
    return parse(rf"(\x -> {body}) :: {arrow(parameter, result)}")


def quoted(text: str) -> str:
    return show_value(text, STRING)


def fields(questions: Sequence[str]) -> list[Field]:
    """Each with its value on every question. No two have the same values."""
    distinct: dict[str, Field] = {}
    for part in islice(_parts(Field(tuple(questions))), _MOST_PARTS):
        if len(set(map(repr, part.values))) > 1 or len(set(questions)) == 1:
            for field in _typed(part):
                distinct.setdefault(f"{field.type}{field.values}", field)
    return list(distinct.values())[:_MOST_FIELDS] or [Field(tuple(questions))]


def separator(texts: Sequence[str]) -> str | None:
    """The run of marks that stands between the items of most texts, if they are lists."""
    runs = Counter(run for text in texts for run in dict.fromkeys(_SEPARATOR.findall(text)))
    return next((run for run, count in runs.most_common(1) if 2 * count > len(texts)), None)


def _parts(question: Field) -> Iterator[Field]:
    sentences = [text.split() for text in question.values]
    if not all(sentences):
        return
    ends = {words[-1][-1] for words in sentences}
    mark = int(len(ends) == 1 or not any(map(str.isalnum, ends)))  # what ends a question
    aligned = len(set(map(len, sentences))) == 1
    if aligned:
        yield from _words(question, len(sentences[0]), mark)
    body = _body(question, sentences, mark)
    if not (aligned and set.intersection(*(set(text.split()) for text in body.values))):
        yield from _pieces(body)
    counts = {len(_DIGITS.findall(text)) for text in question.values}
    for place in range(min(counts) if len(counts) == 1 else 0):
        yield _map(question, f"runs isDigit x !! {place}")
    if any("  " in text for text in question.values):
        yield _trimmed(question, closing=mark)


def _words(question: Field, count: int, mark: int) -> Iterator[Field]:
    """Counted from the end, so that a rule still works when a preamble is added."""
    for place in reversed(range(count)):
        word = _map(question, f"reverse (words x) !! {place}" if place else "last (words x)")
        if len(set(word.values)) > 1 or len(set(question.values)) == 1:
            bare = question if word.values == question.values else word
            yield from _pieces(_trimmed(bare, closing=0 if place else mark))


def _body(question: Field, sentences: Sequence[list[str]], mark: int) -> Field:
    """What stands between the fixed words at the start and those at the end."""
    opening = shared_start(sentences) if len(set(question.values)) > 1 else 1
    opening = min(opening, *(len(words) - 1 for words in sentences))
    words = f"drop {opening} (words x)" if opening else "words x"
    body = _map(question, f"unwords ({words})")
    fixed = shared_end(sentence[opening + 1 :] for sentence in sentences)
    if fixed == 0 or len(set(question.values)) == 1:
        return _trimmed(body, closing=mark)
    return _trimmed(body, closing=sum(len(word) + 1 for word in sentences[0][-fixed:]))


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
        common = values[0][: shared_start(values)]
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
