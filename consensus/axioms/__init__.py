"""Testers that judge any committee, and name a witness wherever it fails."""
