"""Finding the rules and witnesses that a package's files declare, so that no list names them."""

import pkgutil
from importlib import import_module
from types import ModuleType
from typing import Protocol, TypeVar

from synth.cost.model import SWITCHED_OFF


class _Named(Protocol):
    @property
    def name(self) -> str: ...


_Kind = TypeVar("_Kind", bound=_Named)


def declared_in(package: ModuleType, kind: type[_Kind]) -> list[_Kind]:
    """In the order of their files' names, less those that are switched off."""
    modules = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    members = (member for each in modules for member in vars(import_module(each.name)).values())
    found = {member.name: member for member in members if isinstance(member, kind)}
    return [member for name, member in found.items() if name not in SWITCHED_OFF]
