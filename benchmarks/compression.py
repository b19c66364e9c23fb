"""python -m benchmarks.compression: typed abstraction against stitch_core (pip install it).

Both get the same solutions of the list tasks. A size is a count of leaves.
"""

import re
import time
from argparse import ArgumentParser

import synth
from benchmarks.learning import list_tasks, small_library
from synth.batch.rounds import Batch
from synth.batch.workers import Workers
from synth.lang.terms import App, Lam, Term, Var, eta_reduce, expand, spine
from synth.lang.typed import annotate
from synth.learn.abstraction import compress, size
from synth.library import Library

MAX_ARITY = 3


def expression(term: Term, symbols: dict[Term, str]) -> str:
    match term:
        case Var(index):
            return f"${index}"
        case Lam(body):
            return f"(lam {expression(body, symbols)})"
        case App():
            head, arguments = spine(term)
            return f"({' '.join(expression(part, symbols) for part in (head, *arguments))})"
    return symbols.setdefault(term, f"s{len(symbols)}")


def leaves(expressions: list[str]) -> int:
    return sum(word != "lam" for each in expressions for word in re.findall(r"[^\s()]+", each))


def compare(programs: list[synth.Program], count: int) -> None:
    import stitch_core

    start = time.process_time()
    ours = compress(programs, count, MAX_ARITY)
    seconds = time.process_time() - start
    for before, after in zip(programs, ours.programs, strict=True):
        annotate(after.term, before.type)  # raises if it, or a use of a skill, is ill typed
        assert eta_reduce(expand(after.term)) == eta_reduce(expand(before.term))
    symbols: dict[Term, str] = {}
    corpus = [expression(eta_reduce(each.term), symbols) for each in programs]
    theirs = stitch_core.compress(corpus, len(ours.skills), MAX_ARITY)
    ratio = leaves(corpus) / sum(size(each.term) for each in ours.programs)
    rival = leaves(corpus) / leaves(theirs.rewritten)
    print(
        f"  {len(ours.skills)} abstractions in {seconds:.2f} CPU s: {ratio:.3f} times shorter;"
        f" stitch_core {rival:.3f} with {len(theirs.abstractions)}; {ratio / rival:.1%}"
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="take every Nth task")
    parser.add_argument("--timeout", type=float, default=0.5)
    options = parser.parse_args()
    for name, library in (("small", small_library()), ("default", Library.load("default"))):
        with Workers() as workers:
            batch = Batch(list_tasks()[:: options.every], library, workers, options.timeout)
            list(batch.round(1, library))
        programs = batch.solutions()
        print(f"{name}: {len(programs)} programs")
        for count in (1, 5, 10, 20):
            compare(programs, count)


if __name__ == "__main__":
    main()
