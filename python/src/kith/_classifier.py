"""The estimator."""

import os
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from ._errors import KithError, warn
from ._fitted import Fitted
from ._frames import frame
from ._job import Training
from ._labels import Labels
from ._program import private_folder
from ._settings import PARAMETERS, Settings, listed
from ._table import inputs_of, values_of
from ._worker import Model, Result


class Classifier(ClassifierMixin, BaseEstimator, Settings):  # type: ignore[misc]
    """Labels texts, the rows of a table, or your own vectors.

    The parameters are the settings of `kith train`, with _ for -, and scoring for --score.
    One that is given is fixed, and fit tunes the others by cross-validation unless no_tune is set.

    X is a list, array or series of texts; a matrix of numbers; or a frame, whose columns are
    named by text, features and vectors. vectors=True takes all of X as a matrix of embeddings.
    y has a label for each row, a list of labels, or a column of 0 and 1 for each label.

    After fit, classes_ has the labels, and settings_ the settings that were chosen.
    """

    def fit(self, X: Any, y: Any, groups: Iterable[Any] | None = None) -> Self:
        """Tune and train. Rows of one group share a fold."""
        return self._fit(Training(X, y, groups, self.get_params()), [])

    def _fit(self, training: Training, more_classes: list[Any]) -> Self:
        labels = training.labels.extended(more_classes, training.labels.form == "matrix")
        with private_folder() as folder:
            training.run(folder, "train", "-o", folder.path / "model.kith")
            content = (folder.path / "model.kith").read_bytes()
        table = training.table
        self._hold(Model(content, self.threads), labels, None if table.is_flat else table.names)
        if table.has_names:
            self.feature_names_in_ = np.array(table.names, object)
        return self

    def _hold(self, model: Model, labels: Labels, order: list[str] | None) -> None:
        # One assignment, so that a prediction on another thread never mixes two models.
        self._fitted = Fitted(model, labels, order, self._parameters())
        self.classes_ = labels.classes
        for name in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(name, None)
        if order is not None:
            self.n_features_in_ = len(order)

    def _parameters(self) -> dict[str, set[Any]]:
        return {name: set(listed(getattr(self, name))) for name in PARAMETERS.values()}

    def _warn_of_changes(self) -> None:
        if changed := [name for name, value in self._parameters().items() if value != self._fitted.parameters[name]]:
            warn([{"code": "unused-option", "message": f"the change of {', '.join(changed)} takes effect only in fit"}])

    def partial_fit(self, X: Any, y: Any, classes: ArrayLike | None = None) -> Self:
        """Add rows, as `kith update --append` does. The first call is fit. A new class may come in any call."""
        more_classes = [] if classes is None else values_of(classes)
        if not self.__sklearn_is_fitted__():
            return self._fit(Training(X, y, None, self.get_params()), more_classes)
        self._warn_of_changes()
        old = self._fitted
        target = old.target(y)
        labels = old.labels.extended([*more_classes, *target.distinct], old.labels.form == "matrix")
        rows = old.rows(old.table(X))
        rows.label(target, labels)
        with private_folder() as folder:
            path = folder.write("model.kith", [old.model.content])
            folder.run("update", path, "--add", "-", "--append", *old.flags(), rows=rows.lines(), columns=rows.roles)
            self._fitted = replace(old, model=Model(path.read_bytes(), old.model.threads), labels=labels)
        self.classes_ = labels.classes
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Give every row its likeliest label, however unsure. A text that is empty or unknown gets the commonest."""
        fitted = fitted_of(self)
        return fitted.labels.as_y(fitted.answers(X))

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Give a column for each of classes_. A text that is empty or unknown gets their shares in training."""
        return fitted_of(self).probabilities(X)

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """Give the share of rows that predict gets right: with several labels, wholly right."""
        fitted = fitted_of(self)
        target = fitted.target(y)
        names, answers = fitted.labels.names_in(target), fitted.answers(X)
        if len(answers) != len(target.rows) or not answers:
            raise ValueError(
                f"X and y must have the same rows, and some, but have {len(answers)} and {len(target.rows)}"
            )
        if target.form == "one":
            right = [names[label] == answer for label, answer in zip(target.rows, answers)]
        else:
            right = [{names[label] for label in row} == set(answer) for row, answer in zip(target.rows, answers)]
        return float(np.average(right, weights=None if sample_weight is None else np.asarray(sample_weight)))

    def classify(
        self,
        X: Any,
        *,
        explain: bool = False,
        top: int | None = None,
        min_confidence: float | None = None,
        precision: float | None = None,
    ) -> Any:
        """Give a frame with X's index, as `kith classify` would: predicted is missing unless status is "ok".

        explain adds the evidence, and top so many of the likeliest labels. min_confidence or
        precision takes the place of the model's. The frame is polars' if X is, and else pandas'.
        """
        if top is not None and not (isinstance(top, int | np.integer) and top >= 1):
            raise ValueError(f"top is {top!r}, but must be a whole number, 1 or more")
        fitted = fitted_of(self)
        self._warn_of_changes()
        request: dict[str, Any] = {"explain": bool(explain), "top": int(top or 0)}
        given = {"min_confidence": min_confidence, "precision": precision}
        if abstention := {name: float(value) for name, value in given.items() if value is not None}:
            if not np.isfinite(list(abstention.values())).all():
                raise ValueError(f"{' and '.join(abstention)} must be from 0 to 1")
            request["abstention"] = abstention
        table = fitted.table(X)
        results: list[Result] = []
        warn(fitted.ask(table, request, results.extend))
        return frame(results, fitted.result_keys(explain, top is not None), fitted.labels, table)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model file for load and for the command. It holds the training texts, so only you may read it."""
        fitted = fitted_of(self)
        _write_whole(Path(path).expanduser(), fitted.model.content)
        if Labels.read(fitted.labels.names, fitted.labels.form, None).by_name() != fitted.labels.by_name():
            advice = "a model file keeps only the names of the classes; give load a label_type to get these labels back"
            warn([{"code": "label-type", "message": advice}])

    @property
    def settings_(self) -> dict[str, Any]:
        return dict(fitted_of(self).model.info["settings"])

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_label = True
        return tags


def checked(model: object) -> Classifier:
    if not isinstance(model, Classifier):
        raise TypeError(f"the model must be a kith.Classifier, not a {type(model).__name__}; kith.load opens a file")
    return model


def fitted_of(model: Classifier) -> Fitted:
    if not checked(model).__sklearn_is_fitted__():
        raise NotFittedError("this Classifier is not fitted yet; call fit first")
    return model._fitted


def save(model: Classifier, path: str | os.PathLike[str]) -> None:
    """The same as model.save(path)."""
    checked(model).save(path)


def load(
    path: str | os.PathLike[str], *, label_type: Callable[[str], Any] | None = None, threads: int | None = None
) -> Classifier:
    """Open a model file. Its parameters are the settings that were fixed in training.

    label_type makes a label of a class's name. By default the labels are integers, floats or
    booleans if all the names are written as Python writes those, and else strings.
    """
    model = Model(Path(path).expanduser().read_bytes(), threads)
    try:
        info = model.info
    except KithError as error:
        error.args = (str(error).replace("model.kith", os.fspath(path)),)
        raise
    settings = info.get("fixed", info["settings"]) | {name: info.get(name) for name in ("min_confidence", "precision")}
    roles = inputs_of(info)
    order = [name for names in roles.values() for name in listed(names)]
    if len(order) > 1 and order[0] != "x0":
        settings |= roles
    elif "vectors" in roles:
        settings["vectors"] = True
    known = {name: value for name, value in settings.items() if name in PARAMETERS.values()}
    loaded = Classifier(**known, no_tune=not info["calibrated"], threads=threads)
    labels = Labels.read(info["classes"], "lists" if info.get("several_labels") else "one", label_type)
    loaded._hold(model, labels, order if "features" in roles else None)
    return loaded


def _write_whole(path: Path, content: bytes) -> None:
    """A server that watches the file must never see half of it."""
    path = path.resolve()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {path.parent}")
    descriptor, partial = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        os.replace(partial, path)
    finally:
        Path(partial).unlink(missing_ok=True)
