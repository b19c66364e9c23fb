"""The agent's policies and memories, each with its record on the cues of past questions."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from attrs import define, field

from agent.policy.encodings import bits
from agent.policy.episode import Episode, Past
from agent.policy.memory import Memory, memories
from agent.policy.policy import Policy
from agent.policy.trials import Trials
from agent.policy.trust import HINDSIGHT, Trust, update_all

PROVEN, CREDIBLE_BITS = 5, 12
"""A policy is kept for good once it has earned so many rewards in a row on new questions, with
answers that hold so much information: five guesses between yes and no prove nothing."""

_MEMORY_COST = 8
_HOPELESS, _SHORT = 5, 3  # after so many misses, only so short a guess is worth its steps
MOST_PROVEN = 100
_MOST_ON_TRIAL = 10


@define(eq=False)
class Hypothesis:
    """That `source` gives the right answers, at least to the questions with certain cues."""

    source: Policy | Memory
    proven: bool = False
    trust: Trust = field()
    earned: list[str] = field(factory=list)
    """Its latest answers to new questions, since the last one that was punished."""
    misses: int = 0
    """Wrong answers, given or not, since the last right one."""

    @trust.default
    def _by_cost(self) -> Trust:
        return Trust(self.source.cost if isinstance(self.source, Policy) else _MEMORY_COST)

    def judge(self, episode: Episode) -> bool | None:
        """Whether the answer that it would have given is right. None if the episode cannot tell."""
        source = self.source
        guess = source(episode.question, episode.past)
        if source.abstains(episode) if isinstance(source, Policy) else guess is None:
            return None
        if guess is not None and guess == episode.answer:
            self.misses = 0
            return True
        if episode.excludes(guess):
            self.misses += 1
            return False
        return None


def _is_hopeless(hypothesis: Hypothesis, question: str) -> bool:
    return hypothesis.misses >= _HOPELESS and hypothesis.trust.run(question) < HINDSIGHT


def _verdicts(hypotheses: Iterable[Hypothesis], episode: Episode) -> dict[Hypothesis, bool]:
    return {each: right for each in hypotheses if (right := each.judge(episode)) is not None}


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
        verdicts = ((each.question, hypothesis.judge(each)) for each in episodes)
        hypothesis.trust.start_from(
            (asked, right) for asked, right in verdicts if right is not None
        )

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
        verdicts = _verdicts([*self.policies.values(), *(() if again else self.recalls)], episode)
        question = episode.question
        update_all(question, [(each.trust, right) for each, right in verdicts.items()])
        if not again:
            self.trials.observe(episode)
        # An entry must pay for itself: what a proven policy predicts needs none.
        proven = (each for each, right in verdicts.items() if right and each.proven)
        if not any(each.trust.run(question) >= PROVEN for each in proven):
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
        experts = self.policies[policy].trust.experts
        return [cue for cue, expert in experts.items() if expert.run >= PROVEN]

    def offers(self, question: str, past: Past) -> Iterator[tuple[Policy | Memory, str]]:
        """Answers, by the weight of all who give them, each with the heaviest of those."""
        votes: defaultdict[str, dict[Policy | Memory, float]] = defaultdict(dict)
        for each in [*self.policies.values(), *self.recalls]:
            if (guess := each.source(question, past)) is None:
                continue
            if each.source == self._classifier:
                votes[guess][each.source] = math.inf
            elif len(guess) <= _SHORT or not _is_hopeless(each, question):
                votes[guess][each.source] = each.trust.weight(question)
        for guess, voters in sorted(votes.items(), key=lambda item: -sum(item[1].values())):
            source = max(voters, key=voters.__getitem__)
            is_policy = isinstance(source, Policy)
            yield source if is_policy else self.author(question, past, guess, source), guess

    def is_trusted(self, policy: Policy, question: str) -> bool:
        return policy in self.policies and self.policies[policy].trust.run(question) >= HINDSIGHT

    def explains(self, examples: Sequence[Episode]) -> bool:
        return any(policy.explains(examples) for policy in self.policies)

    def author(
        self, question: str, past: Past, answer: str, memory: Policy | Memory | None = None
    ) -> Policy | Memory:
        """Whom to credit with an answer from memory: a trusted, proven policy that agrees."""
        agreeing = [h for p, h in self.policies.items() if h.proven and p(question, past) == answer]
        best = max(agreeing, key=lambda each: each.trust.run(question), default=None)
        if best and best.trust.run(question) > HINDSIGHT:
            return best.source
        return memory or self.memories[0]

    def start_segment(self) -> None:
        """Give every hypothesis another chance, and forget the cues that were coincidences."""
        self.trials.end_segment()
        for each in [*self.policies.values(), *self.recalls]:
            each.misses = 0
            each.trust.forget_content()
