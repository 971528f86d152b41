"""Group quotas: how they are written, and the exact test for a lawful completion."""

from consensus.groups.quota import Quota, QuotaSpec
from consensus.groups.seating import Seating
from consensus.groups.system import QuotaSystem

__all__ = ["Quota", "QuotaSpec", "QuotaSystem", "Seating"]
