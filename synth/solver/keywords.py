"""Reading a test for one letter as a test for the word that it stands in.

`'E' `elem` line` is shorter than `"ERROR" `isPrefixOf` line`. But if any line with an E would do,
it is a coincidence that all those in the examples start with ERROR. So of the tests that fit, the
narrowest is meant: Tenenbaum's size principle.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from primitives import logic, positions, searching
from synth.cost.layouts import LONGEST, spread
from synth.lang.terms import App, Lam, Lit, Ref, Term, apply, spine
from synth.lang.types import CHAR, STRING
from synth.library import Library
from synth.solver.limits import SOURCES
from synth.solver.witness_index import lists
from synth.solver.words import TOKEN, texts_in
from synth.spec.spec import Example

_NARROWEST_FIRST = searching.is_prefix_of, searching.is_suffix_of, searching.is_infix_of
_ELEM, _EQUAL = Ref(searching.elem), Ref(logic.equal)
_ENDS = Ref(positions.head), Ref(positions.last)


def with_keywords(term: Term, examples: Sequence[Example], library: Library) -> Iterator[Term]:
    """The term with one test of a letter replaced, in each way."""
    if tested := _letter_test(term):
        letter, text = tested
        words = [word for word in _recurring(examples) if letter in word and word != letter]
        for test, word in product(_NARROWEST_FIRST, words[:SOURCES]):
            if lists(library, test):
                yield apply(Ref(test), Lit(word, STRING), text)
    elif isinstance(term, Lam):
        yield from map(Lam, with_keywords(term.body, examples, library))
    elif isinstance(term, App):
        function, argument = term.function, term.argument
        yield from (App(each, argument) for each in with_keywords(function, examples, library))
        yield from (App(function, each) for each in with_keywords(argument, examples, library))


def _letter_test(term: Term) -> tuple[str, Term] | None:
    """The letter, and the text that is to hold it, start with it or end with it."""
    head, operands = spine(term)
    for each in (operands, operands[::-1]):
        match each:
            case [Lit(str(letter), type), other] if type == CHAR and letter.isalpha():
                if head == _ELEM:
                    return letter, other
                if head == _EQUAL and isinstance(other, App) and other.function in _ENDS:
                    return letter, other.argument
    return None


def _recurring(examples: Sequence[Example]) -> list[str]:
    """The words that stand in several different texts, commonest first."""
    texts = dict.fromkeys(text for each in spread(examples) for text in texts_in(each.inputs))
    words = Counter(word for text in texts for word in dict.fromkeys(TOKEN.findall(text[:LONGEST])))
    return [word for word, count in words.most_common() if count > 1]
