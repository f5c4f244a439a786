"""Pickle everything that a release can make, and note how each thing behaves in that release.

old_pickles.py runs this in a folder that holds the release's linreg.py, and the files go there.
"""

from __future__ import annotations

import pickle
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import joblib
import pandas as pd

import linreg

x = [1.5, 2.1, 3.3, 4.2, 5.9, 6.4, 7.7, 9.0]
X = [[v, i * i % 7] for i, v in enumerate(x)]
y = [2.2, 4.1, 5.3, 4.4, 5.7, 8.1, 7.6, 9.9]
WEIGHTS = [1, 2, 0.5, 0, 3, 1, 1, 0.25]
HIDDEN = [[v, v + i % 2 / 2**24, v + (i == 2) / 2**9] for i, v in enumerate(x)]  # 0.5.0 solves it.

# What is stored, or worked out exactly, has to come back bit for bit.
EXACT = """coef_ intercept_ slope intercept loss_history_ n_iter_ converged_ lambda_reg
    fit_intercept degree learning_rate num_iterations note rows shape names estimates n
    df_residual point height""".split()
CLOSE = """std_errors t_values p_values conf_int covariance vif r_squared adj_r_squared
    residual_std_error f_statistic f_p_value residuals leverage studentized_residuals
    cooks_distance leave_one_out_errors durbin_watson""".split()
SAVED = "degree lambda_reg fit_intercept names sums unit counts".split()  # in every format


def changed(model: Any, **attributes: object) -> Any:
    for name, value in attributes.items():
        setattr(model, name, value)
    return model


def samples() -> dict[str, tuple[Any, Any]]:
    """Return each thing by name, with the features that it takes if it is a model."""
    Line, Exact = linreg.SimpleLinearRegression, linreg.LinearRegression
    Curve, Descent = linreg.PolynomialRegression, linreg.LinearRegressionGD
    frame, times = pd.DataFrame(X, columns=["a", "b"]), [1790000000 + 60 * i for i in range(8)]
    asked = Exact().fit(X, y)
    asked.predict_interval(X)
    models: dict[str, tuple[Any, Any]] = {
        "streamed and unsolved": (Exact().partial_fit(X[:3], y[:3]).partial_fit(X[3:], y[3:]), X),
        "with too few rows": (Exact().partial_fit(X[:1], y[:1]), X),
        "with a row forgotten": (Exact().fit(X, y).forget(X[:1], y[:1]), X),
        "weighted": (Exact().fit(X, y, WEIGHTS), X),
        "cubic and weighted": (Curve(3).fit(x, y, WEIGHTS), x),
        "after predict_interval": (asked, X),
        "classroom descent": (Descent(0.01, 200).fit(X, y), X),
    }
    classes: list[tuple[Any, Any]] = [(Line, x), (Exact, X), (Curve, x), (Descent, X)]
    for Model, rows in classes:
        name, named = Model.__name__, frame if rows is X else frame[["a"]]
        models[name] = Model().fit(rows, y), rows
        models[name + ", unfitted"] = Model(), rows
        models[name + ", with names"] = Model().fit(named, y), named
        models[name + ", on timestamps"] = Model().fit(times, y), times
        models[name + ", with a note"] = changed(Model().fit(rows, y), note={"by": "lab 2"}), rows
        if Model is not Line:
            models[name + ", through the origin"] = Model(fit_intercept=False).fit(rows, y), rows
            models[name + ", penalised"] = Model(lambda_reg=0.1).fit(rows, y), rows
            models[name + ", changed"] = changed(Model().fit(rows, y), lambda_reg=0.5), rows

    others: dict[str, Any] = {
        "Matrix": linreg.Matrix([[4, 7.5], [2, 6]]),
        "Matrix of Fractions": linreg.Matrix([[Fraction(1, 3), 1], [2, 5]]),
        "summary": Exact().fit(frame, y).summary(),
        "weighted summary": Exact().fit(X, y, WEIGHTS).summary(0.9, ["u", "v"]),
        "summary through the origin": Exact(fit_intercept=False).fit(X, y).summary(),
        "summary of a curve": Curve().fit(x, y).summary(),
        "plot": linreg.plot(x, y, Line().fit(x, y)),
    }
    if linreg.__version__ != "0.1.0":
        models["decayed"] = Exact().fit(X, y).decay(0.9).partial_fit(X[:2], y[:2]), X
        models["decayed and solved"] = Exact().fit(X, y).decay(0.9), X
        models["decayed and solved"][0].predict(X)
        models["with another degree"] = changed(Curve().fit(x, y), degree=3), x
        others["diagnostics"] = Exact().fit(X, y).diagnostics(X, y)
        others["weighted diagnostics"] = Curve().fit(x, y, WEIGHTS).diagnostics(x, y, WEIGHTS)
    if hasattr(linreg, "Fit"):
        edited = linreg.fit_line([0.0, *x[1:]], y)
        edited.intercept_ -= 10  # In 0.4.0 that did not reach its predictions.
        models["Fit of a line"] = linreg.fit_line(x, y), x
        models["Fit of timestamps"] = linreg.fit_line(times, y), times
        models["Fit of two features"] = linreg.fit_normal_equation(X, y), X
        models["Fit in Fractions"] = linreg.fit_line(*[[*map(Fraction, v)] for v in (x, y)]), x
        models["Fit of a descent"] = next(islice(linreg.descend(X, y, 0.01), 9, None))[0], X
        models["Fit, edited"] = edited, x
        others["SmallMatrix"] = linreg.SmallMatrix([[4, 7.5], [2, 6]])
    if hasattr(linreg, "Fit") and linreg.__version__ != "0.4.0":
        tared, scaled = linreg.fit_line(times, y), linreg.fit_line(times, y)
        tared.intercept_ -= 10
        scaled.coef_[0] *= 2
        models["Fit of timestamps, tared"] = tared, times
        models["Fit of timestamps, scaled"] = scaled, times
        models["Fit with a point"] = linreg.Fit(0, [2.5, -1], point=[3, 0.5], height=7), X
    if linreg.__version__ == "0.5.0":
        models["with a hidden copy"] = Exact().fit(HIDDEN, y), HIDDEN
        models["with a hidden copy, unsolved"] = Exact().partial_fit(HIDDEN, y), HIDDEN
    if linreg.__version__ in ("0.6.0", "0.7.0", "0.7.1", "0.7.2"):
        from_0_5_0 = {**Exact().partial_fit(HIDDEN, y).to_dict(), "format": 4}
        models["with a hidden copy, from an older save"] = Exact.from_dict(from_0_5_0), HIDDEN
        turned = changed(linreg.fit_line(times, y), slope=0.5, intercept=-3)
        models["Fit of timestamps, with another slope"] = turned, times
        stale = linreg.Fit(-(2.0**48), [0.25], point=[2**50], height=-0.125)
        models["Fit with an intercept that missed its new height"] = stale, [2**50 + 4] * len(y)
    if linreg.__version__ in ("0.7.0", "0.7.1", "0.7.2"):  # The first answered; the others refused.
        run = Descent(0.01, 9)
        run.fit(X, y, lambda step, loss: run.set_params(lambda_reg=0.5))
        models["with a setting that its callback changed"] = run, X
        edits = Descent(0.01, 9)
        edits.fit(X, y, lambda step, loss: edits.loss_history_.reverse())
        models["with a history that its callback edited"] = edits, X
    return {**models, **{name: (thing, None) for name, thing in others.items()}}


def behaviour(thing: Any, rows: Any) -> dict[str, Any]:
    """Return what each attribute and call gives, or the kind of ValueError that it raises."""
    seen: dict[str, Any] = {"class": type(thing).__name__.strip("_")}

    def note(name: str, call: Callable[[], object]) -> None:
        try:
            seen[name] = call()
        except ValueError as error:
            seen[name] = type(error).__name__
        except AttributeError:
            pass  # This kind of thing has no such attribute, or had none in that release.

    note("prints", lambda: bool(repr(thing)))
    for name in EXACT + CLOSE:
        note(name, partial(getattr, thing, name))
    note("inverse", lambda: thing.inverse().rows)
    note("picture", lambda: thing._repr_svg_())
    note("predict", lambda: thing.predict(rows))
    note("summary", lambda: [thing.summary().names, thing.summary().p_values])
    note("predict_interval", lambda: thing.predict_interval(rows, sample_weight=[2] * len(y)))
    note("to_dict", lambda: thing.coef_ and [thing.to_dict()[key] for key in SAVED])
    if not (isinstance(rows, list) and rows == HIDDEN):  # Today's rule judges new rows.
        note("partial_fit", lambda: thing.partial_fit(rows, y[::-1]).coef_)
        note("fit", lambda: thing.fit(rows, y).predict(rows))
    return seen


def main() -> None:
    things = samples()
    alone = {name: thing for name, (thing, _) in things.items()}
    for name, thing in {**alone, "nested": {name: [alone[name]] for name in alone}}.items():
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
            Path(f"{name}.{protocol}.pickle").write_bytes(pickle.dumps(thing, protocol))
        for protocol, compress in (2, 0), (4, 0), (5, 3):
            joblib.dump(thing, f"{name}.{protocol}.joblib", compress, protocol)
    expected = {name: (rows, behaviour(thing, rows)) for name, (thing, rows) in things.items()}
    Path("expected").write_bytes(pickle.dumps((linreg.__version__, expected)))


if __name__ == "__main__":
    main()
