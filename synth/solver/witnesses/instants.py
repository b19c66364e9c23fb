"""Times with a zone: when the offset counts, and which named zone the typed times are in."""

from collections.abc import Iterator, Sequence
from datetime import UTC
from functools import cache

from primitives.cells import dates, zones
from primitives.cells.read_date import read_date
from primitives.values import FAIL
from synth.solver.limits import SOURCES
from synth.solver.witnesses.proposal import Proposal, attempt
from synth.solver.witnesses.units import DAY, HOUR, MINUTE


def in_utc(reading: Proposal) -> Proposal:
    """The same reading as an instant, if any cell names a zone."""
    text = reading.source
    if reading.primitive is not read_date or not any(
        zones.zone_in(cell) for cell in (*text.values, *text.trial) if cell is not FAIL
    ):
        return reading
    instant = text.then(zones.read_utc, reading.arguments[0]).having(reading.traits)
    return instant if instant.is_defined else reading


def with_zones(readings: Sequence[Proposal], outputs: Sequence[str]) -> list[Proposal]:
    """An output that names a zone is an instant, so the clock time alone cannot explain it.

    The exception is a zone other than UTC that each output takes from its own row.
    """
    instants = [*map(in_utc, readings)]
    if instants == readings:
        return instants
    typed = [*map(zones.zone_in, outputs)]
    is_copied = typed == [*map(zones.zone_in, readings[0].argument.values)] and any(
        attempt(zones.zone_of, zone) is not UTC for zone in typed
    )
    if all(typed) and not is_copied:
        return instants
    pairs = zip(readings[:2], instants, strict=False)
    return [*readings, *(instant for local, instant in pairs if instant.values != local.values)]


def zone_moves(source: Proposal, outputs: Sequence[str]) -> Iterator[Proposal]:
    """To or from the named zones that give each typed time, where the rows suggest one.

    They do if the shift changes by an hour, or if either side is known to be in UTC.
    """
    gaps = [*map(clock_gap, source.values, outputs)]
    known = [gap for gap in gaps if gap is not None]
    if len(known) < len(gaps) or not any(known) or max(known) - min(known) not in (0, HOUR):
        return
    if min(source.values[0][:3]) < 0:
        return
    varies = len({*known}) > 1
    moves = [zones.to_zone] * (varies or source.primitive is not read_date)
    if source.primitive is read_date and (varies or all(map(zones.zone_in, outputs))):
        moves.append(zones.from_zone)
    for move in moves:
        distinct: dict[str, Proposal] = {}
        fitting = (source.then(move, zone) for zone in _principal_zones())
        for each in sorted(
            (each for each in fitting if {*map(clock_gap, each.values, outputs)} == {0}),
            key=lambda each: each.total,
        ):
            distinct.setdefault(repr((each.trial, _abbreviation(each))), each)
        yield from [*distinct.values()][:SOURCES]


def zone_labels(moment: Proposal) -> Iterator[Proposal]:
    """The abbreviation and the offset of the zone that it was moved to."""
    if moment.primitive is zones.to_zone:
        for code in ("%Z", "%z", "%:z"):
            yield Proposal(zones.show_zone, code, *moment.arguments)


def _abbreviation(moment: Proposal) -> object:
    return [each.values for each in zone_labels(moment)]


def clock_gap(moment: dates.Moment, output: str) -> int | None:
    """Seconds from the moment's clock time to the typed one, the shorter way round."""
    typed = attempt(read_date.function, "mdy or dmy", output)
    if FAIL in (moment, typed) or min(typed[3], moment[3]) < 0:
        return None
    gap: int = (typed[3] - moment[3]) * HOUR + (typed[4] - moment[4]) * MINUTE
    return (gap + DAY // 2) % DAY - DAY // 2


@cache
def _principal_zones() -> list[str]:
    """One for each set of rules that is in use, as CLDR picks them."""
    from babel.core import get_global

    names = get_global("windows_zone_mapping").values()
    return sorted({name for name in names if not name.startswith("Etc/")})
