"""`solve` and `solutions`."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from synth.enumerator.budget import Budget, Stopped
from synth.lang.types import Type
from synth.library import Library, LibraryLike
from synth.program import Program
from synth.ranges import positive, probability
from synth.solver.answers import Answers
from synth.solver.outcome import NotFound
from synth.solver.search import Search
from synth.spec.spec import Spec
from synth.spec.specify import Specification, specify

Guide = Callable[[Spec, Library], Library]


def solve(
    spec: Specification,
    type: str | Type | None = None,
    library: LibraryLike = None,
    timeout: float = 10,
    *,
    forbidden: Iterable[Sequence[Any]] = (),
    unlabelled: Iterable[Any] = (),
    literals: bool = True,
    guide: Guide | None = None,
    seed: int = 0,
    memory: int | None = None,
    effort: int | None = None,
    min_confidence: float | None = None,
) -> Program:
    """The likeliest program that meets `spec`: examples, a Python predicate or MagicHaskeller's.

    `forbidden` holds examples that must be false, and `unlabelled` inputs on which a good answer
    is defined. `literals=False` allows only the library's constants. `guide` rewrites the
    library's costs for this problem. `timeout` is in seconds and `memory` in bytes; `effort`
    counts candidates, and so gives the same result on any machine.

    Raises NotFound if nothing fits, or nothing with a `confidence` of `min_confidence`. With 0, the
    answer is the best fit, however poor.
    """
    options: dict[str, Any] = {
        "literals": literals,
        "seed": seed,
        "memory": memory,
        "effort": effort,
        "min_confidence": min_confidence,
    }
    return search_for(spec, type, library, timeout, forbidden, unlabelled, guide, **options).best()


def solutions(
    spec: Specification,
    type: str | Type | None = None,
    library: LibraryLike = None,
    timeout: float = 10,
    *,
    forbidden: Iterable[Sequence[Any]] = (),
    unlabelled: Iterable[Any] = (),
    literals: bool = True,
    guide: Guide | None = None,
    seed: int = 0,
    memory: int | None = None,
    effort: int | None = None,
    min_confidence: float | None = None,
) -> Answers:
    """The answer of `solve`, then others that differ from it and each other on some input.

    The stream ends when the budget is spent. Time that passes between requests does not count.
    """
    options: dict[str, Any] = {
        "literals": literals,
        "seed": seed,
        "memory": memory,
        "effort": effort,
        "min_confidence": min_confidence,
    }
    return Answers(
        search_for(spec, type, library, timeout, forbidden, unlabelled, guide, **options)
    )


def search_for(
    spec: Specification,
    type: str | Type | None = None,
    library: LibraryLike = None,
    timeout: float = 10,
    forbidden: Iterable[Sequence[Any]] = (),
    unlabelled: Iterable[Any] = (),
    guide: Guide | None = None,
    **options: Any,
) -> Search:
    """The search that `solve` would run, with its arguments checked. `options` go to Search."""
    positive(timeout, name="timeout")
    for name in ("memory", "effort"):
        if options.get(name) is not None:
            positive(options[name], name=name)
    if options.get("min_confidence") is not None:
        probability(options["min_confidence"], name="min_confidence")
    clock = Budget(timeout)
    library = Library.of(library)
    try:
        with clock.enforced():  # reading a predicate runs parts of it
            specified = specify(spec, type, library, forbidden=forbidden, unlabelled=unlabelled)
    except Stopped as stop:
        raise NotFound("timeout", stop.detail) from None
    if guide is not None:
        library = guide(specified, library)
    return Search(specified, library, timeout=clock.remaining(), **options)
