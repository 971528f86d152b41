"""Motions, meetings and recounts in words."""

from fractions import Fraction

from consensus.core.notes import counted, figure
from consensus.core.options import as_flags, option
from consensus.report.kinds import sections, view_of
from consensus.report.layout import (
    BULLET,
    UNWRAPPED,
    Section,
    View,
    harmless,
    percent,
    sentence,
    sentences,
    table,
)
from consensus.report.outcomes import assumptions
from consensus.report.parts import Part
from consensus.report.turnout import turnout_sentence
from consensus.results.meeting import Contest, Meeting
from consensus.results.motion import Motion
from consensus.results.recount import Recount


def _motion_sections(motion: Motion, width: int) -> list[Section]:
    rows = [
        ["For", figure(motion.votes_for)],
        ["Against", figure(motion.against)],
        ["Abstained", figure(motion.abstained)],
    ]
    cast = motion.votes_for + motion.against
    got = f"It has {percent(Fraction(motion.votes_for, cast))}" if cast else "It has none"
    needs = "more than half" if motion.needs is None else f"at least {_share(motion.needs)}"
    outcome = [
        [f"The motion is {'carried' if motion.carried else 'not carried'}:"],
        table(rows, "<>", ["", "Votes"]),
        sentence(f"{got} of the votes for and against, and needs {needs}.", width),
    ]
    return [Section("Outcome", outcome), assumptions(motion, width)]


def _share(share: Fraction) -> str:
    return str(share) if 100 % share.denominator else f"{100 * share}%"


def _motion_method(motion: Motion) -> list[str]:
    return ["The votes for the motion are set against those against it. An abstention counts for neither."]


def _meeting_sections(meeting: Meeting, width: int) -> list[Section]:
    facts = [turnout_sentence(meeting.turnout)]
    if meeting.quorum is not None:
        met = "is met" if meeting.quorate else "is not met, so nothing is decided"
        facts.append(f"The quorum of {counted(meeting.quorum, 'ballot')} {met}.")
    rows = [[contest.question, contest.summary, _caution(contest)] for contest in meeting.contests]
    summary: list[list[str]] = [table(rows, "<<<", ["Question", "Outcome", ""])] if rows else []
    if width != UNWRAPPED:  # a page has them in its header
        summary.insert(
            0, sentence(", ".join(str(part) for part in (meeting.title, meeting.date) if part), width)
        )
    parts = [Section("Outcome", [*summary, sentences(facts, width)])]
    for number, contest in enumerate(meeting.contests, 1):
        parts += _contest_sections(contest, number, width)
    return parts


def _caution(contest: Contest) -> str:
    if isinstance(contest.result, Motion):
        return ""
    if contest.result.tied:
        return "decided by the tie-break"
    return "not proven optimal" if contest.result.status == "bounded" else ""


def _contest_sections(contest: Contest, number: int, width: int) -> list[Section]:
    with as_flags(False):  # a meeting's options are the keys of its file
        outcome, *details = sections([contest.result], width)
    if width == UNWRAPPED:
        heading = Part(harmless(contest.question), [[""]])
        details.insert(0, Section("Method", [view_of(contest.result).method(contest.result)]))
    else:
        lines = sentence(contest.question, width)
        heading = Part(contest.question, [[*lines, "=" * max(map(len, lines))]])
    # Each chart's name must be its own on the page.
    renamed = [
        part._replace(chart=part.chart._replace(name=f"{part.chart.name}-{number}")) if part.chart else part
        for part in [outcome, *details]
    ]
    return [heading, *renamed]


def _recount_sections(recount: Recount, width: int) -> list[Section]:
    verdict = {
        True: "The recount agrees with the published result, and no file has been changed.",
        False: "The recount does not agree with what was published:",
        None: f"The time limit ended the recount, and it differs so far. Raise {option('time_limit')}:",
    }[recount.agrees]
    parts = [
        Section(
            "Outcome",
            [sentence(verdict, width), sentences(recount.differences + recount.doubts, width, BULLET)],
        )
    ]
    for question, result in recount.contests:
        outcome = sections([result], width)[0]
        heading = sentence(f"{question}, as counted now:" if question else "As counted now:", width)
        parts.append(Section(harmless(question) or "The recount", [heading, *outcome.paragraphs]))
    text = f"Compare the SHA-256 of result.json with the one that was announced: {recount.sha256}"
    return [*parts, Section("The folder", [sentence(text, width)])]


def _recount_method(recount: Recount) -> list[str]:
    return ["The published ballots were counted again, and every figure was compared with the published one."]


MOTION = View("Vote on a motion", _motion_sections, _motion_method)
MEETING = View("Results of a meeting", _meeting_sections, lambda meeting: [])
RECOUNT = View("Check of a published count", _recount_sections, _recount_method)
