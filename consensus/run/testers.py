"""Several testers on one committee, skipping those that another's verdict settles."""

import dataclasses
from collections.abc import Iterable, Sequence

from consensus.core.deadline import Deadline
from consensus.core.names import many
from consensus.profile import ApprovalProfile, Profile, RankedProfile
from consensus.results import Verdict
from consensus.run.catalog import AXIOMS, Entry, look_up

_BY_COST = ("linear", "polynomial", "coNP-hard")


def testers_for(profile: Profile, axioms: str | Iterable[str]) -> list[Entry[Verdict]]:
    """Looked up before any counting, so that a slip costs no wait. `all` is every one for these ballots."""
    testers = []
    for name in filter(None, map(str.strip, ",".join(many(axioms)).split(","))):
        if name.lower() == "all":
            testers += [axiom for axiom in AXIOMS.values() if axiom.ballots == profile.kind]
        else:
            testers.append(look_up(name, AXIOMS.values(), "axiom"))
    for tester in testers:
        (ApprovalProfile if tester.ballots == "approval" else RankedProfile).required(profile, tester.name)
    return testers


def verdicts(
    profile: Profile, committee: Sequence[str], testers: Iterable[Entry[Verdict]], deadline: Deadline
) -> dict[str, Verdict]:
    """The quick ones go first. A slow one leaves time for those after it."""
    asked, found = {tester.spelling: tester for tester in testers}, dict[str, Verdict]()
    for done, tester in enumerate(sorted(asked.values(), key=lambda tester: _BY_COST.index(tester.cost))):
        seconds = deadline.seconds_left * (1 if done == len(asked) - 1 else 0.5)
        verdict = _implied(tester, found)
        found[tester.spelling] = (
            tester.run(profile, committee, time_limit=seconds) if verdict is None else verdict
        )
    for name in (name for name, verdict in found.items() if verdict.holds is None):
        verdict = _implied(asked[name], found)
        found[name] = found[name] if verdict is None else verdict
    return {name: found[name] for name in asked}


def _implied(tester: Entry[Verdict], found: dict[str, Verdict]) -> Verdict | None:
    """An axiom that holds settles the weaker, and a witness against one is a witness against the stronger."""
    if tester.argument is None and tester.cost != "linear":
        for name, verdict in found.items():
            stronger = name in AXIOMS and tester.name in AXIOMS[name].guarantees
            if (verdict.holds and stronger) or (verdict.holds is False and name in tester.guarantees):
                return dataclasses.replace(verdict, axiom=tester.name)
    return None
