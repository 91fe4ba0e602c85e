"""Prints scikit-learn's distance from each query to every training row, as JSON.

Arguments: a training file (iris.csv, heart_scale or a gzipped TSV of texts), and the number of
its first rows to use as queries.
"""

import json
import sys

import numpy as np
from sklearn.datasets import load_svmlight_file
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import minmax_scale

path, queries, metric = sys.argv[1], int(sys.argv[2]), "euclidean"
if path.endswith(".csv"):
    rows = minmax_scale(np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(4)))
elif path.endswith(".gz"):
    rows, metric = TfidfVectorizer().fit_transform(json.load(sys.stdin)), "cosine"
else:
    rows = minmax_scale(load_svmlight_file(path)[0].toarray())
count = rows.shape[0]
model = KNeighborsClassifier(count, metric=metric, algorithm="brute").fit(rows, np.zeros(count))
distances, order = model.kneighbors(rows[:queries])
print(json.dumps(np.take_along_axis(distances, order.argsort(), 1).tolist()))
