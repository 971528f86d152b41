"""The rules that spend a budget."""

from collections.abc import Mapping
from functools import partial

from consensus.profile import Profile
from consensus.request.entry import LINEAR, POLYNOMIAL, SEARCH, Entry

_SHARED = ("budget", "caps", "least_votes")
_rule = partial(Entry, gives="funding", needs=Profile, settings=_SHARED)

# fmt: off
_ENTRIES = (
    _rule("greedy", "the greedy rule", "budgeting.greedy:greedy",
          "in order of votes, each project that still fits", LINEAR, aliases=("greedy-threshold",)),
    _rule("greedy-no-skip", "the greedy rule without skipping", "budgeting.greedy:greedy_no_skip",
          "in order of votes, until a project does not fit", LINEAR),
    _rule("equal-shares", "the method of equal shares", "budgeting.equal_shares:equal_shares",
          "voters buy projects with equal shares of the budget", POLYNOMIAL, promises=("ejr+",),
          aliases=("mes",), settings=(*_SHARED, "utility", "completion", "step")),
    _rule("phragmen", "sequential Phragmén", "budgeting.phragmen:phragmen",
          "voters earn money at one rate, and buy a project as soon as they can", POLYNOMIAL,
          aliases=("seq-phragmen",)),
    _rule("max-welfare", "the greatest welfare", "budgeting.welfare:max_welfare",
          "the set of projects that gives the voters most in all", SEARCH, optimises=True,
          settings=(*_SHARED, "utility")),
)
# fmt: on

FUNDING_RULES: Mapping[str, Entry] = {entry.name: entry for entry in _ENTRIES}
