"""`fit`: linear and polynomial regression by the refiner."""

import math
import warnings
from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, product
from pathlib import Path

import equinox as eqx
import jax
import numpy as np
from numpy.typing import ArrayLike

from synth.errors import InputError
from synth.files import StrPath
from synth.neural import weights
from synth.neural.refiner import RIDGE, Floats, Pooled, Refiner, pool
from synth.ranges import whole

SHIPPED = Path(__file__).parent / "trained" / "refiner.npz"
LAYERS = 64
MAX_TERMS = 200
MAX_CELLS = 50_000_000

Monomial = tuple[int, ...]


class Underdetermined(UserWarning):
    """Other weights fit the data equally well."""


def monomials(features: int, degree: int = 1, intercept: bool = False) -> list[Monomial]:
    """What each of `fit`'s weights multiplies: () is 1, (0,) is x0, (0, 1, 1) is x0 x1²."""
    whole(degree, 1, name="degree")
    if degree > MAX_TERMS or math.comb(features + degree, features) - 1 > MAX_TERMS:
        raise InputError(
            f"{features} features at degree {degree} are over the limit of {MAX_TERMS} terms"
        )
    sizes = range(0 if intercept else 1, degree + 1)
    return [term for n in sizes for term in combinations_with_replacement(range(features), n)]


def fit(
    X: ArrayLike,  # noqa: N803
    y: ArrayLike,
    *,
    degree: int = 1,
    intercept: bool = False,
    network: Refiner | StrPath | None = None,
) -> Floats:
    """The weights w for which X w is nearest to y.

    With a `degree` or an `intercept` there is one weight for each of `monomials`, in that order.
    `network` replaces the shipped one, for instance with a file from `synth meta train`.
    """
    features, target = _checked(X, y)
    terms = monomials(features.shape[1], degree, intercept)
    if len(target) * len(terms) > MAX_CELLS:
        raise InputError(f"rows times terms is over the limit of {MAX_CELLS:,}")
    if not isinstance(network, Refiner):
        network = _shipped() if network is None else weights.load(Refiner, network)
    # Powers of values far from zero, such as years, are parallel to within rounding. An intercept
    # lets the origin move to the data and back without changing the model.
    origin = features.min(0) / 2 + features.max(0) / 2 if intercept else np.zeros(len(features.T))
    try:
        with np.errstate(over="raise"):
            columns = expand(features - origin, terms)
            found, doubt = _weights(network, columns, target)
            # Pooling loses digits of nearly parallel columns; the rows' residuals restore them.
            found += _weights(network, columns, target - columns @ found)[0]
            found = _moved_back(found, terms, origin) if intercept else found
    except FloatingPointError:
        raise InputError("the terms or their weights are too large for floating point") from None
    if doubt > 0.01:
        message = "some terms are (almost) combinations of others, so other weights fit as well"
        warnings.warn(Underdetermined(message), stacklevel=2)
    return found


def expand(features: Floats, terms: list[Monomial]) -> Floats:
    """One column for each term."""
    return np.stack([features[:, list(term)].prod(axis=1) for term in terms], axis=1)


@cache
def _shipped() -> Refiner:
    return weights.load(Refiner, SHIPPED)


def _weights(network: Refiner, columns: Floats, target: Floats) -> tuple[Floats, float]:
    """Also how many directions the ridge settled, rather than the data."""
    problem = pool(columns, target)
    with jax.enable_x64():
        estimate, basis = map(np.asarray, _refine(network, problem))
    shares = RIDGE * np.sum(basis**2, axis=0) / np.sum(basis * (problem.products @ basis), axis=0)
    return estimate * problem.units, float(shares.sum())


@eqx.filter_jit
def _refine(network: Refiner, problem: Pooled) -> tuple[jax.Array, jax.Array]:
    estimates, basis = network(problem, LAYERS)
    return estimates[-1], basis


def _moved_back(found: Floats, terms: list[Monomial], origin: Floats) -> Floats:
    """Multiply out a polynomial in (x - origin), by the binomial theorem."""
    totals = dict.fromkeys(terms, 0.0)
    for weight, term in zip(found, terms, strict=True):
        powers = Counter(term)
        for kept in product(*(range(power + 1) for power in powers.values())):
            part = Counter(dict(zip(powers, kept, strict=True)))
            totals[tuple(part.elements())] += weight * math.prod(
                math.comb(power, part[i]) * (-origin[i]) ** (power - part[i])
                for i, power in powers.items()
            )
    return np.array(list(totals.values()))


def _checked(rows: ArrayLike, outputs: ArrayLike) -> tuple[Floats, Floats]:
    features, target = _numbers("X", rows), _numbers("y", outputs)
    if features.ndim == 1:
        features = features[:, None]
    if features.ndim != 2 or features.size == 0:
        raise InputError(f"X must be rows of features, but its shape is {features.shape}")
    if target.shape not in [(len(features),), (len(features), 1)]:
        raise InputError(
            f"y must be a number for each of {len(features)} rows, but has shape {target.shape}"
        )
    return features, target.ravel()


def _numbers(name: str, values: ArrayLike) -> Floats:
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        array = np.asarray(values, dtype=np.float64)
    except (OverflowError, TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of real numbers: {error}") from None
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(array))[0]
        raise InputError(f"{name}{place.tolist()} is {array[tuple(place)]}, not a finite number")
    return array
