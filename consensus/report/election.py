"""What was understood from a file."""

import itertools
from typing import Any

from consensus.core.names import Names
from consensus.core.notes import Note, counted, figure, listed
from consensus.core.numbers import json_number
from consensus.profile import ApprovalProfile, Profile, RankedProfile
from consensus.profile.majority import smith_set
from consensus.report.layout import page, sentence, table
from consensus.report.outcomes import basis

_LONGEST_RUN, _MOST_LINES = 20, 100
_MOST_COMPARED = 2000  # candidates; of more, the pairs would take longer than a glance at a file should


def election_as_dict(profile: Profile, *, with_ballots: bool) -> dict[str, Any]:
    keys: dict[str, Any] = {
        "kind": profile.kind,
        "title": profile.title,
        "seats": profile.seats,
        "distinct_ballots": profile.ballots.size,
        "attributes": {
            name: dict(zip(profile.candidates, v, strict=True)) for name, v in profile.attributes.items()
        },
    }
    if profile.provenance.form is not None:
        columns = [column._asdict() for column in profile.provenance.columns]
        keys["layout"] = {"form": profile.provenance.form, "columns": columns}
    if profile.provenance.turnout is not None:
        keys["turnout"] = profile.provenance.turnout._asdict()
    if (smith := _smith_set(profile)) is not None:
        keys |= {"condorcet_winner": None if smith[1:] else smith[0], "smith_set": list(smith)}
    if with_ballots and isinstance(profile, RankedProfile | ApprovalProfile):
        keys["ballots"] = [[json_number(weight), ballot] for weight, ballot in profile.listed()]
    return keys | profile.header(_notes(profile), {})


def election_as_text(profile: Profile, width: int, *, with_ballots: bool) -> str:
    lengths = profile.ballots.lengths
    span = " to ".join(map(figure, sorted({int(lengths.min()), int(lengths.max())})))
    facts = [f"{counted(profile.ballots.size, 'distinct ballot')}, listing {span} of the candidates."]
    if isinstance(profile, RankedProfile) and profile.has_ties:
        facts.append("Some have equal ranks.")
    if profile.seats:
        facts.append(f"The file gives {counted(profile.seats, 'seat')}.")
    if smith := _smith_set(profile):
        facts.append(
            f"There is no Condorcet winner. The Smith set, who beat all others, is {listed(smith, most=12)}."
            if smith[1:]
            else f"{smith[0]} beats every other candidate head to head, and so is the Condorcet winner."
        )
    if (turnout := profile.provenance.turnout) and turnout.rejected_lines:
        lines = list(map(str, turnout.rejected_lines))
        facts.append(f"Not on the roll: line{'s' if lines[1:] else ''} {listed(lines, most=_MOST_LINES)}.")
    rows = [
        ("Candidate", *profile.attributes),
        *zip(profile.candidates, *profile.attributes.values(), strict=True),
    ]
    return page(
        basis(profile, _notes(profile), width),
        sentence(" ".join(facts), width),
        _layout(profile),
        table(rows, "<" * len(rows[0])),
        table([("Voters", "Ballot"), *_ballot_rows(profile)], "><") if with_ballots else [],
    )


def _layout(profile: Profile) -> list[str]:
    """A table's columns and their roles. A long run of one role is cut short."""
    rows = [("Column", "Heading", "Role")]
    for role, run in itertools.groupby(profile.provenance.columns, lambda column: column.role):
        shown = [(f"#{column.number}", _shortened(column.heading), role) for column in run]
        rows += [*shown[:3], ("…", "", ""), shown[-1]] if len(shown) > _LONGEST_RUN else shown
    return table(rows, "><<") if rows[1:] else []


def _shortened(heading: str) -> str:
    """The end of a heading tells it from its neighbours."""
    return heading if len(heading) <= 60 else f"{heading[:29]}…{heading[-30:]}"


def _smith_set(profile: Profile) -> Names | None:
    return (
        smith_set(profile) if profile.kind == "ranked" and len(profile.candidates) <= _MOST_COMPARED else None
    )


def _notes(profile: Profile) -> tuple[Note, ...]:
    return profile.notes + (profile.unranked_notes if isinstance(profile, RankedProfile) else ())


def _ballot_rows(profile: Profile) -> list[tuple[str, str]]:
    if isinstance(profile, RankedProfile):
        ballots = [(weight, " > ".join(map(" = ".join, tiers))) for weight, tiers in profile.listed()]
    else:
        ballots = [
            (weight, "; ".join(names)) for weight, names in ApprovalProfile.required(profile, "info").listed()
        ]
    return [(figure(weight), text or "(blank)") for weight, text in ballots]
