"""Several testers on one committee, skipping those that another's verdict settles."""

import dataclasses
from collections.abc import Iterable, Sequence

from consensus.core.deadline import Deadline
from consensus.core.names import many
from consensus.profile import Input
from consensus.request.entry import HARD_TO_TEST, LINEAR, POLYNOMIAL, Entry
from consensus.results import Verdict
from consensus.run.catalog import AXIOMS, guarantees, look_up

_BY_COST = (LINEAR, POLYNOMIAL, HARD_TO_TEST)


def testers_for(profile: Input, axioms: str | Iterable[str]) -> list[Entry]:
    """Looked up before any counting, so that a slip costs no wait. `all` is every one for these ballots."""
    testers = []
    for name in filter(None, map(str.strip, ",".join(many(axioms)).split(","))):
        if name.lower() == "all":
            testers += [axiom for axiom in AXIOMS.values() if axiom.ballots == profile.kind]
        else:
            testers.append(look_up(name, AXIOMS.values(), "axiom"))
    for tester in testers:
        tester.needs.required(profile, tester.name)
    return testers


def verdict_of(tester: Entry, profile: Input, committee: Iterable[object], seconds: float | None) -> Verdict:
    keywords: dict[str, object] = {}
    if tester.timed:
        keywords["time_limit"] = seconds
    if tester.argument is not None:
        keywords[tester.settings[0]] = tester.argument
    verdict: Verdict = tester.function(profile, committee, **keywords)
    return verdict


def verdicts(
    profile: Input, committee: Sequence[str], testers: Iterable[Entry], deadline: Deadline
) -> dict[str, Verdict]:
    """The quick ones go first. A slow one leaves half of the time for those after it."""
    asked = {tester.spelling: tester for tester in testers}
    found: dict[str, Verdict] = {}
    for tester in sorted(asked.values(), key=lambda tester: _BY_COST.index(tester.cost)):
        verdict = _implied(tester, found)
        if verdict is None:
            is_last = len(found) == len(asked) - 1
            verdict = verdict_of(tester, profile, committee, deadline.seconds_left / (1 if is_last else 2))
        found[tester.spelling] = verdict
    for name, verdict in found.items():
        implied = _implied(asked[name], found) if verdict.holds is None else None
        if implied is not None:
            found[name] = implied
    return {name: found[name] for name in asked}


def _implied(tester: Entry, found: dict[str, Verdict]) -> Verdict | None:
    """An axiom that holds settles the weaker, and a witness against one is a witness against the stronger."""
    if tester.argument is None and tester.cost != LINEAR:
        for name, verdict in found.items():
            stronger = name in AXIOMS and tester.name in guarantees(AXIOMS[name])
            if (verdict.holds and stronger) or (verdict.holds is False and name in guarantees(tester)):
                return dataclasses.replace(verdict, axiom=tester.name)
    return None
