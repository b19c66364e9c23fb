"""Readings: ways to present questions to the solver, each a list of fields."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from agent.policy.alignment import sections, slots
from agent.policy.episode import Episode, keywords
from agent.policy.fields import (
    TEXTS,
    Field,
    Readers,
    function_of_x,
    numbers_if_possible,
    quoted,
    typed,
)
from primitives.folds import map_list
from primitives.values import FAIL
from synth.lang.show import show_value
from synth.lang.terms import App, Lam, Ref, Var, apply
from synth.lang.types import arrow, list_of
from synth.program import Program

_ITEM = re.compile(r"[^\W_]+")
_MOST_FIELDS = 8  # each argument widens the search
_MOST_LISTS = 3
_LEAST_ITEMS = 4  # where their number never varies, fewer are separate fields and no list
_MOST_FORMS = 3
_SAMPLE = 12  # earlier questions from which a form's slots are found


def readings(questions: Sequence[str], readers: Readers) -> Iterator[list[Field]]:
    """The flat and the repeated reading, the likelier first."""
    varies = len({len(_ITEM.findall(question)) for question in questions}) > 1
    for reading in (repeated, flat) if varies else (flat, repeated):
        if found := reading(questions, readers):
            yield found


def flat(questions: Sequence[str], readers: Readers) -> list[Field]:
    """A field for each slot. A slot of several words is also given as their list."""
    found: list[Field] = []
    for text in readers.fields(questions, slots(questions)[:_MOST_FIELDS]):
        found += typed(text)
        if len({len(value.split()) for value in text.values}) > 1:
            found.append(numbers_if_possible(text.then("words x", TEXTS)))
    return found[:_MOST_FIELDS] or [Field(tuple(questions))]


def repeated(questions: Sequence[str], readers: Readers) -> list[Field]:
    """Lists for the sections that have any number of items, or nothing if there is none."""
    columns = sections(questions)
    sizes = [{len(_ITEM.findall(value)) for value in column} for column in columns]
    lists = {
        column
        for column, size in zip(columns, sizes, strict=True)
        if max(size) >= (2 if len(size) > 1 else _LEAST_ITEMS)
    }
    found: list[Field] = []
    for text in readers.fields(questions, columns) if lists else ():
        if text.values in lists:
            found += (numbers_if_possible(_by_marks(each, questions)) for each in _lists(text))
        else:
            found += typed(text)
    return found[:_MOST_FIELDS]


def _lists(section: Field) -> list[Field]:
    """Its items, and those next to each marker: the keys and values of "a=1, b=2"."""
    wording = keywords(section.values)
    items = section.then("runs isAlphaNum x", TEXTS)
    if wording:
        items = items.then(f"filter (\\w -> notElem w {show_value(wording, TEXTS)}) x", TEXTS)
    found = {repr(items.values): items}
    for marker in _markers(section.values, wording):
        parts = section.then(f"splitOn {quoted(marker)} x", TEXTS)
        pairs = zip(parts.values, items.values, strict=True)
        if all(len(cut) in (1, len(whole)) for cut, whole in pairs) and any(
            len(cut) > 2 for cut in parts.values
        ):
            continue  # it only separates the items
        for beside in _beside(parts):
            if FAIL in beside.values or any(w in wording for each in beside.values for w in each):
                continue
            found.setdefault(repr(beside.values), beside)
            if _ITEM.search(marker) and not all(beside.values):  # a label that only some items have
                others = _without(items, beside)
                found.setdefault(repr(others.values), others)
    return sorted(found.values(), key=lambda each: -sum(map(len, each.values)))[:_MOST_LISTS]


def _beside(parts: Field) -> Iterator[Field]:
    """For text that was split at a marker: the items before the marker, and those after it."""
    for end, rest in ("last", "init"), ("head", "tail"):
        yield parts.then(f"map (\\p -> {end} (runs isAlphaNum p)) ({rest} x)", TEXTS)


def _by_marks(items: Field, questions: Sequence[str]) -> Field:
    """The same list, if possible by a reader that names no word, and so outlasts a rewording."""
    whole = Field(tuple(questions))
    splits = (whole.then(f"splitOn {quoted(mark)} x", TEXTS) for mark in _markers(questions, ()))
    found = (each for parts in splits for each in _beside(parts))
    return next((each for each in found if each.values == items.values), items)


def _markers(texts: Sequence[str], wording: Sequence[str]) -> list[str]:
    """The runs of marks between items, and the keywords with what follows them."""
    gaps = [gap for text in texts for gap in re.findall(r"(?<=[^\W_])[\W_]+(?=[^\W_])", text)]
    words = (word for text in texts for word in re.findall(r"([^\W_]+)([\W_]+)", text))
    labels = [word + gap for word, gap in words if word in wording]
    counts = Counter([*labels, *(gap for gap in gaps if gap.strip())])
    return [marker for marker, _ in counts.most_common(2 * _MOST_LISTS)]


def _without(items: Field, some: Field) -> Field:
    difference = function_of_x(r"\y -> x \\ y", TEXTS, arrow(TEXTS, TEXTS))
    values = tuple(map(difference, items.values, some.values))
    return Field(values, TEXTS, apply(difference.term, items.term, some.term))


def with_history(episodes: Sequence[Episode], readers: Readers) -> list[Field]:
    """The question's slots, the last answer, and for each slot of earlier questions its values."""
    questions = [each.question for each in episodes]
    varies = len(set(questions)) > 1
    now = readers.fields(questions, slots(questions)[:_MOST_LISTS]) if varies else ()
    answers = Field(tuple(list(each.past.answers) for each in episodes), TEXTS, Var(1))
    earlier = Field(tuple(list(each.past.questions) for each in episodes), TEXTS, Var(2))
    found = [next(typed(each)) for each in (*now, answers.then("head x"))]
    found += _distinct(each for form in _forms(earlier) for each in _slot_values(form, readers))
    return [*found[: _MOST_FIELDS - 1], numbers_if_possible(answers)]


def _forms(earlier: Field) -> Iterator[Field]:
    """The earlier questions, sorted into kinds by their number of words and their first word."""
    sentences = [words for each in earlier.values for text in each if (words := text.split())]
    lengths = Counter(map(len, sentences))
    for length, _ in lengths.most_common(_MOST_FORMS):
        openings = Counter(words[0] for words in sentences if len(words) == length)
        if 1 < len(openings) <= _MOST_FORMS and length > 1:
            for word in openings:
                yield earlier.then(f"filter (isPrefixOf {quoted(word + ' ')}) x", TEXTS)
        test = f"filter (\\q -> length (words q) == {length}) x"
        yield earlier.then(test, TEXTS) if len(lengths) > 1 else earlier


def _slot_values(form: Field, readers: Readers) -> Iterator[Field]:
    sample = list(dict.fromkeys(text for each in form.values for text in each))[:_SAMPLE]
    for text in readers.fields(sample, slots(sample)[:_MOST_LISTS]) if len(sample) > 1 else ():
        slot = next(typed(text))
        kind = list_of(slot.type)
        values = form.through(
            Program(App(Ref(map_list), Lam(slot.term)), arrow(TEXTS, kind), 0), kind
        )
        if FAIL not in values.values:
            yield values


def _distinct(fields: Iterable[Field]) -> list[Field]:
    return list({repr(each.values): each for each in fields}.values())
