"""Each part of linreg.py uses only those above it, so the file can be cut at any banner."""

import ast
import builtins
import doctest
import symtable

import pytest
from cut import BANNERS, SOURCE, cut_after

from test_linreg import defined_in, load

every_cut = pytest.mark.parametrize("last", range(1, 10))


def names_used():
    """Map each top-level function and class to the others that its code names."""
    tree = ast.parse(SOURCE)
    nodes = {n.name: n for n in tree.body if isinstance(n, (ast.FunctionDef, ast.ClassDef))}
    return {
        name: {n.id for n in ast.walk(node) if isinstance(n, ast.Name)} & set(nodes) - {name}
        for name, node in nodes.items()
    }


def test_no_definitions_use_each_other_in_a_circle():
    uses = names_used()
    while uses:
        free = [name for name, used in uses.items() if not used & set(uses)]
        assert free, uses
        uses = {name: used for name, used in uses.items() if name not in free}


def test_each_part_uses_only_those_above_it():
    assert [banner[1] for banner in BANNERS] == list("123456789")
    leading_down = set()
    for last in range(1, 10):
        tree = ast.parse(cut_after(last))
        below = global_names(SOURCE) - global_names(cut_after(last)) - set(vars(builtins))
        for top in tree.body:
            for node in top.body if isinstance(top, ast.ClassDef) else [top]:
                if below & {n.id for n in ast.walk(node) if isinstance(n, ast.Name)}:
                    leading_down.add(getattr(node, "name", node.lineno))
    assert leading_down == {"summary", "predict_interval", "diagnostics"}


def global_names(source):
    symbols = symtable.symtable(source, "linreg.py", "exec").get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned()}


def test_no_later_part_rebinds_a_name_of_part_1():
    later = SOURCE[len(cut_after(1)) :]
    assert global_names(cut_after(1)) & global_names(later) == {"__all__"}


def doctests_pass(module):
    runner = doctest.DocTestRunner()
    for test in doctest.DocTestFinder().find(module, module=False, globs=vars(module)):
        runner.run(test)
    return runner.tries > 7 and runner.failures == 0


def check_the_cut(lr, last):
    """Use each part down to the last. This runs on boards too."""
    x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]

    def streamed():
        model = lr.LinearRegression().fit(x, y).partial_fit(9, 9).forget(9, 9).decay(0.5)
        return lr.LinearRegression.from_dict(model.to_dict())

    uses = [  # Each should give 0.6.
        lambda: lr.fit_line(x, y).coef_[0],
        lambda: lr.SimpleLinearRegression().fit(x, y).score(x, y),
        lambda: streamed().coef_[0],
        lambda: float(str(lr.LinearRegression().fit(x, y).summary()).split("\nx")[1].split()[0]),
        lambda: lr.LinearRegression().fit(x, y).diagnostics(x, y).residuals[1],
        lambda: lr.LinearRegressionGD(0.05).fit(x, y).coef_[0],
        lambda: lr.Matrix([[4, 7], [2, 6]]).inverse()[0, 0],
        lambda: float(lr.plot(x, y, streamed()).split("y = 2.2 + ")[1].split()[0]),
        lambda: lr.train_test_split([0.6] * 4, [1] * 4)[1][0],
    ]
    assert all(hasattr(lr, name) for name in lr.__all__)
    for part, use in enumerate(uses):
        try:
            assert abs(use() - 0.6) < 1e-4 and part < last
        except (NameError, AttributeError):
            assert part >= last


@every_cut
def test_the_file_can_be_cut_at_any_banner(last):
    lr = load(cut_after(last))
    assert set(lr.__all__) == {name for name in defined_in(cut_after(last)) if name[0] != "_"}
    assert doctests_pass(lr)
    check_the_cut(lr, last)
