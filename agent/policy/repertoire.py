"""All the ways of answering that the agent has, and which words of a question call for which."""

from collections.abc import Iterable, Iterator, Sequence

from attrs import define, field

from agent.policy.episode import Episode, cues
from agent.policy.memory import Memory, memories
from agent.policy.rule import Rule

PROVEN = 5
"""A rule that has earned this many rewards in a row is kept for good."""

_SURE = 6  # a longer run on a cue adds no trust
_HINDSIGHT = 2  # the longest run that a rule gets for fitting the past
_MEMORY_COST = 100  # more than any rule
MOST_PROVEN = 100
_MOST_ON_TRIAL = 10
_MOST_CUES = 400
_USUAL_SHARE = 3  # a cue's usual run, over this, is trusted however often it broke
_BREAK_WEIGHT = 2  # a break stands for a right answer and a wrong one
_TIE_BREAK = 1000  # keeps the sum over all cues below any step in the best one


@define
class Record:
    """How a way of answering has fared on the questions that hold one cue."""

    run: int = 0
    """Right answers since the last wrong one."""
    breaks: int = 0
    """Earlier runs. A cue that is right by chance collects these."""
    hits: int = 0

    @property
    def trust(self) -> float:
        """The present run, discounted as far as earlier runs proved short."""
        usual = (self.hits - self.run) / max(1, self.breaks)
        return max(self.run / (1 + self.breaks), min(self.run, usual / _USUAL_SHARE))

    @property
    def weight(self) -> int:
        return self.run + _BREAK_WEIGHT * self.breaks

    @property
    def is_telling(self) -> bool:
        """A word that came up only once or twice was the content of a question, not a cue."""
        return self.weight > 2


@define(eq=False)
class Habit:
    way: Rule | Memory
    records: dict[str, Record] = field(factory=dict)
    earned: int = 0
    """Rewards in a row for answers that were really given; it stays once at `PROVEN`."""
    misses: int = 0
    """Wrong answers, given or not, since the last right one."""

    @property
    def proven(self) -> bool:
        return self.earned >= PROVEN

    @property
    def cost(self) -> int:
        return self.way.cost if isinstance(self.way, Rule) else _MEMORY_COST

    def trust(self, question: str) -> float:
        """That of its best cue. Between habits with long records, the one with more cues wins."""
        trusts = [min(_SURE, self.records[c].trust) for c in cues(question) if c in self.records]
        return max(trusts, default=0) + sum(trusts) / _TIE_BREAK

    def observe(self, episode: Episode) -> bool:
        """Score the answer that this habit would have given. True if it was right."""
        guess = self.way(episode.question)
        if guess is None and not isinstance(self.way, Rule):
            return False
        if guess is not None and guess == episode.answer:
            for cue in cues(episode.question):
                record = self.records.setdefault(cue, Record())
                record.run, record.hits = record.run + 1, record.hits + 1
            if len(self.records) > 2 * _MOST_CUES:
                ranked = sorted(self.records.items(), key=lambda item: -item[1].weight)
                self.records = dict(ranked[:_MOST_CUES])
            self.misses = 0
            return True
        if episode.answer is not None or guess in (None, episode.said):
            self.misses += 1
            for cue in cues(episode.question):
                if (broken := self.records.get(cue)) and broken.run:
                    broken.run, broken.breaks = 0, broken.breaks + 1
        return False


class Repertoire:
    """Every habit is scored on every episode, so an old rule is back one answer after its task."""

    def __init__(self) -> None:
        self.rules: dict[Rule, Habit] = {}
        self.memories = memories()
        self.recalls = [Habit(memory) for memory in self.memories]

    def adopt(self, rule: Rule, episodes: Iterable[Episode]) -> None:
        if rule in self.rules:
            return
        for proven, most in ((False, _MOST_ON_TRIAL), (True, MOST_PROVEN)):
            peers = [old for old, habit in self.rules.items() if habit.proven == proven]
            if len(peers) >= most:
                del self.rules[peers[0]]
        habit = self.rules[rule] = Habit(rule)
        for episode in episodes:
            habit.observe(episode)
        for record in habit.records.values():
            record.run = record.hits = min(record.run, _HINDSIGHT)

    def observe(self, episode: Episode, again: bool = False) -> None:
        """Memory is scored before it stores, and so never on an episode seen `again`."""
        right = [habit for habit in self.rules.values() if habit.observe(episode)]
        for habit in () if again else self.recalls:
            habit.observe(episode)
        # An entry must pay for itself: what a proven rule predicts needs none.
        if not any(habit.proven and habit.trust(episode.question) >= PROVEN for habit in right):
            for memory in self.memories:
                memory.store(episode)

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

    def offers(self, question: str) -> Iterator[tuple[Rule | Memory, str]]:
        """Answers, the most trusted first; among equals the least refuted, then the simplest."""
        for habit in sorted(
            [*self.rules.values(), *self.recalls],
            key=lambda habit: (-habit.trust(question), habit.misses, not habit.proven, habit.cost),
        ):
            way = habit.way
            if (guess := way(question)) is not None:
                yield way if isinstance(way, Rule) else self.author(question, guess, way), guess

    def explains(self, examples: Sequence[Episode]) -> bool:
        return any(rule.explains(examples) for rule in self.rules)

    def knew(self, episode: Episode) -> bool:
        """Whether a proven rule has the right answer, though it may not have been called on."""
        proven = (rule for rule, habit in self.rules.items() if habit.proven)
        return episode.answer is not None and any(rule.explains([episode]) for rule in proven)

    def author(self, question: str, answer: str, memory: Memory | None = None) -> Rule | Memory:
        """Whom to credit with an answer from memory: a proven rule that agrees, if there is one."""
        agreeing = [h for rule, h in self.rules.items() if h.proven and rule(question) == answer]
        best = max(agreeing, key=lambda habit: habit.trust(question), default=None)
        return (
            best.way if best and best.trust(question) > _HINDSIGHT else memory or self.memories[0]
        )

    def start_lesson(self) -> None:
        """Give every habit another chance, and forget the cues that were coincidences."""
        for habit in [*self.rules.values(), *self.recalls]:
            habit.misses = 0
            habit.records = {cue: old for cue, old in habit.records.items() if old.is_telling}
