"""The descriptions of the mini tasks, and random strings that fit them or narrowly miss."""

from string import ascii_uppercase

from attrs import frozen

from agent.challenge.draw import Draw

LONGEST_FILLER = 5
SHORTEST_TO_CUT = 5
"""A shorter string that must be covered never has a group cut out."""


@frozen
class Description:
    """A string fits if the groups, which may overlap, cover it. `anything` waives that."""

    groups: tuple[str, ...]
    joint: str = "or"
    anything: bool = False
    forbidden: tuple[str, ...] = ()

    def fits(self, text: str) -> bool:
        covered = {
            start + offset
            for group in self.groups
            for start in range(len(text))
            if text.startswith(group, start)
            for offset in range(len(group))
        }
        return (
            bool(text)
            and (self.anything or len(covered) == len(text))
            and (self.joint == "or" or all(group in text for group in self.groups))
            and not any(group in text for group in self.forbidden)
        )

    def phrase(self, draw: Draw) -> str:
        terms = [*self.groups, *(f"not {group}" for group in self.forbidden)]
        terms += ["anything"] * self.anything
        return f" {self.joint} ".join(draw.distinct(terms, len(terms)))

    @property
    def foreign(self) -> str:
        """The letters that it does not mention."""
        mentioned = "".join(self.groups + self.forbidden)
        return "".join(letter for letter in ascii_uppercase if letter not in mentioned)


def fitting(draw: Draw, description: Description, length: int) -> str:
    """A string that fits, longer than `length` by as little as it takes to finish it.

    Each letter starts or continues an occurrence of a group that spans all not yet covered.
    """
    groups, text, covered = description.groups, "", 0
    required = draw.distinct(groups, len(groups)) if description.joint == "and" else []
    while True:
        if description.anything and covered == len(text) <= length and draw.coin():
            text += _filler(draw, description, text)
            covered = len(text)
        uncovered = len(text) - covered
        letters = sorted({each for group in groups for each in _continuing(text, group, uncovered)})
        missing = [group for group in required if group not in text]
        if len(text) > length and missing:
            wanted = [each for each in _continuing(text, missing[0], 0) if each in letters]
            letters = wanted[-1:] or letters
        elif len(text) > length and (description.anything or not uncovered):
            return text
        if groups:
            text += draw.one(letters)
            if any(text.endswith(group) and len(group) > uncovered for group in groups):
                covered = len(text)


def _continuing(text: str, group: str, least: int) -> list[str]:
    """The next letter of `group`, for each prefix of it, of `least` or more, that ends `text`."""
    return [group[size] for size in range(least, len(group)) if text.endswith(group[:size])]


def _filler(draw: Draw, description: Description, before: str) -> str:
    """Foreign letters, or letters of the forbidden groups that stop short of spelling one."""
    if not description.forbidden or draw.coin():
        return draw.text(description.foreign, 1, LONGEST_FILLER)
    filler = ""
    for _ in range(draw.number(1, LONGEST_FILLER)):
        letters = "".join(description.forbidden)
        safe = [
            each for each in letters if not (before + filler + each).endswith(description.forbidden)
        ]
        filler += draw.one(safe) if safe else ""
    return filler


def near_miss(draw: Draw, description: Description, length: int) -> str:
    """A fitting string spoilt by a forbidden group, a missing one, or a stray letter."""
    groups = description.groups
    if not groups and not description.forbidden:
        return ""
    text = fitting(draw, description, length)
    if description.forbidden and (not groups or draw.coin()):
        return draw.one(description.forbidden).join(_halves(draw, text))
    if description.anything:
        return _overwritten(draw, description, text)
    strays = {draw.one(["own", "foreign"])}
    if description.joint == "and" and len(groups) > 1:
        strays = strays if draw.coin() else set()
        shorter, group = text, draw.one(groups)
        while group in shorter:
            shorter = shorter.replace(group, "")
        if len(text) >= SHORTEST_TO_CUT and 2 * len(shorter) >= len(text):
            text = shorter
        else:
            strays.add("own")
    if "own" in strays:
        halves = _halves(draw, text)
        spoilt = [each for each in "".join(groups) if not description.fits(each.join(halves))]
        if spoilt:
            text = draw.one(spoilt).join(halves)
        else:
            strays.add("foreign")
    return draw.one(description.foreign).join(_halves(draw, text)) if "foreign" in strays else text


def _halves(draw: Draw, text: str) -> tuple[str, str]:
    cut = draw.number(0, len(text) - 1)
    return text[:cut], text[cut:]


def _overwritten(draw: Draw, description: Description, text: str) -> str:
    """With other letters in place of every occurrence of one group."""
    group = draw.one(description.groups)
    letters = description.foreign + "".join(sorted(set("".join(description.groups))))
    while group in text:
        text = text.replace(group, draw.text(letters, len(group), len(group)))
    return text
