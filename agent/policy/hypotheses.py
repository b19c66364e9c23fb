"""The agent's policies and memories, each with its record on the cues of past questions."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from attrs import define, field

from agent.policy.encodings import bits
from agent.policy.episode import Episode, Past, cues
from agent.policy.memory import Memory, memories
from agent.policy.policy import Policy
from agent.policy.trials import Trials

PROVEN, CREDIBLE_BITS = 5, 12
"""A policy is kept for good once it has earned so many rewards in a row on new questions, with
answers that hold so much information: five guesses between yes and no prove nothing."""

_SURE = 6  # a longer run on a cue adds no trust
_HINDSIGHT = 2  # the longest run that a policy gets for fitting the past
_HOPELESS, _SHORT = 5, 3  # after so many misses, only so short a guess is worth its steps
_MEMORY_COST = 100  # more than any policy
MOST_PROVEN = 100
_MOST_ON_TRIAL = 10
_MOST_CUES = 400
_USUAL_SHARE = 3  # a cue's usual run, over this, is trusted however often it broke
_BREAK_WEIGHT = 2  # a break stands for a right answer and a wrong one
_TIE_BREAK = 1000  # keeps the sum over all cues below any step in the best one


def _cap(cue: str) -> int:
    """The most trust that a cue can give. A lone letter or digit is nearly always content."""
    word = cue.rpartition(" ")[2]
    return 1 if len(word) == 1 and word.isalnum() else _SURE


@define
class Tally:
    """How a hypothesis has fared on the questions that hold one cue."""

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
        """About how many questions the tally rests on."""
        return self.run + _BREAK_WEIGHT * self.breaks

    @property
    def is_telling(self) -> bool:
        """A word that came up only once or twice was the content of a question, not a cue."""
        return self.weight > 2


@define(eq=False)
class Hypothesis:
    """That `source` gives the right answers, at least to the questions with certain cues."""

    source: Policy | Memory
    tallies: dict[str, Tally] = field(factory=dict)
    proven: bool = False
    earned: list[str] = field(factory=list)
    """Its latest answers to new questions, since the last one that was punished."""
    misses: int = 0
    """Wrong answers, given or not, since the last right one."""

    @property
    def cost(self) -> int:
        return self.source.cost if isinstance(self.source, Policy) else _MEMORY_COST

    def trust(self, question: str) -> float:
        """That of its best cue in the question, with the sum over all of them to break ties."""
        trusts = [min(_cap(c), self.tallies[c].trust) for c in cues(question) if c in self.tallies]
        return max(trusts, default=0) + sum(trusts) / _TIE_BREAK

    def observe(self, episode: Episode) -> bool:
        """Score the answer that it would have given. True if that was right."""
        source = self.source
        guess = source(episode.question, episode.past)
        if source.abstains(episode) if isinstance(source, Policy) else guess is None:
            return False
        if guess is not None and guess == episode.answer:
            for cue in cues(episode.question):
                tally = self.tallies.setdefault(cue, Tally())
                tally.run, tally.hits = tally.run + 1, tally.hits + 1
            if len(self.tallies) > 2 * _MOST_CUES:
                ranked = sorted(self.tallies.items(), key=lambda item: -item[1].weight)
                self.tallies = dict(ranked[:_MOST_CUES])
            self.misses = 0
            return True
        if episode.excludes(guess):
            self.misses += 1
            for cue in cues(episode.question):
                if (broken := self.tallies.get(cue)) and broken.run:
                    broken.run, broken.breaks = 0, broken.breaks + 1
        return False


class Hypotheses:
    """Each is scored on every episode, so an old policy is back one answer after its task."""

    def __init__(self) -> None:
        self.policies: dict[Policy, Hypothesis] = {}
        """The least recently used first."""
        self.memories = memories()
        self.recalls = [Hypothesis(memory) for memory in self.memories]
        self.trials = Trials()
        self._classifier: Policy | None = None
        self._choices: Collection[str | None] = ()

    def adopt(self, policy: Policy, episodes: Iterable[Episode], cue: str = "") -> None:
        """Put a new policy for the questions with `cue` on trial, scored in hindsight."""
        if policy in self.policies:
            return
        self.trials.open(policy, cue)
        for proven, most in ((False, _MOST_ON_TRIAL), (True, MOST_PROVEN)):
            peers = [old for old, each in self.policies.items() if each.proven == proven]
            if len(peers) >= most:
                del self.policies[peers[0]]
        hypothesis = self.policies[policy] = Hypothesis(policy)
        for episode in episodes:
            hypothesis.observe(episode)
        for tally in hypothesis.tallies.values():
            tally.run = tally.hits = min(tally.run, _HINDSIGHT)

    def prefer(self, classifier: Policy | None, choices: Collection[str | None]) -> None:
        """Ask `classifier` first, in place of the last one, while the answers are among `choices`.

        Runs cannot rank policies on such questions, where any guess is right half of the time.
        """
        if classifier and self._classifier and classifier != self._classifier:
            self.policies.pop(self._classifier, None)
        self._classifier, self._choices = classifier, choices

    def observe(self, episode: Episode, again: bool = False) -> None:
        """Score all on the episode. Memory, which then stores it, is not scored on it `again`."""
        if episode.answer not in (None, *self._choices):
            self._classifier = None
        right = [each for each in self.policies.values() if each.observe(episode)]
        if not again:
            self.trials.observe(episode)
            for recall in self.recalls:
                recall.observe(episode)
        # An entry must pay for itself: what a proven policy predicts needs none.
        if not any(each.proven and each.trust(episode.question) >= PROVEN for each in right):
            for memory in self.memories:
                memory.store(episode)

    def credit(self, policy: Policy, answer: str, right: bool) -> bool:
        """Note the reward for an answer by `policy`. True if that has just proven it."""
        hypothesis = self.policies.pop(policy, None)
        if hypothesis is None:
            return False
        self.policies[policy] = hypothesis
        if hypothesis.proven:
            return False
        earned = hypothesis.earned = [*hypothesis.earned[-CREDIBLE_BITS:], answer] if right else []
        hypothesis.proven = len(earned) >= PROVEN and bits(earned) >= CREDIBLE_BITS
        return hypothesis.proven

    def proving_cues(self, policy: Policy) -> list[str]:
        """The cues on which the policy has been right often enough in a row to be proven."""
        return [cue for cue, tally in self.policies[policy].tallies.items() if tally.run >= PROVEN]

    def offers(self, question: str, past: Past) -> Iterator[tuple[Policy | Memory, str]]:
        """Answers, the most trusted first; among equals the least refuted, then the simplest."""
        for hypothesis in sorted(
            [*self.policies.values(), *self.recalls],
            key=lambda each: (
                each.source != self._classifier,
                -each.trust(question),
                each.misses,
                not each.proven,
                each.cost,
            ),
        ):
            source = hypothesis.source
            untrusted = source != self._classifier and hypothesis.trust(question) < _HINDSIGHT
            hopeless = untrusted and hypothesis.misses >= _HOPELESS
            guess = source(question, past)
            if guess is not None and not (hopeless and len(guess) > _SHORT):
                is_policy = isinstance(source, Policy)
                yield source if is_policy else self.author(question, past, guess, source), guess

    def is_trusted(self, policy: Policy, question: str) -> bool:
        return policy in self.policies and self.policies[policy].trust(question) >= _HINDSIGHT

    def explains(self, examples: Sequence[Episode]) -> bool:
        return any(policy.explains(examples) for policy in self.policies)

    def knew(self, episode: Episode) -> bool:
        """Whether a proven policy has the right answer, though it may not have been called on."""
        proven = (policy for policy, each in self.policies.items() if each.proven)
        return episode.answer is not None and any(each.explains([episode]) for each in proven)

    def author(
        self, question: str, past: Past, answer: str, memory: Policy | Memory | None = None
    ) -> Policy | Memory:
        """Whom to credit with an answer from memory: a trusted, proven policy that agrees."""
        agreeing = [h for p, h in self.policies.items() if h.proven and p(question, past) == answer]
        best = max(agreeing, key=lambda each: each.trust(question), default=None)
        if best and best.trust(question) > _HINDSIGHT:
            return best.source
        return memory or self.memories[0]

    def start_segment(self) -> None:
        """Give every hypothesis another chance, and forget the cues that were coincidences."""
        self.trials.end_segment()
        for each in [*self.policies.values(), *self.recalls]:
            each.misses = 0
            each.tallies = {cue: old for cue, old in each.tallies.items() if old.is_telling}
