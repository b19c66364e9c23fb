"""All the ways of answering that the agent has, and which words of a question call for which."""

from collections.abc import Iterable, Iterator

from attrs import define, field

from agent.policy.episode import Episode, cues
from agent.policy.memory import Table
from agent.policy.rule import Rule

PROVEN = 5
"""A rule that has earned this many rewards in a row is kept for good."""

_HINDSIGHT = 2
_MOST_PROVEN = 100
_MOST_ON_TRIAL = 10
_MOST_CUES = 400
_PLACES = (None, *range(6))


@define
class Record:
    """How a way of answering has fared on the questions that hold one cue."""

    run: int = 0
    """Right answers since the last wrong one."""
    breaks: int = 0
    """Earlier runs. A cue that is right by chance collects these."""

    @property
    def trust(self) -> float:
        return self.run / (1 + self.breaks)

    @property
    def weight(self) -> int:
        return self.run + 2 * self.breaks

    @property
    def is_telling(self) -> bool:
        """A word that came up only once or twice was the content of a question, not a cue."""
        return self.weight > 2


@define(eq=False)
class Habit:
    way: Rule | Table
    records: dict[str, Record] = field(factory=dict)
    earned: int = 0
    """Rewards in a row for answers that were really given; it stays once at `PROVEN`."""

    @property
    def proven(self) -> bool:
        return self.earned >= PROVEN

    def trust(self, question: str) -> float:
        return max((self.records[c].trust for c in cues(question) if c in self.records), default=0)

    def observe(self, episode: Episode) -> bool:
        """Score the answer that this habit would have given. True if it was right."""
        guess = self.way(episode.question)
        if guess is None and isinstance(self.way, Table):
            return False
        if guess is not None and guess == episode.answer:
            for cue in cues(episode.question):
                self.records.setdefault(cue, Record()).run += 1
            if len(self.records) > 2 * _MOST_CUES:
                ranked = sorted(self.records.items(), key=lambda item: -item[1].weight)
                self.records = dict(ranked[:_MOST_CUES])
            return True
        if episode.answer is not None or guess in (None, episode.said):
            for cue in cues(episode.question):
                if (record := self.records.get(cue)) and record.run:
                    record.run, record.breaks = 0, record.breaks + 1
        return False


class Repertoire:
    """Every habit is scored on every episode, so an old rule is back one answer after its task."""

    def __init__(self) -> None:
        self.rules: dict[Rule, Habit] = {}
        self.tables = [Table(place) for place in _PLACES]
        self.recalls = [Habit(table) for table in self.tables]

    def adopt(self, rule: Rule, episodes: Iterable[Episode]) -> None:
        if rule in self.rules:
            return
        for proven, most in ((False, _MOST_ON_TRIAL), (True, _MOST_PROVEN)):
            peers = [old for old, habit in self.rules.items() if habit.proven == proven]
            if len(peers) >= most:
                del self.rules[peers[0]]
        habit = self.rules[rule] = Habit(rule)
        for episode in episodes:
            habit.observe(episode)
        for record in habit.records.values():  # fitting the past is not yet predicting
            record.run = min(record.run, _HINDSIGHT)

    def observe(self, episode: Episode, again: bool = False) -> None:
        """Tables are scored before they store, and so never on an episode seen `again`."""
        right = [habit for habit in self.rules.values() if habit.observe(episode)]
        for habit in () if again else self.recalls:
            habit.observe(episode)
        # An entry must pay for itself: what a proven rule predicts needs none.
        if not any(habit.proven and habit.trust(episode.question) >= PROVEN for habit in right):
            for table in self.tables:
                table.store(episode)

    def credit(self, rule: Rule, right: bool) -> bool:
        """Note the reward for an answer by `rule`. True if that has just proven it."""
        habit = self.rules.pop(rule, None)
        if habit is None:
            return False
        self.rules[rule] = habit  # the least recently used is the first to go
        if habit.proven:
            return False
        habit.earned = habit.earned + 1 if right else 0
        return habit.proven

    def offers(self, question: str) -> Iterator[tuple[Habit, str]]:
        """Answers, the most trusted first; among equals a proven rule, then a cheap one."""
        rules = sorted(self.rules.values(), key=lambda habit: not habit.proven)
        for habit in sorted([*rules, *self.recalls], key=lambda habit: -habit.trust(question)):
            if (guess := habit.way(question)) is not None:
                yield habit, guess

    def forget_coincidences(self) -> None:
        for habit in [*self.rules.values(), *self.recalls]:
            habit.records = {cue: old for cue, old in habit.records.items() if old.is_telling}
