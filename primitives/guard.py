"""The check that keeps one call from building more than memory holds."""

MAX_SIZE = 4_000_000


def bounded(size: int) -> int:
    if size > MAX_SIZE:
        raise OverflowError("the result would be too large")
    return size
