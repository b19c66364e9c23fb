"""Structs and arrays of words: addresses that know what lies at them.

A struct is declared like a dataclass, and an instance is its address. `node.step` reads memory, in
Python and in compiled code alike; `Node.step` is the field's offset, and `Node.SIZE` counts words.
"""

from __future__ import annotations

import inspect
from array import array
from functools import cache
from typing import Any, ClassVar, Generic, Self, TypeVar, get_type_hints

from synth.enumerator.native.memory import MEMORY
from synth.forks import cached

T = TypeVar("T", bound=int)

_ZERO = array("q", [0])


class Array(int, Generic[T]):
    """The address of the first of some words. Nothing checks an index."""

    ITEM: ClassVar[type[Any]] = int

    def __class_getitem__(cls, item: Any) -> type[Array[Any]]:
        return _array_of(item)

    def __getitem__(self, index: int) -> T:
        item: T = self.ITEM(MEMORY[self + index])
        return item

    def __setitem__(self, index: int, word: int) -> None:
        MEMORY[self + index] = word


@cache
def _array_of(item: type[int]) -> type[Array[Any]]:
    return type(f"Array[{item.__name__}]", (Array,), {"ITEM": item})


class Field:
    def __init__(self, owner: type[Struct], name: str, offset: int, is_inline: bool) -> None:
        self.offset = offset
        self.is_inline = is_inline
        self._owner = owner
        self._name = name

    @cached
    def type(self) -> Any:
        """Looked up late, as a struct may refer to itself."""
        return get_type_hints(self._owner)[self._name]

    def __get__(self, address: int | None, _: object = None) -> Any:
        if address is None:
            return self.offset
        return self.type(address + self.offset if self.is_inline else MEMORY[address + self.offset])

    def __set__(self, address: int, word: int) -> None:
        MEMORY[address + self.offset] = word


def inline(length: int = 0) -> Any:
    """Declares an array that lies inside its struct. With no length, it runs on past the end."""
    return length


class Struct(int):
    """A subclass's fields follow those of its base."""

    SIZE: ClassVar[int] = 0
    _offsets: ClassVar[dict[str, int]] = {}

    def __init_subclass__(cls) -> None:
        for name in inspect.get_annotations(cls):
            length = vars(cls).get(name)
            setattr(cls, name, Field(cls, name, cls.SIZE, length is not None))
            cls._offsets = cls._offsets | {name: cls.SIZE}
            cls.SIZE += 1 if length is None else length

    @classmethod
    def words(cls, **fields: int) -> list[int]:
        """The contents of a struct with these fields, and zero in the others."""
        words, offsets = [0] * cls.SIZE, cls._offsets
        for name, word in fields.items():
            words[offsets[name]] = word
        return words

    @classmethod
    def new(cls, **fields: int) -> Self:
        """A struct whose memory lasts as long as the object that is returned."""
        memory, offsets = _ZERO * cls.SIZE, cls._offsets
        for name, word in fields.items():
            memory[offsets[name]] = word
        struct = cls(memory.buffer_info()[0] >> 3)
        vars(struct)["_memory"] = memory
        return struct
