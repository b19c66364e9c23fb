"""A column of a user's second table as a function of another column, for programs to call."""

from collections.abc import Mapping

from attrs import frozen

from primitives.primitive import Primitive
from synth.errors import InputError
from synth.lang.names import names_with
from synth.lang.parse import parse_term, parse_type
from synth.lang.show import show_term
from synth.lang.terms import Lit, Ref, Term, constants_in, expand
from synth.library.component import redirect

MOST_EXPORTED = 100
"""Entries of a mapping. An export spells each one out."""


@frozen(eq=False)
class _Entries:
    entries: Mapping[str, str]

    def __call__(self, key: str) -> str:
        return self.entries[key.strip()]


def mapping(name: str, entries: Mapping[str, str]) -> Primitive:
    """It fails on a key that it lacks. Spaces around a key do not count."""
    return Primitive(name, "String -> String", _Entries(entries))


def mappings_in(term: Term) -> dict[str, Mapping[str, str]]:
    """The entries of each, by its name."""
    return {
        each.definition.name: each.definition.function.entries
        for each in constants_in(term)
        if isinstance(each, Ref)
        and isinstance(each.definition, Primitive)
        and isinstance(each.definition.function, _Entries)
    }


def spelled_out(term: Term) -> Term:
    """With each mapping as a `lookup` in a list of pairs."""
    string, lookups = parse_type("String"), {}
    for name, entries in mappings_in(term).items():
        if len(entries) > MOST_EXPORTED:
            raise InputError(
                f"{name} has {len(entries):,} entries, and an export holds {MOST_EXPORTED}:"
                " join the two tables, or use the saved rule"
            )
        pairs = (
            ", ".join(show_term(Lit(text, string)) for text in pair) for pair in entries.items()
        )
        listed = ", ".join(f"({pair})" for pair in pairs)
        text = f"\\s -> fromJust (lookup (strip s) [{listed}])"
        lookups[name] = parse_term(text, names_with(()), parse_type("String -> String"))[0]
    if not lookups:
        return term
    return expand(redirect(term, lambda each: lookups.get(each.name) or Ref(each)))
