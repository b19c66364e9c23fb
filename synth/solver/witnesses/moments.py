"""The witness of `showDate`: the fields of a date or a time that stand in every output."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import product

from primitives.cells import dates
from primitives.cells.zones import read_utc
from primitives.positions import take
from primitives.text import lower, upper
from primitives.values import FAIL
from synth.solver.witnesses.centuries import READERS
from synth.solver.witnesses.family import Sources, family
from synth.solver.witnesses.instants import zone_labels
from synth.solver.witnesses.locales import foreign_names, in_english
from synth.solver.witnesses.proposal import Proposal, attempt
from synth.solver.witnesses.readings import is_sure, joined_moments
from synth.solver.witnesses.shifts import clock_moves, computed_moments, date_moves
from synth.solver.witnesses.units import (
    HOUR,
    MINUTE,
)

_LONGEST_DURATION = 10**8
_DATE_ALONE = re.compile(dates.DATE_IN_FIGURES)
_RUNNER_UP = 1
"""A reading that costs more than this above the best is not moved."""


_CLOCK = ["H", "I", "M", "S", "p", "#p", "r", "#r"]
_DATE = [
    *"YymdBbAaqQjVUGnuwL",
    *(flag + code for flag in "^#" for code in "BbAa"),
    "*d",
    "*q",
    "*n",
    "*V",
]


@family(
    "dates",
    dates.show_date,
    cue=r"\d[-/.]\d+[-/.]\d|\d:\d\d|\d ?[AaPp][Mm]\b"
    r"|\d\W{1,2}[A-Z][a-z]{2,8}\W|[A-Z][a-z]{2,8}\W{1,2}\d{1,4}\b",
)
def fields(sources: Sources) -> Iterator[Proposal]:
    outputs = sources.outputs
    for text, readings in sources.readings:
        sources.spend()
        yield from _of_moments(readings, outputs, deep=sources.is_likely(text))
        for moment in readings[:2] if sources.is_likely(text) else ():
            if is_sure(moment) or (moment.arguments[0] == "m" and text.values[0].isdecimal()):
                yield from foreign_names(moment, outputs)
    for text in sources.texts:
        for english in [text, *(in_english(text, outputs) if sources.is_likely(text) else ())]:
            if (day := english.then(dates.weekday_name)).is_defined:
                yield from [day, day.then(upper), day.then(lower)]
    for readings in joined_moments(sources.texts):
        yield from _of_moments(readings, outputs, deep=False)
    for moment in computed_moments([*filter(sources.is_likely, sources.texts)], sources.moments):
        sources.spend()
        if _is_in_the_month(moment, outputs):
            yield from _of_moments([moment], outputs, deep=False)
            yield from zone_labels(moment)


def _of_moments(
    readings: Sequence[Proposal], outputs: Sequence[str], deep: bool
) -> Iterator[Proposal]:
    """Single fields that occur in every output; if `deep`, of rounded and shifted moments too."""
    for source in readings:
        codes = _with_padding(_codes(source, outputs), outputs, source)
        found = list(_fields(source, codes, outputs))
        yield from found
        for code, count in product("BA" if "B" in codes else "", (1, 2)):
            yield source.then(dates.show_date, f"%{code}").then(take, count)
        rivals = (
            each
            for each in readings
            if (each.primitive is read_utc) == (source.primitive is read_utc)
        )
        is_likely = source.total <= next(rivals).total + _RUNNER_UP
        if deep and is_likely and re.search(r"\d", outputs[0]):
            yield from _of_moved(source, codes, {each.arguments[0][1:] for each in found}, outputs)


def _of_moved(
    source: Proposal, codes: Mapping[str, bool], seen: Set[str], outputs: Sequence[str]
) -> Iterator[Proposal]:
    """A move changes only some fields. The others can only be those already `seen`."""
    for moves, changed in [(clock_moves, "HIMSp"), (date_moves, "YymdBbAaqQ")]:
        likely = {code: odd for code, odd in codes.items() if code[-1] in changed or code in seen}
        for moved in moves(source, outputs) if changed[0] in codes else ():
            if not (moved.is_defined and _is_in_the_month(moved, outputs)):
                continue
            if moves is date_moves or _is_on_the_clock(moved, outputs):
                pairs = zip(source.values, moved.values, strict=True)
                passes_midnight = moves is clock_moves and any(x[:3] != y[:3] for x, y in pairs)
                yield from _fields(moved, codes if passes_midnight else likely, outputs)
                yield from zone_labels(moved)


def _is_in_the_month(moment: Proposal, outputs: Sequence[str]) -> bool:
    """Where an output is one date in figures, it must have the moment's year and month."""
    return all(
        {*parts[:2]} <= {-1, *map(int, re.findall(r"\d+", output))}
        for parts, output in zip(moment.values, outputs, strict=True)
        if _DATE_ALONE.fullmatch(output)
    )


def _is_on_the_clock(moment: Proposal, outputs: Sequence[str]) -> bool:
    """Where an output has times such as 9:30, one of them must be the moment's."""
    for (*_, hour, minute, _, _), output in zip(moment.values, outputs, strict=True):
        times = re.findall(r"(?<![\d:])(\d\d?):(\d\d)", output)
        if times and (hour % 12, minute) not in [(int(h) % 12, int(m)) for h, m in times]:
            return False
    return True


def _codes(source: Proposal, outputs: Sequence[str]) -> list[str]:
    """A duration has no calendar, and its first field does not wrap round as a clock's does."""
    readings = [step for step in source.steps if step.arguments and step.primitive in READERS]
    dated = sum(reading.values[0][2] > 0 for reading in readings)
    counted = source.primitive is dates.from_unix_time and dated != 1
    if not counted or max(map(abs, source.source.values)) > _LONGEST_DURATION:
        return _DATE + _CLOCK
    if re.search(r"[AaPp]\.?[Mm]", outputs[0]):
        return _CLOCK
    count = max(len(re.findall(r"\d+(?:[.,]\d+)*", output)) for output in outputs)
    if count < 2:  # one number is a matter of arithmetic, and clock fields would fit it by luck
        return []
    if readings and not dated:  # from 22:00 to 06:00 is eight hours
        return [*"HMSL"]
    coarse = readings or source.source.arguments[-1] in (MINUTE, HOUR)
    return [*"MSLDK", *"H" * (count > 2), *"N" * (count == 2 and not coarse)]


def _fields(
    moment: Proposal, codes: Mapping[str, bool], outputs: Sequence[str]
) -> Iterator[Proposal]:
    for code, is_odd in codes.items():
        first = attempt(dates.show_date.function, f"%{code}", moment.values[0])
        if first is not FAIL and first in outputs[0]:
            yield moment.then(dates.show_date, f"%{code}").having({"against convention": is_odd})


def _with_padding(
    codes: Sequence[str], outputs: Sequence[str], source: Proposal
) -> dict[str, bool]:
    """The codes, padded and not, each with whether the rest of the format speaks against it.

    That decides where the examples fit both 05 and 5.
    """
    clock = r"\d+(:\d+)+|\d+ ?[AaPp][Mm]"
    typed = re.sub(clock, "", " ".join(outputs))
    given = " ".join(map(str, [*source.source.values, *source.source.trial]))
    if re.search(r"\b\d[-/.]\d\d?[-/.]\d|\d[-/.]\d[-/.]\d", typed):
        padded = False
    elif re.search(r"(?<!\d)0\d(?!\d)|\d{6}", typed):
        padded = True
    elif re.search(r"(?<!\w)\d(?!\d)|[A-Za-z]{3} \d|\d [A-Za-z]{3}", typed):
        padded = False
    else:
        padded = bool(
            re.search(r"\w[-.]\w", typed) or re.search(r"\b0\d\b", re.sub(clock, "", given))
        )
    hours_padded = not re.search(r"(?<![\d:])\d:(?!\d\d ?[AaPp])", given) and ":" in outputs[0]
    wanted = dict.fromkeys("mdjVU", padded) | dict.fromkeys("HKN", hours_padded)
    wanted |= {"I": False, "M": True, "S": True}
    odd = dict.fromkeys(codes, False)
    for code in filter(odd.__contains__, wanted):
        odd[code], odd[f"-{code}"] = not wanted[code], wanted[code]
    return odd
