"""Every rule in the catalog that takes any number of seats, by a name that can be run."""

import consensus as cs
from consensus.run.catalog import RANKING_RULES, RULES, look_up

RULE_NAMES = [rule.example if name == "thiele" else name for name, rule in RULES.items() if not rule.one_seat]


def entry(name):
    return look_up(name, RULES.values(), "rule")


def by_name(name, **options):
    return lambda profile: (cs.rank if name in RANKING_RULES else cs.elect)(profile, name, **options)
