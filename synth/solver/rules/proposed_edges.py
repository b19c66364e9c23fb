"""The edges of a concatenation that need no bank: proposals, labels and constants."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from synth.cost.model import Features
from synth.solver.witnesses.labels import categories, labels
from synth.solver.witnesses.proposal import Proposal
from synth.solver.words import TOKEN, Place, shared_at

_SHORT = 3
"""A shorter word counts as copied only where a word of the input starts with it."""
_CUT_WITHIN = 8
"""A constant may end inside a word only so near its start."""


class ProposedEdges:
    def __init__(
        self,
        arguments: Sequence[Proposal],
        pieces: Sequence[Proposal],
        outputs: Sequence[str],
        *,
        with_labels: bool,
    ) -> None:
        self._arguments, self._outputs = arguments, outputs
        self._keys = categories(arguments) if with_labels else []
        self._by_start: dict[str, dict[tuple[str, ...], list[Proposal]]] = defaultdict(dict)
        for piece in pieces:
            self._by_start[piece.values[0][:1]].setdefault(piece.values, []).append(piece)
        self._copied: dict[str, float] = {}

    def at(self, place: Place) -> Iterator[tuple[Proposal | str, Place, Features]]:
        """Each piece that stands at `place` in every output, where it stops, and its traits."""
        outputs = self._outputs
        here = [
            piece
            for start in dict.fromkeys(["", outputs[0][place[0] : place[0] + 1]])
            for values, pieces in self._by_start[start].items()
            if all(map(str.startswith, outputs, values, place))
            for piece in pieces
        ]
        here += [
            each for key in self._keys for each in labels(key, self._arguments, outputs, place)
        ]
        for piece in here:
            yield piece, tuple(map(int.__add__, place, map(len, piece.values))), piece.piece_traits
        shared, copied = shared_at(outputs, place), 0.0
        for word in TOKEN.finditer(shared):
            sizes = {*range(1, min(len(word[0]), _CUT_WITHIN + 1 - word.start())), len(word[0])}
            for size in sorted(sizes):
                traits = {"copied word": copied + self._is_copied(word[0][:size])}
                yield (
                    shared[: word.start() + size],
                    tuple(at + word.start() + size for at in place),
                    traits,
                )
            copied += self._is_copied(word[0])

    def _is_copied(self, word: str) -> float:
        """Whether an argument holds it on every example; a short word says half as much."""
        if word not in self._copied:
            is_short = len(word) < _SHORT
            token = re.compile(r"(?<![^\W_])" * is_short + re.escape(word), re.IGNORECASE)
            is_held = any(all(map(token.search, each.values)) for each in self._arguments)
            self._copied[word] = (word.isalnum() and is_held) / (1 + is_short)
        return self._copied[word]
