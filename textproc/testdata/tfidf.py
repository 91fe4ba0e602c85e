"""Read a JSON list of texts; write each one's terms and weights under TfidfVectorizer."""

import json
import sys
from itertools import pairwise

from sklearn.feature_extraction.text import TfidfVectorizer


def main() -> None:
    vectorizer = TfidfVectorizer()
    matrix = vectorizer.fit_transform(json.load(sys.stdin.buffer))
    cells = list(zip(vectorizer.get_feature_names_out()[matrix.indices], matrix.data.tolist()))
    print(json.dumps([dict(cells[lo:hi]) for lo, hi in pairwise(matrix.indptr)]))


if __name__ == "__main__":
    main()
