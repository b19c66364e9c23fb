"""The parts of JSON, URLs, file paths and IP addresses. A part that is missing is a failure."""

import ipaddress
import json
import ntpath
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any
from urllib.parse import parse_qs, urlsplit

from primitives.primitive import primitive

URL_PARTS = ("host", "domain", "site", "suffix", "path", "query", "fragment", "scheme", "port")
PATH_PARTS = ("name", "stem", "extension", "folder")

_Interface = ipaddress.IPv4Interface | ipaddress.IPv6Interface
IP_PARTS: dict[str, Callable[[_Interface], object]] = {
    "address": lambda at: at.ip,
    "exploded": lambda at: at.ip.exploded,
    "number": lambda at: int(at),
    "hex": lambda at: at.packed.hex(),
    "network": lambda at: at.network.network_address,
    "broadcast": lambda at: at.network.broadcast_address,
    "first host": lambda at: at.network[at.network.num_addresses > 2],
    "last host": lambda at: at.network[-1 - (at.network.num_addresses > 2)],
    "netmask": lambda at: at.netmask,
    "prefix": lambda at: at.network.prefixlen,
    "size": lambda at: at.network.num_addresses,
}


@lru_cache(maxsize=256)
def parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str)  # so that 1.50 stays 1.50
    except RecursionError:
        raise ValueError("nested too deeply") from None


@primitive("String -> String -> String", name="jsonField")
def json_field(pointer: str, text: str) -> str:
    """By a JSON Pointer such as "/user/tags/0"; -1 is the last item. Null is empty.

    An array gives its items with ", " between them.
    """
    value = parsed(text)
    for key in pointer.split("/")[1:]:
        if not isinstance(value, list | dict):
            raise KeyError(key)
        name = key.replace("~1", "/").replace("~0", "~")
        value = value[int(key)] if isinstance(value, list) else value[name]
    return ", ".join(map(_scalar, value)) if isinstance(value, list) else _scalar(value)


def _scalar(value: Any) -> str:
    if isinstance(value, list | dict):
        raise ValueError("not a single value")
    return "" if value is None else json.dumps(value) if isinstance(value, bool) else str(value)


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(only_icann=True)


@primitive("String -> String -> String", name="urlPart")
def url_part(part: str, text: str) -> str:
    """In www.bbc.co.uk the domain is bbc.co.uk, the site is bbc and the suffix is co.uk."""
    url = urlsplit(text if re.match(r"[\w+.-]*:?//", text) else f"//{text}")
    if not url.hostname or re.search(r"\s", url.netloc):
        raise ValueError("no host")
    if part in ("domain", "site", "suffix"):
        site, _, suffix = (_suffixes().privatesuffix(url.hostname) or "").partition(".")
        if not site or suffix.isdecimal():
            raise ValueError("no domain")
        return {"domain": f"{site}.{suffix}", "site": site, "suffix": suffix}[part]
    parts = {"host": url.hostname, "port": str(url.port or ""), **url._asdict()}
    return str(parts[part])


@primitive("String -> String -> String", name="urlParameter")
def url_parameter(name: str, text: str) -> str:
    """Its first value, decoded, in a URL or a bare query."""
    query = text.partition("#")[0].split("?", 1)[-1]
    return parse_qs(query, keep_blank_values=True, errors="strict")[name][0]


@primitive("String -> String -> String", name="pathPart")
def path_part(part: str, text: str) -> str:
    """With either kind of slash. The extension has no dot, and is empty if there is none."""
    folder, name = ntpath.split(text.rstrip("/\\"))
    stem, extension = ntpath.splitext(name)
    return {"folder": folder, "name": name, "stem": stem, "extension": extension[1:]}[part]


@primitive("String -> String -> String", name="ipPart")
def ip_part(part: str, text: str) -> str:
    """Of an address of either version, which may have a prefix or a mask, or be a whole number."""
    return str(IP_PARTS[part](ipaddress.ip_interface(int(text) if text.isdecimal() else text)))
