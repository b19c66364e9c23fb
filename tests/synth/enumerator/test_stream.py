import gc
import itertools
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import synth
from benchmarks import yardstick
from primitives.values import FAIL, Just
from synth.enumerator import context_bank, grammar, stream
from synth.enumerator import head as heads
from synth.enumerator.bank import Bank
from synth.enumerator.budget import Budget
from synth.enumerator.native import operations
from synth.enumerator.probes import sample_inputs
from synth.lang.evaluate import Limits, evaluate
from synth.lang.terms import abstract, mentions
from synth.lang.typed import annotate
from synth.lang.types import BOOL, INT, list_of, signature
from synth.lang.values import freeze

LIBRARIES = Path(yardstick.__file__).with_name("libraries")
PINNED = {
    ("first_order", "String -> String"): [1, 3, 10, 36, 106, 338, 1033, 3193, 9786],
    ("higher_order", "[Int] -> [Int]"): [1, 2, 6, 16, 52, 166, 561, 1920],
    ("polymorphic", "[a] -> [[a]]"): [1, 2, 6, 17, 59, 194],
    ("records", "[(String, [Int])] -> [(Int, String)]"): [1, 3, 8, 15],  # from cost 6
}
# For the reference libraries, cumulative by cost: (found here with seed 0, known to exist).
COUNTS = {
    ("strings", "String -> String"): (
        [2, 3, 7, 18, 36, 104, 236, 648, 1627, 4268, 11303, 29617],
        [2, 3, 7, 18, 36, 104, 236, 648, 1627, 4269, 11308, 29643],
    ),
    ("higher_order", "String -> String"): (
        [2, 3, 9, 30, 80, 259, 792, 2513],
        [2, 3, 9, 30, 80, 259, 789, 2501],
    ),
    ("polymorphic", "[Int] -> [Int]"): (
        [2, 3, 7, 21, 49, 143, 425],
        [2, 3, 7, 21, 49, 143, 422],
    ),
}
QUERIES = [
    ("String -> String", "strings"),
    ("[Int] -> [Int]", "lists"),
    ("[a] -> [a]", "lists"),
    ("(a -> b) -> [a] -> [b]", "lists"),
    ("Int -> String -> Bool", None),
    ("[(Int, Char)] -> Maybe Int", "prelude"),
    ("Double -> Double", None),
    ("[Int -> Int] -> Int -> [Int]", "lists"),
]


@pytest.fixture
def library_of(tmp_path):
    def load(*lines):
        path = tmp_path / "small.lib"
        path.write_text("".join(f"0 {line}\n" for line in lines))
        return synth.Library.load(path)

    return load


def cumulative(type, library, max_cost, seed=0):
    counts = synth.enumerate(type, library, max_cost, seed).counts()
    return list(itertools.accumulate(count for _, count in counts))


def rows_of(programs, cost):
    """The row in its level of each program of one cost, in the stream's order."""
    arguments, result = signature(programs.type)
    level = programs.bank.level(result, cost)
    rows = {abstract(level.term(row), len(arguments)): row for row in range(len(level))}
    listed = itertools.takewhile(lambda program: program.cost <= cost, programs)
    return level, [rows[program.term] for program in listed if program.cost == cost]


@pytest.mark.parametrize(("name", "type"), PINNED)
def test_counts_by_cost(name, type):
    counts = synth.enumerate(type, LIBRARIES / f"{name}.lib", 9).counts()
    pinned = PINNED[name, type]
    assert [count for _, count in itertools.islice(counts, len(pinned))] == pinned


def test_counts_are_those_of_a_plain_enumerator_and_the_inputs_tell_nearly_all_apart():
    programs = synth.enumerate("String -> String", LIBRARIES / "first_order.lib", 6)
    counts, inputs = [count for _, count in programs.counts()], programs.bank.memo.inputs
    texts = [text for (text,) in inputs]
    assert counts == yardstick.count_behaviours(texts, 6)
    more = yardstick.count_behaviours(texts + yardstick.random_inputs(200), 6)
    assert sum(counts) >= 0.99 * sum(more)


def test_within_a_cost_total_programs_that_use_their_arguments_come_first(monkeypatch):
    def rank(program):
        body = program.term.body.body
        is_partial = any(program.attempt(*row) is FAIL for row in programs.bank.memo.inputs)
        return program.cost, is_partial, -mentions(body, 0) - mentions(body, 1)

    stream.forget()
    monkeypatch.setattr(stream, "_LEAST_STEP", 20)  # so that levels come in many parts
    monkeypatch.setattr(context_bank, "_WORK_BETWEEN_ROWS", 0)
    programs = synth.enumerate("(a -> b) -> [a] -> [b]", "lists", 6)
    listed = list(programs)
    ranks = [*map(rank, listed)]
    assert ranks == sorted(ranks)
    assert {each[1:] for each in ranks} >= {(False, -2), (False, 0), (True, -2)}
    assert [str(each) for each in listed[:2]] == [r"\_ _ -> []", r"\f xs -> map f xs"]
    assert list(programs) == listed


@pytest.mark.parametrize(("name", "type"), COUNTS)
def test_counts_on_the_reference_libraries(shared, name, type):
    pinned, existing = COUNTS[name, type]
    library = shared / "libraries" / f"{name}.lib"
    assert cumulative(type, library, len(pinned)) == pinned
    for seed in range(4):
        found = cumulative(type, library, len(existing), seed)
        assert all(mine >= 0.99 * known for mine, known in zip(found, existing, strict=True))


def test_pruning_loses_nothing_that_naive_enumeration_finds(library_of):
    library = library_of("[]", "(:)", "(++)", "reverse", "head", "length", "0", "(+)", "drop")
    shapes = {
        "L": [("xs", ""), ("[]", ""), ("{} : {}", "IL"), ("{} ++ {}", "LL"), ("reverse {}", "L"),
              ("drop {} {}", "IL")],
        "I": [("0", ""), ("head {}", "L"), ("length {}", "L"), ("{} + {}", "II")],
    }  # fmt: skip

    def terms(kind, cost):
        for shape, holes in shapes[kind]:
            for costs in itertools.product(range(1, cost), repeat=len(holes)):
                if sum(costs) == cost - 1:
                    for parts in itertools.product(*map(terms, holes, costs)):
                        yield shape.format(*[f"({part})" for part in parts])

    programs = synth.enumerate("[Int] -> [Int]", library, max_cost=6)
    inputs = programs.bank.memo.inputs

    def behaviour(program):
        return freeze([program.attempt(*row) for row in inputs])

    naive = {}
    for cost in range(1, 7):
        for text in terms("L", cost):
            naive.setdefault(behaviour(synth.parse(f"(\\xs -> {text}) :: [Int] -> [Int]")), cost)
    del naive[behaviour(synth.parse("\\xs -> tail [] ++ xs"))]  # it fails everywhere
    pruned = [(behaviour(program), program.cost) for program in programs]
    assert len(dict(pruned)) == len(pruned)
    assert naive.items() <= set(pruned)
    # What is left needs a list of lists, which the naive grammar lacks.
    assert all(program.cost >= 6 for program in programs if behaviour(program) not in naive)


@given(st.sampled_from(QUERIES), st.integers(0, 150), st.integers(0, 10))
def test_each_term_has_its_type_reads_back_and_runs_as_compiled(query, index, seed):
    programs = synth.enumerate(*query)
    program = programs[index]
    assert annotate(program.term, programs.type).type == programs.type
    assert synth.parse(str(program)) == program
    level, rows = rows_of(programs, program.cost)
    row = rows[index - sum(each.cost < program.cost for each in programs[:index])]
    inputs = sample_inputs(programs.bank.memo.types, 12, seed)
    reference = evaluate(program.term, program.type, Limits(programs.bank.memo.max_length))
    assert level.values([row]) == [[reference(*each) for each in programs.bank.memo.inputs]]
    expected = programs.bank.hashes(level.type, [reference(*each) for each in inputs])
    assert level.hashes(level.columns.on(inputs), [row]).tolist() == [expected.tolist()]


@pytest.mark.parametrize("type", ["[Int] -> [Int]", "[Int] -> Int -> [Int]"])
def test_nested_lambdas_read_back_as_they_ran(library_of, type):
    programs = synth.enumerate(type, library_of("map", "foldr", "(-)", "(:)"), max_cost=10)
    dearest = [program for program in programs if program.cost == 10]
    (level, rows), memo = rows_of(programs, 10), programs.bank.memo
    nested = [row for row, program in enumerate(dearest) if str(program).count("\\") > 2]
    assert len(nested) > 30
    sample = nested[:: len(nested) // 30]
    for row, values in zip(sample, level.values([rows[k] for k in sample]), strict=True):
        reference = evaluate(dearest[row].term, programs.type, Limits(memo.max_length))
        for value, arguments in zip(values, memo.inputs, strict=True):
            if len(repr(arguments)) < 30:  # on longer ones, three loops may run out of steps
                assert value == reference(*arguments)


def assert_runs_as_compiled(programs):
    bank, levels = programs.bank, [rows_of(programs, cost) for cost, _ in programs.counts()]
    rows = [values for level, rows in levels for values in level.values(rows)]
    assert len(rows) > 1
    for program, row in zip(programs, rows, strict=True):
        assert [program.attempt(*each) for each in bank.memo.inputs] == row


@pytest.mark.parametrize(
    "skill",
    [
        r"\f xs -> f (head xs) + 1",
        r"\f xs -> (if null xs then f else succ) (head xs) + 1",
        r"\f xs -> sum (map (\g -> g (head xs)) [f, \n -> f (n + 1)])",
    ],
)
def test_a_skill_fails_only_where_a_failure_is_used(library_of, skill):
    library = library_of(f"({skill}) :: (Int -> Int) -> [Int] -> Int", "1")
    programs = synth.enumerate("[Int] -> Int", library, max_cost=5)
    assert_runs_as_compiled(programs)
    assert any(program.attempt([]) == 2 for program in programs)


@pytest.mark.parametrize(
    "type", ["[Int -> Int] -> Int -> [Int]", "(Int -> [Int -> Int]) -> [Int] -> [Int]"]
)
def test_no_function_in_data_outlives_the_call_that_made_it(library_of, type):
    library = library_of("map", "1", r"\xs -> map (\n m -> n + m) xs :: [Int -> Int]")
    library |= synth.primitive("[a] -> [a]", name="backwards")(lambda xs: xs[::-1])
    library |= synth.primitive("Int -> [Int -> Int]", name="adders")(lambda n: [n.__add__])
    assert_runs_as_compiled(synth.enumerate(type, library, max_cost=6))


def test_a_python_primitive_may_hand_a_function_to_its_argument():
    declare = synth.primitive("((Int -> Int) -> Int) -> Int", name="withDouble")
    library = synth.Library() | declare(lambda use: use(lambda n: 2 * n))
    programs = synth.enumerate("Int -> Int", library, max_cost=4)
    assert_runs_as_compiled(programs)
    assert [program(1) for program in programs] == [1, 2, 4]


def test_programs_outlive_the_caches_of_their_heads(library_of):
    programs = synth.enumerate(
        "[Double] -> [Double]", library_of("map", "negate :: Double -> Double")
    )[:2]
    context_bank._variable.cache_clear()
    context_bank._variables.cache_clear()
    gc.collect()
    assert programs[1]([1.5]) == [-1.5]


def test_an_interrupt_leaves_the_shared_grammar_whole(library_of, monkeypatch):
    programs = synth.enumerate("Int -> Int", library_of("7", "8", "9"))
    instances, calls = grammar.Grammar.instances, itertools.count()

    def interrupted(*arguments):
        if next(calls) == 1:
            raise KeyboardInterrupt
        return instances(*arguments)

    monkeypatch.setattr(grammar.Grammar, "instances", interrupted)
    with pytest.raises(KeyboardInterrupt):
        list(programs)
    assert [program(0) for program in programs] == [0, 7, 8, 9]


def test_a_lambda_reaches_every_variable_around_it(library_of):
    programs = synth.enumerate("[Int] -> [[Int]]", library_of("map", "(-)"), max_cost=7)
    results = [program([1, 5]) for program in programs]
    for outer, inner in itertools.product((1, -1), repeat=2):
        table = [[outer * x + inner * y for y in (1, 5)] for x in (1, 5)]
        assert (table in results) == (outer != inner)


def test_lambda_bodies_are_shared_among_scopes():
    stream.forget()
    programs = synth.enumerate("[(Int, Char)] -> String", "prelude", max_cost=7)
    assert sum(count for _, count in programs.counts()) == 471
    assert programs.bank.memo.levels < 500


def test_a_large_level_starts_with_rows_that_need_no_new_level_and_loses_none(monkeypatch):
    def bank_after(programs):
        stream.forget()
        found = synth.enumerate("Int -> [Int] -> [Bool]", "lists")
        assert found[programs].cost == 7
        return found.bank, found.bank.tried

    monkeypatch.setattr(stream, "_LEAST_STEP", 20)
    hurried, soon = bank_after(450)
    monkeypatch.setattr(context_bank, "_ROWS_TO_HURRY", 10**9)
    plain, late = bank_after(450)
    assert soon < late
    plain.budget = Budget()
    expected = sorted(plain.level(list_of(BOOL), 7).fingerprints)
    monkeypatch.undo()
    hurried.budget = Budget()
    assert sorted(hurried.level(list_of(BOOL), 7).fingerprints) == expected


@pytest.mark.parametrize("head", ["map", "foldr", "zipWith", "imap", "all", "sortOn"])
def test_keying_a_call_by_the_length_of_its_list_changes_no_row(library_of, monkeypatch, head):
    def fingerprints():
        heads._operation.cache_clear()
        grammar.grammar_for.cache_clear()
        grammar._shared_grammar.cache_clear()
        library = library_of(head, "tail", "reverse", "(:)", "1", "even", "(+)", "sum", "iF")
        bank = Bank(library, arguments, inputs, [INT])
        return [bank.level(type, 8).fingerprints.tolist() for type in (INT, *arguments)]

    arguments = list_of(INT), list_of(BOOL)
    inputs = sample_inputs(arguments, 8)
    found = fingerprints()
    assert all(found)
    monkeypatch.setattr(operations, "_item_lists", lambda scheme: [])
    assert fingerprints() == found
    heads._operation.cache_clear()


def test_a_stream_is_cheapest_first_sliceable_and_the_same_for_a_seed():
    first = synth.enumerate("String -> Int", "strings")[:1000]
    assert [each.cost for each in first] == sorted(each.cost for each in first)
    stream.forget()
    gc.collect()  # programs outlive their stream
    again = synth.enumerate("String -> Int", "strings")
    assert again[999] == first[999]
    assert again[10:1000:7] == first[10::7]
    assert list(itertools.islice(again, 50)) == first[:50]


def test_queries_share_the_memo():
    stream.forget()
    strings = synth.enumerate("String -> String", "strings", max_cost=5)
    list(strings)
    tried = strings.bank.tried
    other = synth.enumerate("String -> String", "strings", max_cost=4)
    assert other[-1].cost == 4
    assert other.bank is strings.bank
    assert strings.bank.tried == tried


def test_threads_may_share_a_stream():
    stream.forget()
    programs, results = synth.enumerate("[Int] -> Int", "lists", max_cost=6), []
    threads = [threading.Thread(target=lambda: results.append(list(programs))) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [list(programs)] * 3


def test_a_finite_stream_ends(library_of):
    programs = synth.enumerate("Bool -> Bool -> Bool")
    pairs = list(itertools.product((False, True), repeat=2))
    tables = [tuple(program.attempt(*pair) for pair in pairs) for program in programs]
    assert len({table for table in tables if FAIL not in table}) == 16
    assert programs.ending == "exhausted"
    programs = synth.enumerate("String -> String", library_of("reverse", "length"))
    assert [each("ab") for each in programs] == ["ab", "ba"]
    assert programs.ending == "exhausted"


def test_inputs_that_differ_only_in_opaque_values_count_as_one():
    def inputs(type):
        return [row[-1] for row in synth.enumerate(type, "lists").bank.memo.inputs]

    ordered, opaque = inputs("Ord a => [a] -> [a]"), inputs("[a] -> [a]")
    assert sorted(map(len, opaque)) == sorted({*map(len, ordered)})
    assert all(len({*each}) == len(each) for each in opaque)
    assert len(ordered) == len(inputs("(a -> Bool) -> [a] -> [a]")) == stream.TEST_INPUTS
    assert len(inputs("(a -> b) -> [a] -> [b]")) <= len(opaque)


def test_a_type_variable_is_opaque_unless_constrained():
    assert [each(1, 2) for each in synth.enumerate("a -> a -> a", "prelude")] == [1, 2]
    assert str(synth.enumerate("Ord a => a -> a -> a", "prelude")[2]) == r"\x y -> max x y"


@pytest.mark.parametrize(
    ("type", "count"),
    [
        ("a -> b", 0),
        ("[a] -> Int -> b", 0),
        ("a -> a", 1),
        ("a -> [b]", 1),
        ("Either a b -> Either b a", 1),
        ("(a -> b) -> Maybe a -> Maybe b", 2),
        ("a -> Maybe a", 2),
        ("(a, b) -> (b, a)", 1),
        ("Bool -> a -> a -> a", 4),
        ("(b -> c) -> (a -> b) -> a -> c", 1),
        ("(a -> a -> b) -> a -> a -> b", 4),
        ("(a -> Bool) -> a -> Bool", 4),
    ],
)
def test_a_polymorphic_type_with_few_functions_is_exhausted(type, count):
    programs = synth.enumerate(type)
    inputs = programs.bank.memo.inputs
    total = [each for each in programs if all(each.attempt(*row) is not FAIL for row in inputs)]
    assert len(total) == count
    assert programs.ending == "exhausted"


@pytest.mark.parametrize(
    "type", ["(a -> a) -> a -> a", "[a] -> a", "Int -> a -> a -> a", "Ord a => a -> a -> Bool"]
)
def test_other_polymorphic_types_are_not_cut_short(type):
    assert len(synth.enumerate(type, "prelude")[:6]) == 6


def test_a_type_with_only_partial_functions_has_them():
    assert synth.enumerate("Maybe a -> a", "prelude")[0](Just(7)) == 7


def test_a_stream_ends_before_its_programs_are_too_deep_to_read(library_of):
    programs = synth.enumerate("Int -> Int", library_of("succ :: Int -> Int"))
    *_, last = programs
    assert programs.ending == "too_deep"
    assert synth.parse(str(last))(0) == last.cost - 1 > 90


def test_a_stream_that_finds_nothing_new_gives_up(monkeypatch, library_of):
    monkeypatch.setattr(stream, "BARREN_WORK", 20_000)
    programs = synth.enumerate("Int -> Int", library_of("[]", "(:)", "head"))
    assert len(list(programs)) == 1
    assert programs.ending == "barren"


def test_the_memory_budget_stops_a_stream_that_can_then_go_on():
    stream.forget()
    with pytest.raises(synth.Stopped, match="memory budget of 1 MB"):
        list(synth.enumerate("String -> String", "strings", max_cost=8, memory=2**20))
    resumed = cumulative("String -> String", "strings", 7)
    stream.forget()
    assert resumed == cumulative("String -> String", "strings", 7)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("Strng -> Int",), "did you mean 'String'"),
        (("Int ->",), "column"),
        ((int,), "type must be text"),
        (("Int", None, -1), "max_cost"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(synth.InputError, match=message):
        synth.enumerate(*arguments)


def test_every_combination_of_truth_values_is_a_test_input():
    inputs = synth.enumerate("Bool -> Bool -> Int -> Bool -> Bool -> Bool -> Int").bank.memo.inputs
    assert len({(*row[:2], *row[3:]) for row in inputs}) == 32


@pytest.mark.parametrize(
    "type", ["((Int -> Int) -> Int -> Int) -> Int", "(((Int -> Int) -> Int) -> Int) -> Int"]
)
def test_inputs_that_take_functions_run_as_the_reference_does(library_of, type):
    programs = synth.enumerate(type, library_of("0 :: Int", "succ :: Int -> Int"), max_cost=4)
    dearest = [program for program in programs if program.cost == 4]
    level, rows = rows_of(programs, 4)
    assert len(dearest) > 2
    inputs = programs.bank.memo.inputs
    expected = [[evaluate(each.term, each.type)(*row) for row in inputs] for each in dearest]
    assert level.values(rows) == expected
