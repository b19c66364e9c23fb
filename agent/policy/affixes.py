"""What several texts, or lists of words, have in common at their ends."""

from collections.abc import Iterable, Sequence
from itertools import takewhile


def shared_start(sequences: Iterable[Sequence[str]]) -> int:
    """The length of the longest common prefix."""
    columns = zip(*sequences, strict=False)
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, columns))


def shared_end(sequences: Iterable[Sequence[str]]) -> int:
    return shared_start(sequence[::-1] for sequence in sequences)
