"""Tasks beyond the curriculum, with other operations, separators and feedback."""

from collections.abc import Iterator

from agent.challenge import Draw, Instance, Question, table, task
from synth.errors import InputError


@task("backwards")
def backwards(draw: Draw) -> Iterator[Question]:
    while True:
        word = draw.word()
        yield Question(f"backwards: {word}.", word[::-1] + ".")


@task("shout", terminator="!")
def shout(draw: Draw) -> Iterator[Question]:
    while True:
        word = draw.word()
        yield Question(f"shout {word}!", word.upper() + "!", right="yes|", wrong="no, {}|")


@task("initials")
def initials(draw: Draw) -> Iterator[Question]:
    while True:
        words = draw.distinct(draw.words, draw.number(2, 4))
        yield Question(f"initials: {' '.join(words)}.", "".join(word[0] for word in words) + ".")


@task("longer")
def longer(draw: Draw) -> Iterator[Question]:
    if len(set(map(len, draw.words))) == 1:
        raise InputError("task longer needs words of different lengths")
    while True:
        left, right = draw.word(), draw.word()
        if len(left) != len(right):
            yield Question(f"longer: {left} / {right}.", max(left, right, key=len) + ".")


@task("sort")
def sort(draw: Draw) -> Iterator[Question]:
    while True:
        word = draw.word()
        answer = "".join(sorted(word)) + "."
        yield Question(f"sort [{word}]", answer, right="fine;", wrong="{} was the answer;")


@task("prefix")
def prefix(draw: Draw) -> Iterator[Question]:
    """How much to keep changes from one instance to the next."""
    kept = draw.number(1, 3)
    while True:
        word = draw.word()
        yield Question(f"shorten: {word}.", word[:kept] + ".")


@task("add")
def add(draw: Draw) -> Iterator[Question]:
    while True:
        a, b = draw.number(0, 49), draw.number(0, 49)
        yield Question(f"{a}+{b}=", f"{a + b}.", right="ok;", wrong="it is {} not that;")


@task("length")
def length(draw: Draw) -> Iterator[Question]:
    while True:
        word = draw.word()
        yield Question(f"how long is {word}?", f"{len(word)}.")


@task("contains")
def contains(draw: Draw) -> Iterator[Question]:
    while True:
        word = draw.word()
        letter = draw.one([draw.one(word), draw.letter()])
        yield Question(f"is {letter} in {word}?", "yes." if letter in word else "no.")


@task("parity")
def parity(draw: Draw) -> Iterator[Question]:
    while True:
        number = draw.number(0, 999)
        answer = "odd." if number % 2 else "even."
        yield Question(f"parity: {number}.", answer, right="right\n", wrong="expected <{}>\n")


@task("prices", terminator="$")
def prices(draw: Draw) -> Instance:
    return table(
        draw,
        [
            Question(f"price of {item}?", f"{draw.number(1, 99)}$", "sold/", "{} please/")
            for item in draw.distinct(draw.words, 6)
        ],
    )


@task("ends")
def ends(draw: Draw) -> Iterator[Question]:
    while True:
        word, end = draw.word(), draw.one(["first", "last"])
        yield Question(f"{end} of {word}:", word[0 if end == "first" else -1] + ".")
