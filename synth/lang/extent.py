"""A bound on terms that are built from definitions, where a short text can name a huge term."""

from functools import lru_cache

from synth.errors import InputError
from synth.lang.terms import App, Lam, Ref, Skill, Term

MAX_PARTS = 50_000
MAX_LEVELS = 200


def check_extent(term: Term) -> None:
    """Refuses a term that is too large or too deep, with the skills in it written out."""
    _extent(term)


def _extent(term: Term) -> tuple[int, int]:
    """Its parts and its levels. Terms share parts, so the walk stops at the limit."""
    parts = levels = 0
    pending = [(term, 0)]
    while pending:
        part, level = pending.pop()
        if isinstance(part, App):
            pending += (part.function, level + 1), (part.argument, level + 1)
        elif isinstance(part, Lam):
            pending.append((part.body, level + 1))
        elif isinstance(part, Ref) and isinstance(part.definition, Skill):
            inner_parts, inner_levels = _skill_extent(part.definition)
            parts, level = parts + inner_parts, level + 1 + inner_levels
        parts, levels = parts + 1, max(levels, level)
        if parts > MAX_PARTS or levels > MAX_LEVELS:
            raise InputError(
                f"written out, this is over the limit of {MAX_LEVELS} levels or {MAX_PARTS:,} parts"
            )
    return parts, levels


@lru_cache(maxsize=4096)
def _skill_extent(skill: Skill) -> tuple[int, int]:
    return _extent(skill.term)
