"""Elections in memory: merged ballots with exact weights, and named candidates."""

from consensus.profile.approval import ApprovalProfile
from consensus.profile.base import Profile
from consensus.profile.ranked import RankedProfile

__all__ = ["ApprovalProfile", "Profile", "RankedProfile"]
