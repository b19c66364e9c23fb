"""Composition, structure and state, held out. They measure learners: tune nothing on them."""

from collections.abc import Callable, Iterator
from operator import add, sub

from agent.challenge import Draw, Question, task
from agent.challenge.tasks.composed import Operators, chain, expression, flip
from agent.challenge.tasks.structured import numbers


@task("pipes", terminator="!")
def pipes(draw: Draw) -> Iterator[Question]:
    commands = {"back": flip, "chop": lambda w: w[:-1], "echo": lambda w: w + w[-1]}
    while True:
        names, answer = chain(draw, commands, word := draw.word() + draw.word(), most=3)
        yield Question(f"{word} | {' | '.join(names)};", f"{answer}!", "yes/", "no, {}/")


@task("of of")
def of_of(draw: Draw) -> Iterator[Question]:
    commands: dict[str, Callable[[int], int]] = {
        "square": lambda n: n * n,
        "triple": lambda n: 3 * n,
        "predecessor": lambda n: n - 1,
    }
    while True:
        names, answer = chain(draw, commands, start := draw.number(2, 12), most=3)
        text = "".join(f"the {name} of " for name in names[::-1])
        yield Question(f"tell me {text}{start}.", f"{answer}.")


@task("reverse polish")
def reverse_polish(draw: Draw) -> Iterator[Question]:
    operators: Operators = {"sum": add, "less": sub, "least": min}
    while True:
        text, value = expression(draw, operators, "{1} {2} {0}", draw.number(1, 4))
        yield Question(f"run {text}.", f"{value}.")


@task("dictionary")
def dictionary(draw: Draw) -> Iterator[Question]:
    while True:
        entries = {key: draw.word() for key in draw.distinct(draw.words, draw.number(1, 5))}
        key = draw.one(list(entries))
        text = " ".join(f"({word}>{meaning})" for word, meaning in entries.items())
        yield Question(f"translate {key} with {text}.", f"{entries[key]}.")


@task("winner")
def winner(draw: Draw) -> Iterator[Question]:
    while True:
        size = draw.number(2, 5)
        scores = list(
            zip(draw.distinct(range(100), size), draw.distinct(draw.words, size), strict=True)
        )
        text = ", ".join(f"{name} got {score}" for score, name in scores)
        yield Question(f"who won: {text}?", f"{max(scores)[1]}.")


@task("spread")
def spread(draw: Draw) -> Iterator[Question]:
    while True:
        readings = numbers(draw)
        text = "".join(f"<{reading}>" for reading in readings)
        yield Question(f"spread {text}:", f"{max(readings) - min(readings)}.", "fine;", "it is {};")


@task("two back")
def two_back(draw: Draw) -> Iterator[Question]:
    words = ["none", "none"]
    while True:
        words.append(draw.word())
        yield Question(f"here is {words[-1]}, and before?", f"{words[-3]}.")


@task("record")
def record(draw: Draw) -> Iterator[Question]:
    """Whether a reading is above the one before."""
    before = 0
    while True:
        reading = draw.one([number for number in range(1, 100) if number != before])
        yield Question(f"now {reading}.", "up." if reading > before else "down.")
        before = reading


@task("whereabouts")
def whereabouts(draw: Draw) -> Iterator[Question]:
    things = draw.distinct(draw.words, 4)
    places: dict[str, str] = {}
    while True:
        thing = draw.one(things)
        if thing in places and draw.number(0, 1):
            yield Question(f"where is {thing}?", f"{places[thing]}.")
        else:
            places[thing] = draw.word()
            yield Question(f"put {thing} into {places[thing]}.", "fine.")


@task("account")
def account(draw: Draw) -> Iterator[Question]:
    balance = 100
    while True:
        action, amount = draw.one(["deposit", "withdraw"]), draw.number(1, 20)
        balance += amount if action == "deposit" else -amount
        yield Question(f"{action} {amount}.", f"{balance}.")
