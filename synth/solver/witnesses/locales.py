"""Which language a column's months and weekdays are in, and the witness of `showName`.

Loading one locale takes milliseconds, but loading all takes seconds. So an index from words to
locales is kept on disk, and it is opened only for a word that stands where a month would.
"""

import json
import pickle
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from primitives.cells import locales, tokens
from primitives.cells.dates import MONTHS, WEEKDAYS
from primitives.text import capitalize, lower, upper
from primitives.values import FAIL
from synth.cache import private_cache
from synth.errors import InputError
from synth.files import write_text
from synth.solver.limits import CHECKED
from synth.solver.witnesses.proposal import Proposal, attempt

_WORD = re.compile(r"[^\s\d!-/:-@\[-`{-~،、]+")
"""Unlike \\w, it takes in the vowel signs of Indic scripts."""
_ENGLISH = " ".join(["", *MONTHS, *WEEKDAYS, "am pm st nd rd th of the at utc gmt z q fy"]).lower()
_DATED = re.compile(r"\b\d\d?[^\d()]{4,22}\d\d|[^\s\d]{3}\W?\s[12]\d{3}\b|\b[12]\d{3}\W+\D{3,22}\d")
_DATE_PART = re.compile(
    rf"(?i)^Q?\d\d?$|^\d\d?[-/.]\d\d?$|\b(?:{'|'.join(x[:3] for x in (*MONTHS, *WEEKDAYS))})"
)
"""An output that a month or a weekday could give without a year."""
_NAME = re.compile(r"(?:\d\d?\D{1,4})?[^\s\d]{2,20}(?: \d\d?)?")
_LONGEST = 60
_KEPT = 3


def in_english(column: Proposal, outputs: Sequence[str]) -> list[Proposal]:
    """The column under the likeliest locales that read all its typed rows, and differ."""
    is_dated = all(map(_DATED.search, column.values)) or (
        all(map(_DATE_PART.search, outputs)) and all(map(_NAME.fullmatch, column.values))
    )
    if max(map(len, column.values)) > _LONGEST or not is_dated:
        return []
    distinct: dict[object, Proposal] = {}
    translated = (
        column.then(locales.from_locale, each) for each in _locales(column.values, column.trial)
    )
    for each in sorted(translated, key=lambda each: (each.trial.count(FAIL), each.total)):
        if each.is_defined:
            distinct.setdefault(repr([_names(text) for text in (*each.values, *each.trial)]), each)
    return [each.as_cell() for each in distinct.values()][:_KEPT]


def _names(text: Any) -> list[str]:
    return [] if text is FAIL else re.findall("[A-Z][a-z]+", text)


def foreign_names(moment: Proposal, outputs: Sequence[str]) -> Iterator[Proposal]:
    """Its month and its weekday, in the likeliest locales whose names stand in every output."""
    wanted, distinct = [*map(locales.plain, outputs)], dict[object, Proposal]()
    written = [moment.then(locales.show_name, *each) for each in _spellings(moment, wanted)]
    for name in sorted(written, key=lambda each: each.total):
        distinct.setdefault((name.values, name.trial), name)
    for name in distinct.values():
        bare = name.then(tokens.trim_end, ".")
        for each in (
            [name] if (bare.values, bare.trial) == (name.values, name.trial) else [name, bare]
        ):
            yield each
            recased = map(each.then, (capitalize, upper, lower))
            yield from (other for other in recased if other.values != each.values)


def _spellings(moment: Proposal, outputs: Sequence[str]) -> Iterator[tuple[str, str]]:
    for locale in _locales(outputs, ()) if max(map(len, outputs)) <= _LONGEST else ():
        for code in locales.CODES:
            found = (attempt(locales.show_name.function, locale, code, m) for m in moment.values)
            if all(
                name is not FAIL and locales.plain(name) in output
                for name, output in zip(found, outputs, strict=True)
            ):
                yield locale, code


def _locales(texts: Sequence[str], others: Iterable[str]) -> list[str]:
    """Those with a word in each text, and in most others. None if English explains every word."""
    words = [{*_WORD.findall(locales.plain(text))} for text in texts]
    more = [{*_WORD.findall(locales.plain(text))} for text in others]
    if not all(words) or all(f" {word}" in _ENGLISH for each in words + more for word in each):
        return []
    ranked, index = _index()
    having = [{at for word in each for at in index.get(word, ())} for each in words + more]
    votes = Counter(at for each in having for at in each)
    shared = set.intersection(*having[: len(words)])
    return [ranked[at] for at in sorted(shared, key=lambda at: (-votes[at], at))[:CHECKED]]


@cache
def _index() -> tuple[list[str], Mapping[str, list[int]]]:
    """The locales, commonest first, and for each word the positions of those that have it."""
    from importlib.metadata import version

    folder = private_cache("locales")
    path = folder and folder / f"babel-{version('babel')}.json"
    with suppress(OSError, ValueError):
        if path:
            ranked, index = json.loads(path.read_bytes())
            return ranked, index
    built = _built()
    with suppress(InputError):
        if path:
            write_text(path, json.dumps(built))
    return built


def _built() -> tuple[list[str], Mapping[str, list[int]]]:
    """A language is taken to be as common as its regional variants are many."""
    from babel import localedata

    every = localedata.locale_identifiers()
    variants = Counter(name.partition("_")[0] for name in every)
    own = {name: words for name in every if not name.startswith("en") and (words := _words(name))}
    ranked = sorted(own, key=lambda name: ("_" in name, -variants[name.partition("_")[0]], name))
    index = defaultdict(list)
    for at, name in enumerate(ranked):
        for word in own[name] | own.get(name.rpartition("_")[0], set()):
            index[word].append(at)
    return ranked, index


def _words(locale: str) -> set[str]:
    """Of the names that it does not inherit. Babel's own loader would keep each file in memory."""
    from babel import localedata

    with open(localedata.resolve_locale_filename(locale), "rb") as file:
        data = pickle.load(file)
    words = set()
    for kind, context, width in locales.CODES.values():
        table = data.get(kind, {}).get(context, {}).get(width)
        for name in table.values() if isinstance(table, dict) else ():
            found = _WORD.findall(locales.plain(name))
            words |= {*found, *(word[:3] for word in found if width == "wide")}
    return words
