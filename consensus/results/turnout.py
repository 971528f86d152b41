"""Who voted, as counts alone."""

from consensus.profile.provenance import Turnout


def turnout_keys(turnout: Turnout) -> dict[str, int | None]:
    """Without the rejected lines, which could point to a voter."""
    return {
        key: getattr(turnout, key) for key in ("received", "not_on_roll", "superseded", "counted", "roll")
    }
