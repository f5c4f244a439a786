"""Does linreg agree with scikit-learn, alone and inside its tools? Fails if not."""

from __future__ import annotations

import copy
import doctest
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from checks import check, finish, refused, report
from common import ROOT, estimates
from sklearn import (
    base,
    compose,
    config_context,
    datasets,
    ensemble,
    feature_selection,
    frozen,
    linear_model,
    model_selection,
    pipeline,
    preprocessing,
)
from sklearn.utils.estimator_checks import check_estimator

from linreg import (
    LinearRegression,
    LinearRegressionGD,
    PolynomialRegression,
    SimpleLinearRegression,
    train_test_split,
)

X, Y = datasets.load_diabetes(return_X_y=True, scaled=False)
BMI = X[:, 2:3]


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


class Clipped(base.RegressorMixin, LinearRegression, base.BaseEstimator):  # type: ignore[misc]
    """A subclass with an argument of its own."""

    def __init__(self, lambda_reg: float = 0, ceiling: float | None = None) -> None:
        super().__init__(lambda_reg)
        self.ceiling = ceiling


def bare(Model: Any) -> Any:
    return Model


def mixed_in(Model: Any) -> Any:
    return type("Mixed" + Model.__name__, (base.RegressorMixin, base.BaseEstimator, Model), {})


def scaled(model: Any) -> Any:
    return pipeline.Pipeline([("scale", preprocessing.StandardScaler()), ("fit", model)])


def with_powers(degree: int) -> Any:
    powers = preprocessing.PolynomialFeatures(degree, include_bias=False)
    return pipeline.Pipeline([("powers", powers), ("line", linear_model.LinearRegression())])


def cloning() -> Iterator[bool]:
    cases: list[tuple[Any, dict[str, Any]]] = [
        (SimpleLinearRegression, {}),
        (LinearRegression, dict(lambda_reg=0.5, fit_intercept=False)),
        (PolynomialRegression, dict(degree=3, lambda_reg=0.5, fit_intercept=False)),
        (
            LinearRegressionGD,
            dict(learning_rate=1e-4, num_iterations=9, lambda_reg=0.5, fit_intercept=False),
        ),
    ]
    for Model, settings in cases:
        name, model = Model.__name__, Model(**settings)
        yield check(f"{name} has no coef_ before a fit", not hasattr(model, "coef_"))
        yield check(f"{name} is a regressor", base.is_regressor(model))
        clone = base.clone(model.fit(BMI, Y))
        yield check("its clone has the settings", clone.get_params() == settings)
        yield check("and no fit", hasattr(model, "coef_") and not hasattr(clone, "coef_"))
        yield report("and fits alike", estimates(clone.fit(BMI, Y)), estimates(model), 0)

        tags = copy.deepcopy(model.__sklearn_tags__())
        yield check("its tags can be copied", tags.estimator_type == "regressor")
        refitted = frozen.FrozenEstimator(model).fit(BMI, -Y)
        yield report("frozen, it stays", refitted.predict(BMI), model.predict(BMI), 0)
        search = model_selection.GridSearchCV(model, {}, cv=2).fit(BMI, Y)
        yield check("a search knows its features", search.n_features_in_ == 1)

    clone = base.clone(Clipped(0.5, ceiling=9))
    yield check("a subclass keeps its argument", (clone.lambda_reg, clone.ceiling) == (0.5, 9))


def scaled_copies() -> Iterator[bool]:
    rng = np.random.default_rng(0)
    pressure, seconds = rng.normal(1013, 0.2, 50), 1.79e9 + rng.uniform(0, 1e4, 50)
    for name, columns, scaler in [
        ("hPa beside mmHg", [pressure, pressure * 0.750062], preprocessing.StandardScaler()),
        ("the same from 0 to 1", [pressure, pressure * 0.750062], preprocessing.MinMaxScaler()),
        ("centred times", [seconds, seconds / 3600], preprocessing.StandardScaler(with_std=False)),
    ]:
        for Model in LinearRegression, LinearRegressionGD:
            fit = pipeline.make_pipeline(scaler, Model()).fit
            X = np.column_stack(columns)
            yield refused(name, ["x0, x1"], fit, X, rng.normal(size=50))

    single = np.column_stack([pressure, pressure * 0.750062]).astype("float32")
    fit = scaled(LinearRegression()).fit
    yield refused("a scaled copy in float32", ["x0, x1"], fit, single, rng.normal(size=50))


def made_up_labels(Exact: Any) -> Iterator[bool]:
    """With frames as output, scikit-learn labels some rows 0, 1, 2, ... whatever they were."""
    frame, y = datasets.load_diabetes(return_X_y=True, as_frame=True)
    frame, _, y, _ = train_test_split(frame, y)

    def transformed(model: Any, X: Any, y: Any) -> Any:
        scaler = preprocessing.StandardScaler()
        return compose.TransformedTargetRegressor(model, transformer=scaler).fit(X, y).score(X, y)

    def validated(model: Any, X: Any, y: Any) -> Any:
        return model_selection.cross_val_score(scaled(model), X, y, error_score="raise").mean()

    with config_context(transform_output="pandas"):
        for use, X in (transformed, frame), (validated, frame.to_numpy()):
            yield refused(use.__name__, ["labels of both"], use, Exact(), X, y)
            ours = use(Exact(), frame.to_numpy(), y.to_numpy())
            yield report("that advice", [ours], [use(linear_model.LinearRegression(), X, y)], 1e-9)


def estimator_checks() -> Iterator[bool]:
    """docs/libraries.md says what scikit-learn's own checks find."""
    with warnings.catch_warnings(action="ignore"):
        results = check_estimator(LinearRegression(), on_fail=None)
    statuses = [result["status"] for result in results]
    counts = statuses.count("passed"), statuses.count("failed")
    yield check(f"check_estimator: {counts} pass and fail", counts == (39, 19))


def cross_validation(dressed: Callable[[Any], Any]) -> Iterator[bool]:
    for Model, peer, features in [
        (SimpleLinearRegression, linear_model.LinearRegression(), BMI),
        (LinearRegression, linear_model.LinearRegression(), X),
        (PolynomialRegression, with_powers(2), BMI),
        (LinearRegressionGD, linear_model.LinearRegression(), X),
    ]:
        pair = [dressed(Model)(), peer]
        piped = [scaled(model) for model in pair]
        name = type(pair[0]).__name__
        for place, models in ("", pair), (" in a Pipeline", piped):
            for scoring in None, "neg_mean_squared_error":
                ours, theirs = [
                    model_selection.cross_val_score(model, features, Y, scoring=scoring)
                    for model in models
                ]
                yield report(f"{name}{place} in cross_val_score, {scoring=}", ours, theirs, 1e-9)
        ours, theirs = [steps.fit(features, Y).predict(features) for steps in piped]
        yield report(f"{name} in a Pipeline", ours, theirs, 1e-9)


def grid_search(dressed: Callable[[Any], Any]) -> Iterator[bool]:
    def search(model: Any, features: Any, grid: dict[str, Any]) -> Any:
        found = model_selection.GridSearchCV(scaled(model), grid, cv=2).fit(features, Y)
        found._repr_html_()  # as a notebook would
        found.best_estimator_._repr_html_()
        return found

    def results(found: Any, features: Any) -> list[float]:
        return [*found.cv_results_["mean_test_score"], *found.predict(features)]

    # Ridge's alpha is lambda_reg times the rows: 221 in a fold, and all of them in the refit.
    ridge = search(linear_model.Ridge(), X, {"fit__alpha": [221 * 0.01, 221 * 1]})
    ridge.best_estimator_.set_params(fit__alpha=2 * ridge.best_params_["fit__alpha"]).fit(X, Y)
    line = search(linear_model.LinearRegression(), BMI, {"scale__with_std": [True, False]})
    curve = search(with_powers(2), BMI, {"fit__powers__degree": [1, 2, 3]})
    cases: list[tuple[Any, Any, dict[str, Any], Any]] = [
        (SimpleLinearRegression, BMI, {"scale__with_std": [True, False]}, line),
        (LinearRegression, X, {"fit__lambda_reg": [0.01, 1]}, ridge),
        (PolynomialRegression, BMI, {"fit__degree": [1, 2, 3]}, curve),
        (LinearRegressionGD, X, {"fit__lambda_reg": [0.01, 1]}, ridge),
    ]
    for Model, features, grid, peer in cases:
        model = dressed(Model)()
        ours, theirs = results(search(model, features, grid), features), results(peer, features)
        yield report(f"{type(model).__name__} in a Pipeline in GridSearchCV", ours, theirs, 1e-9)


def documented() -> Iterator[bool]:
    """Run docs/libraries.md, then put its class Exact in place of scikit-learn's own."""
    page = ROOT / "docs" / "libraries.md"
    examples = doctest.DocTestParser().get_doctest(page.read_text(), {}, page.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples, clear_globs=False)
    yield check(f"the examples of {page.name}", attempted > 0 and not failed)
    yield from in_wrappers(examples.globs["Exact"])
    yield from made_up_labels(examples.globs["Exact"])


def in_wrappers(Model: Any) -> Iterator[bool]:
    ours, theirs = map(wrapped_results, [Model, linear_model.LinearRegression])
    for name in theirs:
        yield report(f"{Model.__name__} in {name}", ours[name], theirs[name], 1e-9)


def wrapped_results(Model: Any) -> dict[str, Any]:
    parts = [("line", Model()), ("origin", Model(fit_intercept=False))]
    wrappers = [
        ensemble.BaggingRegressor(Model(), random_state=0),
        ensemble.StackingRegressor(parts, Model()),
        compose.TransformedTargetRegressor(Model(), func=np.log, inverse_func=np.exp),
        feature_selection.RFE(Model(), n_features_to_select=4),
    ]
    results = {type(w).__name__: w.fit(X, Y).predict(X) for w in wrappers}
    selector = feature_selection.SelectFromModel(Model()).fit(X, Y)
    results["SelectFromModel"] = selector.get_support(indices=True)

    weights = 1 + (np.arange(len(Y)) % 7) ** 2
    grid = model_selection.GridSearchCV(Model(), {"fit_intercept": [True, False]})
    grid.fit(X, Y, sample_weight=weights)
    results["a weighted GridSearchCV"] = grid.cv_results_["mean_test_score"]
    with config_context(enable_metadata_routing=True):
        model = Model().set_fit_request(sample_weight=True).set_score_request(sample_weight=True)
        scores = model_selection.cross_val_score(model, X, Y, params={"sample_weight": weights})
    return {**results, "metadata routing": scores}


if __name__ == "__main__":
    warnings.simplefilter("error")
    finish(
        coefficients(),
        cloning(),
        scaled_copies(),
        *[
            tool(dressed)
            for tool in (cross_validation, grid_search)
            for dressed in (bare, mixed_in)
        ],
        documented(),
        estimator_checks(),
    )
