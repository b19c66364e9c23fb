import inspect
import pickle
from itertools import islice

import pytest

from primitives import BUILTINS
from primitives.values import FAIL
from synth.enumerator.probes import sample_inputs
from synth.lang.evaluate import evaluate
from synth.lang.parse import scheme_of
from synth.lang.terms import Ref
from synth.lang.types import CHAR, INT, signature, variables
from synth.lang.unify import substitute
from synth.lang.values import conform


def test_each_takes_one_argument_for_each_arrow():
    for each in BUILTINS:
        parameters, _ = signature(scheme_of(each).type)
        assert len(inspect.signature(each.function).parameters) == len(parameters), each.name


def test_overloads_differ_in_type():
    assert len({(each.name, scheme_of(each)) for each in BUILTINS}) == len(BUILTINS)


def test_they_survive_pickling():
    assert pickle.loads(pickle.dumps(BUILTINS)) == BUILTINS


@pytest.mark.parametrize("element", [INT, CHAR], ids=str)
def test_each_gives_values_of_its_type(element):
    """At Char, lists arrive as `str`."""
    for each in BUILTINS:
        type = scheme_of(each).type
        type = substitute(type, dict.fromkeys(variables(type), element))
        parameters, result = signature(type)
        value = evaluate(Ref(each), type)
        rows = sample_inputs(parameters, 64) if parameters else []
        outputs = (value(*row) for row in rows) if parameters else [value]
        defined = list(islice((output for output in outputs if output is not FAIL), 5))
        # Random input is seldom a numeral, a date or a key.
        parses = each.name in ("read", "atKey") or ".cells." in each.function.__module__
        assert defined or parses, each.name
        for output in defined:
            assert repr(conform(output, result)) == repr(output), each.name
