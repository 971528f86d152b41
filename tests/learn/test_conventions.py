import inspect
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import consensus as cs
from consensus import learn
from tests.learn.data import people

ESTIMATORS = [getattr(learn, name) for name in learn.__all__ if inspect.isclass(getattr(learn, name))]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_scikit_learns_checks(estimator):
    results = check_estimator(estimator(), on_fail=None)
    assert [(each["check_name"], each["exception"]) for each in results if each["status"] == "failed"] == []
    assert sum(each["status"] == "passed" for each in results) > 30


@pytest.mark.parametrize("name", learn.__all__)
def test_help_lists_each_parameter_and_has_an_example(name):
    text, parameters = (
        inspect.getdoc(getattr(learn, name)),
        inspect.signature(getattr(learn, name)).parameters,
    )
    assert [key for key in parameters if not re.search(rf"^\W*(\w+, )*{key}(, \w+)*:", text, re.M)] == []
    assert ">>>" in text


def test_groups_are_routed_through_a_pipeline_and_cross_validation():
    features, outcomes, groups = people(0, 600)
    with sklearn.config_context(enable_metadata_routing=True):
        model = make_pipeline(StandardScaler(), learn.InfoFair().set_fit_request(sensitive_features=True))
        found = cross_validate(
            model, features, outcomes, params={"sensitive_features": groups}, cv=2, return_estimator=True
        )
    assert all(0 < each[-1].mutual_information_ < 0.005 for each in found["estimator"])


@pytest.mark.parametrize("wrapper", [learn.Thresholds, learn.Reduction])
def test_a_wrapper_takes_a_pipeline_a_frame_and_words(wrapper):
    features, outcomes, groups = people(0, 300)
    frame, words = pd.DataFrame(features, columns=["skill", "area"]), np.array(["no", "yes"])[outcomes]
    model = wrapper(make_pipeline(StandardScaler(), LogisticRegression()), random_state=0)
    model.fit(frame, words, sensitive_features=groups)
    needs = {"sensitive_features": groups} if wrapper is learn.Thresholds else {}
    assert np.mean(model.predict(frame, **needs) == words) > 0.7


def test_groups_come_in_any_form():
    y, sex, age = [1, 0, 0, 1, 1, 0, 1, 1], list("FFFFMMMM"), [1, 1, 2, 2, 1, 1, 2, 2]
    columns = {"sex": sex, "age": age}
    wanted = learn.reweigh(y, [f"{one}{other}" for one, other in zip(sex, age, strict=True)]).tolist()
    indexed = pd.DataFrame(columns, index=list("abcdefgh"))
    for form in (columns, indexed, pl.DataFrame(columns), np.c_[sex, age], list(zip(sex, age, strict=True))):
        assert learn.reweigh(y, form).tolist() == wanted


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        (None, "needed here too"),
        (["A", "C"], "in the group 'C'"),
        (["A"], "2 rows"),
        (["A", None], "missing"),
    ],
)
def test_groups_that_do_not_fit_are_refused(groups, message):
    model = learn.Thresholds().fit(*people(0, 100))
    with pytest.raises(cs.InputError, match=message):
        model.predict(np.zeros((2, 2)), sensitive_features=groups)


def test_nothing_else_imports_it():
    audit = "cs.audit({'s': [1, 0], 'g': ['A', 'B']}, selected='s', protect='g')"
    program = f"import sys, consensus as cs, consensus.study; {audit}; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
