"""Every rule in the catalog that takes ballots and any number of seats, by a name that can be run."""

import consensus as cs
from consensus.profile.sheet import ScoreSheet
from consensus.run.catalog import RANKING_RULES, RULES, look_up

ON_BALLOTS = {name: rule for name, rule in RULES.items() if not issubclass(rule.needs, ScoreSheet)}
RULE_NAMES = [
    rule.example if name == "thiele" else name for name, rule in ON_BALLOTS.items() if not rule.one_seat
]


def entry(name):
    return look_up(name, RULES.values(), "rule")


def by_name(name, **options):
    return lambda profile: (cs.rank if name in RANKING_RULES else cs.elect)(profile, name, **options)
