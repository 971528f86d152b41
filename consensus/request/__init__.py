"""All that was asked of a rule, typed. It becomes text only in `to_dict()`."""

from consensus.request.entry import Entry
from consensus.request.quota import Quota, QuotaSpec
from consensus.request.request import Constraints, Limits, Request, TiePolicy
from consensus.request.settings import RuleSettings, Settings

__all__ = [
    "Constraints",
    "Entry",
    "Limits",
    "Quota",
    "QuotaSpec",
    "Request",
    "RuleSettings",
    "Settings",
    "TiePolicy",
]
