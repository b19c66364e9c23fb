import numpy as np
import pytest

from synth.errors import InputError
from synth.neural import fit, monomials
from synth.neural.problems import reference_problems, train_refiner, varied_problems
from synth.neural.regression import Underdetermined


@pytest.fixture
def random():
    return np.random.default_rng(2**41)


def test_the_shipped_weights_reach_their_figure(random):
    problems = zip(*reference_problems(random, 200), strict=True)
    assert np.mean([np.abs(fit(x, y) - w) for x, y, w in problems]) < 1e-10


@pytest.mark.parametrize(("rows", "features"), [(10, 1), (10, 8), (1000, 8), (100, 3)])
def test_noisy_problems_get_the_least_squares_weights(random, rows, features):
    for x, y, _ in zip(*varied_problems(random, 20, rows, features, noise=0.3), strict=True):
        assert fit(x, y) == pytest.approx(np.linalg.lstsq(x, y)[0], rel=1e-4)


def test_the_order_of_rows_and_columns_does_not_matter(random):
    (x,), (y,), _ = varied_problems(random, 1, 50, 3, noise=0.5)
    rows, columns = random.permutation(50), [2, 0, 1]
    assert fit(x[rows][:, columns], y[rows]) == pytest.approx(fit(x, y)[columns], rel=1e-9)


def test_any_scale_and_sign(random):
    x = random.standard_normal((30, 3)) * [1e-150, -1, 1e170]
    weights = np.array([-2e160, 3e10, 5e-160])
    assert fit(x, x @ weights) == pytest.approx(weights, rel=1e-9, abs=0)


def test_polynomial_weights_come_in_the_order_of_monomials(random):
    a, b = random.uniform(-2, 5, (2, 40))
    found = fit(np.c_[a, b], 7 - a + 2 * a * b + 0.5 * b**2, degree=2, intercept=True)
    assert monomials(2, 2, intercept=True) == [(), (0,), (1,), (0, 0), (0, 1), (1, 1)]
    assert found == pytest.approx([7, -1, 0, 0, 2, 0.5], abs=1e-8)


def test_powers_of_years_are_told_apart():
    years = np.arange(2001, 2021)
    found = fit(years, (years - 2005) ** 2, degree=2, intercept=True)
    assert found == pytest.approx([2005**2, -4010, 1], rel=1e-9)


def test_dependent_columns_share_their_weight_and_are_reported(random):
    x = random.standard_normal(20)
    with pytest.warns(Underdetermined):
        assert fit(np.c_[x, x, 0 * x], 4 * x) == pytest.approx([2, 2, 0], abs=1e-2)


@pytest.mark.parametrize(
    ("x", "y", "degree", "complaint"),
    [
        ([[1], [np.nan]], [1, 2], 1, r"X\[1, 0\] is nan"),
        ([[1], [2]], [1, 2, 3], 1, "each of 2 rows"),
        ([[1], [2, 3]], [1, 2], 1, "real numbers"),
        ([], [], 1, "rows of features"),
        ([[1], [2]], [1, 2], 0, "degree"),
        ([[1, 2]], [1], 10**9, "limit of 200 terms"),
        ([[1e200], [2]], [1, 2], 2, "too large"),
    ],
)
def test_bad_input_is_named(x, y, degree, complaint):
    with pytest.raises(InputError, match=complaint):
        fit(x, y, degree=degree)


def test_training_lowers_the_loss():
    losses = train_refiner(None, steps=40).losses
    assert np.mean(losses[-15:]) < np.mean(losses[:5]) - 0.5
