"""Group quotas: how they are written, and the exact test for a lawful completion."""

from consensus.groups.seating import Seating
from consensus.groups.system import QuotaSystem
from consensus.request.quota import Quota, QuotaSpec

__all__ = ["Quota", "QuotaSpec", "QuotaSystem", "Seating"]
