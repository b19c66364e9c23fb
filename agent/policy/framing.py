"""Finding the chopper that best explains the latest turns.

Many choppers agree on when to speak and differ on where the question starts. The tie is broken by
likeness to a question whose start is certain, such as the first one of a task.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from random import Random

from attrs import evolve

from agent.learner import SILENCE
from agent.policy.affixes import shared_start
from agent.policy.chopper import Before, Chopper, Cut, Length, Through
from agent.policy.turn import Turn

_FADING = 0.85  # the weight of a turn, relative to the next
_FADING_IN_KIND = 0.7  # and again relative to the next with the same kind of feedback
_LATE = 0.8  # the worth of a turn whose question would end in the teacher's silence
_LIKENESS = 0.5  # the worth of a perfect likeness, relative to a turn explained
_KINSHIP = 0.7  # the least likeness of two questions of one task
_TWO_CUTS = 0.08  # the price of ending praise and corrections differently
_LOYALTY = 0.25  # the lead of a proven chopper that still times its answers rightly
_PATIENCE = 24  # more wrong answers than a small table explains
_LONGEST_FEEDBACK = 200
_MOST_MARKS = 3
_MOST_SENTENCES = 4  # in one question
_SHORT = (1, 2, 3)  # lengths that any question may have
_COMPARED = 3  # the latest turns, from which the wording of questions is taken
_NOISE, _MOST_NOISE = 0.01, 0.6  # for each wrong answer past patience; never a whole turn's worth

# Prices are small beside a turn explained: they only break ties.
_LENGTH, _EACH_COUNTED = 0.04, 0.002  # a length fits too easily
_OPENING = 0.035  # more than any one mark, which outlasts a change of wording
_EACH_MARK, _EACH_REPEAT = 0.01, 0.015
_LETTER = 0.02  # a letter or a space seldom ends a sentence
_HELD, _PROVEN = -0.02, -0.08

# The shares of likeness: the whole pattern, its first symbol, and its length.
_PATTERN, _START, _SIZE = 0.7, 0.2, 0.1
_WORD_FIRST, _EACH_CHARACTER = 0.12, 0.0002  # in its place, where there is no model


def fit(
    turns: Sequence[Turn],
    current: Chopper,
    known: Collection[Chopper],
    model: str,
    failures: int,
    random: Random,
) -> Chopper:
    """`turns` are sure ones, oldest first. `model` is a question whose start was certain."""
    latest = turns[::-1]
    praised = [turn for turn in latest if turn.asked_from is None and turn.last_reward > 0]
    corrected = [turn for turn in latest if turn.asked_from is None and turn.last_reward <= 0]
    anchored = [turn for turn in latest if turn.asked_from is not None]
    weights = {
        turn: _FADING ** latest.index(turn) * _FADING_IN_KIND**age
        for group in (praised, corrected, anchored)
        for age, turn in enumerate(group)
    }
    likeness = _likeness(model, latest)
    old_feedback = [cut for old in (current, *known) for cut in (old.correction, old.praise)]
    old_questions = [old.question for old in (current, *known)]
    late = 1 if any(turn.speech.endswith(SILENCE) for turn in turns) else _LATE

    # As failures mount, loyalty fades and noise grows, so that no plausible chopper is a trap.
    loyalty = _LOYALTY * max(0, 1 - failures / _PATIENCE) if current.span(latest[0]) else 0
    noise = min(_MOST_NOISE, _NOISE * max(0, failures - _PATIENCE))

    def pricing(held: Collection[Cut], proven: Collection[Cut]) -> Callable[[Cut], float]:
        return cache(
            lambda cut: _price(cut, cut in held, cut in proven, loyalty) + noise * random.random()
        )

    feedback_price = pricing(old_feedback[:2], old_feedback[2:])
    question_price = pricing(old_questions[:1], old_questions[1:])

    def worth(chopper: Chopper, group: Sequence[Turn]) -> float:
        return sum(
            weights[turn]
            * (1 + _LIKENESS * likeness(turn.heard[span]))
            * (late if span.stop > len(turn.speech) else 1)
            for turn in group
            if (span := chopper.span(turn))
        )

    new_feedback = [cut for turn in praised[:1] + corrected[:1] for cut in _feedback(turn, model)]
    feedback = list(dict.fromkeys(old_feedback + new_feedback))
    scores: dict[Chopper, float] = {}
    for question in dict.fromkeys([*old_questions, *_questions(latest, model)]):
        plain = {cut: Chopper(cut, cut, question) for cut in feedback}
        right = {cut: worth(plain[cut], praised) - feedback_price(cut) / 2 for cut in feedback}
        wrong = {cut: worth(plain[cut], corrected) - feedback_price(cut) / 2 for cut in feedback}
        common = worth(Chopper(question=question), anchored) - question_price(question)
        both = max(feedback, key=lambda cut: right[cut] + wrong[cut])
        scores[plain[both]] = common + right[both] + wrong[both]
        if praised and corrected:
            praise, correction = (
                max(right, key=right.__getitem__),
                max(wrong, key=wrong.__getitem__),
            )
            apart = common + right[praise] + wrong[correction] - _TWO_CUTS
            scores.setdefault(Chopper(praise, correction, question), apart)
    best = max(scores, key=scores.__getitem__)
    if not praised and not corrected:
        return evolve(current, question=best.question)
    alike = (old for old in (*known, current) if old.cuts[1:] == best.cuts[1:])
    return best if praised else next(alike, best)


def _feedback(turn: Turn, model: str) -> Iterator[Cut]:
    speech = turn.speech
    for end in range(min(len(speech), _LONGEST_FEEDBACK)):
        yield Length(end)
        if end:
            yield Through((speech[end - 1],), speech.count(speech[end - 1], 0, end))
        opening = model[: shared_start([speech[end:], model])]
        if len(opening) > 1:
            yield Before(opening[: opening.find(SILENCE, 1) + 1] or opening)


def _questions(latest: Sequence[Turn], model: str) -> Iterator[Cut]:
    speech = latest[0].speech
    yield from (Length(count) for count in {*_SHORT, len(model)} if count)
    marks = list(dict.fromkeys(turn.speech[-1] for turn in latest))
    choices = [tuple(sorted(marks[:size])) for size in range(1, _MOST_MARKS + 1)]
    choices += [(turn.speech[-width:],) for turn in latest[:_COMPARED] for width in _SHORT[1:]]
    for choice in choices:
        for count in range(1, min(_MOST_SENTENCES, sum(map(speech.count, choice))) + 1):
            yield Through(choice, count)


def _price(cut: Cut, held: bool, proven: bool, loyalty: float) -> float:
    """Cuts in use come cheaper. So do those that led to mastery, other than lengths."""
    change = held * (_HELD - loyalty * proven) + _PROVEN * (proven and not isinstance(cut, Length))
    return _complexity(cut) + change


def _complexity(cut: Cut) -> float:
    match cut:
        case Length(count):
            return _LENGTH + _EACH_COUNTED * count
        case Through(marks, count):
            letters = sum(mark[-1].isalnum() or mark == SILENCE for mark in marks)
            return _EACH_MARK * len("".join(marks)) + _LETTER * letters + _EACH_REPEAT * (count - 1)
        case Before():
            return _OPENING


def _likeness(model: str, latest: Sequence[Turn]) -> Callable[[str], float]:
    """From 0 to 1. Symbols that some turn lacks are content, and count as one and the same."""
    speeches = [turn.speech for turn in latest if turn.asked_from is None][:_COMPARED]
    fixed = set.intersection(*map(set, speeches or [model]))
    if len(speeches) == 1:
        fixed = {symbol for symbol in fixed if symbol in model or not symbol.isalnum()}
    content = re.compile(f"[^{re.escape(''.join(fixed) + SILENCE)}]+")
    pattern = content.sub("\0", model)
    matcher = SequenceMatcher(b=pattern, autojunk=False)

    @cache
    def likeness(question: str) -> float:
        matcher.set_seq1(masked := content.sub("\0", question))
        shorter, longer = sorted((len(question), len(model)))
        starts_alike = masked[0] == pattern[:1]
        return _PATTERN * matcher.ratio() + _START * starts_alike + _SIZE * shorter / longer

    speech = latest[0].speech
    starts = range(min(len(speech), _LONGEST_FEEDBACK))
    return likeness if any(likeness(speech[at:]) > _KINSHIP for at in starts) else _plausibility


def _plausibility(question: str) -> float:
    """Without a model of the same task: a question starts with a word, not with punctuation."""
    return _WORD_FIRST * question[0].isalnum() + _EACH_CHARACTER * len(question)
