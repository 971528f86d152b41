"""What the estimators share: the rows' groups, two classes, and scikit-learn's base classes."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import narwhals
import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.utils import check_random_state, get_tags
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import column_or_1d, validate_data

from consensus.core.errors import InputError
from consensus.core.names import folded, suggestion
from consensus.core.numbers import Flags, Floats, Ints
from consensus.core.partition import crossed
from consensus.formats.columns import Columns
from consensus.formats.people import Column
from consensus.groups.naming import cell_name

if TYPE_CHECKING:  # scikit-learn has no annotations

    class Estimator:
        def __sklearn_tags__(self) -> Any: ...

    class ClassifierMixin: ...

    class RegressorMixin: ...

    class TransformerMixin: ...

    class OneToOneFeatureMixin: ...

else:
    from sklearn.base import (
        BaseEstimator as Estimator,
        ClassifierMixin,
        OneToOneFeatureMixin,
        RegressorMixin,
        TransformerMixin,
    )

__all__ = ["Estimator", "OneToOneFeatureMixin", "RegressorMixin", "TransformerMixin"]

Data: TypeAlias = Any  # whatever scikit-learn takes: an array, a list, a series or a frame
Array: TypeAlias = NDArray[Any]
EVERYONE = "everyone"


class Groups(NamedTuple):
    """`labels` numbers each row's group among the `names`, which are sorted."""

    names: list[str]
    labels: Ints

    @classmethod
    def of(cls, given: Data, rows: int) -> "Groups":
        """From one column or several. With none, all the rows are one group."""
        if given is None:
            return cls([EVERYONE], np.zeros(rows, np.int64))
        table = Columns.of(_as_columns(given))
        if table.size != rows or not rows:
            problem = f"there are {rows:,} rows, and sensitive features for {table.size:,}"
            raise InputError(problem, "Give them for each row.")
        columns = [Column(table, name).grouped() for name in table.names]
        if any("" in column.values for column in columns):
            raise InputError("a sensitive feature is missing", "Fill it in, as 'unknown' if need be.")
        members, labels = crossed(column.labels for column in columns)
        cells = [[column[member] for column in columns] for member in members.tolist()]
        names = [cell_name(cell) if cell[1:] else cell[0] for cell in cells]
        return cls(sorted(names), np.argsort(np.argsort(names))[labels])

    def among(self, fitted: Sequence[str]) -> Ints:
        """Each row's number among the groups that an estimator was fitted to."""
        number_of = {folded(name): number for number, name in enumerate(fitted)}
        for name in self.names:
            if name == EVERYONE and name not in number_of:
                raise InputError("the rows' groups are needed here too", "Give sensitive_features=.")
            if folded(name) not in number_of:
                raise InputError(f"no row that was fitted is in the group '{name}'", suggestion(name, fitted))
        numbers: Ints = np.array([number_of[folded(name)] for name in self.names])[self.labels]
        return numbers

    def sides(self, user: str) -> Ints:
        """The labels, for a method that compares just two groups."""
        if len(self.names) > 2:
            raise InputError(f"{user} compares two groups, and there are {len(self.names)}", "Merge some.")
        return self.labels


class BinaryClassifier(ClassifierMixin, Estimator):
    """The later of the two classes, such as 1 or "yes", is the one that selects."""

    classes_: Array

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _learn_classes(self, y: Data) -> Flags:
        self.classes_, positive = two_classes(y)
        return positive


class Wrapper(BinaryClassifier):
    """A random mixture made from another estimator, which gets the rows as they are."""

    estimator: Any

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self._fresh()).input_tags
        return tags

    def _fresh(self) -> Any:
        return LogisticRegression() if self.estimator is None else clone(self.estimator)

    def _begin(self, X: Data, y: Data) -> Flags:
        """Flags for the rows of the later class."""
        validate_data(self, X, y, skip_check_array=True)
        return self._learn_classes(y)

    def _drawn(self, chances: Floats, random_state: Any) -> Array:
        """Each row's class, by lot. Always taking the likelier class would undo a mixture's parity."""
        selected = check_random_state(random_state).random_sample(len(chances)) < chances
        return self.classes_.take(np.asarray(selected))


def two_classes(y: Data) -> tuple[Array, Flags]:
    """The classes, and flags for the rows of the later one."""
    y = column_or_1d(y, warn=True)
    check_classification_targets(y)
    if type_of_target(y) != "binary":
        raise InputError("Only binary classification is supported", "Give outcomes of yes or no.")
    classes = np.unique(y)
    if len(classes) < 2:
        raise InputError("the outcomes have only one class", "Give some rows of each.")
    return classes, y == classes[1]


def scores_of(estimator: Any, X: Data) -> Floats:
    """The finest that a fitted estimator gives."""
    if hasattr(estimator, "decision_function"):
        return np.asarray(estimator.decision_function(X), np.float64)
    if hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(X)[:, 1], np.float64)
    return np.asarray(estimator.predict(X), np.float64)


def both_classes(chances: Floats) -> Floats:
    """The two columns that `predict_proba` gives."""
    return np.stack([1 - chances, chances], axis=1)


def _as_columns(given: Data) -> Mapping[Any, Any]:
    """A frame's index is no attribute."""
    if isinstance(given, Mapping):
        return given
    if hasattr(given, "columns"):
        return {column.name: column.to_native() for column in narwhals.from_native(given).iter_columns()}
    return dict(enumerate(np.asarray(given).T)) if np.ndim(given) == 2 else {"group": given}
