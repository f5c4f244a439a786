"""Does linreg read other libraries' containers rightly, or refuse them clearly? Fails if not."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pint
import polars as pl
import pyarrow as pa
import xarray as xr
from common import check, estimates, report
from scipy import sparse

from linreg import (
    LinearRegression,
    LinearRegressionGD,
    Matrix,
    SimpleLinearRegression,
    plot,
    train_test_split,
)

MODELS: list[Any] = [SimpleLinearRegression, LinearRegression, LinearRegressionGD]
A, B = [1, 2, 3, 4, 5, 6, 7, 8], [2, 1, 5, 3, 8, 4, 9, 6]
Y = [3 + a + 2 * b for a, b in zip(A, B)]


def refused(name: str, action: Any, data: Any, words: str) -> bool:
    message = ""
    try:
        action(data)
    except ValueError as error:
        message = str(error)
    return check(f"refuses {name}", words in message)


def arrays() -> Iterator[bool]:
    # By hand, these points have intercept 2.2 and slope 0.6. Scaled by 25, int8 sums overflow.
    x, y = np.array([1, 2, 3, 4, 5]) * 25, np.array([2, 4, 5, 4, 5]) * 25
    codes = np.typecodes["AllInteger"] + np.typecodes["Float"] + "O"
    pairs: dict[str, Any] = {np.dtype(c).name: (x.astype(c), y.astype(c)) for c in codes}
    pairs["NumPy scalars"] = list(x.astype("int8")), list(y.astype("float32"))
    pairs["columns"] = x[:, None], y[:, None]
    pairs["Series, by position"] = pd.Series(x, index=[9, 8, 7, 6, 5]), pd.Series(y, dtype="Int64")
    pairs["polars"] = pl.DataFrame({"x": x}), pl.Series(y)
    pairs["a Series labelled columns"] = pd.Series(x, ["columns", *"abcd"]), y
    pairs["a column named dtype"] = pd.DataFrame({"dtype": x}), y
    pairs["a structured array"] = np.array([(v,) for v in x], [("x", "i8")]), y
    pairs["DataFrames"] = pd.DataFrame({"x": x}, index=list("edcba")), pd.DataFrame({"y": y})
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
    yield refused("reordered columns", model.predict, frame[["other", "ns"]], "order")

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
        ("pandas.NA", pd.Series([1, None, 3], dtype="Int64"), "row 1"),
        ("a masked value", np.ma.masked_equal([1, 2, 3], 2), "row 1"),
        ("text", np.array(["1", "2", "3"]), "float()"),
    ]:
        yield refused(name, lambda data: LinearRegression().fit(data, [1, 2, 4]), bad, words)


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
        yield refused(f"{name}: swapped columns", model.predict, test[["b", "a"]], "order")
        yield check(f"{name}: axis labels", ">cost<" in plot(frame["a"], y))
        for Model in MODELS:
            model = Model().fit(frame[["a"]], y)
            yield refused(f"{name}: another Series", model.predict, frame["b"], "['a']")

    frame, y = pd.DataFrame({"a": A, "b": B}), pd.Series(Y)
    model = LinearRegression().fit(frame, y)
    row = frame.iloc[0]
    yield report("a Series as a row", model.predict([row]), Y[:1], 0)
    yield refused("that row reordered", model.predict, [row[["b", "a"]]], "order")
    yield refused("a reordered index", lambda y: model.fit(frame, y), y[::-1], "by label")
    yield report(
        "paired by label", estimates(model.fit(frame, y[::-1].loc[frame.index])), [3, 1, 2], 0
    )
    yield check("an empty batch", model.partial_fit(frame[:0], y[:0]).summary().n == 8)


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
    }.items():
        for Model in LinearRegression, LinearRegressionGD:
            yield refused(f"C beside K in {name}", lambda X, M=Model: M().fit(X, Y), X, "depend")
        train, _, y_train, _ = train_test_split(X, Y)
        yield refused(
            "that, split", lambda X, y=y_train: LinearRegression().fit(X, y), train, "depend"
        )
    for kind in "int32", "uint16", "U1":
        rows = train_test_split(np.column_stack([A, B]).astype(kind), Y)[0]
        yield check(f"a split of {kind} gives plain lists", type(rows[0]) is list)
    share: Any = np.float32(0.1)
    yield check("a float32 share", len(train_test_split(range(30), range(30), share)[1]) == 3)


def strangers() -> Iterator[bool]:
    """Each of these has to be read rightly, or refused with advice to convert it."""
    array = np.column_stack([A, B]).astype(float)
    for X in [
        pa.table({"a": A, "b": B}),
        pa.record_batch({"a": A, "b": B}),
        pa.array(array.tolist()),
        pa.chunked_array([array.tolist()]),
        xr.DataArray(array),
        xr.Dataset({"a": ("row", A), "b": ("row", B)}),
        pint.Quantity(array, "metre"),
        *[
            kind(array)
            for kind in (sparse.csr_matrix, sparse.csr_array, sparse.coo_matrix, sparse.dok_matrix)
        ],
        pl.LazyFrame({"a": A, "b": B}),
    ]:
        kind = type(X).__name__
        try:
            with warnings.catch_warnings(action="ignore"):
                found = estimates(LinearRegression().fit(X, Y))
        except ValueError as error:
            yield check(f"refuses {kind}: {error}", "convert" in str(error) and kind in str(error))
        else:
            yield report(kind, found, [3, 1, 2], 0)
    product = Matrix([[2**62]]) * np.int64(4)
    yield check("a Matrix times an int64", product.rows == [[2**64]])


if __name__ == "__main__":
    warnings.simplefilter("error")
    sys.exit(not all([*arrays(), *labels(), *single_precision(), *strangers()]))
