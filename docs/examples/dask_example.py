"""Fit the partitions of a Dask bag in two worker processes, and merge the models.

It needs the whole linreg.py beside it, and `pip install "dask[distributed]"`.
"""

from __future__ import annotations

import random
from collections.abc import Iterable

import dask.bag
from distributed import Client, LocalCluster

from linreg import LinearRegression


def fit_partition(rows: Iterable[tuple[list[float], float]]) -> LinearRegression:
    """Unlike fit, partial_fit takes rows that could not be solved alone, or none."""
    rows = list(rows)
    return LinearRegression().partial_fit([x for x, _ in rows], [y for _, y in rows])


def merge_all(models: Iterable[LinearRegression]) -> LinearRegression:
    total = LinearRegression()
    for model in models:
        total.merge(model)
    return total


def main() -> None:
    rng = random.Random(0)
    X = [[rng.gauss(0, 1), rng.gauss(0, 1)] for _ in range(20_000)]
    y = [3 + a + 2 * b + rng.gauss(0, 1) for a, b in X]
    bag = dask.bag.from_sequence(zip(X, y), npartitions=8)

    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster):
        merged = bag.reduction(fit_partition, merge_all).compute()

    print("Intercept and coefficients:", merged.intercept_, merged.coef_)
    print("The same bits as one fit:", merged.to_dict() == LinearRegression().fit(X, y).to_dict())


if __name__ == "__main__":
    main()
