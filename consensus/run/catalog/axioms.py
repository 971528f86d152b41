"""The axioms. Each comes after those that it implies."""

from functools import partial

from consensus.profile import ApprovalProfile, RankedProfile
from consensus.request.entry import HARD_TO_TEST, LINEAR, POLYNOMIAL, Entry

_approval = partial(Entry, gives="verdict", needs=ApprovalProfile)
_ranked = partial(Entry, gives="verdict", needs=RankedProfile)

# fmt: off
ENTRIES = (
    _approval("jr", "JR", "axioms.representation:check_jr",
              "a group worth a seat that agrees on a candidate has a winner", LINEAR),
    _approval("pjr", "PJR", "axioms.representation:check_pjr",
              "a group worth n seats that agrees on n has n winners in all", HARD_TO_TEST, promises=("jr",),
              timed=True),
    _approval("ejr", "EJR", "axioms.representation:check_ejr",
              "such a group has a member with n winners", HARD_TO_TEST, promises=("pjr",), timed=True),
    _approval("ejr+", "EJR+", "axioms.representation:check_ejr_plus",
              "so has a group worth n seats that agrees on one loser", LINEAR, promises=("ejr",),
              aliases=("ejr-plus",)),
    _approval("fjr", "FJR", "axioms.core:check_fjr",
              "a group that could afford b winners each has a member with b", HARD_TO_TEST,
              promises=("ejr",), timed=True),
    _approval("core", "The core", "axioms.core:check_core",
              "no group could afford a set that all its members prefer", HARD_TO_TEST, promises=("fjr",),
              settings=("size",), example="core:2", timed=True),
    _approval("priceability", "Priceability", "axioms.priceable:check_priceability",
              "equal budgets could have bought the winners and no one else", POLYNOMIAL, promises=("pjr",),
              timed=True),
    _approval("pareto", "Pareto optimality", "axioms.efficiency:check_pareto",
              "no other committee is better for some and worse for none", HARD_TO_TEST, timed=True),
    _approval("perfect-representation", "Perfect representation",
              "axioms.perfect:check_perfect_representation",
              "the voters split equally among winners whom they approve", POLYNOMIAL),
    _ranked("weak-psc", "Weak PSC", "axioms.solid:check_weak_psc",
            "voters worth n Droop thresholds who share a top n elect them all", LINEAR,
            settings=("threshold",), example="weak-psc:250"),
    _ranked("psc", "PSC", "axioms.solid:check_psc",
            "voters worth n Droop thresholds who share their top set elect n of it", LINEAR,
            promises=("weak-psc",), settings=("threshold",), example="psc:250"),
    _ranked("weak-hare-psc", "Weak Hare PSC", "axioms.solid:check_weak_hare_psc",
            "weak PSC with a threshold of n/k", LINEAR),
    _ranked("hare-psc", "Hare PSC", "axioms.solid:check_hare_psc",
            "PSC with a threshold of n/k", LINEAR, promises=("weak-hare-psc",)),
    _ranked("strict-psc", "Strict PSC", "axioms.solid:check_strict_psc",
            "PSC for any weight over n/(k+1) a seat", LINEAR, promises=("psc", "hare-psc")),
)
# fmt: on
