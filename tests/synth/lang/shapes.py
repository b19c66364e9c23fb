"""Classes as users write them."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from enum import Enum
from typing import NamedTuple

import attrs


@dataclass(frozen=True)
class Leaf:
    pass


@dataclass(frozen=True)
class Node:
    left: Tree
    value: int
    right: Tree


Tree = Leaf | Node


@dataclass
class Link:
    item: str
    next: Link | None = None


@attrs.define
class Rose:
    label: int
    children: list[Rose]


class Colour(Enum):
    RED = "r"
    GREEN = "g"


class Pixel(NamedTuple):
    at: tuple[int, int]
    colour: Colour


@dataclass
class Person:
    name: str
    born: date
    tags: frozenset[str]
    scores: dict[str, int]
    nickname: str | None = None
