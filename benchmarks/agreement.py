"""Does linreg agree with scikit-learn, alone and inside its tools? Fails if not."""

from __future__ import annotations

import doctest
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from common import ROOT, check, estimates, report
from sklearn import (
    base,
    compose,
    datasets,
    ensemble,
    feature_selection,
    linear_model,
    model_selection,
    pipeline,
    preprocessing,
)

from linreg import (
    LinearRegression,
    LinearRegressionGD,
    PolynomialRegression,
    SimpleLinearRegression,
    train_test_split,
)

X, Y = datasets.load_diabetes(return_X_y=True, scaled=False)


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


def documented() -> Iterator[bool]:
    """Run docs/libraries.md, then put its class Exact in place of scikit-learn's own."""
    page = ROOT / "docs" / "libraries.md"
    examples = doctest.DocTestParser().get_doctest(page.read_text(), {}, page.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples, clear_globs=False)
    yield check(f"the examples of {page.name}", attempted > 0 and not failed)
    ours, theirs = map(in_meta_estimators, [examples.globs["Exact"], linear_model.LinearRegression])
    for name in theirs:
        yield report(f"Exact in {name}", ours[name], theirs[name], 1e-9)


def in_meta_estimators(Model: Any) -> dict[str, Any]:
    parts = [("line", Model()), ("origin", Model(fit_intercept=False))]
    wrappers = [
        ensemble.BaggingRegressor(Model(), random_state=0),
        ensemble.StackingRegressor(parts, Model()),
        compose.TransformedTargetRegressor(Model(), func=np.log, inverse_func=np.exp),
        feature_selection.RFE(Model(), n_features_to_select=4),
    ]
    results = {type(w).__name__: w.fit(X, Y).predict(X) for w in wrappers}
    grid = model_selection.GridSearchCV(Model(), {"fit_intercept": [True, False]})
    grid.fit(X, Y, sample_weight=1 + (np.arange(len(Y)) % 7) ** 2)
    return {**results, "a weighted GridSearchCV": grid.cv_results_["mean_test_score"]}


if __name__ == "__main__":
    warnings.simplefilter("error")
    sys.exit(not all([*coefficients(), *inside_scikit_learn(), *documented()]))
