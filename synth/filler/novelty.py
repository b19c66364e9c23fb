"""How far a filled row is unlike the typed rows that its program was learned from."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from itertools import chain

from synth.cost.layouts import form, spread
from synth.cost.model import MODEL, Features, log_odds
from synth.cost.values import novelty_rate
from synth.filler.layouts import Cells
from synth.filler.steps import choosers, tallies
from synth.program import Program
from synth.solver.confidence import SURE

Traits = Mapping[str, Collection[Hashable]]

_CODE = re.compile(r"[A-Z]+|\W?\d+(?:\W{1,2}\d+){2,}")
"""Such cells are of one width by design, not by chance."""
_PART = re.compile(r"[^\W\d_]+|\d+")
_MOST_TYPED = 200


def _traits(given: str, output: str) -> Traits:
    """`given` is the cells that the program reads, joined."""
    before, after, lowered = form(given), form(output), output.lower()
    return {
        "input marks": set(before),
        "input numbers": [before.count("9")],
        "parts left over": [sum(part not in lowered for part in _PART.findall(given.lower()))],
        "output form": [after],
        "output ends": [tuple(re.findall(r"^\W+|\W+$", after))],
        "output case": [(output[:1].isupper(), output.isupper())],
        "output width": [len(output)],
        "code's width": [len(output) if _CODE.fullmatch(output) else None],
    }


class _Peers:
    """The traits of the typed rows that take one case of the program."""

    def __init__(self, rows: Sequence[Traits]) -> None:
        self.count = len(rows)
        self._seen, self._surprises = {}, {}
        for name in rows[0]:
            self._seen[name] = seen = Counter(chain.from_iterable(each[name] for each in rows))
            novel = sum(any(seen[value] == 1 for value in each[name]) for each in rows)
            self._surprises[name] = 1 - novelty_rate(novel, len(rows))

    def novelty(self, traits: Traits) -> Features:
        """For each trait with a value that none of them has, how surprising that is: 0 to 1."""
        return {
            f"new {name}": self._surprises[name]
            for name, values in traits.items()
            if not all(map(self._seen[name].__contains__, values))
        }


class Novelty:
    """Called on a row and its result, it gives the features by which they are unlike the typed."""

    def __init__(self, program: Program, typed: Mapping[Cells, str]) -> None:
        """Rows, here and in calls, are the program's arguments."""
        self._choosers, self._tallies = choosers(program), tallies(program)
        groups: dict[Hashable, list[Traits]] = {}
        for row in spread([*typed], _MOST_TYPED):
            groups.setdefault(self._case(row), []).append(self._traits(row, typed[row]))
        self._peers = {case: _Peers(rows) for case, rows in groups.items()}
        self._all = _Peers([*chain.from_iterable(groups.values())])

    def __call__(self, row: Cells, output: str) -> Features:
        peers = self._peers.get(self._case(row), self._all)
        return {
            **peers.novelty(self._traits(row, output)),
            "few peers": 1 / peers.count,
            "cases": math.log(len(self._peers)),
        }

    def _case(self, row: Cells) -> Hashable:
        return tuple(each.attempt(*row) for each in self._choosers)

    def _traits(self, row: Cells, output: str) -> Traits:
        counts = [each.attempt(*row) for each in self._tallies]
        return {**_traits("\t".join(row), output), "tallies": [*enumerate(counts)]}


def unlike_typed(program: Program, typed: Mapping[Cells, str]) -> Callable[[Cells, str], bool]:
    """Whether a row and its result would be doubted, though all credible programs agreed on it."""
    novelty, least = Novelty(program, typed), MODEL.thresholds["row"]

    def is_doubted(row: Cells, result: str) -> bool:
        features = {**novelty(row, result), "answer": log_odds(SURE)}
        return MODEL.of_a_row(features) < least

    return is_doubted
