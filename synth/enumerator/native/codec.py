"""Python values to words and back, by type. Values of a type variable are Ints."""

import reprlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain, pairwise
from typing import Any, Protocol

import numpy as np

from primitives.values import FAIL, Just, Left, Map, Nothing, Right, Tagged
from synth.enumerator.native import layout as at
from synth.enumerator.native.memory import BYTES, MEMORY, Space, Words, put, view
from synth.errors import InputError
from synth.lang.data import DataType, constructors_of
from synth.lang.types import BOOL, CHAR, DOUBLE, INT, RATIO, STRING, TCon, Type, list_of, tuple_of
from synth.lang.values import holds_big_int

Decoder = Callable[[int], Any]

_TEXTS_AT_ONCE = 64
_CHARACTER = np.int64(at.CHARACTER)
_REALS = BYTES.cast("d")
_HALF_WORDS = BYTES.cast("I")
# Led by its value as a Double, a fraction orders correctly as a plain tuple.
_RATIO_FIELDS = tuple_of(DOUBLE, INT, INT)


class _TooLarge(InputError):
    pass


class Functions(Protocol):
    """How functions cross over, which takes more than memory."""

    def closure(self, function: Callable[..., Any], type: Type, space: Space) -> int: ...

    def callable(self, closure: int, type: Type) -> Callable[..., Any]: ...


class Codec:
    def __init__(self, functions: Functions) -> None:
        self._functions = functions
        self._decoders: dict[Type, Decoder] = {}

    def encode(self, values: Sequence[Any], type: Type, space: Space) -> Words:
        """A whole column at once, which costs little more than one value.

        A value has failed if it holds a number that no word does.
        """
        try:
            return self._encode(values, type, space)
        except _TooLarge:
            return self._encode([FAIL if holds_big_int(v) else v for v in values], type, space)

    def _encode(self, values: Sequence[Any], type: Type, space: Space) -> Words:
        if FAIL not in values:
            return self.encode_defined(values, type, space)
        words = np.full(len(values), at.FAILED)
        defined = [position for position, value in enumerate(values) if value is not FAIL]
        words[defined] = self.encode_defined(
            [values[position] for position in defined], type, space
        )
        return words

    def decode(self, words: Sequence[int], type: Type) -> list[Any]:
        if type == STRING and len(words) >= _TEXTS_AT_ONCE and at.FAILED not in words:
            return _texts(np.array(words))
        decode = self._decoder(type)
        return [FAIL if word == at.FAILED else decode(word) for word in words]

    def encode_defined(self, values: Sequence[Any], type: Type, space: Space) -> Words:
        match type:
            case TCon("Char"):
                return _characters("".join(values), np.empty(len(values), np.int64))
            case TCon("[]", (TCon("Char"),)):
                text = "".join(values)
                start = space.reserve(len(text))
                _characters(text, view(start, len(text)))
                return _sequences(start, values)
            case TCon("Map", held):
                return self.encode_defined(values, list_of(tuple_of(*held)), space)
            case TCon("[]" | "Set", (element,)):
                elements = self.encode_defined(list(chain.from_iterable(values)), element, space)
                return _sequences(put(space, elements), values)
            case TCon("Double"):
                boxes = put(space, np.array(values, np.float64).view(np.int64))
                return np.arange(len(values)) + (at.DOUBLE + boxes)
            case TCon("Ratio"):
                fields = [(float(ratio), ratio.numerator, ratio.denominator) for ratio in values]
                return self.encode_defined(fields, _RATIO_FIELDS, space)
            case TCon("()", fields):
                table = np.empty((len(values), len(fields)), np.int64)
                for position, field in enumerate(fields):
                    table[:, position] = self.encode_defined(
                        [v[position] for v in values], field, space
                    )
                return _sequences(put(space, table.ravel()), values)
            case TCon("Maybe" | "Either" | DataType()):
                words, layouts = np.empty(len(values), np.int64), _layouts(type)
                for tag in {value[0] for value in values}:
                    chosen = [position for position, value in enumerate(values) if value[0] == tag]
                    layout = layouts[tag]
                    words[chosen] = self.encode_defined([values[i] for i in chosen], layout, space)
                return words
            case TCon("->"):
                closures = [self._functions.closure(function, type, space) for function in values]
                return np.array(closures, np.int64)
        return _integers(values)

    def _decoder(self, type: Type) -> Decoder:
        if type not in self._decoders:
            self._decoders[type] = self._new_decoder(type)
        return self._decoders[type]

    def _new_decoder(self, type: Type) -> Decoder:
        simple: dict[Type, Decoder] = {
            BOOL: bool,
            CHAR: lambda word: chr(word - at.CHARACTER),
            DOUBLE: lambda word: _REALS[word & at.ADDRESS_MASK],
            RATIO: lambda word: Fraction(*_elements(word)[1:]),
            STRING: _text,
        }
        match type:
            case TCon("Map", held):
                pairs = self._decoder(list_of(tuple_of(*held)))
                return lambda word: Map(pairs(word))
            case TCon(DataType()):
                return partial(self._tagged, [each.fields for each in constructors_of(type)])
            case TCon("[]" | "Set", (element,)) if type != STRING:
                each = self._decoder(element)
                return _elements if each is int else lambda word: [*map(each, _elements(word))]
            case TCon("()", fields):
                parts = [self._decoder(field) for field in fields]
                return lambda word: tuple(f(x) for f, x in zip(parts, _elements(word), strict=True))
            case TCon("Maybe" | "Either", _):
                by_tag = {tag: self._decoder(layout) for tag, layout in _layouts(type).items()}
                return lambda word: _construct(*by_tag[_elements(word)[0]](word))
            case TCon("->"):
                return lambda word: self._functions.callable(word, type)
        return simple.get(type, int)

    def _tagged(self, fields: Sequence[Sequence[Type]], word: int) -> Tagged:
        tag, *words = _elements(word)
        values = [tag]
        for type, field in zip(fields[tag], words, strict=True):  # one frame a level, as it recurs
            values.append(self._decoder(type)(field))
        return Tagged(values)


def _layouts(type: TCon) -> dict[int, Type]:
    """Each constructor's tag, and its values' shape as plain tuples."""
    return {each.tag or 0: tuple_of(INT, *each.fields) for each in constructors_of(type)}


def _construct(tag: int, *fields: Any) -> Any:
    return {Just.tag: Just, Left.tag: Left, Right.tag: Right}[tag](*fields) if fields else Nothing


def _integers(values: Sequence[Any]) -> Words:
    """A larger number would pass for an address, and a type variable's values come unchecked."""
    with suppress(TypeError):
        if not len(values) or max(map(abs, values)) < at.REFERENCE:
            return np.array(values, np.int64)
    raise _TooLarge(f"expected whole numbers below 2**62, but got {reprlib.repr(values)}")


def _characters(text: str, out: Words) -> Words:
    encoding, unit = ("ascii", "u1") if text.isascii() else ("utf-32-le", "u4")
    np.add(np.frombuffer(text.encode(encoding, "surrogatepass"), unit), _CHARACTER, out=out)
    return out


def _sequences(start: int, values: Sequence[Any]) -> Words:
    """The words for `values`, whose elements lie one after another from `start`."""
    sizes = np.fromiter(map(len, values), np.int64, len(values))
    if len(values) and sizes.max() > at.LONGEST:
        raise InputError(f"a list or string to search on may hold at most {at.LONGEST:,} items")
    words: Words = (sizes << at.ADDRESS_BITS) + (sizes.cumsum() - sizes) + (at.REFERENCE + start)
    return words


def _elements(word: int) -> list[int]:
    start = word & at.ADDRESS_MASK
    return MEMORY[start : start + ((word - at.REFERENCE) >> at.ADDRESS_BITS)].tolist()


def _text(word: int) -> str:
    start = 2 * (word & at.ADDRESS_MASK)
    low_halves = _HALF_WORDS[start : start + 2 * ((word - at.REFERENCE) >> at.ADDRESS_BITS) : 2]
    return _from_codes(low_halves)


def _texts(words: Words) -> list[str]:
    """Laid end to end, they are one text to cut up."""
    sizes = (words - at.REFERENCE) >> at.ADDRESS_BITS
    ends = sizes.cumsum()
    places = np.repeat((words & at.ADDRESS_MASK) - (ends - sizes), sizes) + np.arange(ends[-1])
    characters = view(1, at.ADDRESS_MASK - 1)[places - 1]  # numpy takes no array at address 0
    whole = _from_codes(characters.astype(np.uint32).data)
    return [whole[start:end] for start, end in pairwise([0, *ends.tolist()])]


def _from_codes(codes: memoryview) -> str:
    return str(codes.tobytes(), "utf-32-le", "surrogatepass")
