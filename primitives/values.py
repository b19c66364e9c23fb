"""The values that Python lacks. Constructors are tagged tuples, so they order as Haskell's do."""

from enum import Enum
from typing import Any, ClassVar, Final, Self

INT_LIMIT: Final = 2**62
"""An Int of this magnitude or more has overflowed."""


class _Bottom(Enum):
    FAIL = "FAIL"

    def __repr__(self) -> str:
        return "FAIL"


FAIL: Final = _Bottom.FAIL
"""What a program gives where it is undefined."""


class _Constructor(tuple[Any, ...]):
    __slots__ = ()
    tag: ClassVar[int]

    def __new__(cls, *fields: Any) -> Self:
        return super().__new__(cls, (cls.tag, *fields))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self[1:]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.value!r})" if self[1:] else "Nothing"

    @property
    def value(self) -> Any:
        return self[1]


class _Nothing(_Constructor):
    tag = 0


class Just(_Constructor):
    tag = 1


class Left(_Constructor):
    tag = 2


class Right(_Constructor):
    tag = 3


Nothing: Final = _Nothing()
