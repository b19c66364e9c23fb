"""Text as it is escaped or encoded for URLs, HTML, JSON and mail. The bytes between are UTF-8."""

import base64
import html
import json
from collections.abc import Callable
from urllib.parse import quote, quote_plus, unquote, unquote_plus

from primitives.primitive import primitive


def _from_base64(text: str) -> str:
    """Either alphabet, padded or not."""
    return base64.b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True).decode()


SCHEMES: dict[str, tuple[Callable[[str], str], Callable[[str], str]]] = {
    "percent": (lambda text: quote(text, ""), lambda text: unquote(text, errors="strict")),
    "form": (lambda text: quote_plus(text), lambda text: unquote_plus(text, errors="strict")),
    "url": (
        lambda text: quote(text, "/:?#@!$&'()*+,;="),
        lambda text: unquote(text, errors="strict"),
    ),
    "html": (lambda text: html.escape(text), lambda text: html.unescape(text)),
    "xml": (lambda text: html.escape(text, quote=False), lambda text: html.unescape(text)),
    "json": (lambda text: json.dumps(text)[1:-1], lambda text: json.loads(f'"{text}"')),
    "base64": (lambda text: base64.b64encode(text.encode()).decode(), _from_base64),
    "hex": (lambda text: text.encode().hex(), lambda text: bytes.fromhex(text).decode()),
}
"""How each encodes, and how it decodes."""


@primitive("String -> String -> String", name="encodeAs")
def encode_as(scheme: str, text: str) -> str:
    """By a scheme: "percent", "form", "url", "html", "xml", "json", "base64" or "hex"."""
    return SCHEMES[scheme][0](text)


@primitive("String -> String -> String", name="decodeAs")
def decode_as(scheme: str, text: str) -> str:
    """The inverse of `encodeAs`."""
    return SCHEMES[scheme][1](text)
