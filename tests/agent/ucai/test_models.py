import subprocess
import sys
from math import inf, log2
from random import Random

import numpy as np
import pytest

from agent.ucai.catalogue import catalogue_of, default_library
from agent.ucai.evidence import Evidence
from agent.ucai.memory import Memory
from agent.ucai.mixture import Mixture
from agent.ucai.plan import Planner
from agent.ucai.sift import FAILURE, groupings, scratch, sift
from agent.ucai.table import Table, bits_of, prior
from primitives.values import FAIL
from synth.library import Library
from synth.library.file import read_library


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
    rows, values, numbers = evidence.rows(base), evidence.values(shelf), np.array(symbols)
    sift(bits, start, 500.0, rows, values, numbers, 2, noisy, 10**6, *scratch(numbers))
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


def test_while_no_model_fits_the_plain_effect_of_an_action_has_a_say():
    catalogue = catalogue_of(Library(read_library("0 (`mod` 2)", "tiny")), 3, 3)
    random, evidence, memory = Random(0), Evidence(), Memory(0, (), (0,), ())
    mixture = Mixture(catalogue, evidence, 3)
    for _ in range(120):
        action, sight = random.randrange(3), int(random.random() < 0.2)
        evidence.add(memory, action)
        mixture.observe(sight)
        memory = memory.after(action, sight, 0)
    assert mixture.leader.noisy
    assert ["action", "o1"] in [[*map(str, table.keys)] for _, table in mixture.leading()]


@pytest.mark.parametrize(("name", "length"), [("nub actions", 24), ("sum actions", 300)])
def test_a_plan_drops_only_the_history_that_no_key_reads(catalogue, name, length):
    shelves = (catalogue.shelf(cost, steps=20) for cost in (2, 3))
    key = next(key for shelf in shelves for key in shelf if str(key) == name)
    memory = Memory(300, (1, 2) * 150, (), ())
    assert len(Planner(3, [0], 0.5, min)._abridged(memory, [key]).actions) == length


def test_a_compiled_loop_refuses_an_array_that_it_would_misread():
    with pytest.raises(ValueError, match="contiguous"):
        groupings(np.zeros((2, 4), np.uint32)[:, ::2])


def test_where_contending_tables_disagree_a_plan_hopes_for_the_better_reward(history):
    evidence, memories, _ = history
    blind, paying, barren = (Table((), False, 2) for _ in range(3))
    for table, symbol in (blind, 0), (paying, 1), (barren, 0):
        table.catch_up(evidence, [symbol])
    planner = Planner(1, [0, 1], 0, lambda *_: 0)
    even, uneven = (((1, barren), (weight, paying)) for weight in (1, 1 / 4))
    assert planner.values(memories[0][0], ((1, blind),), even) == [1]
    assert planner.values(memories[0][0], ((1, blind),), uneven) == pytest.approx([1 / 5])
