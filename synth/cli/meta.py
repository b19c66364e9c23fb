"""`synth meta fit` and `synth meta train`."""

import json
import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections import Counter

import numpy as np

from synth.cli.ranges import whole
from synth.cli.training import add_training_options, destination
from synth.errors import InputError, needs_extra
from synth.formats.margins import margins
from synth.formats.numeric import looks_numeric, read_numbers
from synth.formats.sheet import TOTALS
from synth.formats.table import Table, read_table


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    fit = actions.add_parser("fit", help="fit one column of a table from the others")
    fit.add_argument("table", metavar="TABLE", help="a CSV, TSV or xlsx file with a header")
    fit.add_argument("--target", required=True, metavar="NAME", help="the column to predict")
    fit.add_argument(
        "--features", nargs="+", metavar="NAME", help="default: every other column of numbers"
    )
    fit.add_argument("--degree", type=whole(1), default=1, help="of the polynomial (default 1)")
    fit.add_argument("--no-intercept", action="store_true", help="leave out the constant term")
    fit.add_argument("--decimal", choices=".,", metavar="MARK", help="'.' or ',', if in doubt")
    fit.add_argument("--sheet", metavar="NAME", help="of a workbook")
    fit.add_argument("--encoding", metavar="NAME", help="of a text file")
    fit.add_argument("--weights", metavar="FILE", help="a network from `synth meta train`")
    fit.add_argument("--json", action="store_true", help="print one JSON object")
    fit.set_defaults(action=_fit)
    train = actions.add_parser("train", help="train the network on random problems")
    add_training_options(train, "refiner.npz")
    train.set_defaults(action=_train)


def run(options: Namespace) -> int:
    options.action(options)
    return 0


def _train(options: Namespace) -> None:
    with needs_extra("neural"):
        from synth.neural.problems import STEPS, train_refiner

    out = destination(options)
    train_refiner(out, options.steps or STEPS, options.seed)
    print(out)


def _fit(options: Namespace) -> None:
    with needs_extra("neural"):
        from synth.neural.regression import Underdetermined, expand, fit, monomials

    table = read_table(
        options.table, options.target, sheet=options.sheet, encoding=options.encoding
    )
    target = table.column(options.target)
    columns = _features(table, target, options.features)
    reserved = table.sheet.reserved(target)
    aside = {
        i: TOTALS for i, number in enumerate(table.numbers) if reserved.get(number - 1) == TOTALS
    }
    used = sorted([*columns, target])
    aside |= margins(table.rows) | margins([[row[at] for at in used] for row in table.rows])
    for index, reason in sorted(aside.items()):
        print(f"leaving out row {table.numbers[index]}, which {reason}", file=sys.stderr)
    table = table.without(aside)
    numbers = np.array(read_numbers(table, [*columns, target], options.decimal))
    features, outputs = numbers[:, :-1], numbers[:, -1]
    shape = {"degree": options.degree, "intercept": not options.no_intercept}
    with warnings.catch_warnings(record=True) as doubts:
        warnings.simplefilter("always", Underdetermined)
        weights = fit(features, outputs, network=options.weights, **shape)
    for doubt in doubts:
        print(f"warning: {doubt.message}", file=sys.stderr)
    terms = monomials(len(columns), **shape)
    error = float(np.abs(expand(features, terms) @ weights - outputs).mean())
    names = [_name([table.header[columns[i]] for i in term]) for term in terms]
    if options.json:
        found = [{"term": n, "weight": w} for n, w in zip(names, weights.tolist(), strict=True)]
        facts = {"target": table.header[target], "rows": len(outputs), "mean_error": error}
        print(json.dumps({**facts, "weights": found}))
        return
    print(f"{table.header[target]} =")
    for name, weight in zip(names, weights, strict=True):
        print(f"  {weight:+.10g}" + ("" if name == "1" else f" * {name}"))
    print(f"mean absolute error {error:.3g} on {len(outputs):,} rows", file=sys.stderr)


def _features(table: Table, target: int, names: list[str] | None) -> list[int]:
    if not table.rows:
        raise InputError("the table has no rows below its header")
    if names:
        columns = list(dict.fromkeys(map(table.column, names)))
        if target in columns:
            raise InputError(f"{table.header[target]!r} is the target, so it cannot be a feature")
        return columns
    columns = []
    for column, title in enumerate(table.header):
        # An untitled column is usually the row numbers that a data frame was saved with.
        if column != target and title and looks_numeric(table, column):
            columns.append(column)
        elif column != target and title:
            print(f"leaving out {title!r}, which does not hold numbers", file=sys.stderr)
    if not columns:
        raise InputError(f"there is no column of numbers to fit {table.header[target]!r} from")
    return columns


def _name(factors: list[str]) -> str:
    powers = Counter(factors).items()
    return " * ".join(name if power == 1 else f"{name}^{power}" for name, power in powers) or "1"
