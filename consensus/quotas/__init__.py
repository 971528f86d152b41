"""Group quotas: how they are written, and the exact test for a lawful completion."""

from consensus.quotas.law import Law
from consensus.quotas.quota import Quota, QuotaSpec
from consensus.quotas.seating import Seating

__all__ = ["Law", "Quota", "QuotaSpec", "Seating"]
