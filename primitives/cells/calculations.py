"""A calculator's functions, and summaries of several numbers. Results have 12 digits."""

import math
import statistics
from collections.abc import Callable
from fractions import Fraction

from primitives.primitive import primitive

FUNCTIONS: dict[str, Callable[[float], float]] = {
    "square": lambda x: x**2,
    "cube": lambda x: x**3,
    "reciprocal": lambda x: 1 / x,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
    "log10": math.log10,
    "log2": math.log2,
    "radians": math.radians,
    "degrees": math.degrees,
    "sin": lambda x: math.sin(math.radians(x)),
    "cos": lambda x: math.cos(math.radians(x)),
    "tan": lambda x: math.tan(math.radians(x)),
    "asin": lambda x: math.degrees(math.asin(x)),
    "acos": lambda x: math.degrees(math.acos(x)),
    "atan": lambda x: math.degrees(math.atan(x)),
}
SUMMARIES: dict[str, Callable[[list[Fraction]], Fraction | float]] = {
    "mean": statistics.mean,
    "median": statistics.median,
    "mode": statistics.mode,
    "range": lambda numbers: max(numbers) - min(numbers),
    "product": math.prod,
    "stdev": statistics.stdev,
    "pstdev": statistics.pstdev,
    "variance": statistics.variance,
    "pvariance": statistics.pvariance,
}


def _as_ratio(number: Fraction | float) -> Fraction:
    return Fraction(f"{round(number, 15):.12g}" if isinstance(number, float) else number)


@primitive("String -> Ratio Int -> Ratio Int", name="applyFunction")
def apply_function(name: str, number: Fraction) -> Fraction:
    """Angles are in degrees."""
    return _as_ratio(FUNCTIONS[name](float(number)))


@primitive("String -> [Ratio Int] -> Ratio Int")
def summary(name: str, numbers: list[Fraction]) -> Fraction:
    """A statistic by its name, such as "mean", "median" or "stdev"."""
    return _as_ratio(SUMMARIES[name](numbers))
