"""What a family of witnesses is, and what it is given. Each is found by itself in its file."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from attrs import frozen

from primitives.cells.zones import read_utc
from primitives.primitive import Primitive
from primitives.text import strip
from synth.solver.effort import Meter
from synth.solver.limits import SOURCES
from synth.solver.witnesses.centuries import in_typed_century
from synth.solver.witnesses.instants import in_utc, with_zones
from synth.solver.witnesses.proposal import Proposal
from synth.solver.witnesses.readings import foreign_moments, is_sure, later_moments, moment_sources

_LONGEST = 2000
"""A longer text is only copied whole."""
_USUAL_PAIRS = 20
"""Added to a text's own, so that a very short text does not win by one pair."""


class Sources:
    """The outputs to explain, the arguments as text, and the readings that families share."""

    def __init__(self, arguments: Sequence[Proposal], outputs: Sequence[str], meter: Meter) -> None:
        self.arguments, self.outputs, self._meter = arguments, outputs, meter
        usable = (each for each in arguments if 0 < max(map(len, each.values)) <= _LONGEST)
        self.texts = [_stripped(each) for each in usable]
        """The arguments that are worth reading, without any stray spaces."""
        chosen = likeliest([each.values for each in arguments], outputs, SOURCES)
        self._likely = {arguments[at].argument for at in chosen}

    def of(self, texts: Sequence[Proposal]) -> "Sources":
        """For the same outputs, from texts that were found within the arguments."""
        return Sources([each.as_cell() for each in texts], self.outputs, self._meter)

    def is_likely(self, text: Proposal) -> bool:
        return text.argument in self._likely

    def is_instant(self, text: Proposal) -> bool:
        """Whether it has times with zones, and the outputs do too."""
        return any(
            own is text and each[0].primitive is read_utc for own, each in self.readings if each
        )

    def spend(self, steps: float = 8) -> None:
        """Call it between batches of work: it raises Stopped when the search must end."""
        self._meter.spend(steps)

    @cached_property
    def readings(self) -> list[tuple[Proposal, list[Proposal]]]:
        """For each date or time in a text: the text, and its readings, likeliest first."""
        found = [(text, moment_sources(text)) for text in self.texts]
        found += [(text, later_moments(text)) for text in self.texts if self.is_likely(text)]
        found += [
            (text, foreign_moments(text, self.outputs))
            for text in self.texts
            if self.is_likely(text)
        ]
        outputs = self.outputs
        return [
            (text, with_zones([in_typed_century(each, outputs) for each in readings], outputs))
            for text, readings in found
        ]

    @cached_property
    def moments(self) -> list[Proposal]:
        """The best reading of each, where it is no accident. Arithmetic on them is on instants."""
        return [in_utc(best) for _, each in self.readings for best in each[:1] if is_sure(best)]


def _stripped(text: Proposal) -> Proposal:
    """Stray spaces are slips, so dropping them costs nothing."""
    if all(each == each.strip() for each in (*text.values, *text.trial)):
        return text
    bare = text.then(strip)
    bare.symbol, bare.step_cost = text.symbol, 0
    return bare


def likeliest(columns: Sequence[Sequence[str]], outputs: Sequence[str], count: int) -> list[int]:
    """The positions of the columns that, row by row, have most of the outputs' pairs of letters."""
    wanted = [set(pairwise(f" {output.lower()}")) for output in outputs]

    def overlap(at: int) -> float:
        given = [set(pairwise(f" {text[:_LONGEST].lower()}")) for text in columns[at]]
        pairs = zip(wanted, given, strict=True)
        return sum(len(goal & own) / (len(own) + _USUAL_PAIRS) for goal, own in pairs)

    return sorted(range(len(columns)), key=overlap, reverse=True)[:count]


Propose = Callable[[Sources], Iterable[Proposal]]
"""Gives texts that may stand in every output. Those that do not are dropped afterwards."""


@frozen
class Family:
    name: str
    needs: Primitive
    """A library that lists this primitive gets the family, with every primitive that it uses."""
    cue: str
    """Outside columns, it is in play only if this pattern is found in the examples."""
    propose: Propose


def family(name: str, needs: Primitive, cue: str = "") -> Callable[[Propose], Family]:
    return lambda propose: Family(name, needs, cue, propose)
