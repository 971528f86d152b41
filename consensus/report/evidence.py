"""The one view of each kind of evidence: a few words beside each winner, and any sections of its own."""

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from consensus.core.names import Names
from consensus.core.notes import counted, significant
from consensus.report.layout import Section
from consensus.report.packages import package_sections
from consensus.report.stages import stage_sections
from consensus.results.evidence import Assignment, Evidence, Payments, Scores, SeatLoads
from consensus.results.packages import Satisfactions
from consensus.results.transcript import Transcript


class Showing(NamedTuple):
    """`beside` has some words for each winner, which a page puts under `heading`."""

    beside: Mapping[str, str]
    heading: str = ""
    sections: Sequence[Section] = ()


@functools.singledispatch
def shown(evidence: Evidence | None, winners: Names, width: int) -> Showing:
    return Showing({})


@shown.register
def _scores(evidence: Scores, winners: Names, width: int) -> Showing:
    return Showing({name: counted(evidence.scores[name], "point") for name in winners})


@shown.register
def _loads(evidence: SeatLoads, winners: Names, width: int) -> Showing:
    return Showing({name: f"load {significant(load)}" for name, load in evidence.loads.items()})


@shown.register
def _payments(evidence: Payments, winners: Names, width: int) -> Showing:
    paid = {
        name: f"each approver pays up to {significant(price)}" for name, price in evidence.payments.items()
    }
    return Showing({**_loads(evidence, winners, width).beside, **paid})


@shown.register
def _assignment(evidence: Assignment, winners: Names, width: int) -> Showing:
    voters = evidence.voters
    return Showing({name: f"represents {counted(voters[name], 'voter')}" for name in winners})


@shown.register
def _transcript(evidence: Transcript, winners: Names, width: int) -> Showing:
    stages = evidence.stages
    when = {
        stages.names[winner]: f"stage {number:,}"
        for number, step in enumerate(stages.steps, 1)
        for winner in step.elected
    }
    return Showing(when, "Elected at", stage_sections(stages, width))


@shown.register
def _satisfactions(evidence: Satisfactions, winners: Names, width: int) -> Showing:
    return Showing({}, sections=package_sections(evidence, width))
