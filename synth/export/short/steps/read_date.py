"""Reading dates: the few forms that a column holds, in place of a reader of every spelling."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from attrs import evolve, frozen

from primitives.cells.dates import MONTHS, WEEKDAYS, Moment, show_date
from primitives.cells.locales import names, plain
from primitives.cells.months import in_english
from primitives.cells.read_date import split_order
from primitives.values import FAIL
from synth.export.short.meaning import Rows, agree
from synth.export.short.steps.common import Steps, avoiding, constant, guarded
from synth.export.short.steps.date_forms import LATE_DAY, READERS, is_field, parsed, serial
from synth.export.short.steps.forms import (
    MOST_FORMS,
    Form,
    Slot,
    by_pattern,
    by_trial,
)
from synth.export.short.tree import Tree, is_a, op

_Parts = Sequence[str | Slot]

_PROBES = ([2013, 11, 28, 17, 46, 39, 0], [2004, 3, 7, 9, 5, 8, 0], [1999, 6, 1, 12, 30, 0, 0])
"""A form is kept only if `readDate` reads these in it as the form does."""
_TRIES = 300
_FEW_FORMS = 3
_FAMILIES = {"y": "Y", "I": "H", "b": "m", "B": "m", "e": "m", "n": "m", "r": "p"}
_NAMES = {
    "b": "[A-Za-z]{3}",
    "B": "(?:[A-Za-z]{4,}|May)",
    "e": "[A-Za-z]{3,}",
    "a": "[MTWFS][A-Za-z]{2}",
    "A": "[A-Za-z]+day",
    "p": "[AaPp][Mm]",
    "r": "[AaPp]",
}
_QUARTERS = (("1", "1"), ("2", "4"), ("3", "7"), ("4", "10"))
_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl")
"""Those that `readDate` reads without `fromLocale`."""
_WORD = r"[^\d\s.,/:-]+"
_ORDINAL = "(?:st|nd|rd|th)"


@frozen
class _Reader:
    """A use of `readDate`, with the language of the column's words unless that is English."""

    order: str
    locale: str = ""
    translates: bool = False
    """Whether the text passes through `fromLocale`."""
    months: tuple[tuple[str, str], ...] = ()

    def of(self, text: Tree) -> Tree:
        return op.readDate(
            self.order, op.fromLocale(self.locale, text) if self.translates else text
        )

    def speaking(self, locale: str, words: set[str]) -> "_Reader":
        """With each of the locale's lists of months that adds a word of the column."""
        months: dict[str, str] = {}
        for code in ("%B", "%b", "%OB", "%Ob"):
            spelled = {plain(name): str(at) for at, name in enumerate(names(locale, code), 1)}
            months |= spelled if (words - months.keys()) & spelled.keys() else {}
        return evolve(self, locale=locale, months=tuple(months.items()))

    def readings(self, word: str, month: int) -> Iterator[Slot]:
        if any(plain(word) in map(plain, names(self.locale, code)) for code in ("%A", "%a")):
            yield Slot(_WORD, sample=word)
        if (plain(word), str(month)) in self.months:
            yield Slot(_WORD, "n", word, self.months)


def _numbers(
    digits: str, moment: Moment, used: frozenset[str], packed: bool
) -> Iterator[list[Slot]]:
    """Each way for a run of digits to be parts of the moment that are not yet `used`."""
    year, month, day, hour, minute, second, _ = moment
    values = {"Y": year, "m": month, "d": day, "H": hour, "M": minute, "S": second}
    values |= {"y": year % 100 if year > 0 else -1, "I": hour % 12 or 12 if hour >= 0 else -1}
    for code, value in values.items():
        for width in {"Y": [4], "y": [2]}.get(code, [2] if packed else [2, 1]):
            head, rest, family = digits[:width], digits[width:], _FAMILIES.get(code, code)
            if family in used or len(head) < width or int(head) != value:
                continue
            is_exact = code in "yMS" or packed or (rest and width == 2)
            slot = Slot(r"\d{4}" if code == "Y" else r"\d\d" + "?" * (not is_exact), code, head)
            tails = _numbers(rest, moment, used | {family}, packed=True) if rest else [[]]
            for tail in tails:
                yield [slot, *tail]
                if code == "d" and value > 12:  # which `readDate` may take for the day anywhere
                    yield [evolve(slot, pattern=LATE_DAY), *tail]


def _readings(reader: _Reader, token: str, earlier: _Parts, moment: Moment) -> Iterator[_Parts]:
    codes = [part.code for part in earlier if isinstance(part, Slot)]
    used, word = frozenset(_FAMILIES.get(code, code) for code in codes), token.lower()
    if token.isdecimal():
        if codes[-1:] == ["S"] and earlier[-1] in (".", ","):
            yield [Slot(r"\d{1,6}", "f", token[:6]), *[Slot(r"\d*")] * (len(token) > 6)]
        _, first = split_order(reader.order)
        for slots in _numbers(token, moment, used, packed=False):
            yield [evolve(slot, first_year=first * (slot.code == "y")) for slot in slots]
        if "m" not in used and (token, str(moment[1])) in _QUARTERS:
            yield [Slot("[1-4]", "n", token, _QUARTERS)]
        yield [Slot(rf"\d{{{len(token)}}}", sample=token)]
        return
    if reader.locale:
        yield from ([slot] for slot in reader.readings(token, moment[1] * ("m" not in used)))
        yield [token]
        return
    month = MONTHS[moment[1] - 1].lower() if moment[1] > 0 and "m" not in used else "?"
    weekdays = [name.lower() for name in WEEKDAYS]
    named = {
        "B": word == month,
        "b": word == month[:3],
        "e": len(word) > 3 and word != month and month.startswith(word),
        "A": word in weekdays,
        "a": word in [name[:3] for name in weekdays],
        "p": word in ("am", "pm") and "I" in codes,
        "r": word in ("a", "p") and "I" in codes,
    }
    for code in filter(named.__getitem__, named):
        yield [Slot(_NAMES[code], code, token)]
    is_ordinal = (
        re.fullmatch(_ORDINAL, token) and isinstance(earlier[-1], Slot) if earlier else False
    )
    yield [Slot(_ORDINAL, sample=token) if is_ordinal else token]


def _assignments(
    reader: _Reader, tokens: Sequence[str], earlier: _Parts, moment: Moment
) -> Iterator[Form]:
    if not tokens:
        yield Form.of(earlier)
        return
    for parts in _readings(reader, tokens[0], earlier, moment):
        yield from _assignments(reader, tokens[1:], [*earlier, *parts], moment)


def _value(tree: Tree, text: str) -> Any:
    return Rows.of_cells([[text]])[tree][0]


def _moment(form: Form, text: str) -> Any:
    return _value(parsed(form, op.column(0), "to_timestamp")[1], text)


def _spelled(slot: Slot, moment: Moment) -> str:
    if slot.months:
        return next((name for name, at in slot.months if int(at) == moment[1]), slot.sample)
    return slot.sample if slot.code in ("", "f", "e") else show_date(f"%{slot.code}", moment)


def _is_read_so(form: Form, reader: _Reader) -> bool:
    texts = ["".join(form.filled(_spelled(slot, at) for slot in form.slots)) for at in _PROBES]
    pairs = [(_value(reader.of(op.column(0)), x), _moment(form, x)) for x in texts if form.match(x)]
    return all(wanted is not FAIL and agree(wanted, found) for wanted, found in pairs)


def _loosened(form: Form) -> Form:
    """With any text in the place of what comes before the first field and after the last."""
    fields = [at for at, part in enumerate(form.parts) if isinstance(part, Slot) and is_field(part)]
    before, after = form.parts[: fields[0]], form.parts[fields[-1] + 1 :]
    if not any(isinstance(part, Slot) and part.sample.isdecimal() for part in before):
        before = (Slot(r"(?:\D*[\W_])?"),)
    ending = [Slot(r"(?:[^\d:].*)?")] if after else []
    return Form.of([*before, *form.parts[fields[0] : fields[-1] + 1], *ending])


def _forms(reader: _Reader, moments: dict[str, Moment], loosely: bool) -> list[Form]:
    """None at all, if a cell has none or they are too many."""
    forms: list[Form] = []
    # May is both a name and an abbreviation, so the other months decide.
    for text in sorted(moments, key=lambda each: "may" in each.lower()):
        if any(form.match(text) and agree(moments[text], _moment(form, text)) for form in forms):
            continue
        tokens = re.findall(
            rf"\d+|{_WORD}|[\s.,/:-]+" if reader.locale else r"\d+|[^\W\d_]+|[\W_]+", text
        )
        for form in islice(_assignments(reader, tokens[:50], [], moments[text]), _TRIES):
            if agree(moments[text], _moment(form, text)) and _is_read_so(form, reader):
                forms.append(_loosened(form) if loosely else form)
                break
        else:
            return []
        if len(forms) > MOST_FORMS:
            return []
    forms.sort(key=lambda form: (not _has_late_day(form), all(x.code != "e" for x in form.slots)))
    used = {next((form for form in forms if form.match(text)), None) for text in moments}
    return [form for form in forms if form in used]


def _has_late_day(form: Form) -> bool:
    return any(slot.pattern == LATE_DAY for slot in form.slots)


def _read_date(rows: Rows, order: str, text: Tree) -> Iterator[Tree]:
    values, locale = rows[op.readDate(order, text)], ""
    if is_a(text, "fromLocale") and isinstance(text.arguments[0], str):
        locale, text = text.arguments
    moments = {cell: at for cell, at in zip(rows[text], values, strict=True) if at is not FAIL}
    words = {plain(word) for cell in moments for word in re.findall(_WORD, cell)}
    if locale:
        yield from _by_forms(
            rows, _Reader(order, translates=True).speaking(locale, words), moments, text
        )
        return
    yield from _by_forms(rows, _Reader(order), moments, text)
    if any(in_english(cell.lower()) != cell.lower() for cell in moments):
        for language in _LANGUAGES:
            yield from _by_forms(rows, _Reader(order).speaking(language, words), moments, text)


def _by_forms(
    rows: Rows, reader: _Reader, moments: dict[str, Moment], text: Tree
) -> Iterator[Tree]:
    forms = _forms(reader, moments, loosely=False)
    options = [(forms, list[Tree]())]
    if not 0 < len(forms) <= _FEW_FORMS:
        loose = _forms(reader, moments, loosely=True)
        halves = avoiding(rows, text, [r"\d ?[AaPp]\.?[Mm]", "|".join(x[:3] for x in MONTHS)])
        options.insert(0 if 2 * len(loose) < len(forms) else 1, (loose, halves))
    for chosen, guards in options:
        for function in READERS if chosen else ():
            cases = [parsed(form, text, function) for form in chosen]
            tests = [
                test or op.fits(x.pattern(), text)
                for (test, _), x in zip(cases, chosen, strict=True)
            ]
            cases[:-1] = [(test, at) for test, (_, at) in zip(tests, cases[:-1], strict=False)]
            yield guarded(by_pattern(cases), *guards)
    if forms:
        at = by_trial(
            [serial(form, list(moments), text) for form in sorted(forms, key=_has_late_day)]
        )
        # A spreadsheet makes a date of such text when it opens a CSV file.
        is_number = any(re.fullmatch(r"[\d.,]+", each) and each.count(".") < 2 for each in moments)
        yield op.unless_date(text, at) if is_a(text, "column") and not is_number else at


STEPS: Steps = {"readDate": constant(1, _read_date)}
