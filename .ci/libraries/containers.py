"""Does linreg read other libraries' containers rightly, or refuse them clearly? Fails if not."""

from __future__ import annotations

import inspect
import pickle
import warnings
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from operator import mul
from typing import Any

import numpy as np
import pandas as pd
import pint
import polars as pl
import pyarrow as pa
import sqlalchemy
import xarray as xr
from checks import check, finish, refused, report
from astropy import units
from common import estimates
from scipy import sparse

from linreg import (
    LinearRegression,
    LinearRegressionGD,
    Matrix,
    PolynomialRegression,
    SimpleLinearRegression,
    SmallMatrix,
    fit_line,
    fit_normal_equation,
    plot,
    r2_score,
    train_test_split,
)

MODELS: list[Any] = [SimpleLinearRegression, LinearRegression, LinearRegressionGD]
A, B = [1, 2, 3, 4, 5, 6, 7, 8], [2, 1, 5, 3, 8, 4, 9, 6]
Y = [3 + a + 2 * b for a, b in zip(A, B)]


def arrays() -> Iterator[bool]:
    # By hand, these points have intercept 2.2 and slope 0.6. Scaled by 25, int8 sums overflow.
    x, y = np.array([1, 2, 3, 4, 5]) * 25, np.array([2, 4, 5, 4, 5]) * 25
    codes = np.typecodes["AllInteger"] + np.typecodes["Float"] + "O"
    pairs: dict[str, Any] = {np.dtype(c).name: (x.astype(c), y.astype(c)) for c in codes}
    pairs["NumPy scalars"] = list(x.astype("int8")), list(y.astype("float32"))
    pairs["columns"] = x[:, None], y[:, None]
    pairs["Series"] = pd.Series(x), pd.Series(y, dtype="Int64")
    pairs["polars"] = pl.DataFrame({"x": x}), pl.Series(y)
    pairs["a Series labelled columns"] = pd.Series(x, ["columns", *"abcd"]), y
    pairs["a column named dtype"] = pd.DataFrame({"dtype": x}), y
    pairs["a column named itemsize"] = pd.DataFrame({"itemsize": x}), y
    pairs["a structured array"] = np.array([(v,) for v in x], [("x", "i8")]), y
    pairs["DataFrames"] = pd.DataFrame({"x": x}), pd.DataFrame({"y": y})
    for name, pair in pairs.items():
        ours = [value for Model in MODELS for value in estimates(Model().fit(*pair))]
        yield report(name, ours, [55, 0.6] * 3, 1e-12)
    yield report("bool", estimates(LinearRegression().fit(x > 50, y)), [75, 125 / 3], 0)

    # Beside a float column, .values would round these nanoseconds. y = 2 * t + 4 * other.
    t, other = np.array([1, 2, 4, 7]), np.array([0.5, 0.25, 1.5, 0.75])
    frame = pd.DataFrame({"ns": 1765 * 10**15 + t, "other": other})
    model = LinearRegression().fit(frame, 2 * t + 4 * other)
    yield report("nanoseconds in a DataFrame", model.coef_, [2, 4], 0)
    yield check("names from a DataFrame", model.summary().names[1:] == ["ns", "other"])
    yield refused("reordered columns", ["order"], model.predict, frame[["other", "ns"]])

    dates = pd.date_range("2026-01-01", periods=3, unit="ns")
    for name, bad, words in [
        ("datetime64", dates.to_numpy(), "dates"),
        ("timedelta64", (dates - dates[0]).to_numpy(), "dates"),
        ("Timestamps", pd.DataFrame({"day": dates}), "dates"),
        (
            "dates in a structured array",
            np.array([(d,) for d in dates], [("t", "M8[ns]")]),
            "dates",
        ),
        ("polars dates", pl.DataFrame({"day": dates.to_numpy()}), "dates"),
        ("a polars null", pl.Series([1, None, 3]), "row 1"),
        ("a category", pd.Series(["m", "f", "m"], dtype="category"), "0 and 1"),
        ("complex", np.array([1, 2, 3j]), "real"),
        ("NaN", np.array([1, np.nan, 3]), "row 1"),
        ("NumPy's NaN", list(np.array([1, np.nan, 3], "float32")), "drop that row"),
        ("pandas.NA", pd.Series([1, None, 3], dtype="Int64"), "drop that row"),
        ("a gap, by its label", pd.Series([1, None, 3], index=list("pqr")), "row q"),
        ("a masked value", np.ma.masked_equal([1, 2, 3], 2), "drop that row"),
        ("a sparse matrix", sparse.csr_matrix([[1], [2], [3]]), ".toarray()"),
        ("text", np.array(["1", "2", "3"]), "float()"),
    ]:
        yield refused(name, [words], LinearRegression().fit, bad, [1, 2, 4])


def in_part_1() -> Iterator[bool]:
    # By hand, these points have intercept 2.2 and slope 0.6 / 6000. As int16, their sums overflow.
    x, y = np.array([1, 2, 3, 4, 5]) * 6000, np.array([2, 4, 5, 4, 5])
    short = x.astype("int16")
    for fit in fit_line, fit_normal_equation:
        for name, values in {
            **{code: x.astype(code) for code in ("int16", "uint64", "float32", "float64", "O")},
            "a list of int16": list(short),
            "int16 after a plain int": [6000, *short[1:]],
            "a list of float64": list(x / 1),
            "a Series' values": pd.Series(x, dtype="Int64").array,
        }.items():
            found = estimates(fit(values, y))
            yield report(f"{fit.__name__} of {name}", found, [2.2, 0.0001], 1e-15)
            yield check("in Python's own floats", set(map(type, found)) == {float})
        yield refused("dates", ["entry 0"], fit, x.astype("datetime64[ns]"), y)
        yield refused("lengths of time", ["entry 0"], fit, x.astype("timedelta64[D]"), y)
        yield refused("a masked value", ["entry 1"], fit, np.ma.masked_equal(x, 12000), y)

    rows = np.column_stack([A, B]).astype("int8")
    for X in rows, list(rows), pd.DataFrame(rows).itertuples(index=False):
        yield report("rows of int8", estimates(fit_normal_equation(X, Y)), [3, 1, 2], 1e-13)
    for library in pd, pl:
        for held in library.Series(A), library.DataFrame({"a": A}):
            advice = ["to_numpy().tolist()"]
            yield refused(type(held).__name__, advice, fit_normal_equation, held, A)
            lists = held.to_numpy().tolist()
            found = [fit(lists, lists).slope for fit in (fit_line, fit_normal_equation)]
            yield report("that advice", found, [1, 1], 1e-15)


def odd_numbers_in_part_1() -> Iterator[bool]:
    x = [Fraction(v) for v in np.array([1, 3 * 10**9, 7 * 10**9])]  # They keep NumPy's ints.
    y = [Fraction(v) for v in np.array([1, 2, 3])]
    slope = Fraction(3 * (7 * 10**9 - 1), 74 * 10**18 - 2 * 10**10 + 2)  # 3 dx.dy over 3 dx.dx
    for fit in fit_line, fit_normal_equation:
        yield check(f"{fit.__name__} of Fractions of int64", fit(x, y).slope == slope)
    yield check("a Matrix of those", Matrix([x]) @ x == [58 * 10**18 + 1])

    line = fit_line([10**9, 10**9 + 2], [1, 2])  # 1 - 10^9 / 2 + x / 2
    edit: Any = np.float32(-5e8)
    line.intercept_ = edit
    yield report("an intercept edited to a float32", [line.predict(10**9 + 3)], [1.5], 0)

    for values in [v * units.m for v in A], A * units.m, [pint.Quantity(v, "m") for v in A]:
        yield refused("quantities", ["convert", "Quantity"], fit_line, values, Y)
        yield refused("in a model too", ["convert", "Quantity"], LinearRegression().fit, values, Y)


def databases() -> Iterator[bool]:
    query = sqlalchemy.text("SELECT column1 AS a, column2 AS b FROM (VALUES (2,2), (4,5), (7,8))")
    engine = sqlalchemy.create_engine("sqlite://")
    with engine.connect() as connection:
        model = LinearRegression().fit(connection.execute(query), [9, 17, 26])
        yield check("a SQLAlchemy Result", repr(model).endswith("y = 3 + 1 a + 2 b>"))
        rows = connection.execute(query).all()
        yield report("its rows", fit_normal_equation(rows, [9, 17, 26]).coef_, [1, 2], 1e-12)
    engine.dispose()


def labels() -> Iterator[bool]:
    for library in pd, pl:
        name = library.__name__
        data = library.DataFrame({"a": A, "b": B, "cost": Y})
        frame, y = data[["a", "b"]], data["cost"]
        train, test, y_train, y_test = train_test_split(frame, y)
        kinds = [type(train), type(test), type(y_train), type(y_test)]
        yield check(f"{name}: the split keeps types", kinds == [type(frame)] * 2 + [type(y)] * 2)
        yield check(f"{name}: and rows", list(y_test) == train_test_split(A, Y)[3])
        model = LinearRegression().fit(train, y_train)
        yield check(f"{name}: and names", repr(model).endswith("y = 3 + 1 a + 2 b>"))
        yield refused(f"{name}: swapped columns", ["order"], model.predict, test[["b", "a"]])
        yield refused(f"{name}: a column too few", ["missing", "'b'"], model.predict, test[["a"]])
        gap = library.DataFrame({"a": [1, 2], "b": [1, None]})
        yield refused(f"{name}: a gap", ["row 1, column b"], model.predict, gap)
        yield check(f"{name}: axis labels", ">cost<" in plot(frame["a"], y))
        for Model in MODELS:
            model = Model().fit(frame[["a"]], y)
            yield refused(f"{name}: another Series", ["['a']"], model.predict, frame["b"])

    frame, y = pd.DataFrame({"a": A, "b": B}), pd.Series(Y)
    model = LinearRegression().fit(frame, y)
    row = frame.iloc[0]
    yield report("a Series as a row", model.predict([row]), Y[:1], 0)
    yield refused("that row reordered", ["order"], model.predict, [row[["b", "a"]]])
    yield refused("names in another order", ["order"], model.summary, 0.95, ["b", "a"])
    yield check("an empty batch", model.partial_fit(frame[:0], y[:0]).summary().n == 8)


def indexes() -> Iterator[bool]:
    """Inputs that have indexes must have equal ones."""
    walk = pd.Series(np.random.default_rng(0).normal(size=50).cumsum())
    last_step, next_step = walk.diff().dropna(), (walk.shift(-1) - walk).dropna()
    fitted = LinearRegression().fit(last_step, next_step.to_numpy())
    calls: list[Any] = [Model().fit for Model in MODELS] + [plot, train_test_split, r2_score]
    calls += [fitted.partial_fit, fitted.forget, fitted.score, fitted.diagnostics]
    for call in calls:
        words = ["1, but 0", "one frame", ".to_numpy()"]
        yield refused(
            f"a random walk's steps in {call.__name__}", words, call, last_step, next_step
        )

    shuffled = [7, 0, 12, 3, 9, 5, 1, 20]  # as a split leaves them
    frame, y = pd.DataFrame({"a": A, "b": B}, index=shuffled), pd.Series(Y, index=shuffled)
    unlabelled, fit = pd.DataFrame(frame.to_numpy()), LinearRegression().fit
    yield refused("a frame that has lost its labels", ["0, but 7"], fit, unlabelled, y)
    yield refused("a reordered y", ["7, but 20"], fit, frame, y[::-1])
    yield refused("other weights", ["sample_weight"], fit, frame, y, pd.Series([1] * 8))
    for name, pair in {
        "y.to_numpy()": (unlabelled, y.to_numpy()),
        "its labels given back": (pd.DataFrame(frame.to_numpy(), index=frame.index), y),
    }.items():
        yield report(f"the way out by {name}", estimates(fit(*pair)), [3, 1, 2], 0)

    for index in [
        pd.Index([1, 2, np.nan, 4, 5, 6, 7, 8]),
        pd.Index([1, 2, pd.NA, 4, 5, 6, 7, 8], dtype="Int64"),
        pd.Index([*"abcdefg", pd.NA], dtype="string"),
        pd.date_range("2026-01-01", periods=8),
        pd.MultiIndex.from_arrays([B, [np.nan, *A[1:]]]),
    ]:
        ours = estimates(fit(frame.set_axis(index), y.set_axis(index.copy(deep=True))))
        yield report(f"equal indexes of {index.dtype}", ours, [3, 1, 2], 0)

    odd = y + np.array([0.1, -0.1, 0, 0.1, 9, 0, -0.1, 0.1])
    first_row = repr(fit(frame, odd).diagnostics(frame, odd)).splitlines()[1]
    yield check("diagnostics prints the label", first_row.split()[0] == str(shuffled[4]))


def refilled_rows() -> Iterator[bool]:
    def refilled(row: Any) -> Iterator[Any]:
        for values in zip(A, B):
            row[:] = values
            yield row

    for row in np.zeros(2), pd.Series([0, 0], ["a", "b"]):
        ours = estimates(LinearRegression().fit(refilled(row), Y))
        yield report(f"one {type(row).__name__}, refilled", ours, [3, 1, 2], 0)


def numpy_settings() -> Iterator[bool]:
    penalty: Any = np.float32(0.5)
    count: Any = np.int64(2)
    flag: Any = np.True_
    models: list[Any] = [
        LinearRegression(penalty, flag),
        PolynomialRegression(count, penalty, flag),
        LinearRegressionGD(penalty / 100, count, penalty, flag),
    ]
    for model in models:
        stored = pickle.dumps(model.fit(A, Y))
        yield check(f"{type(model).__name__} pickles without NumPy", b"numpy" not in stored)
        yield report("and opens", estimates(pickle.loads(stored)), estimates(model), 0)


def named_tuples() -> Iterator[bool]:
    frame = pd.DataFrame({"a": A, "b": B})
    for Model in LinearRegression, LinearRegressionGD:
        model = Model().fit(frame, Y)
        yield report("itertuples", model.predict(frame.itertuples(index=False)), Y, 1e-12)
        swapped = frame[["b", "a"]].itertuples(index=False)
        yield refused("itertuples in another order", ["order"], model.predict, swapped)
    odd = frame.assign(c=np.square(A)).rename(columns={"a": "my a"})
    rows = odd[["my a", "c", "b"]].itertuples(index=False)
    predict = LinearRegression().fit(odd, Y).predict
    yield refused("that, with a name that it drops", ["the columns differ"], predict, rows)
    for field in "items", "keys", "columns":
        rows = frame.rename(columns={"a": field}).itertuples(index=False)
        yield report(f"a field {field}", estimates(LinearRegression().fit(rows, Y)), [3, 1, 2], 0)


def numbered_columns() -> Iterator[bool]:
    frame = pd.DataFrame([[1, 2], [2, 4], [3, 6.5]])
    for Model in MODELS:
        model = Model().fit(frame[[0]], frame[1])
        yield check(f"column 0 is x0 in {model}", repr(model).endswith("+ 2.25 x0>"))
        yield check("and in the plot", "2.25 x0" in plot(frame[[0]], frame[1], model))
    names = LinearRegression().fit(frame[[0]], frame[1]).summary().names
    yield check("and in the summary", names == ["(Intercept)", "x0"])


def without_data() -> Iterator[bool]:
    empty, lazy = pd.DataFrame(index=range(8)), pl.LazyFrame({"a": A})
    for Model in MODELS:
        yield refused("a frame with no columns", ["no columns", "8", "0"], Model().fit, empty, Y)
        yield refused("a LazyFrame", ["LazyFrame", ".collect()"], Model().fit, lazy, Y)


def missing_settings() -> Iterator[bool]:
    """pandas.NA cannot be compared or made a bool, which must not surface as a TypeError."""

    def fit(Model: Any, setting: str) -> None:
        Model(**{setting: pd.NA}).fit(A, Y)

    def change(Model: Any, setting: str) -> None:
        model = Model().fit(A, Y)
        setattr(model, setting, pd.NA)
        model.predict(A)

    for Model in LinearRegression, PolynomialRegression, LinearRegressionGD:
        for setting in inspect.signature(Model).parameters:
            name = f"pandas.NA as {Model.__name__}'s {setting}"
            yield refused(name, [setting], fit, Model, setting)
            yield refused("that, set after a fit", [], change, Model, setting)

    model = LinearRegression().fit(A, Y)
    calls: list[tuple[Any, str]] = [
        (model.summary, "level"),
        (model.decay, "factor"),
        *[(partial(model.predict_interval, A), name) for name in ("level", "kind")],
        *[(partial(train_test_split, A, Y), n) for n in ("test_size", "random_state", "shuffle")],
    ]
    for call, setting in calls:
        yield refused(f"pandas.NA as {setting}", [setting], partial(call, **{setting: pd.NA}))


def single_precision() -> Iterator[bool]:
    celsius = np.array([18.3, 21.7, 19.9, 25.1, 23.4, 20.2, 24.6, 22.9], "float32")
    columns = {"c": celsius, "k": celsius + np.float32(273.15)}
    array = np.column_stack(list(columns.values()))
    for name, X in {
        "NumPy": array,
        "rows of NumPy": list(array),
        "NumPy's scalars": list(zip(*columns.values())),
        "a structured array": np.array(list(zip(*columns.values())), "f4,f4"),
        "pandas": pd.DataFrame(columns),
        "pandas' Float32": pd.DataFrame(columns).astype("Float32"),
        "polars": pl.DataFrame(columns),
        "float16": array.astype("float16"),
        "polars' Float16": pl.DataFrame(columns).cast(pl.Float16),
    }.items():
        for Model in LinearRegression, LinearRegressionGD:
            yield refused(f"C beside K in {name}", ["depend"], Model().fit, X, Y)
        train, _, y_train, _ = train_test_split(X, Y)
        yield refused("that, split", ["depend"], LinearRegression().fit, train, y_train)
    for kind in "int32", "uint16", "U1":
        rows = train_test_split(np.column_stack([A, B]).astype(kind), Y)[0]
        yield check(f"a split of {kind} gives plain lists", type(rows[0]) is list)
    share: Any = np.float32(0.1)
    yield check("a float32 share", len(train_test_split(range(30), range(30), share)[1]) == 3)


def strangers() -> Iterator[bool]:
    """What is not read is refused, with advice to convert it."""
    array = np.column_stack([A, B]).astype(float)
    for X in [
        pa.table({"a": A, "b": B}),
        pa.record_batch({"a": A, "b": B}),
        pa.array(array.tolist()),
        pa.chunked_array([array.tolist()]),
        xr.DataArray(array),
        xr.Dataset({"a": ("row", A), "b": ("row", B)}),
        pint.Quantity(array, "metre"),
        sparse.csr_array(array),
        sparse.coo_matrix(array),
        sparse.dok_matrix(array),
    ]:
        kind = type(X).__name__
        with warnings.catch_warnings(action="ignore"):
            if kind == "ListArray":
                yield report(kind, estimates(LinearRegression().fit(X, Y)), [3, 1, 2], 0)
            else:
                yield refused(kind, ["convert", kind], LinearRegression().fit, X, Y)


def factors() -> Iterator[bool]:
    """On either side of a matrix, NumPy's numbers are factors, and its arrays are not."""
    four: Any = np.int64(4)
    for matrix in SmallMatrix([[2**62]]), Matrix([[2**62]]):
        kind = type(matrix).__name__
        products = matrix * four, four * matrix
        yield check(f"a {kind} and an int64", all(p.rows == [[2**64]] for p in products))
        for array in np.eye(2), pd.Series([1, 2]):
            name = type(array).__name__
            with warnings.catch_warnings(action="ignore"):  # pandas warns of any iterable here.
                yield refused(f"{name} * {kind}", ["use @"], mul, array, matrix)
            yield refused(f"{kind} * {name}", ["use @"], mul, matrix, array)


def entries_that_were_set() -> Iterator[bool]:
    for kind in np.int64, np.uint8, np.float32:
        m = Matrix([[2.5, 0], [0, 1.5]])
        m[0][1] = kind(200)
        name = f"a Matrix with a {kind.__name__} set in it"
        yield check(f"the inverse of {name}", m.inverse().rows == [[0.4, -160 / 3], [0, 2 / 3]])
        doubles = m + m, m * 2, m @ [[2, 0], [0, 2]]
        yield check(f"twice {name}", all(d.rows == [[5, 400], [0, 3]] for d in doubles))


if __name__ == "__main__":
    warnings.simplefilter("error")
    finish(
        arrays(),
        in_part_1(),
        odd_numbers_in_part_1(),
        databases(),
        labels(),
        indexes(),
        refilled_rows(),
        numpy_settings(),
        named_tuples(),
        numbered_columns(),
        without_data(),
        missing_settings(),
        single_precision(),
        strangers(),
        factors(),
        entries_that_were_set(),
    )
