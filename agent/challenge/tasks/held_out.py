"""More tasks beyond the curriculum. They measure learners: tune nothing on them."""

from collections.abc import Iterator

from agent.challenge import Draw, Instance, Question, table, task


@task("rotate", terminator="#")
def rotate(draw: Draw) -> Iterator[Question]:
    while True:
        word = draw.word()
        yield Question(f"turn>{word}<", word[1:] + word[0] + "#", right="+1,", wrong="try {} then,")


@task("larger")
def larger(draw: Draw) -> Iterator[Question]:
    while True:
        a, b = draw.distinct(range(200), 2)
        yield Question(f"larger of {a},{b}?", f"{max(a, b)}.", "{} indeed!", "{} rather!")


@task("substitute")
def substitute(draw: Draw) -> Iterator[Question]:
    while True:
        word = draw.word()
        old, new = draw.one(word), draw.letter()
        yield Question(f"change {old} to {new} in {word}.", word.replace(old, new) + ".")


@task("same")
def same(draw: Draw) -> Iterator[Question]:
    while True:
        left = draw.word()
        right = draw.one([left, draw.word()])
        answer = "same." if left == right else "different."
        yield Question(f"compare({left},{right})", answer, right="good~", wrong="bad ({})~")


@task("owners", terminator=";")
def owners(draw: Draw) -> Instance:
    words = draw.distinct(draw.words, 10)
    pairs = zip(words[:5], words[5:], strict=True)
    return table(
        draw,
        [Question(f"who has {a}:", f"{b};", "just so.", "it was {} you see.") for a, b in pairs],
    )
