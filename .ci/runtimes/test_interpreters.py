"""linreg.py runs under other interpreters. docs/development.md says how to get them."""

import inspect
import json
import os
import subprocess
from pathlib import Path

import pytest
from cut import SMALL, SOURCE, cut_after
from test_ladder import check_the_cut, every_cut

import linreg
from linreg import LinearRegression, PolynomialRegression, SingularMatrixError
from test_linreg import LINE, PLANE, estimates, exact_fit, near

# Each check here is sent to another interpreter with the two helpers below, and so uses nothing
# but those, linreg and the portable builtins. There, these two have that interpreter's values.
TOLERANCE = 1e-12
MANY = 4000  # rows


def close(found, expected, allowed=None):
    assert len(found) == len(expected)
    for a, b in zip(found, expected):
        assert abs(a - b) <= (allowed or TOLERANCE) * abs(b), (found, expected)


def refused(kind, words, action, *arguments):
    try:
        action(*arguments)
    except kind as error:
        assert words in str(error), error
    else:
        raise AssertionError("not refused: " + words)


def check_the_line(lr):
    x, y = LINE
    for Model in lr.SimpleLinearRegression, lr.LinearRegression, lr.LinearRegressionGD:
        refused(lr.NotFittedError, "fit", Model().predict, 1)
        model = Model().fit(x, y)
        close(model.coef_ + [model.intercept_, model.score(x, y)], [0.6, 2.2, 0.6])
        close([model.slope, model.intercept], [0.6, 2.2])
        assert "y = 2.2 + 0.6 x" in repr(model)
        assert Model().fit([1, 2, 4], [0.1] * 3).coef_ == [0]
    assert "y = 1e-09 + 2e+25 x" in repr(lr.LinearRegression().fit([0, 1], [1e-9, 2e25]))


def check_timestamps(lr):
    seconds = [820000000 + t for t in range(0, 30, 5)]
    volts = [3, 3.5, 4.25, 4.5, 5, 5.75]
    for Model in lr.SimpleLinearRegression, lr.LinearRegression, lr.LinearRegressionGD:
        model = Model().fit(seconds, volts)
        close(model.coef_ + [model.predict(820000030)], [37 / 350, 371 / 60])
        assert "counted from 820000000" in lr.plot(seconds, volts, model)
    assert not lr.LinearRegressionGD(1e-19, 99).fit(seconds, volts).converged_
    parabola = lr.PolynomialRegression(2).fit(seconds, [k * k + 0.5 for k in range(6)])
    assert parabola.predict(820000030) == 36.5


def check_many_rows(lr):
    x, y = range(MANY), range(2, 5 * MANY + 2, 5)
    for Model in lr.SimpleLinearRegression, lr.LinearRegression, lr.LinearRegressionGD:
        model = Model().fit(x, y)
        close(model.coef_ + [model.predict(3000)], [5, 15002])
        close([model.score(x, y)], [1])  # in a tidy heap
        close([model.intercept_], [2], 300 * TOLERANCE)  # It is 9999.5 - 5 * 1999.5.


def check_input(lr):
    x, _ = LINE
    for Model in lr.SimpleLinearRegression, lr.LinearRegression, lr.LinearRegressionGD:
        fit = Model().fit
        close(fit((v > 1 for v in x), [1, True, 3, 3, 5]).coef_, [2])
        refused(ValueError, "row 2", fit, x, [3, 5, None, 9, 12])
        refused(ValueError, "row 1", fit, [1, float("nan")], [1, 2])
        refused(ValueError, "float()", fit, ["2", "10"], [1, 2])
        refused(ValueError, "dict", fit, [{"a": 1}], [1])
        refused(ValueError, "set", fit, {1, 2}, [1, 2])


def check_several_features(lr):
    model = lr.LinearRegression().fit(*PLANE)
    assert model.predict([[10, 11]]) == [35]
    refused(AttributeError, "slope", lambda: model.slope)
    rows = [[1.5, 2.5], [2.5, 1.25], [3.5, 4.75], [4.5, 3.5], [1000, 1000]]
    for Model in lr.LinearRegression, lr.LinearRegressionGD:
        close(Model().fit(rows, [a - b for a, b in rows]).coef_, [1, -1])
        close(Model(lambda_reg=5).fit([1, 2, 3, 4], [102, 104, 106, 108]).coef_, [0.4])


def check_dependence(lr):
    x, y = LINE
    refused(lr.SingularMatrixError, "constant", lr.SimpleLinearRegression().fit, [0.1] * 5, y)
    celsius = [18.3, 21.7, 19.9, 25.1, 23.4]
    for rows in [
        [[c, c + 273.15] for c in celsius],
        [[c + 273.15, c] for c in celsius],
        [[v % 2, 1 - v % 2] for v in x],
        [[c - 22, (c + 1000) - 1022] for c in celsius],  # Centring hides how much was rounded.
    ]:
        refused(lr.SingularMatrixError, "x0, x1", lr.LinearRegression().fit, rows, y)

    # The gap makes a vif of 1e16 or, in a board's floats, 1e8.
    gap, signs = 1e-8 if TOLERANCE < 1e-9 else 1e-4, (-0.5, 0.5)
    rows = [
        [a, a + b * gap, c, c + d / 100] for a in signs for b in signs for c in signs for d in signs
    ]
    y = [b - a for a, b, _, _ in rows]
    refused(lr.SingularMatrixError, ": x0, x1;", lr.LinearRegression().fit, rows, y)


def check_the_classroom_loop(lr):
    close(lr.LinearRegressionGD(0.01, 1000).fit(*PLANE).coef_, [1.35951047, 1.71002527], 1e-4)
    model = lr.LinearRegressionGD(0.05).fit(*LINE)
    close([model.loss_history_[-1], model.converged_], [0.48, True], 1e-4)
    refused(lr.ConvergenceError, "learning_rate=", lr.LinearRegressionGD(1).fit, *PLANE)


def check_callbacks(lr):
    X, y = PLANE

    def refilled(row):
        for row[0], row[1] in X:
            yield row

    model, seen = lr.LinearRegressionGD(0.01, 2), []
    model.fit(refilled([0, 0]), y, lambda step, loss: seen.append(model.intercept_))
    close([seen[0], model.n_features_in_], [1.04 / 3, 2])
    model = lr.LinearRegressionGD(1)
    refused(lr.ConvergenceError, "growing", model.fit, X, y, lambda step, loss: None)
    assert not hasattr(model, "n_iter_")
    model = lr.LinearRegressionGD(0.01, 2)
    model.fit(X, y, lambda step, loss: model.set_params(lambda_reg=10))
    refused(lr.NotFittedError, "a setting has changed", model.predict, X)

    def stop(step, loss):
        raise StopIteration

    for rate in None, 0.01:
        assert lr.LinearRegressionGD(rate, 2).fit(X, y, lambda step, loss: True).n_iter_ == 2
        model = lr.LinearRegressionGD(rate).fit(X, y, stop)
        assert (model.n_iter_, model.converged_) == (1, False)
        assert model.coef_ == lr.LinearRegressionGD(rate, 1).fit(X, y).coef_


def check_inference(lr):
    model = lr.LinearRegression().fit(*LINE)
    summary = model.summary()
    close(summary.p_values, [0.1007435, 0.124027], 5e-5)
    close(summary.conf_int[1], [-0.300132, 1.50013], 5e-5)
    close(model.predict_interval([6])[0], [1.675078, 9.924922], 5e-5)
    assert "0.28284" in str(summary)
    assert "nan" in str(lr.LinearRegression().fit([410, 3650], [0, 50]).summary())
    close([lr._tail(1.74, 1, 10**7), lr._tail(3, 10, 5)], [0.08185905, 0.01280118], 5e-5)
    model = lr.LinearRegression(0, False).fit([[1, v] for v in LINE[0]], [101, 99, 102, 98, 100])
    close([model.summary().r_squared], [0.09])


def check_diagnostics(lr):
    odd = [1, 2, 3, 4, 5, 6, 12], [2.1, 3.9, 6.2, 7.8, 10.1, 12, 20]
    model = lr.LinearRegression().fit(*odd)
    report = model.diagnostics(*odd)
    close([report.studentized_residuals[6], report.durbin_watson], [-10.47646, 1.367498], 5e-5)
    close([model.summary().covariance[0][1]], [-0.03613778], 5e-5)
    assert "-10.48" in str(report)
    assert "nan" in str(lr.LinearRegression().fit([1, 4], [1, 2]).diagnostics([1, 4], [1, 2]))
    tenths = range(1, 9), [v / 10 for v in range(1, 9)]
    assert "Durbin-Watson: nan" in str(lr.LinearRegression().fit(*tenths).diagnostics(*tenths))


def check_streams_and_saves(lr):
    weighted = lr.LinearRegression().partial_fit([0, 1, 9], [1, 3, 1e30]).forget([9], [1e30])
    weighted.merge(lr.LinearRegression().partial_fit([2, 3], [4, 9], [0.25, 0.0625]))
    close(lr.LinearRegression.from_dict(weighted.to_dict()).coef_, [389 / 197])
    refused(ValueError, "forget only", weighted.forget, [99], [1])
    refused(ValueError, "cannot load", lr.LinearRegression.from_dict, {"format": 1})
    assert lr.LinearRegression.from_dict(lr.LinearRegression(2).to_dict()).lambda_reg == 2


def check_decay(lr):
    model = lr.LinearRegression()
    for i, value in enumerate([0, 1, 2, 5, 8, 11]):
        model = lr.LinearRegression.from_dict(model.decay(0.5).partial_fit(i, value).to_dict())
    close(model.coef_ + [model.intercept_], [2515 / 939, -800 / 313])
    refused(ValueError, "decay", model.summary)
    for _ in range(50):
        model.decay(1e-15).partial_fit(5, 11)
    refused(lr.SingularMatrixError, "constant", model.predict, 1)
    assert model.partial_fit(6, 13).coef_ == [2]
    assert model.decay(0.5**2000).partial_fit(*LINE).set_params(lambda_reg=2).predict([]) == []
    close(model.coef_ + [model.get_params()["lambda_reg"]], [0.3, 2])


def check_matrices(lr):
    m = lr.Matrix([[4, 7], [2, 6]])
    close(m.inverse().rows[0] + m.solve([11, 8]), [0.6, -0.7, 1, 1])
    assert (2 * m - m.T) @ lr.Matrix.identity(2) == lr.Matrix([[4, 12], [-3, 6]])
    assert (m[:, 0], [1, 1] @ m) == ([4, 2], [6, 13])
    tenths = lr.Matrix([[1, 2, 3], [4, 5, 6], [7, 8, 9]]) * 0.1
    refused(lr.SingularMatrixError, "singular", tenths.inverse)


def check_the_metrics_and_the_split(lr):
    metrics = lr.mean_squared_error, lr.root_mean_squared_error, lr.mean_absolute_error
    close([metric([2, 4], [1, 11]) for metric in metrics], [25, 5, 4])
    close([lr.r2_score([2, 4, 6, 8], [1, 4, 9, 6], [2, 0, 1, 1])], [4 / 9])
    assert lr.train_test_split(range(11), range(11), 1 / 11, shuffle=False)[1] == [10]


def check_plots(lr):
    X, y = PLANE
    svg = lr.plot(X, y, lr.LinearRegression().fit(X, y), "<b>", "across", "up")
    assert "&lt;b&gt;" in svg and ">across<" in svg
    assert "".join([svg + "!"])[:4].encode() == b"<svg"  # It works as text.
    x, y = range(1, 9), [v / 10 for v in range(1, 9)]
    for model in lr.LinearRegression().fit(x, y), lr.fit_line(x, y):
        svg = lr.plot(x, y, model, "\xb5m")
        assert ">y = 0.1 x<" in svg and ">R&#178; = 1<" in svg and ">&#181;m<" in svg


every_feature = pytest.mark.parametrize(
    "check",
    [
        check_the_line,
        check_timestamps,
        check_many_rows,
        check_input,
        check_several_features,
        check_dependence,
        check_the_classroom_loop,
        check_callbacks,
        check_inference,
        check_diagnostics,
        check_streams_and_saves,
        check_decay,
        check_matrices,
        check_the_metrics_and_the_split,
        check_plots,
    ],
)


def check_hard_inputs(lr):
    """Inputs that are hard only for a board's floats."""

    def attempt(model, *data):
        try:
            return model.fit(*data)
        except lr.SingularMatrixError as error:
            return str(error)

    steps = 2000 if MANY > 1000 else 1000  # A Pico's heap may have no gap for more losses.
    model = lr.LinearRegressionGD(0.1, steps).fit(
        [i / 20 for i in range(21)], [101325 + i / 40 for i in range(21)]
    )
    assert not model.converged_

    i60 = range(60)
    x, y = [1700000050 + i for i in i60], [20 + i / 10 for i in i60]
    for Model in lr.SimpleLinearRegression, lr.LinearRegression, lr.LinearRegressionGD:
        later = 1700000128.0  # With 24 binary digits this is exact, and the answer is 27.8.
        assert abs(Model().fit(x, y).predict(later) - (20 + (int(later) - x[0]) / 10)) < 1e-3
        assert "last digits" in attempt(Model(), x[:59] + [float(x[59])], y)
        for start, step in (101323, 0.2), (47.6, 0.00005):
            slope = Model().fit([start + step * i for i in range(21)], range(21)).coef_[0]
            assert abs(slope * step - 1) < 0.03

    years = [1958 + i * 0.73 for i in i60]
    assert lr.LinearRegression().fit([[v, v * v] for v in years], y).summary().r_squared > 0.9999

    assert "weights" in attempt(lr.LinearRegression(), [0.5, 1.5, 2.5], [1, 3, 4], [1e15, 1, 1])
    assert (
        abs(lr.LinearRegression().fit([0.5, 1.5, 2.5], [1, 3, 4], [1e9, 1, 1]).coef_[0] - 1.6)
        < 1e-5
    )

    rows = [[v**k for k in range(1, 5)] for v in range(1959, 1971)]
    values = [v * v % 7 for v in range(12)]
    exact = lr.LinearRegression().fit(rows, values)
    assert lr.LinearRegressionGD().fit(rows, values).coef_ == exact.coef_

    amounts = [[1 + (i * 7 + j) ** 2 % 23 for j in range(5)] for i in range(30)]
    shares = [[v / sum(row) * 100 for v in row] for row in amounts]
    assert "depend" in attempt(lr.LinearRegression(), shares, range(30))
    assert abs(lr.LinearRegression().fit([0, 1], [0, 1.2345e-37]).coef_[0] / 1.2345e-37 - 1) < 1e-6


def exchange(lr, saved):
    """Continue a saved model, and make splits: results that must not depend on the runtime."""
    model = lr.PolynomialRegression.from_dict(saved).partial_fit([820000040, 820000050], [-2.5, 7])
    splits = [lr.train_test_split(range(30), range(30), size, 7)[1] for size in (0.1, 0.3, 2 / 3)]
    return {"saved": model.to_dict(), "splits": splits, "prediction": model.predict(820000060)}


RUNTIMES = {  # the name of each command, and how close its floats should come
    "python-oldest": 1e-12,
    "python-newest": 1e-12,
    "pypy": 1e-12,
    "pyodide": 1e-12,
    "brython": 1e-12,
    "micropython": 1e-12,
    "micropython-f32": 2e-6,
    "micropython-f30": 8e-6,
    "micropython-stack": 8e-6,  # the same, with CircuitPython's fixed stack
    "cortex-m0": 2e-6,  # with a Pico's heap and stack
}


def run_in(name, folder, function, *arguments, source=SOURCE, heap="3M"):
    """Call a function of this file in another interpreter, and return its result."""
    given = os.environ.get("LINREG_RUNTIMES")
    if not given:
        pytest.skip("LINREG_RUNTIMES names no folder of interpreters")
    command = Path(given, name).absolute()
    if not command.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{command} is missing")
    (folder / "linreg.py").write_text(source)
    program = f"import linreg\nfrom linreg import *\nLINE, PLANE = {LINE}, {PLANE}\n"
    program += f"TOLERANCE = {RUNTIMES.get(name, TOLERANCE)}\n"
    program += f"MANY = {300 if name == 'cortex-m0' else MANY}\n"
    program += "".join(map(inspect.getsource, [close, refused, function]))
    program += f"result = {function.__name__}(linreg, *{arguments!r})\n"
    program += "if result:\n    import json\nprint(json.dumps(result) if result else 'null')\n"
    (folder / "main.py").write_text(program)  # Skulpt has no json.
    options = ["-X", "heapsize=" + heap] if name.startswith("micropython") else []
    done = subprocess.run(
        [command, *options, "main.py"], cwd=folder, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return json.loads(done.stdout)


def check_the_three_methods(lr):
    x, y = LINE
    volts = [3, 3.5, 4.25, 4.5, 5, 5.75]
    for method in lr.fit_line, lr.fit_normal_equation:
        fit = method(x, y)
        close([fit.intercept, fit.predict(6), fit.score(x, y), fit.slope], [2.2, 5.8, 0.6, 0.6])
        assert "coef_ = [0." in repr(fit)
        for start in 820000001, 1765 * 10**15 + 1, -(10**12):
            fit = method([start + t for t in range(0, 30, 5)], volts)
            close(fit.coef_ + [fit.predict(start + 30)], [37 / 350, 371 / 60])
    many = range(1000)
    close(lr.fit_line([v / 8 for v in many], [2 + 5 * v for v in many]).coef_, [40])
    close(lr.fit_normal_equation([[0, 0], [2, 0], [0, 2], [2, 3]], [3, 5, 7, 11]).coef_, [1, 2])
    steps = lr.descend(x, y, 0.01)
    fit, _ = [next(steps) for _ in range(3)][-1]
    close([fit.intercept_] + fit.coef_, [0.14256, 0.46512])
    m = lr.SmallMatrix([[4, 7], [2, 6]])
    close(((m + m * 2).inverse() @ m.T).rows[0], [-2.5 / 3, -1])
    assert m.T.T == m != m.T and m.shape == (2, 2)
    assert (2 * m).rows == [[8, 14], [4, 12]] and (0.5 * m).rows == [[2, 3.5], [1, 3]]


def check_a_fit_that_is_edited(lr):
    fit = lr.fit_line([100, 200, 300], [0, 50, 100])
    fit.intercept_ -= 10
    assert fit.predict(200) == 40
    fit.coef_[0] /= 2
    assert lr.Fit(fit.intercept_, fit.coef_, fit.point, fit.height).predict(200) == -10
    fit.intercept += 60
    fit.slope *= 2
    assert lr.Fit(fit.intercept, fit.slope).predict(200) == 100
    refused(AttributeError, "slope", lambda: lr.Fit(0, [1, 2]).slope)


def check_what_the_small_library_reads(lr):
    x, y = LINE
    close(lr.fit_line((v for v in x), map(float, y)).coef_, [0.6])
    close(lr.fit_line([[v] for v in x], zip(y)).coef_, [0.6])
    close(lr.fit_normal_equation(x, y, lambda_reg=2).coef_, [0.3])
    refused(TypeError, "", lr.descend, x, y, 0.01, 1000)
    close(lr.fit_normal_equation(zip(x, [v > 2 for v in x]), [1, 2, 6, 7, 8]).coef_, [1, 3])
    for words, action in [
        ("not None", lambda: lr.fit_line([1, None], [1, 2])),
        ("not '2'", lambda: lr.fit_line([1, 2], [1, "2"])),
        ("not nan", lambda: lr.fit_line([1, float("nan")], [1, 2])),
        ("type set", lambda: lr.fit_line({1, 2}, [1, 2])),
        ("type dict", lambda: lr.fit_line([1, 2], {1: 2, 3: 4})),
        ("length", lambda: lr.fit_normal_equation([[1], [2, 3]], [1, 2])),
        ("constant", lambda: lr.fit_line([0.1] * 5, y)),
        ("depend", lambda: lr.fit_normal_equation([[v / 7, v / 7 + 273.15] for v in x], y)),
        ("depend", lr.SmallMatrix([[1, 0, 0], [3, 0, 0], [5, 3, 1]]).inverse),
        ("learning_rate", lambda: [loss for _, loss in lr.descend(x, y, 1)]),
    ]:
        refused(ValueError, words, action)


@pytest.mark.parametrize("name", [*RUNTIMES, "skulpt"])
@pytest.mark.parametrize(
    "check",
    [check_the_three_methods, check_a_fit_that_is_edited, check_what_the_small_library_reads],
)
def test_the_small_library_runs_in(name, check, tmp_path):
    assert run_in(name, tmp_path, check, source=SMALL.read_text()) is None


def check_the_small_library_on_a_board(lr):
    import array
    from collections import deque

    x, y = LINE
    ring = deque((), 5)
    for value in x:
        ring.append(value)
    for held in array.array("h", x), bytearray(x), memoryview(bytes(x)), ring:
        for fit in lr.fit_line(held, y), lr.fit_normal_equation(held, y):
            close([fit.slope, fit.score(held, y), fit.predict(held)[0]], [0.6, 0.6, 2.8])
    held = array.array("f", x)
    fit, steps, matrix = lr.Fit(0, held), lr.descend(held, held, 0.1), lr.SmallMatrix(held)
    held[0] = 99  # Nothing of the caller's is held.
    assert (fit.coef_, next(steps)[1], matrix.rows[0]) == (x, 11, [1])
    fit = lr.fit_line([10**12, 10**12 + 2], [1, 2])
    fit.coef_ = array.array("f", [0.5])  # It is as it was, so the fit keeps its point.
    assert fit.predict(10**12 + 4) == 3
    refused(ValueError, "not a long list", lr.fit_line, [[["x" * 999] * 9999]], [1])

    # A PT100 sensor, whose ohms at these degrees are from IEC 60751's formula
    ohms, celsius = [100, 103.9, 107.79, 111.67, 115.54, 119.4], range(0, 60, 10)
    advice = "subtract a middle value from x"
    refused(ValueError, advice, lr.fit_normal_equation, [[r, r * r] for r in ohms], celsius)
    rows = [[r - 110, (r - 110) ** 2] for r in ohms]
    close(lr.fit_normal_equation(rows, celsius).predict(rows[1:]), celsius[1:], 1e-4)


@pytest.mark.parametrize("name", ["micropython-f32", "micropython-f30"])
def test_the_small_library_with_a_boards_data_runs_in(name, tmp_path):
    check = check_the_small_library_on_a_board
    assert run_in(name, tmp_path, check, source=SMALL.read_text()) is None


def check_short_floats(lr):
    import json

    # Without groups, the sums of so many points would keep under 3 digits.
    x = [0.37 * (i % 1000) + 1.1 for i in range(200000)]
    close([lr.fit_line(x, [3 + 2.5 * v for v in x]).slope], [2.5], 2e-6)

    x = [1790000000 + 60 * i for i in range(30)]
    fit = lr.fit_line(x, [20 + i / 20 for i in range(30)])
    saved = json.dumps([fit.intercept_, fit.coef_, fit.point, fit.height])
    close([lr.Fit(*json.loads(saved)).predict(x[29])], [21.45])

    # 1789999104 is a float here, and its neighbours are 128 or 512 away. sum(dy * dy) is 1700.
    y = [1789999104 + v for v in (0, 50, 10, 40)]
    close([lr.Fit(1789999104.0, 0.0).score(range(4), y)], [1 - 4200 / 1700])

    volts = [3.3 + i / 10 for i in range(10)]
    advice = "nearly. If they are powers of x, subtract a middle value"
    refused(ValueError, advice, lr.fit_normal_equation, [[v, v**2, v**3] for v in volts], volts)
    rows = [[(v - 3.75) ** k for k in (1, 2, 3)] for v in volts]
    curve = lr.fit_normal_equation(rows, [1 + a + 2 * b + 3 * c for a, b, c in rows])
    close(curve.coef_, [1, 2, 3], 1e-4)


@pytest.mark.parametrize("name", ["micropython-f32", "micropython-f30"])
def test_the_small_library_with_short_floats_runs_in(name, tmp_path):
    source = SMALL.read_text()
    assert run_in(name, tmp_path, check_short_floats, source=source, heap="30M") is None


def check_1000_rows_in_the_small_library(lr):
    X = [[i % 10, i // 10 % 10] for i in range(1000)]  # Each has the mean 4.5.
    x, y = [a for a, _ in X], [3 + a + 2 * b for a, b in X]
    close([lr.fit_line([[v] for v in x], y).slope], [1])
    fit = lr.fit_normal_equation(X, y)
    close(fit.predict(X) + [fit.score(X, y)], y + [1])
    steps = lr.descend(X, y, 0.01)
    close([next(steps)[0].intercept, next(steps)[0].intercept], [0, 0.02 * 16.5])
    m = lr.SmallMatrix(X)
    assert (m + m * 2) @ [1, 2] == [3 * (v - 3) for v in y] and m.T.T == m
    close((m.T @ m).inverse() @ (m.T @ [v - 3 for v in y]), [1, 2], 1e-4)
    assert lr.Fit(0, x).predict([[1] * 1000]) == [4500]


def check_1000_rows_in_the_whole_file(lr):
    X = [[i % 10, i // 10 % 10] for i in range(1000)]
    x, y = [a for a, _ in X], [3 + a + 2 * b + (-1) ** (i // 100) for i, (a, b) in enumerate(X)]
    for Model in lr.SimpleLinearRegression, lr.PolynomialRegression:
        line = Model().fit(x, y)
        close(line.predict(x), [12 + v for v in x])
        assert "y = 12 + 1 x" in lr.plot(x, y, line)
    model = lr.LinearRegression().partial_fit(X, y).partial_fit(X, y).forget(X, y)
    model = lr.LinearRegression().merge(lr.LinearRegression.from_dict(model.to_dict()))
    for solved in model, lr.LinearRegressionGD().fit(X, y):
        close(solved.coef_ + [solved.score(X, y)], [1, 2, 1 - 1 / 42.25])
    assert "<svg" in lr.plot(X, y, model) and "997 degrees" in str(model.summary())
    assert len(model.predict_interval(X)) == 1000
    report = model.diagnostics(X, y)
    assert set(report.residuals) == {-1, 1} and "Durbin-Watson" in str(report)
    for metric in lr.mean_squared_error, lr.root_mean_squared_error, lr.mean_absolute_error:
        assert metric(y, model.predict(X)) == 1
    assert lr.r2_score(y, y) == 1 and model.decay(0.5).coef_ == [1, 2]
    close([lr.LinearRegressionGD(0.01, 1).fit(X, y).intercept], [0.02 * 16.5])
    assert lr.LinearRegressionGD(0.01, 2, fit_intercept=False).fit(X, y).n_iter_ == 2
    assert lr.LinearRegressionGD(0.2).fit([(v - 4.5) / 3 for v in x], y).converged_
    assert len(lr.train_test_split(X, y)[0]) == 750
    m = lr.Matrix(X)
    assert (2 * m - m)[:, 0] == x and (m.T @ m).solve(m.T @ x) == [1, 0]

    # Data can be as long the other way.
    wide = lr.LinearRegressionGD(lambda_reg=1).fit([[0] * 1000, [2] * 1000], [0, 1001])
    close(wide.predict([[0] * 1000]), [0.5])
    assert lr.Matrix([[2]]).solve(lr.Matrix([x])) == lr.Matrix([x]) * 0.5


@pytest.mark.parametrize(
    "check, source",
    [
        (check_1000_rows_in_the_small_library, cut_after(1)),
        (check_1000_rows_in_the_whole_file, SOURCE),
    ],
    ids=["small", "whole"],
)
def test_every_call_on_1000_rows_runs_in_a_fixed_stack(check, source, tmp_path):
    assert run_in("micropython-stack", tmp_path, check, source=source) is None


@every_feature
@pytest.mark.parametrize("name", RUNTIMES)
def test_every_feature_runs_in(name, check, tmp_path):
    assert run_in(name, tmp_path, check) is None


@every_cut
@pytest.mark.parametrize("name", ["python-oldest", "micropython", "micropython-f32"])
def test_every_cut_runs_in(name, last, tmp_path):
    assert run_in(name, tmp_path, check_the_cut, last, source=cut_after(last)) is None


@pytest.mark.parametrize("name", ["micropython-f32", "micropython-f30", "cortex-m0"])
def test_hard_input_runs_in(name, tmp_path):
    assert run_in(name, tmp_path, check_hard_inputs) is None


@pytest.mark.parametrize("name", RUNTIMES)
def test_saves_and_splits_travel_to_and_from(name, tmp_path):
    x, y = [820000000, 820000010, 820000020, 820000030], [0.1, 1e-60, -0.7, 1 / 3]
    saved = PolynomialRegression(lambda_reg=0.5).fit(x, y).to_dict()
    result = run_in(name, tmp_path, exchange, saved)

    w = exact_fit(zip(x + [820000040, 820000050]), y + [-2.5, 7], lambda_reg=0.5, degree=2)
    assert estimates(PolynomialRegression.from_dict(result["saved"])) == [float(v) for v in w]
    prediction = w[0] + w[1] * 820000060 + w[2] * 820000060**2
    assert result["prediction"] == near(float(prediction), RUNTIMES[name])
    assert result["splits"] == exchange(linreg, saved)["splits"]


def save_celsius_and_kelvin(lr):
    rows = [[c, c + 273.15] for c in (18.3, 21.7, 19.9, 25.1, 23.4)]
    return lr.LinearRegression().partial_fit(rows, [40, 47, 44, 55, 50]).to_dict()


@pytest.mark.parametrize("name", ["micropython-f32", "micropython-f30"])
def test_a_save_remembers_how_coarse_its_floats_were(name, tmp_path):
    model = LinearRegression.from_dict(run_in(name, tmp_path, save_celsius_and_kelvin))
    with pytest.raises(SingularMatrixError):
        model.predict([[20, 293.15]])


def decay_and_save(lr):
    model = lr.LinearRegression().fit([1, 2], [2, 4])
    for _ in range(60):
        model.decay(0.001).partial_fit(3, 6)
    return model.to_dict()


def test_a_save_remembers_how_coarse_its_decay_was(tmp_path):
    model = LinearRegression.from_dict(run_in("micropython-f32", tmp_path, decay_and_save))
    with pytest.raises(SingularMatrixError):
        model.decay(0.5).partial_fit(3, 6).predict(4)
    assert model.partial_fit(4, 8).coef_ == [2]
