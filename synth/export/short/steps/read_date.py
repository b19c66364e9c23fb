"""Reading dates: the few forms that a column holds, in place of a reader of every spelling."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice, pairwise

from attrs import evolve

from primitives.cells.dates import MONTHS, WEEKDAYS, Moment, show_date
from primitives.cells.read_date import read_date
from primitives.values import FAIL
from synth.export.short.meaning import Rows, agree
from synth.export.short.steps.common import Steps, avoiding, constant, guarded, plus
from synth.export.short.steps.forms import (
    MOST_FORMS,
    Form,
    Slot,
    by_pattern,
    by_trial,
    cuts,
    fixed_cuts,
    matches_of,
)
from synth.export.short.tree import Tree, call, concatenation, is_a, op
from synth.lang.convert import total

_Parts = list[str | Slot]

_PROBES = ([2013, 11, 28, 17, 46, 39, 0], [2004, 3, 7, 9, 5, 8, 0], [1999, 6, 1, 12, 30, 0, 0])
"""A form is kept only if `readDate` reads these in it as the form does."""
_TRIES = 300
_FEW_FORMS = 3
_FAMILIES = {"y": "Y", "I": "H", "b": "m", "B": "m", "e": "m", "q": "m", "r": "p"}
_NAMES = {
    "b": "[A-Za-z]{3}",
    "B": "(?:[A-Za-z]{4,}|May)",
    "e": "[A-Za-z]{3,}",
    "a": "[MTWFS][A-Za-z]{2}",
    "A": "[A-Za-z]+day",
    "p": "[AaPp][Mm]",
    "r": "[AaPp]",
}
"""By strftime's codes, with e for a month's name cut anywhere, and r for A or P."""
_IN_RANGE = {
    "m": "(?:0?[1-9]|1[0-2])",
    "I": "(?:0?[1-9]|1[0-2])",
    "d": r"(?:0?[1-9]|[12]\d|3[01])",
    "H": r"(?:[01]?\d|2[0-3])",
    "M": r"[0-5]\d",
    "S": r"[0-5]\d",
}
_LATE_DAY = r"(?:1[3-9]|2\d|3[01])"
_QUARTERS = (("1", "1"), ("2", "4"), ("3", "7"), ("4", "10"))
_READERS = ("strptime", "to_timestamp", "timestamp_in_range")
"""Python's checks the text by itself. The last must be given no field that is out of range."""
_ORDINAL = "(?:st|nd|rd|th)"
_ISO = re.compile(r"(%Y-%m-%d ?)?(%H:%M(:%S)?|%I:%M(:%S)? %p)?")
"""What a spreadsheet reads alike in every region."""


def _numbers(digits: str, moment: Moment, used: frozenset[str], packed: bool) -> Iterator[_Parts]:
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
                    yield [evolve(slot, pattern=_LATE_DAY), *tail]


def _readings(token: str, earlier: _Parts, moment: Moment) -> Iterator[_Parts]:
    codes = [part.code for part in earlier if isinstance(part, Slot)]
    used, word = frozenset(_FAMILIES.get(code, code) for code in codes), token.lower()
    if token.isdecimal():
        if codes[-1:] == ["S"] and earlier[-1] in (".", ","):
            yield [Slot(r"\d{1,6}", "f", token[:6]), *[Slot(r"\d*")] * (len(token) > 6)]
        yield from _numbers(token, moment, used, packed=False)
        if "m" not in used and (token, str(moment[1])) in _QUARTERS:
            yield [Slot("[1-4]", "q", token)]
        yield [Slot(rf"\d{{{len(token)}}}", sample=token)]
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


def _assignments(tokens: Sequence[str], earlier: _Parts, moment: Moment) -> Iterator[Form]:
    if not tokens:
        yield Form.of(earlier)
        return
    for parts in _readings(tokens[0], earlier, moment):
        yield from _assignments(tokens[1:], [*earlier, *parts], moment)


def _is_field(slot: Slot) -> bool:
    return slot.code not in ("", "a", "A")


def _captured(form: Form, text: Tree) -> tuple[str, Tree]:
    """A layout, and the fields alone with spaces between."""
    codes, pattern = [x.code for x in form.slots if _is_field(x)], form.pattern(_is_field)
    layout = " ".join("%" + {"r": "p", "e": "b", "q": "m"}.get(code, code) for code in codes)
    if {*"req"}.isdisjoint(codes):
        return layout, op.captures(pattern, text)
    fields = [_readable(code, op.capture(pattern, at, text)) for at, code in enumerate(codes, 1)]
    return layout, concatenation(*[each for field in fields for each in (" ", field)][1:])


def _readable(code: str, field: Tree) -> Tree:
    """A field as strptime would have it."""
    spellings = {
        "r": concatenation(field, "M"),
        "e": op.slice_to(3, field),
        "q": op.choose(_QUARTERS, field),
    }
    return spellings.get(code, field)


def _in_range(form: Form) -> Form:
    def strict(slot: Slot) -> Slot:
        pattern = _IN_RANGE[slot.code] if slot.pattern != _LATE_DAY else _LATE_DAY
        padded = pattern.replace("0?", "0").replace("]?", "]")
        return evolve(slot, pattern=pattern if slot.pattern.endswith("?") else padded)

    return Form.of(
        x if isinstance(x, str) or x.code not in _IN_RANGE else strict(x) for x in form.parts
    )


def _layout(form: Form) -> str:
    return "".join(x.replace("%", "%%") if isinstance(x, str) else f"%{x.code}" for x in form.parts)


def _parsed(form: Form, text: Tree, reader: str) -> tuple[Tree | None, Tree]:
    """The condition that a text has the form, unless parsing checks that, and its moment."""
    codes, in_python = [slot.code for slot in form.slots], reader == "strptime"
    touching = [a for a, b in pairwise(form.parts) if isinstance(a, Slot) and isinstance(b, Slot)]
    literals = "".join(part for part in form.parts if isinstance(part, str))
    is_direct = {"", *"req"}.isdisjoint(codes) and (
        in_python or (all(map(_is_field, form.slots)) and re.fullmatch("[-/.,:_ TZ]*", literals))
    )
    is_direct = is_direct and not any(slot.pattern.endswith("?") for slot in touching)
    form = _in_range(form) if reader == "timestamp_in_range" else form
    if is_direct:
        layout, fields, test = _layout(form), text, op.fits(form.pattern(), text)
    else:
        test = op.fits(form.pattern(_is_field), text)
        layout, fields = _captured(form, text)
    # A rule takes a date without a year to be in 2000, which has 29 February.
    if {"Y", "y"}.isdisjoint(codes) and ("d" in codes or not in_python):
        layout, fields = f"%Y {layout}", concatenation("2000 ", fields)
    at = call(reader, layout, fields)
    is_checked = in_python and is_direct and not touching
    return None if is_checked else test, op.before_2050(at) if "y" in codes else at


def _value(form: Form, text: str) -> datetime:
    [value] = Rows.of_cells([[text]])[_parsed(form, op.column(0), "to_timestamp")[1]]
    return value  # type: ignore[no-any-return]


def _is_read_so(form: Form, order: str) -> bool:
    for probe in _PROBES:
        values = [
            slot.sample if slot.code in ("", "f", "e") else show_date(f"%{slot.code}", probe)
            for slot in form.slots
        ]
        text = "".join(form.filled(values))
        moment = total(read_date)(order, text)
        if form.match(text) and (moment is FAIL or not agree(moment, _value(form, text))):
            return False
    return True


def _loosened(form: Form) -> Form:
    """With any text in the place of what comes before the first field and after the last."""
    fields = [
        at for at, part in enumerate(form.parts) if isinstance(part, Slot) and _is_field(part)
    ]
    before, after = form.parts[: fields[0]], form.parts[fields[-1] + 1 :]
    if not any(isinstance(part, Slot) and part.sample.isdecimal() for part in before):
        before = (Slot(r"(?:\D*[\W_])?"),)
    ending = [Slot(r"(?:[^\d:].*)?")] if after else []
    return Form.of([*before, *form.parts[fields[0] : fields[-1] + 1], *ending])


def _forms(order: str, moments: dict[str, Moment], loosely: bool) -> list[Form]:
    """None at all, if a cell has none or they are too many."""
    forms: list[Form] = []
    # May is both a name and an abbreviation, so the other months decide.
    for text in sorted(moments, key=lambda each: "may" in each.lower()):
        if any(form.match(text) and agree(moments[text], _value(form, text)) for form in forms):
            continue
        tokens = re.findall(r"\d+|[^\W\d_]+|[\W_]+", text)
        for form in islice(_assignments(tokens[:50], [], moments[text]), _TRIES):
            if agree(moments[text], _value(form, text)) and _is_read_so(form, order):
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
    return any(slot.pattern == _LATE_DAY for slot in form.slots)


def _serial(form: Form, texts: Sequence[str], text: Tree) -> Tree:
    """The moment in a spreadsheet. It is checked by writing it in the same form again."""
    matches, layout = matches_of(form, texts), _layout(form)
    is_fixed = len({each.regs for each in matches}) == 1 and any(
        slot.code in ("m", "d", "H", "I") and each[at].startswith("0")
        for each in matches
        for at, slot in enumerate(form.slots, 1)
    )
    slots = fixed_cuts(matches[0], text) if is_fixed else cuts(form, matches, text)
    given = {slot.code: cut for slot, cut in zip(form.slots, slots, strict=True)}
    at = op.date_value(layout, text) if _ISO.fullmatch(layout) else _from_fields(given)
    codes = [
        cut if slot.code in ("", *"freaA") else (f"%{slot.code}",)
        for slot, cut in zip(form.slots, slots, strict=True)
    ]
    again = _written(form.filled(codes), at)
    if not is_fixed:
        again, text = op.replace("0", "", again), op.replace("0", "", text)
    at = op.guard(op.alike(again, text), at)
    return op.add_seconds(op.value(concatenation("0.", given["f"])), at) if "f" in given else at


def _written(parts: Sequence[Tree], at: Tree) -> Tree:
    """Literals, codes in tuples, and cuts: each run of the first two is one call of showDate."""
    pieces, layout = [], ""
    for part in [*parts, op.slice_to(0, "")]:
        if isinstance(part, str | tuple):
            layout += part.replace("%", "%%") if isinstance(part, str) else part[0]
        else:
            pieces += [op.showDate(layout, at) if layout else "", part]
            layout = ""
    return concatenation(*pieces[:-1])


def _from_fields(given: dict[str, Tree]) -> Tree:
    def count(code: str) -> Tree:
        return op.whole(op.value(given[code]))

    fields = {"Y": 2000, "m": 1, "d": 1, "H": 0, "M": 0, "S": 0} | given
    if "y" in given:
        fields["Y"] = plus(op.mod(plus(count("y"), 50), 100), 1950)
    if name := given.get("b") or given.get("B") or given.get("e"):
        fields["m"] = op.month_number(name)
    if "q" in given:
        fields["m"] = plus(op.multiply(count("q"), 3), -2)
    if "I" in given:
        is_late = op.alike(op.slice_to(1, given.get("p") or given.get("r", "")), "p")
        fields["H"] = plus(op.mod(count("I"), 12), op.iF(is_late, 12, 0))
    has_clock = not {*"HIMS"}.isdisjoint(given)
    return op.serial(*[fields[code] for code in ("YmdHMS" if has_clock else "Ymd")])


def _read_date(rows: Rows, order: str, text: Tree) -> Iterator[Tree]:
    pairs = zip(rows[text], rows[op.readDate(order, text)], strict=True)
    moments = {cell: moment for cell, moment in pairs if moment is not FAIL}
    forms = _forms(order, moments, loosely=False)
    options = [(forms, list[Tree]())]
    if not 0 < len(forms) <= _FEW_FORMS:
        loose = _forms(order, moments, loosely=True)
        halves = avoiding(rows, text, [r"\d ?[AaPp]\.?[Mm]", "|".join(x[:3] for x in MONTHS)])
        options.insert(0 if 2 * len(loose) < len(forms) else 1, (loose, halves))
    for chosen, guards in options:
        for reader in _READERS if chosen else ():
            cases = [_parsed(form, text, reader) for form in chosen]
            tests = [
                test or op.fits(x.pattern(), text)
                for (test, _), x in zip(cases, chosen, strict=True)
            ]
            cases[:-1] = [(test, at) for test, (_, at) in zip(tests, cases[:-1], strict=False)]
            yield guarded(by_pattern(cases), *guards)
    if forms:
        at = by_trial(
            [_serial(form, list(moments), text) for form in sorted(forms, key=_has_late_day)]
        )
        # A spreadsheet makes a date of such text when it opens a CSV file.
        is_number = any(re.fullmatch(r"[\d.,]+", each) and each.count(".") < 2 for each in moments)
        yield op.unless_date(text, at) if is_a(text, "column") and not is_number else at


STEPS: Steps = {"readDate": constant(1, _read_date)}
