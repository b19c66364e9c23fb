"""The ways in which Python spells the values of one constructor.

`fields(value)` takes a value apart, or gives None if it is another constructor's. `make(fields)`
is its inverse.
"""

from collections.abc import Sequence
from dataclasses import make_dataclass
from functools import cache
from keyword import iskeyword
from typing import Any

from attrs import frozen

from synth.lang.python.objects import Kind, keywords_of, kind_of, opener

Fields = Sequence[Any]


@frozen
class Instance:
    """An object of a user's class."""

    cls: type

    @property
    def keywords(self) -> dict[str, str]:
        return keywords_of(self.cls) or {}

    def fields(self, value: Any) -> Fields | None:
        cls = value.__class__
        return opener(cls)(value) if cls is self.cls else None

    def make(self, fields: Fields) -> Any:
        return self.cls(**dict(zip(self.keywords.values(), fields, strict=True)))


@frozen
class Generated:
    """An object of a dataclass that is made for a `data` declaration, or of any of that name."""

    name: str
    attributes: tuple[str, ...]

    @staticmethod
    def named(name: str, labels: Sequence[str]) -> "Generated":
        """With names that Python allows."""
        names = [each.replace("'", "_") + "_" * iskeyword(each) for each in (name, *labels)]
        return Generated(names[0], tuple(names[1:]))

    def fields(self, value: Any) -> Fields | None:
        is_own = type(value).__name__ == self.name
        if is_own and all(hasattr(value, name) for name in self.attributes):
            return [getattr(value, name) for name in self.attributes]
        return None

    def make(self, fields: Fields) -> Any:
        return _dataclass(self)(*fields)


@cache
def _dataclass(spelling: Generated) -> type:
    return make_dataclass(spelling.name, spelling.attributes, frozen=True)


@frozen
class Record:
    """A dict with these keys."""

    keys: tuple[str, ...]

    def fields(self, value: Any) -> Fields | None:
        is_own = isinstance(value, dict) and value.keys() == {*self.keys}
        return [value[key] for key in self.keys] if is_own else None

    def make(self, fields: Fields) -> Any:
        return dict(zip(self.keys, fields, strict=True))


@frozen
class Constant:
    """None, or a member of an enum."""

    value: Any

    def fields(self, value: Any) -> Fields | None:
        return () if value is self.value else None

    def make(self, fields: Fields) -> Any:
        return self.value


@frozen
class Bare:
    """The constructor's one field, with nothing around it: its kind tells it from the others."""

    kind: Kind

    def fields(self, value: Any) -> Fields | None:
        return [value] if kind_of(value.__class__) is self.kind else None

    def make(self, fields: Fields) -> Any:
        return fields[0]


Spelling = Instance | Generated | Record | Constant | Bare
