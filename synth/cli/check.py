"""`synth check`: does the user's own program meet a specification?"""

import json
from argparse import ArgumentParser, Namespace

from primitives.values import FAIL
from synth.cli.options import library_from
from synth.cli.specs import EXAMPLES, add_spec_options, spec_from
from synth.cli.sygus import checked, problem_from
from synth.errors import InputError
from synth.lang.parse import parse_term
from synth.lang.show import show_value
from synth.lang.types import signature
from synth.library import Library, parse
from synth.program import Program
from synth.spec.spec import Example, Spec


def configure(parser: ArgumentParser) -> None:
    parser.epilog = EXAMPLES.format(command="synth check PROGRAM")
    parser.add_argument(
        "program",
        metavar="PROGRAM",
        help="such as 'reverse . drop 1'; for a SyGuS file, a (define-fun ...) or a file with one",
    )
    add_spec_options(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: Namespace) -> int:
    faults: list[str] = []
    problem = problem_from(options)
    if problem is None:
        library = library_from(options)
        spec = spec_from(options, library)
        program = _at_type(options.program, spec, spec.extend(library))
    else:
        spec, (program, faults) = problem.spec, checked(problem, options.program)
    misses = spec.misses(program)
    faults += [_miss(spec, program, example) for example in misses]
    if not spec.satisfies_predicate(program):
        faults.append("the predicate is false")
    if options.json:
        numbers = [example.number for example in misses]
        print(json.dumps({"passed": not faults, "misses": numbers, "faults": faults}))
    else:
        print("\n".join([*faults, "failed" if faults else "passed"]))
    return 1 if faults else 0


def _at_type(text: str, spec: Spec, library: Library) -> Program:
    try:
        term, _ = parse_term(text, library.names, spec.type)
    except InputError:
        own = str(parse(text, library).type)  # raises if the fault is the program's alone
        wanted = str(spec.type)
        problem = f"the program has type {own}, but the specification {wanted}"
        hint = (
            "; if its dicts are maps, give --type" if "Map" in own and "Map" not in wanted else ""
        )
        raise InputError(problem + hint) from None
    return Program(term, spec.type, library.cost(term, spec.type))


def _miss(spec: Spec, program: Program, example: Example) -> str:
    value = program.run(*example.inputs)
    got = "is undefined" if value is FAIL else f"gives {show_value(value, signature(spec.type)[1])}"
    return f"example {example.number}: {spec.show(example)}, but the program {got}"
