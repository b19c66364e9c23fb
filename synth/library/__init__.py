"""What programs are made of: components, each with a type and a cost."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

import primitives as builtin
from primitives import SHIPPED
from primitives.inverse import Declaration
from primitives.primitive import Primitive
from primitives.primitive import primitive as declare_primitive
from synth.errors import InputError, nearest
from synth.files import LIBRARY, StrPath, read_text, write_text
from synth.lang.names import Names, names_with, unused_name
from synth.lang.parse import parse_scheme, parse_term, scheme_of
from synth.lang.syntax import is_name
from synth.lang.terms import Definition, Ref, Skill, Term
from synth.lang.types import Type, signature
from synth.library.component import Component, definitions, redirect
from synth.library.file import MAX_BYTES, MAX_COST, read_library, write_library
from synth.library.tiling import Tiling
from synth.program import Program
from synth.ranges import whole

__all__ = ["Component", "Library", "LibraryLike", "parse", "primitive", "shipped_names"]

_FOLDER = Path(builtin.__file__).with_name("libraries")


def _distinct(components: Iterable[Component]) -> tuple[Component, ...]:
    """One line for each term and type: in the place of the first, at the cost of the last."""
    return tuple({(each.term, each.scheme): each for each in components}.values())


@frozen(cache_hash=True, repr=False)
class Library:
    """An immutable set of components. Every change gives a new library."""

    components: tuple[Component, ...] = field(default=(), converter=_distinct)

    @staticmethod
    def load(source: StrPath, primitives: Iterable[Primitive] = ()) -> Library:
        """A shipped library by name, or a file, which may use the given Python primitives."""
        if not isinstance(source, str | PathLike):
            raise InputError(f"a library is given by a name or a path, not {source!r}")
        for each in (primitives := list(primitives)):
            if not isinstance(each, Primitive):
                raise InputError(f"{each!r} is no primitive: put it under @synth.primitive")
        if isinstance(source, str) and source in shipped_names():
            return _shipped(source)
        if re.fullmatch(r"\w*", str(source)) and not Path(source).is_file():
            known = shipped_names()
            hint = nearest(str(source), known) or f"; the shipped ones are {', '.join(known)}"
            raise InputError(f"no library or file is called {str(source)!r}{hint}")
        components = read_library(read_text(source, MAX_BYTES), str(source), primitives)
        if not components:
            raise InputError(f"{source} lists nothing to search")
        return Library(components)

    @staticmethod
    def of(library: LibraryLike) -> Library:
        """What a `library=` argument stands for."""
        if isinstance(library, Library):
            return library
        return Library.load("default" if library is None else library)

    def save(self, path: StrPath) -> None:
        write_text(path, write_library(self.components), LIBRARY)

    def learn(self, programs: Iterable[Program], *, max_skills: int = 40) -> Library:
        """This library with skills taken from `programs`, and its costs refitted to them."""
        from synth.learn.learner import learn

        if isinstance(programs, Program):
            raise InputError("learn takes a list of programs, as in library.learn([program])")
        return learn(self, list(programs), max_skills)

    def cost(self, term: Term, type: Type | None = None) -> int:
        """The least that the term costs when built from these components."""
        return self.tiling.cover(term, type).cost

    def with_costs(self, costs: Sequence[int]) -> Library:
        lines = zip(self.components, costs, strict=True)
        return Library(evolve(each, cost=_checked_cost(int(cost))) for each, cost in lines)

    def __or__(self, other: Library | Component | Primitive) -> Library:
        """Both together. A primitive replaces its namesake on the left; a skill is renamed."""
        if isinstance(other, Primitive):
            other = Component(Ref(other), scheme_of(other), other.cost)
        if isinstance(other, Component):
            other = Library([other])
        if not isinstance(other, Library):
            raise InputError(
                f"cannot add {other!r}: give a Library, or a function under @synth.primitive"
            )
        builtins = {name: each for name, each in other._by_name.items() if each in SHIPPED}
        mine = self._without_namesakes_of(other)._renamed_to_avoid(builtins, other.names)
        other = other._renamed_to_avoid(mine._by_name, mine.names)
        return Library(mine.components + other.components)

    def __len__(self) -> int:
        return len(self.components)

    def __repr__(self) -> str:
        return f"<Library of {len(self)} components, {len(self.skills)} of them skills>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Library, (self.components,)

    @cached_property
    def definitions(self) -> list[Definition]:
        return definitions(each.term for each in self.components)

    @cached_property
    def names(self) -> Names:
        """Every builtin, and this library's own primitives and skills."""
        return names_with(self.definitions)

    @cached_property
    def skills(self) -> tuple[Skill, ...]:
        """Those that are searched."""
        return tuple(each.skill for each in self.components if each.skill)

    @cached_property
    def tiling(self) -> Tiling:
        return Tiling(self.components)

    @property
    def _by_name(self) -> dict[str, Definition]:
        return {each.name: each for each in self.definitions}

    def _without_namesakes_of(self, other: Library) -> Library:
        """Less the lines that need a definition which one of the user's primitives would hide."""
        own = [each for each in other.definitions if isinstance(each, Primitive)]
        hiding = {each.name: each for each in own if each not in SHIPPED}
        hidden = {each for each in self.definitions if hiding.get(each.name, each) != each}
        kept = []
        for each in self.components:
            lost = hidden and hidden.intersection(definitions([each.term]))
            if lost and each.skill:
                name = min(definition.name for definition in lost)
                raise InputError(
                    f"the skill {each.skill.name} needs the library's own {name!r}:"
                    " give yours another name"
                )
            if not lost:
                kept.append(each)
        return Library(kept)

    def _renamed_to_avoid(self, theirs: Mapping[str, Definition], names: Names) -> Library:
        """With an unused name for each skill whose name means something else in `theirs`."""
        taken = {*self.names, *names}
        new: dict[Definition, Term] = {}
        for old in self.definitions:
            new[old] = Ref(old)
            if isinstance(old, Skill):
                skill = evolve(old, term=redirect(old.term, new.__getitem__))
                if theirs.get(skill.name, skill) != skill:
                    skill = evolve(skill, name=unused_name(skill.name, taken))
                    taken.add(skill.name)
                new[old] = Ref(skill)
        return Library(
            evolve(each, term=redirect(each.term, new.__getitem__)) for each in self.components
        )


LibraryLike = Library | StrPath | None


@cache
def shipped_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _FOLDER.glob("*.lib")))


@cache
def _shipped(name: str) -> Library:
    return Library.load(_FOLDER / f"{name}.lib")


def parse(text: str, library: LibraryLike = None) -> Program:
    """Read a program. It may name any builtin, and the library's primitives and skills."""
    if not isinstance(text, str):
        raise InputError(f"parse takes the text of a program, not {text!r}")
    library = Library.of(library)
    term, scheme = parse_term(text, library.names)
    return Program(term, scheme.type, library.cost(term, scheme.type))


def primitive(
    type: str, cost: int = 1, *, name: str | None = None, inverse: Declaration | None = None
) -> Callable[[Callable[..., Any]], Primitive]:
    """Declare a pure function with its Haskell type, such as "Ord a => [a] -> a"."""
    if not isinstance(type, str):
        raise InputError('a primitive needs its type, as in @synth.primitive("String -> String")')
    parameters, _ = signature(parse_scheme(type).type)

    def declare(function: Callable[..., Any]) -> Primitive:
        chosen = name or getattr(function, "__name__", "")
        if not is_name(chosen):
            raise InputError(f"{chosen!r} is no name for a primitive: pass one like name='rot13'")
        if inspect.isfunction(function):
            try:
                inspect.signature(function).bind(*parameters)
            except TypeError:
                raise InputError(
                    f"{chosen} must take {len(parameters)} argument(s) to have the type {type}"
                ) from None
        return declare_primitive(type, _checked_cost(cost), name=chosen, inverse=inverse)(function)

    return declare


def _checked_cost(cost: int) -> int:
    return whole(cost, 1, MAX_COST, name="cost")
