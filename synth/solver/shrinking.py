"""Short examples that may follow the same rule as long ones, and are far quicker to search on.

A long input is cut down to a few of its parts. What that does to the output is a guess, so there
are several sets of shrunk examples, and an answer to one must still meet the examples as given.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import cycle
from typing import Any

from attrs import evolve

from synth.spec.spec import Example, Spec

LONG, LEAST_SIZE = 20, 120
"""An argument is long if it has so many parts, and takes so many characters to write."""
KEPT = (4, 6, 5, 8, 7, 40, 150)
"""Parts in each shrunk example. The long ones join a search only if they refute an answer."""
SLACK = 3
"""Parts that an output may have more or fewer than its input, and still be in step with it."""
SURVEYED = 5

_MARK, _WORD = re.compile(r"[\W_]"), re.compile(r"[^\W\d_]+|-?\d+")
_NUMERAL = re.compile(r"-?\d{1,18}")

Cut = tuple[Sequence[int], Any]
"""Which parts of the input are kept, and the output that is expected of them."""


def is_long(example: Example) -> bool:
    return any(map(_is_long, example.inputs))


def shrunk(spec: Spec) -> Iterator[Spec]:
    """Likeliest first. The short examples are in all of them."""
    short = [each for each in spec.examples if not is_long(each)]
    long = [_Long(each) for each in spec.examples if is_long(each)][:SURVEYED]
    sizes = [(each, min(count, each.count // 2)) for each, count in zip(cycle(long), KEPT)]
    seen = []
    for guess in _GUESSES if long else ():
        cuts = [(each, guess(each, count)) for each, count in sizes]
        abridged = [each.abridged(*cut) for each, cut in cuts if cut]
        if len(abridged) == len(cuts) and abridged not in seen:
            seen.append(abridged)
            examples = (*short, *abridged)
            made = evolve(spec, examples=examples, forbidden=(), predicate=None, probes=())
            if made.contradiction() is None:
                yield made


def _is_long(value: Any) -> bool:
    if not isinstance(value, str | list) or len(value) < LONG:
        return False
    return len(repr(value[:LEAST_SIZE])) > LEAST_SIZE


def _before(pattern: str, text: str) -> list[str]:
    return re.split(f"(?={pattern})", text)


def _parts(value: Any) -> Sequence[Any]:
    """Items; of a text its lines, or what its commonest mark separates, or else its characters."""
    if isinstance(value, str):
        marks = Counter(_MARK.findall(value))
        for mark in ["\n", *(mark for mark, _ in marks.most_common(1))]:
            if marks[mark] >= LONG:
                return _before(re.escape(mark), value)
    return list(value)


def _joined(parts: Sequence[Any], places: Sequence[int], like: Any) -> Any:
    chosen = [parts[at] for at in places]
    return "".join(chosen) if isinstance(like, str) else type(like)(chosen)


class _Long:
    """An example with its long arguments in parts. The first of them leads."""

    def __init__(self, example: Example) -> None:
        self.example, self.output = example, example.output
        self._arguments = {at: _parts(x) for at, x in enumerate(example.inputs) if _is_long(x)}
        self.lead = example.inputs[min(self._arguments)]
        self.parts = self._arguments[min(self._arguments)]
        self.count = len(self.parts)

    def abridged(self, kept: Sequence[int], output: Any) -> Example:
        """Arguments of another length than the first do not run beside it, and stay whole."""
        inputs = list(self.example.inputs)
        for at, parts in self._arguments.items():
            if len(parts) == self.count:
                inputs[at] = _joined(parts, kept, inputs[at])
        return evolve(self.example, inputs=tuple(inputs), output=output)

    @cached_property
    def pieces(self) -> Sequence[Any] | None:
        """The output in about as many pieces as the input has parts, if it comes apart so."""
        output = self.output
        options: list[Sequence[Any]] = []
        if isinstance(output, str):
            marks = (mark for mark, _ in Counter(_MARK.findall(output)).most_common(8))
            options = [_before(each, output) for each in [*map(re.escape, marks), "[A-Z]"]]
        if isinstance(output, str | list) and (width := round(len(output) / self.count)):
            options.append([output[at : at + width] for at in range(0, len(output), width)])
        best = min(options, key=lambda pieces: abs(len(pieces) - self.count), default=[])
        return best if abs(len(best) - self.count) <= SLACK else None

    def output_of(self, places: Sequence[int]) -> Any:
        assert self.pieces
        items = [item for at in places for item in self.pieces[at]]
        return "".join(items) if isinstance(self.output, str) else items

    @cached_property
    def extremes(self) -> list[int]:
        """The last part, and the least and the greatest by each measure."""
        places = [self.count - 1]
        for column in zip(*map(_measures, self.parts), strict=False):
            places += [column.index(min(column)), column.index(max(column))]
        return places

    @cached_property
    def mentions(self) -> list[int]:
        """For each word and number of the output, the first part that has it."""
        wanted, places = set(_WORD.findall(str(self.output).lower())), []
        for at, part in enumerate(self.parts if len(wanted) < LONG else ()):
            if found := wanted.intersection(_WORD.findall(str(part).lower())):
                wanted -= found
                places.append(at)
        return places


def _measures(part: Any) -> list[float]:
    if isinstance(part, tuple):
        return [measure for field in part for measure in _measures(field)]
    if isinstance(part, str) and (numeral := _NUMERAL.search(part)):
        return [int(numeral[0])]
    if isinstance(part, str | list):
        return [len(part)]
    return [part] if isinstance(part, int | float) else []


def _extracted(long: _Long, count: int) -> Cut | None:
    """A short output may rest on the ends of the input, on its extremes and on what it quotes."""
    if _is_long(long.output) or not long.mentions:
        return None
    near = (at + step for at in long.mentions for step in (-1, 0, 1))
    kept = {*range(count), *near, *long.extremes, long.count - 2}
    return sorted(kept.intersection(range(long.count))), long.output


def _selected(long: _Long, count: int) -> Cut | None:
    """Parts are kept or dropped, and put in order, whatever the others are."""
    if type(long.output) is not type(long.lead) or not _is_long(long.output):
        return None
    is_text = isinstance(long.output, str)
    mark = long.parts[-1][0] if is_text and long.count < len(long.lead) else ""
    parts, pieces = (each.split(mark) if mark else each for each in (long.lead, long.output))
    if not Counter(map(repr, pieces)) <= Counter(map(repr, parts)):
        return None
    kept = range(min(2 * count, long.count // 2))
    left, chosen = Counter(repr(parts[at]) for at in kept), []
    for piece in pieces:
        if left[repr(piece)]:
            left[repr(piece)] -= 1
            chosen.append(piece)
    return kept, mark.join(chosen) if is_text else chosen


def _in_step(*, extremes: bool, spare_first: bool) -> Callable[[_Long, int], Cut | None]:
    """Each part gives a piece of the output, as in a map or a scan. Spare pieces are at one end."""

    def guess(long: _Long, count: int) -> Cut | None:
        if long.pieces is None:
            return None
        kept = sorted({*range(count), *(long.extremes if extremes else ())})
        size = len(long.pieces)
        shift = size - long.count if spare_first or size < long.count else 0
        places = [*range(shift), *(at + shift for at in kept), *range(long.count + shift, size)]
        return kept, long.output_of([at for at in places if at >= 0])

    return guess


def _backwards(long: _Long, count: int) -> Cut | None:
    if not isinstance(long.output, list) or len(long.pieces or ()) != long.count:
        return None
    return range(count), long.output_of(range(-count, 0))


_GUESSES = [
    _extracted,
    _selected,
    _in_step(extremes=False, spare_first=False),
    _in_step(extremes=True, spare_first=False),
    _in_step(extremes=False, spare_first=True),
    _in_step(extremes=True, spare_first=True),
    _backwards,
]
