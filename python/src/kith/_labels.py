"""y, in any form and type, as the program's names of classes; and back."""

import ast
import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from numbers import Real
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils.validation import column_or_1d

from ._lines import LISTS, Encoded, is_missing
from ._table import is_polars, values_of

Form = Literal["one", "lists", "matrix"]  # one label a row; or several, listed or as 0 and 1

# What the program would take for a blank or a list, or could not store.
_MISREAD = re.compile(r"""^\s*$|^\s*[\[({]\s*['"]|^\s*\[[-\d\s,]*\]\s*$|[\ud800-\udfff]""")


def _name(label: object) -> str:
    text = str(label)
    return ascii(text) if _MISREAD.search(text) else text


def _unquoted(name: str) -> str:
    """Undo the quotes of _name."""
    with suppress(SyntaxError, TypeError, ValueError):
        if name.startswith(("'", '"')) and _name(text := ast.literal_eval(name)) == name:
            return str(text)
    return name


class Target:
    """The labels of some rows."""

    def __init__(self, y: Any, known: "Labels | None" = None) -> None:
        """A matrix whose columns have no names has those of the one that the known labels came from."""
        if y is None:
            raise ValueError("kith requires y to be passed, but the target y is None")
        if isinstance(y, str):
            raise ValueError(f"y must hold the labels, not be the string {y!r}")
        self.column = y.name if isinstance(getattr(y, "name", None), str) and y.name.strip() else "label"
        self.dtype = y.dtype if isinstance(y, pd.Series | pd.Categorical | np.ndarray) else None
        if is_polars(y, "Series") and y.dtype.base_type().__name__ in ("Categorical", "Enum"):
            self.dtype = y.dtype
        self.form: Form = "one"
        self.rows: list[Any]
        self.distinct: list[Any]
        heads = list(y.columns) if hasattr(y, "columns") else None
        y = _unpacked(y)
        if isinstance(y, np.ndarray) and y.ndim == 2 and y.shape[1] > 1 and np.isin(y, (0, 1)).all():
            self.form, self.dtype = "matrix", y.dtype
            unnamed = values_of(known.classes) if known and known.form == "matrix" else list(range(y.shape[1]))
            self.distinct = heads or unnamed
            if len(self.distinct) != y.shape[1]:
                raise ValueError(f"y has {y.shape[1]} columns, but the model has {len(self.distinct)} labels")
            self.rows = [[self.distinct[i] for i in np.flatnonzero(row)] for row in y]
            return
        if isinstance(y, np.ndarray) and y.ndim != 1:
            if y.ndim != 2 or y.shape[1] != 1:
                raise ValueError(f"y has the shape {y.shape}, so it must hold only 0 and 1: a column for each label")
            y = column_or_1d(y, warn=True)
        self.rows = values_of(y)
        self._find_distinct()

    def _find_distinct(self) -> None:
        labels: Iterable[Any] = self.rows
        are_lists = {issubclass(kind, (*LISTS, set, frozenset)) for kind in set(map(type, self.rows))}
        if len(are_lists) > 1:
            raise ValueError("y has lists of labels in some rows only; give [] for a row that has none")
        if True in are_lists:
            self.form, self.dtype = "lists", None
            labels = chain.from_iterable(self.rows)
        self.distinct = list(dict.fromkeys(labels))
        for label in self.distinct:
            if is_missing(label):
                raise ValueError("Input y contains NaN or None; leave out the rows that have no label")
            if isinstance(label, complex):
                raise ValueError("Complex data not supported")
            if isinstance(label, Real) and not float(label).is_integer():
                raise ValueError(f"Unknown label type: continuous. y has {label}, but a classifier needs classes")


def _unpacked(y: Any) -> Any:
    """Give an array or a series. Lists of 0 and 1 of one length are a matrix, as in scikit-learn."""
    if issparse(y):
        return y.toarray()
    if isinstance(y, pd.Series | pd.Categorical) or is_polars(y, "Series"):
        return y
    if hasattr(y, "__array__"):
        return np.asarray(y)
    rows = list(y)
    is_square = rows and all(isinstance(row, LISTS) and len(row) == len(rows[0]) > 1 for row in rows)
    return np.array(rows) if is_square and all(x in (0, 1) for row in rows for x in row) else rows


@dataclass(frozen=True)
class Labels:
    """A model's classes, and the program's name for each."""

    classes: NDArray[Any]
    names: list[str]
    form: Form
    dtype: Any = None  # of y

    @classmethod
    def of(cls, target: Target) -> Self:
        return cls(np.array([]), [], target.form, target.dtype).extended(target.distinct, target.form == "matrix")

    @classmethod
    def read(cls, names: Iterable[str], form: Form, label_type: Callable[[str], Any] | None) -> Self:
        """Give the classes of a model file, which has only their names."""
        names = list(names)
        convert = _to_bool if label_type is bool else label_type or _guess_type(names)
        named = {convert(_unquoted(name)): name for name in names}
        if len(named) < len(names):
            raise ValueError(f"label_type makes some of the classes {names} the same")
        return cls(_array(sorted(named), None), [named[label] for label in sorted(named)], form)

    def extended(self, labels: Iterable[Any], in_order: bool = False) -> Self:
        named = dict(zip(values_of(self.classes), self.names))
        known = set(self.names)
        named |= {label: _name(label) for label in labels if label not in named and _name(label) not in known}
        try:
            classes = list(named) if in_order else sorted(named)
        except TypeError:
            kinds = sorted({type(label).__name__ for label in named})
            raise ValueError(f"the labels must be of one type that can be sorted, but are of {kinds}") from None
        if len(set(named.values())) < len(named):
            raise ValueError(f"some of the labels {classes} differ, but are written the same")
        dtype = self.dtype if self.form == "one" else None
        return replace(self, classes=_array(classes, dtype), names=[named[label] for label in classes])

    def names_in(self, target: Target) -> dict[Any, str]:
        """Name each label of some rows, whether or not it is a class."""
        if (target.form == "one") != (self.form == "one"):
            raise ValueError(
                f"y must have {'one label' if self.form == 'one' else 'a list of labels'} a row, as in fit"
            )
        known = dict(zip(values_of(self.classes), self.names))
        return {label: known.get(label) or _name(label) for label in target.distinct}

    def cells(self, target: Target) -> Encoded:
        quoted = {label: json.dumps(name) for label, name in self.names_in(target).items()}
        if self.form == "one":
            return Encoded(map(quoted.__getitem__, target.rows))
        return Encoded("[" + ",".join(sorted(quoted[label] for label in row)) + "]" for row in target.rows)

    def split(self, joined: str) -> list[str]:
        """Undo the program's joining of several names, which may hold the mark themselves."""
        names = "|".join(map(re.escape, sorted(self.names, key=len, reverse=True)))
        return re.findall(rf"(?:^|\|)({names})(?=\||\Z)", joined)

    def places(self) -> dict[Any, int]:
        return {name: place for place, name in enumerate(self.names)}

    def by_name(self) -> dict[str, Any]:
        return dict(zip(self.names, values_of(self.classes)))

    def as_y(self, answers: Sequence[Any]) -> NDArray[Any]:
        """Turn a name, or a list of names, for each row into the form that y had."""
        places = self.places()
        if self.form == "one":
            return self.classes[np.fromiter(map(places.__getitem__, answers), np.intp, len(answers))]
        if self.form == "lists":
            labels = self.by_name()
            return np.fromiter(([labels[name] for name in row] for row in answers), object, len(answers))
        matrix = np.zeros((len(answers), len(places)), self.dtype)
        for row, names in zip(matrix, answers):
            row[[places[name] for name in names]] = 1
        return matrix


def _array(classes: list[Any], dtype: Any) -> NDArray[Any]:
    """numpy's strings would lose a trailing NUL, so they are used only if y had them."""
    dtype = dtype.categories.dtype if isinstance(dtype, pd.CategoricalDtype) else getattr(dtype, "numpy_dtype", dtype)
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        with suppress(TypeError, ValueError, OverflowError):  # a later class may not fit
            array = np.array(classes, dtype.kind if dtype.kind in "SU" else dtype)
            if values_of(array) == classes:
                return array
    if all(type(label) in (int, float, bool) or isinstance(label, np.number | np.bool_) for label in classes):
        return np.array(classes)
    return np.fromiter(classes, object, len(classes))


def _to_bool(name: str) -> bool:
    return name.lower() in ("true", "1")


def _guess_type(names: Sequence[str]) -> Callable[[str], Any]:
    """Take names for numbers or booleans if that is just how Python would write every one of them."""
    if set(names) <= {"True", "False"}:
        return _to_bool
    for kind in (int, float):
        with suppress(ValueError):
            if all(str(kind(name)) == name and float(name).is_integer() for name in names):
                return kind
    return str
