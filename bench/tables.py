"""Times scikit-learn's exact kNN algorithms on all cores, leaving out file I/O.

    tables.py TRAIN.csv TEST.csv

The files have a header, numeric columns, and the label last. Prints one JSON object.
"""

import json
import os
import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_info

K = 10
WIDE = 16  # above this many columns a tree visits nearly every row
TREE_QUERIES_WHEN_WIDE = 200
Rows = tuple[NDArray[np.float64], NDArray[np.int64]]


def read(path: str) -> Rows:
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return np.ascontiguousarray(table[:, :-1]), table[:, -1].astype(np.int64)


def seconds(job: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 3 and sum(times) < 3:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def measure(algorithm: str, train: Rows, queries: NDArray[np.float64]) -> dict[str, object]:
    model = KNeighborsClassifier(K, algorithm=algorithm, n_jobs=len(os.sched_getaffinity(0)))
    slow = algorithm != "brute" and queries.shape[1] > WIDE
    timed = queries[:TREE_QUERIES_WHEN_WIDE] if slow else queries
    return {
        "name": algorithm,
        "fit": seconds(lambda: model.fit(*train)),
        "predict": seconds(lambda: model.predict(timed)) * len(queries) / len(timed),
        "queries": len(timed),
    }


def main(train_path: str, test_path: str) -> None:
    train, (queries, _) = read(train_path), read(test_path)
    algorithms = [measure(name, train, queries) for name in ("brute", "kd_tree", "ball_tree")]
    blas = next(
        f"{lib['internal_api']} {lib.get('architecture', '')}" for lib in threadpool_info() if lib["user_api"] == "blas"
    )
    json.dump({"blas": blas, "algorithms": algorithms}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
