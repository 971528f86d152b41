"""The rules that give seats to parties, and those that give them by lot."""

from functools import partial

from consensus.core.names import folded
from consensus.profile import Profile
from consensus.profile.parties import PartyVotes
from consensus.profile.volunteers import Volunteers
from consensus.request.entry import POLYNOMIAL, SEARCH, Entry

_rule = partial(Entry, gives="apportionment", needs=PartyVotes, settings=("hurdle",))
_ANY_HOUSE = "the same for any number of seats"

# fmt: off
APPORTIONMENT = (
    _rule("dhondt", "D'Hondt", "apportionment.methods:dhondt",
          "each seat goes to the most votes divided by one more than the seats held", _ANY_HOUSE,
          aliases=("jefferson", "d'hondt")),
    _rule("sainte-lague", "Sainte-Laguë", "apportionment.methods:sainte_lague",
          "each seat goes to the most votes divided by a half more than the seats held", _ANY_HOUSE,
          aliases=("webster",), settings=("first_divisor", "hurdle"), example="sainte-lague:0.7"),
    _rule("huntington-hill", "Huntington-Hill", "apportionment.methods:huntington_hill",
          "each seat goes to the most votes divided by the geometric mean of the seats held and one more",
          _ANY_HOUSE),
    _rule("adams", "Adams's method", "apportionment.methods:adams",
          "each seat goes to the most votes divided by the seats held", _ANY_HOUSE),
    _rule("dean", "Dean's method", "apportionment.methods:dean",
          "each seat goes to the most votes divided by the harmonic mean of the seats held and one more",
          _ANY_HOUSE),
    _rule("hamilton", "largest remainders", "apportionment.methods:hamilton",
          "each party gets the whole part of its share, and the largest remainders get the rest", _ANY_HOUSE,
          aliases=("largest-remainder",)),
    _rule("biproportional", "double proportionality", "apportionment.districts:biproportional",
          "each party gets its share of all the seats, and each district gets its own seats", POLYNOMIAL,
          settings=("hurdle", "district_hurdle", "one_vote"), takes_quotas=False),
)
LEXIMIN = Entry("leximin", "LEXIMIN", "lottery.leximin:leximin",
                "the highest least chance of a seat on a lawful panel, then the next least, and so on",
                SEARCH, gives="lottery", needs=Volunteers)
STABLE = Entry("stable-lottery", "a stable lottery", "lottery.stable:stable_lottery",
               "no group of voters expects to do better by taking its share of the seats",
               SEARCH, gives="lottery", needs=Profile, takes_quotas=False)
# fmt: on

APPORTIONMENT_RULES = {entry.name: entry for entry in APPORTIONMENT}
LOTTERY_RULES = {entry.name: entry for entry in (LEXIMIN, STABLE)}


def is_stable_lottery(rule: object) -> bool:
    """Whether the rule that `elect` was given is the one whose outcome is a lottery."""
    return isinstance(rule, str) and folded(rule).replace("_", "-") == STABLE.name
