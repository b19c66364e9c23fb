"""The moment that a cell of one form holds, by strptime, by SQL and in a spreadsheet.

A slot's code is strftime's, or else e for a month's name cut anywhere, n for a month from the
slot's own table, and r for the A or P of AM and PM.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from attrs import evolve

from synth.export.short.steps.common import plus
from synth.export.short.steps.forms import Form, Slot, cuts, fixed_cuts, matches_of
from synth.export.short.tree import Tree, call, concatenation, op

_STANDARD = {"r": "p", "e": "b", "n": "m"}
_IN_RANGE = {
    "m": "(?:0?[1-9]|1[0-2])",
    "I": "(?:0?[1-9]|1[0-2])",
    "d": r"(?:0?[1-9]|[12]\d|3[01])",
    "H": r"(?:[01]?\d|2[0-3])",
    "M": r"[0-5]\d",
    "S": r"[0-5]\d",
}
LATE_DAY = r"(?:1[3-9]|2\d|3[01])"
READERS = ("strptime", "to_timestamp", "timestamp_in_range")
"""Python's checks the text by itself. The last must be given no field that is out of range."""
_ISO = re.compile(r"(%Y-%m-%d ?)?(%H:%M(:%S)?|%I:%M(:%S)? %p)?")
"""What a spreadsheet reads alike in every region."""


def is_field(slot: Slot) -> bool:
    return slot.code not in ("", "a", "A")


def _captured(form: Form, text: Tree) -> tuple[str, Tree]:
    """A layout, and the fields alone with spaces between."""
    slots, pattern = [*filter(is_field, form.slots)], form.pattern(is_field)
    layout = " ".join("%" + _STANDARD.get(slot.code, slot.code) for slot in slots)
    if not any(slot.code in _STANDARD for slot in slots):
        return layout, op.captures(pattern, text)
    fields = [_readable(slot, op.capture(pattern, at, text)) for at, slot in enumerate(slots, 1)]
    return layout, concatenation(*[each for field in fields for each in (" ", field)][1:])


def _readable(slot: Slot, field: Tree) -> Tree:
    """A field as strptime would have it."""
    spellings = {
        "r": concatenation(field, "M"),
        "e": op.slice_to(3, field),
        "n": op.choose(slot.months, op.lower(field)),
    }
    return spellings.get(slot.code, field)


def _in_range(form: Form) -> Form:
    def strict(slot: Slot) -> Slot:
        pattern = _IN_RANGE[slot.code] if slot.pattern != LATE_DAY else LATE_DAY
        padded = pattern.replace("0?", "0").replace("]?", "]")
        return evolve(slot, pattern=pattern if slot.pattern.endswith("?") else padded)

    return Form.of(
        x if isinstance(x, str) or x.code not in _IN_RANGE else strict(x) for x in form.parts
    )


def _layout(form: Form) -> str:
    return "".join(x.replace("%", "%%") if isinstance(x, str) else f"%{x.code}" for x in form.parts)


def parsed(form: Form, text: Tree, reader: str) -> tuple[Tree | None, Tree]:
    """The condition that a text has the form, unless parsing checks that, and its moment."""
    codes, in_python = [slot.code for slot in form.slots], reader == "strptime"
    touching = [a for a, b in pairwise(form.parts) if isinstance(a, Slot) and isinstance(b, Slot)]
    literals = "".join(part for part in form.parts if isinstance(part, str))
    is_direct = {"", *_STANDARD}.isdisjoint(codes) and (
        in_python or (all(map(is_field, form.slots)) and re.fullmatch("[-/.,:_ TZ]*", literals))
    )
    is_direct = is_direct and not any(slot.pattern.endswith("?") for slot in touching)
    form = _in_range(form) if reader == "timestamp_in_range" else form
    if is_direct:
        layout, fields, test = _layout(form), text, op.fits(form.pattern(), text)
    else:
        test = op.fits(form.pattern(is_field), text)
        layout, fields = _captured(form, text)
    # A rule takes a date without a year to be in 2000, which has 29 February.
    if {"Y", "y"}.isdisjoint(codes) and ("d" in codes or not in_python):
        layout, fields = f"%Y {layout}", concatenation("2000 ", fields)
    at = call(reader, layout, fields)
    is_checked = in_python and is_direct and not touching
    first = _first_year(form)
    return None if is_checked else test, op.in_century(first, at) if first else at


def _first_year(form: Form) -> int:
    return max(slot.first_year for slot in form.slots)


def serial(form: Form, texts: Sequence[str], text: Tree) -> Tree:
    """The moment in a spreadsheet. It is checked by writing it in the same form again."""
    matches, layout = matches_of(form, texts), _layout(form)
    is_fixed = len({each.regs for each in matches}) == 1 and any(
        slot.code in ("m", "d", "H", "I") and each[at].startswith("0")
        for each in matches
        for at, slot in enumerate(form.slots, 1)
    )
    slots = fixed_cuts(matches[0], text) if is_fixed else cuts(form, matches, text)
    given = {slot.code: cut for slot, cut in zip(form.slots, slots, strict=True)}
    at = op.date_value(layout, text) if _ISO.fullmatch(layout) else _from_fields(form, given)
    codes = [
        cut if slot.code in ("", *"frenaA") else (f"%{slot.code}",)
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


def _from_fields(form: Form, given: dict[str, Tree]) -> Tree:
    def count(code: str) -> Tree:
        return op.whole(op.value(given[code]))

    fields = {"Y": 2000, "m": 1, "d": 1, "H": 0, "M": 0, "S": 0} | given
    if first := _first_year(form):
        fields["Y"] = plus(op.mod(plus(count("y"), -first % 100), 100), first)
    if name := given.get("b") or given.get("B") or given.get("e"):
        fields["m"] = op.month_number(name)
    for slot in form.slots:
        if slot.months:
            fields["m"] = _readable(slot, given["n"])
    if "I" in given:
        is_late = op.alike(op.slice_to(1, given.get("p") or given.get("r", "")), "p")
        fields["H"] = plus(op.mod(count("I"), 12), op.iF(is_late, 12, 0))
    has_clock = not {*"HIMS"}.isdisjoint(given)
    return op.serial(*[fields[code] for code in ("YmdHMS" if has_clock else "Ymd")])
