import subprocess
import sys
from math import inf, log2
from random import Random

import numpy as np
import pytest

from agent.ucai.catalogue import catalogue_of, default_library
from agent.ucai.evidence import Evidence
from agent.ucai.memory import Memory
from agent.ucai.sift import FAILURE, groupings, sift
from agent.ucai.table import Table, bits_of, prior
from primitives.values import FAIL


@pytest.fixture(scope="module")
def catalogue():
    return catalogue_of(default_library(), 3, 3)


@pytest.fixture(scope="module")
def history():
    """Two episodes at random, and after each cycle whether the action repeated the observation."""
    random, evidence, memories, symbols = Random(1), Evidence(), [], []
    for length in (14, 16):
        memory = Memory(0, (), (0,), ())
        for _ in range(length):
            action = random.randrange(3)
            evidence.add(memory, action)
            memories.append((memory, action))
            symbols.append(int(action == memory.observations[0]))
            memory = memory.after(action, random.randrange(3), symbols[-1])
    return evidence, memories, symbols


def test_the_evidence_gives_back_each_situation(history):
    evidence, memories, _ = history
    assert [*map(evidence.situation, range(30))] == [m.arguments(a) for m, a in memories]


def test_the_compiled_path_and_the_evaluator_group_the_history_alike(catalogue, history):
    evidence, shelf = history[0], catalogue.shelf(4, steps=20)
    compiled = evidence.values(shelf)[::5, :30]
    for words, index in zip(compiled.tolist(), range(0, len(shelf), 5), strict=True):
        values = [shelf[index].value(evidence.situation(cycle)) for cycle in range(30)]
        assert [*map(words.index, words)] == [*map(values.index, values)]
        assert [word == FAILURE for word in words] == [value is FAIL for value in values]


def test_a_key_sees_nothing_beyond_its_reach(catalogue, history):
    shelf = catalogue.shelf(4, steps=20)
    for key in (shelf[index] for index in range(len(shelf))):
        for memory, action in history[1][::7]:
            near = memory.within(key.reach)
            assert key.value(near.arguments(action)) == key.value(memory.arguments(action))


@pytest.mark.parametrize("noisy", [False, True])
def test_the_sieve_and_the_tables_agree_on_every_weight(catalogue, history, noisy):
    evidence, _, symbols = history
    shelf, base = catalogue.shelf(3, steps=20), (catalogue.roots[0],)
    start = bits_of(prior(base, noisy) * shelf.weight)
    bits = np.full(len(shelf), start)
    rows, values = evidence.rows(base), evidence.values(shelf)
    sift(bits, start, 500.0, rows, values, np.array(symbols), 2, noisy, 10**6)
    tables = [Table((*base, shelf[index]), noisy, 2) for index in range(len(shelf))]
    for table in tables:
        table.catch_up(evidence, symbols)
        if not (noisy or table.refuted):
            assert bits_of(table.weight) == pytest.approx(table.bits)
    common = log2(2 * 1) + log2(2 * 2)
    assert (bits + common).tolist() == pytest.approx([table.bits for table in tables])
    assert (inf in bits) != noisy
    assert "action == o1" in str(tables[bits.argmin()].keys[1])


def test_keys_that_differ_only_in_name_are_merged():
    values = np.array([[1, 2, 1], [7, 0, 7], [1, 1, 2], [1, FAILURE, 1]], np.uint32)
    digests, groups = groupings(values).T.tolist()
    assert [*map(digests.index, digests)] == [0, 0, 2, 3]
    assert groups == [2] * 4


def test_a_life_runs_on_the_engines_cache_without_importing_numba():
    script = "import sys, agent.ucai as u; u.play('maze', 6); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
