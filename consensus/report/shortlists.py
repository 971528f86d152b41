"""Shortlists in words and rows: the list, its quotas, its audit, any tie, and how near to optimal."""

from fractions import Fraction

from consensus.core.notes import counted, figure, listed
from consensus.core.options import option
from consensus.report.audit import AUDIT_METHOD, audit_sections, decimal
from consensus.report.fairness import fairness_paragraphs, movement
from consensus.report.layout import BULLET, UNWRAPPED, Section, View, percent, sentence, sentences, table
from consensus.report.outcomes import tie_break_in_words
from consensus.report.quotas import allowed
from consensus.results.shortlist import GroupPlaces, Shortlist, ShortlistAudit

_MOST_CAPPED = 12  # groups in all; of more, those with no place and no need of one are left out
_MOST_SHOWN = 8  # names of each ranking in a lottery
_OBJECTIVES = {"total": "total score", "dcg": "DCG", "expected-dcg": "expected DCG"}
_DCG = "A list's DCG is the sum of its scores, each discounted more the lower its place."


def shortlist_sections(result: Shortlist, width: int) -> list[Section]:
    heading = f"Shortlist of {len(result.order):,} by {result.request.rule.title}:"
    return [
        Section("Outcome", [[heading], _places(result)]),
        Section("Targets", _targets(result, width)),
        Section("The lottery", _lottery(result, width)),
        *_judgements(result, width),
        Section("Ties and certainty", [sentences([_tie(result), _proof(result)], width)]),
    ]


def checked_sections(result: ShortlistAudit, width: int) -> list[Section]:
    has_limits = result.fairness and result.fairness.holds is not None
    return [
        Section("The ranking", [_places(result)] if width == UNWRAPPED else []),
        Section("Group parity", fairness_paragraphs(result, width) if has_limits else []),
        *_judgements(result, width),
    ]


def method(result: ShortlistAudit) -> list[str]:
    texts = ["The ranking was given, and is checked against the scores."]
    if isinstance(result, Shortlist):
        rule = result.request.rule
        texts = [
            f"The rule is {rule.title}: {rule.summary}.",
        ]
        if result.objective in ("dcg", "expected-dcg"):
            texts.append(_DCG)
    return [*texts, *(AUDIT_METHOD if result.fairness else ())]


def _places(result: ShortlistAudit) -> list[str]:
    audit = result.fairness.audit if result.fairness else None
    attributes = list(audit.attributes) if audit else []
    groups = [[result.profile.attributes[name][c] for c in result.order.tolist()] for name in attributes]
    rises = (plain - place for place, plain in enumerate(result.plain_places.tolist(), 1))
    columns = [
        map(str, range(1, len(result.order) + 1)),
        result.ranking,
        (f"{score:,.12g}" for score in result.scores.tolist()),
        *groups,
        map(movement, rises),
    ]
    headings = ["Place", "Candidate", "Score", *attributes, "From place by score"]
    return table(list(zip(*columns, strict=True)), "><>" + "<" * (len(groups) + 1), headings)


def _judgements(result: ShortlistAudit, width: int) -> list[Section]:
    notes = sentences((note.text for note in result.notes), width, BULLET)
    return [
        Section("Quotas", _quotas(result, width)),
        *audit_sections(result.fairness, width),
        Section("What was assumed", [[f"{counted(len(result.profile.candidates), 'candidate')}.", *notes]]),
    ]


def _targets(result: Shortlist, width: int) -> list[list[str]]:
    if not result.shares:
        return []
    shares = [f"{percent(Fraction(share))} for {group}" for group, share in result.shares.items()]
    facts = [f"The {'targets are' if shares[1:] else 'target is'} {listed(shares, most=12)}."]
    if test := result.fair_star:
        facts.append(
            f"Each prefix is tested at the significance {test.adjusted_alpha:.3g}, so that a list drawn at "
            f"that share fails some test with chance {test.fail_probability:.3g}, within {test.alpha:g}."
        )
    return [sentences(facts, width)]


def _quotas(result: ShortlistAudit, width: int) -> list[list[str]]:
    groups = result.quotas
    if not groups:
        return []
    shown = [group for group in groups if group.places or group.least or len(groups) <= _MOST_CAPPED]
    lines = [
        [
            group.group,
            f"{figure(group.places)} of {group.top:,}",
            allowed(group.least, group.most),
            _breach(group),
        ]
        for group in shown
    ]
    everywhere = ", in every prefix too" if result.options.get("every_prefix") else ""
    heading = (
        f"The quotas are met{everywhere}:" if all(group.holds for group in groups) else "A quota is broken:"
    )
    return [sentence(heading, width), table([["Group", "Places", "Allowed", ""], *lines], "<><<")]


def _breach(group: GroupPlaces) -> str:
    return "" if group.broken_at is None else f"broken in the top {group.broken_at:,}"


def _lottery(result: Shortlist, width: int) -> list[list[str]]:
    if (lottery := result.lottery) is None:
        return []
    lines = [
        [percent(Fraction(chance)), listed(ranking, _MOST_SHOWN), "drawn" * (ranking == result.ranking)]
        for chance, ranking in zip(lottery.chances, lottery.rankings, strict=True)
    ]
    expected = listed([f"{decimal(value)} for {group}" for group, value in lottery.exposure.items()], most=12)
    facts = f"Over the lottery, the mean exposure is {expected}. The audit is of the list that was drawn."
    return [
        sentence(
            f"It was drawn with {option('seed', result.request.settings.seed)} from this lottery:", width
        ),
        table(lines, "><<", ["Chance", "Ranking", ""]),
        sentence(facts, width),
    ]


def _tie(result: Shortlist) -> str:
    if result.tied is None:
        return "It is not settled whether another shortlist ties with this one."
    if not result.tied:
        return "No tie affected the outcome."
    how = tie_break_in_words(result.request.ties)
    if result.tied_at_cut:
        return f"Equal scores at the cut were decided by {how}: {listed(result.tied_at_cut, most=20)}."
    if len({frozenset(outcome) for outcome in result.ties.outcomes}) == 1:
        return f"A tie in the order of the list was decided by {how}."
    return "There is a tie: a list with other candidates is as good."


def _proof(result: Shortlist) -> str:
    value = ""
    if result.objective and result.utility is not None:
        value = f"The {_OBJECTIVES[result.objective]} is {figure(Fraction(result.utility))}. "
    if result.ranking_is_bounded:
        return f"{value}Not proven optimal: the search for the consensus ranking stopped early."
    if result.status == "optimal":
        return f"{value}Proven optimal: no such {'lottery' if result.lottery else 'list'} does better."
    bound = "" if result.bound is None else f" None can beat {figure(result.bound)}."
    return (
        f"{value}Not proven optimal: the search stopped early.{bound}" if result.status == "bounded" else ""
    )


SHORTLIST = View("Shortlist", shortlist_sections, method)
CHECKED = View("Check of a ranking", checked_sections, method)
