"""What programs are made of: components, each with a type and a cost."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

import primitives as builtin
from primitives.primitive import Primitive
from synth.errors import InputError, nearest
from synth.files import LIBRARY, StrPath, read_text, write_text
from synth.lang.data import JSON, DataType, data_types, reachable
from synth.lang.names import Names, is_builtin, names_with, unused_name
from synth.lang.parse import parse_term, scheme_of
from synth.lang.structure import Structural
from synth.lang.terms import Definition, Ref, Skill, Term
from synth.lang.types import RATIO, Type
from synth.library.component import Component, definitions, redirect
from synth.library.declare import as_types, checked_cost, is_hint, primitive
from synth.library.file import MAX_BYTES, read_library, write_library
from synth.library.tiling import Tiling
from synth.library.types import lines_for
from synth.program import Program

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
    def load(source: StrPath, primitives: Iterable[Any] = ()) -> Library:
        """A shipped library by name, or a file, which may use the given primitives and classes."""
        if not isinstance(source, str | PathLike):
            raise InputError(f"a library is given by a name or a path, not {source!r}")
        for each in (primitives := list(primitives)):
            if not isinstance(each, Primitive) and not is_hint(each):
                raise InputError(f"{each!r} is no primitive: put it under @synth.primitive")
        if isinstance(source, str) and source in shipped_names():
            return _shipped(source)
        if re.fullmatch(r"\w*", str(source)) and not Path(source).is_file():
            known = shipped_names()
            hint = nearest(str(source), known) or f"; the shipped ones are {', '.join(known)}"
            raise InputError(f"no library or file is called {str(source)!r}{hint}")
        lines = (line for each in as_types(filter(is_hint, primitives)) for line in lines_for(each))
        given = [each for each in primitives if isinstance(each, Primitive)]
        given += [
            each for each in definitions(line.term for line in lines) if isinstance(each, Primitive)
        ]
        components = read_library(read_text(source, MAX_BYTES), str(source), given)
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
        return Library(learn(self.components, list(programs), max_skills))

    def cost(self, term: Term, type: Type | None = None) -> int:
        """The least that the term costs when built from these components."""
        return self.tiling.cover(term, type).cost

    def with_costs(self, costs: Sequence[int]) -> Library:
        lines = zip(self.components, costs, strict=True)
        return Library(evolve(each, cost=checked_cost(int(cost))) for each, cost in lines)

    def with_types(self, *types: Any) -> Library:
        """With the constructors and fields of the data types within these, and lines for Json.

        Each is a class, a hint such as `Leaf | Node`, or a program's type.
        """
        return _with_types(self, tuple(as_types(types)))

    def with_family(self, name: str) -> Library:
        """With the lines of `primitives/libraries/families/NAME.lib` that it lacks."""
        return self._with_lines(_shipped(f"families/{name}").components)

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
        builtins = {name: each for name, each in other._by_name.items() if is_builtin(each)}
        mine = self._without_namesakes_of(other)._renamed_to_avoid(builtins, other.names)
        other = other._renamed_to_avoid(mine._by_name, mine.names)
        return Library(mine.components + other.components)._with_lines(())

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

    @cached_property
    def data_types(self) -> list[DataType]:
        """Those that its lines mention."""
        return data_types(*dict.fromkeys(each.scheme.type for each in self.components))

    def _with_lines(self, lines: Iterable[Component]) -> Library:
        """Those that it already has keep their costs."""
        held = {(each.term, each.scheme) for each in self.components}
        new = tuple(each for each in lines if (each.term, each.scheme) not in held)
        library = Library(self.components + new) if new else self
        for name, count in Counter(map(str, library.data_types)).most_common(1):
            if count > 1:
                raise InputError(f"two different types are called {name}: rename one")
        return library

    @property
    def _by_name(self) -> dict[str, Definition]:
        return {each.name: each for each in self.definitions}

    def _without_namesakes_of(self, other: Library) -> Library:
        """Less the lines that need a definition which one of the user's primitives would hide."""
        own = [each for each in other.definitions if isinstance(each, Primitive)]
        hiding = {
            each.name: each
            for each in own
            if not is_builtin(each) and not isinstance(each, Structural)
        }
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
    path = _FOLDER / f"{name}.lib"
    return Library(read_library(read_text(path), str(path), slot=f"shipped-{path.stem}"))


@lru_cache(maxsize=64)
def _with_types(library: Library, types: tuple[Type, ...]) -> Library:
    library = library._with_lines(line for type in types for line in lines_for(type))
    for name, type in {"Json": JSON, "Ratio": RATIO}.items():
        if any(type in reachable(each) for each in types):
            library = library.with_family(name)
    return library


def parse(text: str, library: LibraryLike = None) -> Program:
    """Read a program. It may name any builtin, and the library's primitives and skills."""
    if not isinstance(text, str):
        raise InputError(f"parse takes the text of a program, not {text!r}")
    library = Library.of(library)
    term, scheme = parse_term(text, library.names)
    return Program(term, scheme.type, library.cost(term, scheme.type)).in_forms(())
