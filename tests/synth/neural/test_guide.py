from random import Random

import numpy as np
import pytest

import synth
from synth.cli import main
from synth.errors import InputError
from synth.lang.parse import parse_type
from synth.library import Library
from synth.neural import clues, guide, guide_training, weights
from synth.neural.dreams import dreams
from synth.neural.guide_training import train_guide
from synth.spec.specify import specify

LISTS = [[3, 8, 1, 6], [5, 2, 9, 4, 7], [10, 3], [1, 12, 6, 6, 2, 11], [4, 0, 13]]
SORTING = [(xs, sorted(xs)) for xs in LISTS]
DOUBLING = [(xs, [2 * x for x in xs]) for xs in LISTS]


def costs(examples, library=None, steer=None):
    guided = (steer or guide.load())(specify(examples), Library.of(library))
    return {guide.line_of(each).split(" ::")[0]: each.cost for each in guided.components[::-1]}


def test_the_shipped_guide_favours_what_the_examples_suggest():
    sorting, doubling = costs(SORTING), costs(DOUBLING)
    assert sorting["sort"] == 1 < doubling["sort"]
    assert doubling["map"] == 1 < sorting["map"]


def test_no_line_is_excluded_and_unknown_ones_keep_their_cost():
    @synth.primitive("Int -> Int", cost=7)
    def triple(n):
        return 3 * n

    library = Library.of(None) | triple
    guided = guide.load()(specify(SORTING), library)
    assert [each.term for each in guided.components] == [each.term for each in library.components]
    assert guided.components[-1].cost == 7


def test_a_type_that_it_was_not_trained_on_is_left_alone():
    library = Library.of(None)
    assert guide.load()(specify([((1, "a"), "a")]), library) is library


def test_a_guided_search_finds_the_program():
    assert synth.solve(SORTING, guide=guide.load(), timeout=60)([2, 3, 1]) == [1, 2, 3]


def test_clues_ignore_the_order_of_examples_and_take_any_value():
    examples = [((xs, 2), xs[:2]) for xs in LISTS]
    assert np.array_equal(clues.clues(examples), clues.clues(examples[::-1]))
    odd = clues.clues([((abs, synth.Nothing, -(2**61)), [synth.Just(1e308), synth.Just(-1e308)])])
    assert odd.shape == (clues.SIZE,)
    assert np.isfinite(odd).all()


@pytest.fixture
def small(tmp_path):
    (tmp_path / "small.lib").write_text("0 reverse\n0 sort\n0 tail\n0 (++)\n0 nub\n")
    return tmp_path / "small.lib"


def test_a_dream_names_the_lines_that_its_examples_need(small):
    library, type = Library.load(small), parse_type("[Int] -> [Int]")
    found = [dream for seed in range(6) for dream in dreams(library, type, Random(seed))]
    longer = [d for d in found if any(len(ys) > len(xs) for (xs,), ys in d.examples)]
    assert longer
    assert all(library.components[3] in dream.used for dream in longer)


def test_training_lowers_the_loss_and_leaves_one_file(small):
    out = small.with_name("guide.npz")
    losses = train_guide(Library.load(small), out, ["[Int] -> [Int]"], steps=40).losses
    assert losses[-1] < losses[0] / 2
    assert costs(SORTING, small, guide.load(out))["sort"] == 1
    assert set(small.parent.iterdir()) == {small, out}


def test_numpy_runs_the_network_that_was_trained():
    trained = weights.load(guide_training.Guide, guide.SHIPPED["default"])
    type, examples = parse_type("[Int] -> [Int]"), [((xs,), ys) for xs, ys in SORTING]
    seen = guide.inputs_for(trained.kinds, type, examples).astype(np.float32)
    expected = 1 / (1 + np.exp(-np.array(trained.perceptron(seen))))
    assert [*guide.load().chances(type, examples).values()] == pytest.approx(expected, abs=1e-5)


def test_bad_requests_are_explained(small, capsys):
    with pytest.raises(InputError, match="did you mean 'default'"):
        guide.load("defualt")
    command = ["guide", "train", "--library", str(small), "--out", f"{small}.npz", "--steps", "2"]
    assert main([*command, "--type", "[a] -> [a]"]) == 2
    assert "without variables" in capsys.readouterr().err
    assert main([*command, "--type", "Int -> Bool"]) == 2
    assert "no programs" in capsys.readouterr().err
