"""Which ballots count toward a threshold."""

from consensus.core.notes import Note, counted
from consensus.profile import RankedProfile


def blank_notes(profile: RankedProfile) -> tuple[Note, ...]:
    blank = profile.weight_of(profile.ballots.lengths == 0)
    return (
        (Note("blank", f"Left out of the threshold as blank: {counted(blank, 'ballot')}."),) if blank else ()
    )
