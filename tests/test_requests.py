"""A request is typed, is recorded as it was meant, and can be run again."""

import dataclasses
import json
import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st

import consensus as cs
from consensus import run, study
from consensus.request import RuleSettings
from consensus.request.settings import SettingKeywords
from consensus.request.shortlist import ShortlistKeywords, ShortlistSettings
from tests.cli import run as command

VOTES = cs.ApprovalProfile.from_sets({("A", "B"): 5, ("C",): 3, ("D",): 2}).with_attributes(
    {"dept": ["R&D", "R&D", "Ops", "Ops"]}
)
ORDERS = cs.RankedProfile.from_orders({tuple("ABCD"): 6, tuple("CDBA"): 5}).with_attributes(
    {"team": list("XXYY")}
)


@pytest.mark.parametrize(
    ("settings", "keywords"), [(RuleSettings, SettingKeywords), (ShortlistSettings, ShortlistKeywords)]
)
def test_each_setting_has_its_keyword(settings, keywords):
    assert set(settings.meanings()) == set(keywords.__annotations__)


@pytest.mark.parametrize(
    ("profile", "rule", "options"),
    [
        (VOTES, "thiele", {"weights": [1, Fraction(1, 2)]}),
        (VOTES, "pav", {"quotas": cs.Quota({"dept": "R&D"}, at_least=1, at_most=1), "require": "jr"}),
        (VOTES, "av", {"quotas": [cs.Quota("dept", at_least=0, at_most=1)], "gap": Fraction(1, 10)}),
        (VOTES, "seq-pav", {"tie_break": np.array(["D", "C"]), "sitting": "A", "time_limit": np.float32(2)}),
        (ORDERS, "ear:5", {}),
        (ORDERS, "rrf", {"offset": Fraction(1, 2)}),
        (ORDERS, "schulze", {"strength": "margin", "all_tied": True}),
    ],
)
def test_the_recorded_options_and_the_request_each_repeat_a_count(profile, rule, options):
    first = cs.elect(profile, rule, seats=np.int64(2), **options)
    recorded = json.loads(json.dumps(first.to_dict()))["options"]
    assert cs.elect(profile, first.rule, **recorded).to_dict() == first.to_dict()
    assert run.run(profile, pickle.loads(pickle.dumps(first.request))).committee == first.committee
    assert study.stability(first, samples=3).samples == 3


def test_quota_objects_serve_a_comparison():
    quota = cs.Quota({"dept": "R&D"}, at_least=1, at_most=1)
    assert study.compare(VOTES, "av", seats=2, quotas=[quota]).results["av"].committee == ("A", "C")


_WORDS = st.text('ab &="<>1', min_size=1, max_size=5).filter(lambda word: word == " ".join(word.split()))
_AMOUNTS = st.sampled_from([None, 0, 2, "40%"])


@given(st.dictionaries(_WORDS, st.none() | _WORDS, min_size=1, max_size=2), _AMOUNTS, _AMOUNTS.filter(bool))
def test_a_quota_is_read_back_from_its_text(group, least, most):
    quota = cs.Quota(group, least, most)
    assert cs.Quota.parse(str(quota)) == quota


def test_a_setting_that_is_given_twice_must_agree():
    with pytest.raises(cs.InputError, match="ear:6 and threshold=5 disagree"):
        cs.elect(ORDERS, "ear:6", seats=2, threshold=5)
    assert cs.elect(ORDERS, "ear:5", seats=2, threshold=5).options["threshold"] == 5


def test_a_setting_that_the_rule_would_ignore_is_refused():
    with pytest.raises(cs.InputError, match="pav has no use for strength="):
        cs.pav(VOTES, seats=2, strength="votes")
    with pytest.raises(cs.InputError, match=r"no option 'treshold'\. Did you mean 'threshold'"):
        cs.ear(ORDERS, seats=2, treshold=5)


@pytest.mark.parametrize("rule", ["kemeny", "borda", "schulze"])
@pytest.mark.parametrize("top", [1, 2, 4])
def test_parity_with_top_counts_only_the_ties_at_the_top(rule, top):
    level = cs.RankedProfile.from_orders([["A", "B", "C", "D"], ["B", "A", "D", "C"]]).with_attributes(
        {"team": list("XXYY")}
    )
    every = cs.rank(level, rule, parity=0.5, all_tied=True).rankings
    tops = {frozenset(ranking[:top]) for ranking in every}
    assert cs.rank(level, rule, parity=0.5, top=top).tied == (len(tops) > 1)


def test_a_request_runs_on_other_voters():
    first = cs.pav(VOTES, seats=1)
    others = VOTES.reweighted(np.array([1, 1, 9]), 1)
    assert run.run(others, first.request).committee == ("D",)
    two = dataclasses.replace(
        first.request, constraints=dataclasses.replace(first.request.constraints, seats=2)
    )
    assert run.run(VOTES, two).seats == 2


def test_the_library_and_the_command_each_spell_an_option_their_own_way():
    with pytest.raises(cs.InputError, match="with seats="):
        cs.pav(VOTES)
    assert "with -k" in command("elect elections/garden.cat").output
