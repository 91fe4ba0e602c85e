"""Containers, odd texts, the types of labels, and mistakes."""

import enum
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import csr_array

import kith


@pytest.mark.parametrize(
    "make",
    [tuple, iter, np.array, pd.Series, pd.Index, pd.Categorical, pd.DataFrame, pl.Series, pl.DataFrame]
    + [lambda texts: np.array(texts, object)[:, None], lambda texts: pd.array(texts, "string")],
)
def test_containers(
    model: kith.Classifier, train: pd.DataFrame, test: pd.DataFrame, make: Callable[[Any], Any]
) -> None:
    other = kith.Classifier().fit(make(list(train.review)), list(train.sentiment))
    np.testing.assert_array_equal(other.predict_proba(make(list(test.review))), model.predict_proba(test.review))


class Mood(enum.IntEnum):
    BAD = 1
    GOOD = 2


@pytest.mark.parametrize(
    ("pair", "make", "dtype"),
    [
        ((10, -9), list, np.int64),
        ((2**63 - 1, 2**63 - 2), list, np.int64),
        ((10, 9), lambda y: np.array(y, np.uint8), np.uint8),
        ((1.0, 2.0), lambda y: np.array(y, np.float32), np.float32),
        ((False, True), list, bool),
        ((False, True), pl.Series, bool),
        ((3, 1), lambda y: pd.Series(y, dtype="Int16"), np.int16),
        ((3, 1), pd.Categorical, np.int64),
        (("b", "a"), pd.Categorical, object),
        (("no", "yes"), np.array, "<U3"),
        ((Mood.BAD, Mood.GOOD), list, object),
        *[(pair, list, object) for pair in [("a", "A"), ("1", "1.0"), ("a", "a "), ("NaN", "N/A"), ("", " ")]],
        *[(pair, list, object) for pair in [("a|b", "b|a"), ("['a', 'b']", "[]"), ("[1]", "[1, 2]"), ("=a", "a\0")]],
        (("\ud800", "\ud801"), list, object),
    ],
)
def test_labels_come_back(train: pd.DataFrame, pair: tuple[Any, Any], make: Callable[[Any], Any], dtype: Any) -> None:
    y = [pair[sentiment == "positive"] for sentiment in train.sentiment]
    model = kith.Classifier(k=1, no_tune=True).fit(train.review, make(y))
    assert model.classes_.tolist() == sorted(pair)
    predicted = model.predict(train.review)
    assert predicted.dtype == dtype
    assert [(label, type(label)) for label in predicted.tolist()] == [(label, type(label)) for label in y]
    if pair[0] != "\ud800":  # which pandas' strings cannot hold
        frame = model.classify([train.review[0], None], explain=True)
        assert frame.predicted[0] == frame.neighbours[0][0]["label"] == y[0]
        assert pd.isna(frame.predicted[1])


def test_a_frame_keeps_the_index_and_the_categories(train: pd.DataFrame) -> None:
    kind = pd.CategoricalDtype(["positive", "neutral", "negative"], ordered=True)
    model = kith.Classifier().fit(train.review, train.sentiment.astype(kind))
    texts = pd.Series(["awful", None, "lovely"], pd.MultiIndex.from_tuples([("b", 2), ("a", 1), ("b", 2)]))
    want = pd.Series(["negative", None, "positive"], texts.index, kind, "predicted")
    pd.testing.assert_series_equal(model.classify(texts).predicted, want)
    assert model.classify(pl.Series(["awful", None]))["predicted"].to_list() == ["negative", None]
    levels = pl.Enum(["positive", "negative"])
    model.fit(train.review, pl.Series(list(train.sentiment), dtype=levels))
    assert model.classify(pl.Series(["awful", None]))["predicted"].dtype == levels


@pytest.mark.parametrize("pair", [(10, 9), (False, True), (1.0, 2.0), ("01", "1"), ("", "[1]"), ("['a']", "'a'")])
def test_a_file_gives_labels_back(train: pd.DataFrame, tmp_path: Path, pair: tuple[Any, Any]) -> None:
    kith.Classifier().fit(train.review, pair * 120).save(tmp_path / "m.kith")
    assert repr(kith.load(tmp_path / "m.kith").classes_.tolist()) == repr(sorted(pair))


def test_save_warns_if_load_would_change_the_labels(train: pd.DataFrame, tmp_path: Path) -> None:
    model = kith.Classifier().fit(train.review, ["1", "2"] * 120)
    with pytest.warns(kith.KithWarning, match="label_type"):
        model.save(tmp_path / "m.kith")
    assert kith.load(tmp_path / "m.kith", label_type=str).classes_.tolist() == ["1", "2"]


def test_later_classes(train: pd.DataFrame) -> None:
    model = kith.Classifier().partial_fit(train.review, np.array(["m", "n"] * 120), classes=["m", "n", "z"])
    assert model.predict_proba(["lovely"])[0, 2] == 0
    model.partial_fit(["zebra crossing"], ["a longer name"])
    assert model.classes_.tolist() == ["a longer name", "m", "n", "z"]
    assert model.predict(["zebra crossing"]).tolist() == ["a longer name"]


def test_odd_texts_keep_their_rows(train: pd.DataFrame) -> None:
    odd = ["tab\tzorp", "line\nblick\r\n", "nul\0quux", "\ud800 frob", "=SUM(wibble)", '"\\ plugh\u2028', "%s 😀"]
    X, y = [*train.review, *odd, None], [*train.sentiment, *"abcdefg", "a"]
    model = kith.Classifier(k=1, recipe="words").fit(X, y)
    assert model.predict(odd).tolist() == list("abcdefg")
    found = [near[0]["text"] for near in model.classify(odd, explain=True).neighbours]
    assert found == [text.replace("\ud800", "\ufffd") for text in odd]


def test_rows_without_evidence_get_the_commonest_class(train: pd.DataFrame) -> None:
    rows = train.drop(train.index[train.sentiment == "negative"][:40])
    model = kith.Classifier(recipe="words").fit(rows.review, rows.sentiment)
    texts = [None, np.nan, pd.NA, "", "qqqzzz"]
    with pytest.warns(kith.KithWarning, match="5 of 5 rows went by the classes' shares"):
        assert model.predict(texts).tolist() == ["positive"] * 5
    np.testing.assert_allclose(model.predict_proba(texts), [[0.4, 0.6]] * 5)
    assert model.classify(texts).status.tolist() == ["empty"] * 4 + ["unknown"]


def test_no_rows(model: kith.Classifier) -> None:
    assert model.predict([]).shape == (0,)
    assert model.predict_proba(pd.Series([], dtype=object)).shape == (0, 2)
    assert list(model.classify([])) == ["predicted", "confidence", "status"]
    with pytest.raises(ValueError, match="X has no rows"):
        kith.Classifier().fit([], [])


def test_many_rows_keep_their_order(model: kith.Classifier, test: pd.DataFrame) -> None:
    order = np.random.default_rng(0).integers(len(test), size=20_000)
    np.testing.assert_array_equal(model.predict_proba(test.review[order]), model.predict_proba(test.review)[order])


def test_abstaining_for_one_call(model: kith.Classifier, test: pd.DataFrame) -> None:
    plain = model.classify(test.review)
    assert model.classify(test.review, min_confidence=0.97).predicted.isna().equals(plain.confidence < 0.97)
    assert model.classify(test.review).equals(plain)


@pytest.mark.parametrize(
    ("settings", "message", "parameter"),
    [
        ({"max_k": -1}, "^max_k is -1", "max_k"),
        ({"k": 2.5}, '^k is "2.5", but takes whole numbers', "k"),
        ({"scoring": "f1"}, '^scoring is "f1"', "scoring"),
        ({"no_tune": True, "precision": 0.9}, "trained with no_tune", "precision"),
    ],
)
def test_errors_name_parameters(train: pd.DataFrame, settings: dict[str, Any], message: str, parameter: str) -> None:
    with pytest.raises(kith.InputError, match=message) as caught:
        kith.Classifier(**settings).fit(train.review, train.sentiment)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.parameter) == ("usage", parameter)


def test_nothing_is_ignored_silently(model: kith.Classifier, train: pd.DataFrame) -> None:
    with pytest.warns(kith.KithWarning, match="^max_k has no effect") as caught:
        kith.Classifier(model="svm", max_k=3).fit(train.review, train.sentiment)
    assert caught[0].filename == __file__
    with pytest.warns(kith.KithWarning, match="change of min_confidence"):
        model.set_params(min_confidence=0.9).classify(["lovely"])
    with pytest.raises(ValueError, match="not among the features"):
        kith.Classifier(text="review", nominal="product").fit(train, train.sentiment)
    with pytest.raises(TypeError, match="audit has no parameter precision"):
        kith.audit(train.review, train.sentiment, precision=0.9)
    with pytest.raises(ValueError, match="needs folds"):
        kith.evaluate(model, train.review, train.sentiment, groups=train["product"])


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ("one text", "not a str"),
        ([1, 2], "Reshape your data"),
        (pd.Series([["a", "b"]]), "holds lists"),
        (pd.DataFrame({"a": ["x"], "b": ["y"]}), r"reads the columns \['review'\]"),
        (csr_array((2, 2)), "sparse"),
        (["fine"] * 5000 + [np.inf], "infinity"),
        (["fine", "long " * 4_000_000], "X, position 1: .* limit"),
    ],
)
def test_a_model_survives_bad_input(model: kith.Classifier, X: Any, message: str) -> None:
    with pytest.raises((ValueError, TypeError), match=message):
        model.predict(X)
    assert model.predict(["lovely"]).tolist() == ["positive"]


def test_a_file_that_is_no_model(sample: Path) -> None:
    with pytest.raises(kith.InputError, match="train.csv: not a kith model"):
        kith.load(sample / "train.csv")
