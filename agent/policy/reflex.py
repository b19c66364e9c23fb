"""One character for one character, learned from rewards alone."""

import string
from collections import Counter
from collections.abc import Sequence

from agent.policy.episode import Episode

_REWARD = 3  # in punishments: a reply that has paid once is worth a few more tries
_FADING = 0.5  # of the evidence for echoing, at each later echo


class Reflex:
    """Guesses replies where each character is a question, and no feedback shows the answer."""

    def __init__(self) -> None:
        self._echoed: set[str] = set()  # outlives the segment: a symbol once echoed often is again

    def __str__(self) -> str:
        return "reflex"

    def observe(self, episode: Episode) -> None:
        if episode.said == episode.question and len(episode.said) == 1:
            (self._echoed.add if episode.right else self._echoed.discard)(episode.said)

    def guesses(self, symbol: str, episodes: Sequence[Episode]) -> list[str]:
        """Best first: an echo or a constant that has paid, then symbols heard, then the rest."""
        merit: Counter[str] = Counter()
        echo = 0.0
        for episode in episodes:
            if episode.said == episode.question:
                echo = echo * _FADING + (1 if episode.right else -1)
            if not (episode.right and episode.said == episode.question):
                merit[episode.said] += _REWARD if episode.right else -1
            elif episode.said not in merit:
                merit[episode.said] = 1
        heard = dict.fromkeys([symbol, *(episode.question for episode in reversed(episodes))])
        if symbol in self._echoed or echo > 0:
            merit[symbol] = max(merit.values(), default=0) + (symbol in self._echoed)
        return [*sorted(heard, key=lambda guess: -merit[guess]), *string.printable]
