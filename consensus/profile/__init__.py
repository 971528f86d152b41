"""Inputs in memory: named candidates, with ballots, scores or pairwise counts."""

from consensus.profile.approval import ApprovalProfile
from consensus.profile.base import Profile
from consensus.profile.candidates import Candidates
from consensus.profile.inputs import Election, Input
from consensus.profile.preferences import PairwiseCounts, Preferences
from consensus.profile.provenance import Provenance
from consensus.profile.ranked import RankedProfile

__all__ = [
    "ApprovalProfile",
    "Candidates",
    "Election",
    "Input",
    "PairwiseCounts",
    "Preferences",
    "Profile",
    "Provenance",
    "RankedProfile",
]
