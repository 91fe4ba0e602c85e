"""Writes reference.json: random predictions, and scikit-learn's report on them."""

import json
from pathlib import Path

import numpy as np
from sklearn.metrics import accuracy_score, classification_report

rng = np.random.default_rng(1)
# Class 4 is never predicted, 5 is never true, 6 is neither, and -1 is no prediction.
truth = rng.choice(5, 200, p=[0.5, 0.25, 0.15, 0.07, 0.03])
guesses = rng.choice([-1, 0, 1, 2, 3, 5], 200)
predicted = np.where((rng.random(200) < 0.6) & (truth != 4), truth, guesses)
report = classification_report(truth, predicted, labels=range(6), output_dict=True, zero_division=0)
reference = {
    "truth": truth.tolist(),
    "predicted": predicted.tolist(),
    "accuracy": accuracy_score(truth, predicted),
    "report": report,
}
Path(__file__).with_name("reference.json").write_text(json.dumps(reference) + "\n")
