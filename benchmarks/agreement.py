"""Does linreg agree with scikit-learn, and take NumPy's and pandas' objects? Fails if not."""

from __future__ import annotations

import doctest
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from common import ROOT, report
from sklearn import base, datasets, linear_model, model_selection, pipeline, preprocessing

from linreg import (
    LinearRegression,
    LinearRegressionGD,
    PolynomialRegression,
    SimpleLinearRegression,
    train_test_split,
)

MODELS: list[Any] = [SimpleLinearRegression, LinearRegression, LinearRegressionGD]
X, Y = datasets.load_diabetes(return_X_y=True, scaled=False)


def estimates(model: Any) -> list[float]:
    return [model.intercept_, *model.coef_]


def coefficients() -> Iterator[bool]:
    for alpha in 0, 1, 100:
        peer = linear_model.Ridge(alpha) if alpha else linear_model.LinearRegression()
        for Model in LinearRegression, LinearRegressionGD:
            ours = estimates(Model(lambda_reg=alpha / len(Y)).fit(X, Y))
            name = f"{Model.__name__} on diabetes, alpha {alpha}"
            yield report(name, ours, estimates(peer.fit(X, Y)), 1e-9)

    weights = np.arange(len(Y)) % 4
    ours = estimates(LinearRegression(7 / weights.sum()).fit(X, Y, weights))
    yield report("weighted Ridge", ours, estimates(linear_model.Ridge(7).fit(X, Y, weights)), 1e-9)

    x = np.arange(1, 301)
    noisy = x + np.random.default_rng(0).normal(0, 20, 300)
    x_train, _, y_train, _ = train_test_split(x[:, None], noisy, 0.2)
    ours = estimates(SimpleLinearRegression().fit(x_train, y_train))
    theirs = estimates(linear_model.LinearRegression().fit(x_train, y_train))
    yield report("the noisy line", ours, theirs, 1e-9)


def inputs() -> Iterator[bool]:
    # By hand, these points have intercept 2.2 and slope 0.6. Scaled by 25, int8 sums overflow.
    x, y = np.array([1, 2, 3, 4, 5]) * 25, np.array([2, 4, 5, 4, 5]) * 25
    codes = np.typecodes["AllInteger"] + np.typecodes["Float"] + "O"
    pairs: dict[str, Any] = {np.dtype(c).name: (x.astype(c), y.astype(c)) for c in codes}
    pairs["NumPy scalars"] = list(x.astype("int8")), list(y.astype("float32"))
    pairs["columns"] = x[:, None], y[:, None]
    pairs["Series, by position"] = pd.Series(x, index=[4, 3, 2, 1, 0]), pd.Series(y, dtype="Int64")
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
        ("complex", np.array([1, 2, 3j]), "real"),
        ("NaN", np.array([1, np.nan, 3]), "row 1"),
        ("pandas.NA", pd.Series([1, None, 3], dtype="Int64"), "row 1"),
        ("a masked value", np.ma.masked_equal([1, 2, 3], 2), "row 1"),
        ("text", np.array(["1", "2", "3"]), "float()"),
    ]:
        yield refused(name, lambda data: LinearRegression().fit(data, [1, 2, 4]), bad, words)


def inside_scikit_learn() -> Iterator[bool]:
    def estimator(Model: type) -> Any:
        return type("Estimator", (base.RegressorMixin, base.BaseEstimator, Model), {})()

    def search(model: Any, setting: str, values: list[float]) -> list[float]:
        steps = pipeline.Pipeline([("scale", preprocessing.StandardScaler()), ("fit", model)])
        grid = model_selection.GridSearchCV(steps, {"fit__" + setting: values}, cv=2).fit(X, Y)
        grid.best_estimator_._repr_html_()  # as a notebook would
        grid.predict(X)  # which asks whether the model is fitted
        return list(grid.cv_results_["mean_test_score"])

    theirs = search(linear_model.Ridge(), "alpha", [221 * v for v in (0.01, 1)])  # 221 rows a fold
    for Model in LinearRegression, LinearRegressionGD:
        ours = search(estimator(Model), "lambda_reg", [0.01, 1])
        yield report(f"{Model.__name__} in a Pipeline in GridSearchCV", ours, theirs, 1e-9)

    bmi = X[:, 2:3]
    for Curve, degree in (SimpleLinearRegression, 1), (PolynomialRegression, 2):
        powers = np.vander(bmi[:, 0], degree + 1)[:, :-1]
        theirs = model_selection.cross_val_score(linear_model.LinearRegression(), powers, Y)
        ours = model_selection.cross_val_score(estimator(Curve), bmi, Y)
        yield report(f"{Curve.__name__} in cross_val_score", ours, theirs, 1e-9)


def documented() -> bool:
    page = ROOT / "docs" / "libraries.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False)
    return check(f"the examples of {page.name}", attempted > 0 and not failed)


def check(name: str, holds: bool) -> bool:
    print("ok  " if holds else "FAIL", name)
    return holds


def refused(name: str, action: Any, data: Any, words: str) -> bool:
    message = ""
    try:
        action(data)
    except ValueError as error:
        message = str(error)
    return check(f"refuses {name}", words in message)


if __name__ == "__main__":
    warnings.simplefilter("error")
    sys.exit(not all([*coefficients(), *inputs(), *inside_scikit_learn(), documented()]))
