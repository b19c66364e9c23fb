"""Making a skill of a closed term: its type and its name."""

from collections.abc import Container, Sequence

from synth.lang.names import unused_name
from synth.lang.parse import scheme_of
from synth.lang.terms import Ref, Skill, Term, constants_in, eta_reduce
from synth.lang.typed import annotate
from synth.lang.types import Scheme, TVar, Type, signature, variables
from synth.lang.unify import match, name_unknowns, substitute

_WORDS_IN_A_NAME = 3
_OPERATORS = {
    "+": "add", "-": "sub", "*": "mul", "/": "over", "==": "eq", "/=": "neq", "<": "less",
    "<=": "leq", ">": "more", ">=": "geq", "++": "append", ":": "cons", "!!": "at", "&&": "and",
    "||": "or", ",": "pair", "iF": "if",
}  # fmt: skip


def make_skill(term: Term, taken: Container[str], uses: Sequence[Type] = ()) -> Skill:
    """`uses` are the types at which it was seen."""
    term = eta_reduce(term)
    return Skill(unused_name(_stem(term), taken), term, _narrowed(_most_general(term), uses))


def _most_general(term: Term) -> Scheme:
    typed = annotate(term)
    compared: set[str] = set()
    for node in typed.walk():
        if isinstance(node.term, Ref) and (scheme := scheme_of(node.term.definition)).comparable:
            bindings = match(scheme.type, node.type) or {}
            compared.update(*(variables(bindings[name]) for name in scheme.comparable))
    names = name_unknowns([typed.type])
    comparable = frozenset(str(names[name]) for name in compared if name in names)
    return Scheme(substitute(typed.type, names), comparable)


def _narrowed(scheme: Scheme, uses: Sequence[Type]) -> Scheme:
    """Fixes, where all uses agree, the variables that multiply a search.

    One that the result leaves open must be guessed; a result that is one fits every goal.
    """
    result = signature(scheme.type)[1]
    harmless = () if isinstance(result, TVar) else variables(result)
    seen = [bindings for use in uses if (bindings := match(scheme.type, use)) is not None]
    fixed = {}
    for name in set(variables(scheme.type)) - set(harmless):
        types = {bindings[name] for bindings in seen}
        if len(types) == 1 and not variables(only := types.pop()):
            fixed[name] = only
    return Scheme(substitute(scheme.type, fixed), scheme.comparable.difference(fixed))


def _stem(term: Term) -> str:
    """After the first functions that it calls, as in `reverseDrop`."""
    names = [part.definition.name for part in constants_in(term) if isinstance(part, Ref)]
    spelt = dict.fromkeys(_OPERATORS.get(name, name) for name in names)
    words = [word for word in spelt if word.isidentifier()][:_WORDS_IN_A_NAME]
    first, *rest = words if len(words) > 1 else ["my", *(words or ["skill"])]
    return first[0].lower() + first[1:] + "".join(word[0].upper() + word[1:] for word in rest)
