"""Reading numbers. What a form's numbers are worth is found by asking the primitive itself."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from attrs import frozen

from primitives.cells.conversions import factor_and_offset, unit_in
from primitives.values import FAIL
from synth.export.short.meaning import Rows
from synth.export.short.patterns import escape, one_of
from synth.export.short.places import starts_of
from synth.export.short.steps.classes import place
from synth.export.short.steps.common import (
    DIGITS,
    Hazard,
    Steps,
    avoiding,
    constant,
    equal,
    guarded,
    plus,
    replaced,
    seen,
)
from synth.export.short.steps.forms import (
    MOST_FORMS,
    Form,
    Slot,
    by_pattern,
    by_trial,
    cuts,
    matches_of,
)
from synth.export.short.steps.notations import INEXACT_DIGITS
from synth.export.short.tree import Tree, call, concatenation, is_a, nodes, op

_Reader = Callable[[Tree], Tree]
"""Applies a reading primitive to a text."""
_Formula = Callable[[Sequence[Tree], Callable[[Tree], Tree]], Tree]
"""A form's value, from the text of its slots and what makes a number of such text."""

_MARKS = {".": ",'’\xa0\u202f", ",": ".'’ \xa0\u202f"}
_PROBES = ("17", "5", "43", "2", "29", "11", "3", "7")
_FEW_FORMS = 2


@frozen
class _Numerals:
    """How a column writes its numbers."""

    point: str
    marks: str
    bare_point: bool

    @classmethod
    def of(cls, point: str, texts: Sequence[str]) -> "_Numerals":
        joined = "\n".join(texts)
        marks = [c for c in _MARKS[point] if re.search(rf"\d{escape(c)}\d{{3}}(?!\d)", joined)]
        return cls(point, "".join(marks), bool(re.search(rf"(?<!\w){escape(point)}\d", joined)))

    @property
    def pattern(self) -> str:
        point, mark = (
            escape(self.point),
            escape(self.marks) if len(self.marks) == 1 else one_of(self.marks),
        )
        whole = rf"(?:\d{{1,3}}(?:{mark}\d{{3}})+|\d+)" if self.marks else r"\d+"
        usual = rf"{whole}(?:{point}\d+)?"
        return rf"(?:{usual}|{point}\d+)" if self.bare_point else usual

    def plain(self, text: Tree) -> Tree:
        return replaced(replaced(text, self.marks, ""), self.point, ".")

    def value(self, text: Tree) -> Tree:
        """VALUE knows the grouping commas of English, and refuses misplaced ones."""
        return op.value(text if self.point == "." and self.marks in ("", ",") else self.plain(text))


def _ask(reader: _Reader, form: Form, numerals: Sequence[str]) -> Any:
    [value] = Rows.of_cells([["".join(form.filled(numerals))]])[reader(op.column(0))]
    return value


def _linear(reader: _Reader, form: Form, point: str) -> _Formula | None:
    """A sum of multiples of the slots, if that is what the reader gives."""
    count = len(form.slots)
    units = [["1" if at == index else "0" for at in range(count)] for index in range(count)]
    weights = [_ask(reader, form, unit) for unit in units]
    probe = [f"{each}{point}25" for each in _PROBES[:count]]
    if FAIL in weights or not any(weights):
        return None
    expected = sum(w * Fraction(x.replace(point, ".")) for w, x in zip(weights, probe, strict=True))
    if _ask(reader, form, probe) != expected:
        return None

    def formula(slots: Sequence[Tree], number: Callable[[Tree], Tree]) -> Tree:
        terms = [_times(number(x), w) for w, x in zip(weights, slots, strict=True) if w]
        return reduce(plus, terms)

    return formula


def _times(number: Tree, weight: Fraction) -> Tree:
    return (
        number if weight == 1 else op.negate(number) if weight == -1 else call("*", number, weight)
    )


def _conversion(reader: _Reader, form: Form) -> _Formula | None:
    """By the factor and offset that `convertTo` has for the form's unit."""
    step = reader(op.column(0))
    if not is_a(step, "convertTo") or len(form.slots) != 1:
        return None
    source = unit_in("".join(form.filled(["1"])))
    factor, offset = (
        Fraction(f"{each:.15g}") for each in factor_and_offset(source, step.arguments[0])
    )

    def formula(slots: Sequence[Tree], number: Callable[[Tree], Tree]) -> Tree:
        value = op.multiply(number(slots[0]), factor)
        value = op.round_to(plus(value, offset), 9) if offset else value
        return op.roundSignificant(INEXACT_DIGITS, value)

    return formula


def _fraction(reader: _Reader, form: Form) -> _Formula | None:
    """Such as 3/4 or 2 3/8."""
    count = len(form.slots)
    if count in (2, 3) and "/" in form.parts:
        *whole, above, below = map(int, _PROBES[:count])
        sign = _ask(reader, form, _PROBES[:count])
        if sign is not FAIL and abs(sign := sign / (sum(whole) + Fraction(above, below))) == 1:
            return lambda slots, number: _times(
                reduce(plus, [*map(number, slots[:-2]), call("/", *map(number, slots[-2:]))]), sign
            )
    return None


def _forms(reader: _Reader, numerals: _Numerals, texts: list[str]) -> dict[Form, _Formula] | None:
    forms: dict[Form, _Formula] = {}
    # A form with a sign comes after the one that it would be without.
    for text in sorted(texts, key=lambda each: each.startswith("-")):
        if any(form.match(text) for form in forms):
            continue
        gaps = re.split(numerals.pattern, text)
        if not 1 < len(gaps) <= len(_PROBES) or len(forms) == MOST_FORMS:
            return None
        form = _form(gaps, numerals.pattern)
        if len(gaps) == 2 and gaps[0] in ("", "-"):
            unsigned = _form(["", gaps[1]], numerals.pattern)
            below, above = (_ask(reader, unsigned, [each]) for each in ("-7", "7"))
            if above is not FAIL and (below == -above or _conversion(reader, unsigned)):
                form = _form(["", gaps[1]], f"-?{numerals.pattern}")
        formula = _conversion(reader, form) or _linear(reader, form, numerals.point)
        if not formula:
            form = _form(gaps, r"\d+")
            formula = _fraction(reader, form)
        if not formula:
            return None
        forms[form] = formula
    return forms


def _form(gaps: Sequence[str], pattern: str) -> Form:
    return Form.of([part for gap in gaps for part in (Slot(pattern, "number"), gap)][1:])


def _by_forms(
    rows: Rows,
    reader: _Reader,
    point: str,
    text: Tree,
    most: int = MOST_FORMS,
    as_text: bool = False,
) -> Iterator[Tree]:
    texts = seen(rows, text)
    numerals = _Numerals.of(point, texts)
    forms = _forms(reader, numerals, texts)
    if not forms or len(forms) > most:
        return
    number = numerals.plain if as_text else lambda each: op.number(numerals.plain(each))
    cases, trials = [], []
    for form, formula in forms.items():
        is_bare = len(form.parts) == 1
        pattern = form.pattern(lambda _, is_bare=is_bare: not is_bare)  # type: ignore[misc]
        slots = [op.capture(pattern, at + 1, text) for at in range(len(form.slots))]
        cases.append((op.fits(pattern, text), formula([text] if is_bare else slots, number)))
        slots = cuts(form, matches_of(form, texts), text)
        value = formula(slots, numerals.plain if as_text else numerals.value)
        checks = [equal(concatenation(*form.filled(slots)), text)] * (not is_bare)
        if len(slots) == 1:
            checks = [
                (op.isSuffixOf if at else op.isPrefixOf)(part, text)
                for at, part in enumerate(form.parts)
                if isinstance(part, str)
            ]
        # VALUE checks the slots that the formula reads.
        unread = [slot for slot in slots if as_text or numerals.value(slot) not in nodes(value)]
        checks += [call("<=", 0, op.abs(numerals.value(slot))) for slot in unread]
        trials.append(guarded(value, *checks))
    yield by_pattern(cases)
    yield by_trial(trials)


def _found(rows: Rows, point: str, text: Tree) -> Iterator[tuple[_Numerals, Tree]]:
    """Every number in free text."""
    numerals = _Numerals.of(point, seen(rows, text))
    unseen = one_of(set(_MARKS[point]) - set(numerals.marks))
    hazards: list[Hazard] = [
        "[−–０-９]",
        (r"\(", r"^[^a-z\d]*\("),
        r"\d[eE][-+]?\d",
        rf"(?:^|\W){escape(point)}\d",
        rf"\d{unseen}\d\d",
    ]
    other_signs = r"\d-\s*$|-[ A-Z]*[$€£¥₹₩₽]|- ?[A-Z]{3} \d"
    signs = [
        ("", ("-", r"(?:^|\W)-|-\W*$", rf"(?:^|[^\w.)/%-])-\d|{other_signs}")),
        ("-?", (rf"[\w.)/%-]-\d|{other_signs}",)),
    ]
    for sign, dashes in signs:
        guards = avoiding(rows, text, [dashes, *hazards])
        yield numerals, guarded(op.find_all(sign + numerals.pattern, text), *guards)


def _leading(rows: Rows, point: str, position: int, text: Tree) -> Iterator[Tree]:
    """The longest number that starts where a run of digits does."""
    if point != ".":
        return
    starts = [place(starts_of(item), position, text) for item in (r"[\d.,]", r"[\d.]", r"\d")]
    for start in [op.first_digit(text)] if position == 1 else starts:
        number = op.leading_value(op.slice_from(start, text))
        hazards: list[Hazard] = ["[−–]", r"\(", r" \."]
        yield guarded(number, *avoiding(rows, text, [("-", r"-\d"), *hazards]))
        sign = op.slice_to(1, op.slice_from(start, concatenation(" ", text)))
        signed = op.multiply(number, op.iF(equal(sign, "-"), -1, 1))
        yield guarded(signed, *avoiding(rows, text, [r"\d-", *hazards]))


def _nth(as_text: bool) -> Callable[..., Iterator[Tree]]:
    def entry(rows: Rows, point: str, position: int, text: Tree) -> Iterator[Tree]:
        def reader(cell: Tree) -> Tree:
            return op.readNumber(point, position, cell)

        if is_a(text, "showDate"):
            yield op.number(text)
        yield from _by_forms(rows, reader, point, text, _FEW_FORMS, as_text)
        for numerals, found in _found(rows, point, text):
            plain = numerals.plain(op.item(position - (position > 0), found))
            yield plain if as_text else op.number(plain)
        yield from () if as_text else _leading(rows, point, position, text)
        yield from _by_forms(rows, reader, point, text, MOST_FORMS, as_text)

    return constant(2, entry)


def _all(rows: Rows, point: str, text: Tree) -> Iterator[Tree]:
    item = op.variable(-2)
    for numerals, found in _found(rows, point, text):
        yield op.each(item, op.number(numerals.plain(item)), found)


def _reading(operation: str, constants: int) -> Callable[..., Any]:
    """The entry of any primitive that makes a number of the numbers in its last argument."""

    def entry(rows: Rows, *arguments: Tree) -> Iterator[Tree]:
        point = "," if arguments[0] == "," else "."
        return _by_forms(
            rows, lambda cell: call(operation, *arguments[:-1], cell), point, arguments[-1]
        )

    return constant(constants, entry)


STEPS: Steps = {
    "readNumber": _nth(as_text=False),
    "plainNumber": _nth(as_text=True),
    "readNumbers": constant(1, _all),
    "readCompact": _reading("readCompact", 2),
    "readFraction": _reading("readFraction", 0),
    "convertTo": _reading("convertTo", 1),
    "inUnit": _reading("inUnit", 1),
    "read": lambda _, text: [
        op.guard(op.fits(r"-?\d+", text), op.whole(op.number(text))),
        op.guard(op.only(DIGITS + "-", text), op.whole(op.value(text))),
    ],
    "capture": lambda _, pattern, index, text: op.matched(index, op.fits(pattern, text)),
    "captures": lambda _, pattern, text: op.all_matched(op.fits(pattern, text)),
}
