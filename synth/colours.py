"""Syntax colouring as data, so that neither the terminal nor the page has to read markup."""

from functools import cache
from itertools import groupby

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Number, Operator, String

_CLASSES = {
    Comment: "comment",
    Keyword: "keyword",
    Number: "number",
    Operator: "operator",
    String: "string",
}

_lexer = cache(get_lexer_by_name)


def coloured(code: str, language: str) -> list[tuple[str, str]]:
    """Runs of (class, text) that join up to the code."""
    tokens = [
        (next((_CLASSES[each] for each in kind.split() if each in _CLASSES), ""), text)
        for _, kind, text in _lexer(language).get_tokens_unprocessed(code)
    ]
    runs = groupby(tokens, lambda token: token[0])
    return [(name, "".join(text for _, text in run)) for name, run in runs]
