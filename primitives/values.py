"""The values that Python lacks. Constructors are tagged tuples, so they order as Haskell's do."""

from enum import Enum
from typing import Any, ClassVar, Final, Self

INT_LIMIT: Final = 2**62
"""In machine code, an Int of this magnitude or more has overflowed."""
BIG_INT_LIMIT: Final = 10**4000
"""The same in Python, which by default writes no number of more than 4,300 digits."""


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


class Tagged(tuple[Any, ...]):
    """A value of a declared data type: its constructor's position, then its fields."""

    __slots__ = ()


class Map(list[tuple[Any, Any]]):
    """Pairs with distinct keys. As in a dict, they keep their order, which comparison ignores."""

    __slots__ = ()

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, list) and len(self) == len(other) and sorted(self) == sorted(other)

    def __ne__(self, other: Any) -> bool:
        return not self == other

    def __lt__(self, other: Any) -> bool:
        return sorted(self) < sorted(other)

    def __le__(self, other: Any) -> bool:
        return sorted(self) <= sorted(other)

    def __gt__(self, other: Any) -> bool:
        return sorted(self) > sorted(other)

    def __ge__(self, other: Any) -> bool:
        return sorted(self) >= sorted(other)
