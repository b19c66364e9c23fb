import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import synth
from synth import InputError, Library
from synth.lang.terms import eta_reduce, expand
from synth.lang.typed import annotate
from synth.learn.abstraction import compress, size
from synth.learn.costs import SEATS

BASE = Library.load("lists")

numbers = st.recursive(
    st.sampled_from(["x", "1", "2", "7", "(length xs)"]),
    lambda n: st.builds("({} {} {})".format, n, st.sampled_from(["+", "*", "`mod`"]), n),
    max_leaves=4,
)
lists = st.recursive(
    st.just("xs"),
    lambda xs: st.one_of(
        st.builds(r"(map (\x -> {}) {})".format, numbers, xs),
        st.builds(r"(filter (\x -> even {}) {})".format, numbers, xs),
        st.builds(r"(foldr (\x xs -> {} : xs) [] {})".format, numbers, xs),
        st.builds("({} {})".format, st.sampled_from(["reverse", "tail", "sort", "take 2"]), xs),
        st.builds("({} ++ {})".format, xs, xs),
    ),
    max_leaves=4,
)
corpora = st.lists(lists.map(r"(\xs -> {}) :: [Int] -> [Int]".format), min_size=2, max_size=8)


def parse_all(texts, library=BASE):
    return [synth.parse(text, library) for text in texts]


def learn(*texts, library=BASE):
    return library.learn(parse_all(texts, library))


def definitions(library):
    return {eta_reduce(expand(skill.term)) for skill in library.skills}


def terms(*texts):
    return {eta_reduce(program.term) for program in parse_all(texts)}


def test_subexpressions_are_closed_over_their_variables():
    whole = r"\n xs -> map (\x -> x * x + n) (drop 2 xs)"
    assert definitions(learn(whole)) == terms(whole, r"\n x -> x * x + n", r"\x -> x * x", "drop 2")


def test_one_skill_for_each_behaviour_and_none_that_is_known():
    assert len(learn(r"\x -> x + x + x", r"\x -> x + (x + x)").skills) == 2
    assert not learn(r"\xs -> head (sort xs)", r"\xs -> reverse (reverse xs)").skills


def test_skills_that_differ_only_at_a_literal_are_both_kept():
    texts = ['replace "cat" "dog"', 'replace "hot" "dog"', "elem 7001", "elem 7002"]
    assert definitions(learn(*texts)) >= terms(*texts)


def test_learning_again_adds_nothing():
    text = r"\xs -> reverse (map (* 3) (tail xs))"
    once = learn(text)
    assert learn(text, library=once).skills == once.skills


def test_what_programs_share_becomes_a_parameter():
    library = learn(*(rf"filter (\x -> x `mod` {k} == 1)" for k in (2, 3, 5)))
    best = next(line for line in library.components if line.skill)
    assert {best.skill.term} == terms(r"\k -> filter (\x -> x `mod` k == 1)")
    assert (str(best.scheme.type), best.cost, best.uses) == ("Int -> [Int] -> [Int]", 1, 3)


def test_a_shared_function_can_be_a_parameter():
    text = r"map (\x -> 1 + ({} x * x) `mod` 7)"
    library = learn(*map(text.format, ("abs", "negate", "succ")))
    assert definitions(library) >= terms("\\f -> " + text.format("f"))


def test_a_parameter_is_never_used_at_two_types():
    texts = [rf"\s -> (length ({f} (words s)), ord (head ({f} s)))" for f in ("sort", "tail")]
    compression = compress(parse_all(texts), 5)
    assert compression.skills
    assert [program("b a") for program in compression.programs] == [(2, 32), (1, 32)]


def test_skills_keep_their_constraints_and_print_either_way():
    library = learn(r"\xs -> reverse (sort xs)")
    program = synth.parse("reverseSort", library)
    assert library.skills[0].scheme.comparable == {"a"}
    assert (str(program), str(program.expanded())) == ("reverseSort", r"\xs -> reverse (sort xs)")


def test_costs_follow_use():
    before = {line.term: line.cost for line in BASE.components}
    library = learn(*(f"rotate {k}" for k in range(4, 20)))
    moved = [line for line in library.components if before.get(line.term, line.cost) != line.cost]
    assert [(line.term.definition.name, line.cost, line.uses) for line in moved] == [
        ("rotate", 1, 16)
    ]


def test_a_number_that_several_programs_need_becomes_a_line():
    library = learn("map (+ 12)", "take (3 * 4)", "filter (< 12)", "map (+ 13)")
    added = [line for line in library.components[len(BASE) :] if not line.skill]
    assert [(line.term.value, line.uses) for line in added] == [(12, 3)]


def test_idle_skills_retire_and_used_ones_stay():
    idle, used = r"\x -> x * x + 7", r"\xs -> reverse (tail (sort xs))"
    library = learn(idle, used)
    for _ in range(4):
        library = learn(*[used] * 30, library=library)
    assert definitions(library) & terms(idle, used) == terms(used)


def skill_costs(library):
    return [line.cost for line in library.components if line.skill]


def test_branching_is_bounded_however_much_is_learned():
    library = BASE
    for k in range(10, 40):
        library = learn(rf"\x -> (x * {k} + {k + 50}) `mod` {k + 100} + x", library=library)
    assert skill_costs(library) == [1] * SEATS + [2] * SEATS + [3] * SEATS + [4] * SEATS


def test_what_one_program_in_many_uses_is_dear():
    common, rare = r"\xs -> reverse (tail (sort xs))", r"\x -> x * x * x"
    assert skill_costs(learn(rare))[0] == 1
    library = learn(rare, *[common] * 99)
    costs = {line.skill.term: line.cost for line in library.components if line.skill}
    assert [costs[term] for text in (common, rare) for term in terms(text)] == [1, 3]


def test_only_programs_can_be_learned():
    with pytest.raises(InputError, match="learn takes programs"):
        BASE.learn(["reverse"])


@settings(max_examples=25)
@given(corpora)
def test_rewriting_with_skills_keeps_type_and_behaviour(texts):
    programs = parse_all(texts)
    for before, after in zip(programs, compress(programs, 10).programs, strict=True):
        annotate(after.term, before.type)
        assert size(after.term) <= size(before.term)
        assert eta_reduce(expand(after.term)) == eta_reduce(before.term)
        for xs in ([], [3], [4, -1, 7, 2]):
            assert after.attempt(xs) == before.attempt(xs)


@settings(max_examples=10)
@given(corpora)
def test_save_then_load_gives_the_same_library(tmp_path_factory, texts):
    library, path = learn(*texts), tmp_path_factory.getbasetemp() / "learned.lib"
    library.save(path)
    loaded = Library.load(path)
    assert loaded == library
    assert [(line.uses, line.weight) for line in loaded.components] == [
        (line.uses, line.weight) for line in library.components
    ]
