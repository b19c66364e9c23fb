"""A bound on terms that are built from definitions, where a short text can name a huge term."""

from synth.errors import InputError
from synth.lang.terms import App, Lam, Ref, Skill, Term

MAX_PARTS = 50_000
MAX_LEVELS = 200


def check_extent(term: Term) -> None:
    """Refuses a term that is too large or too deep, with the skills in it written out."""
    pending = [(term, 0)]
    for _ in range(MAX_PARTS):
        part, level = pending.pop()
        if level > MAX_LEVELS:
            break
        match part:
            case App(function, argument):
                pending += (function, level + 1), (argument, level + 1)
            case Lam(body) | Ref(Skill(term=body)):
                pending.append((body, level + 1))
        if not pending:
            return
    raise InputError(
        f"written out, this is over the limit of {MAX_LEVELS} levels or {MAX_PARTS:,} parts"
    )
