"""Shortlists in words and rows, for a board: the list, its borderline, what fairness changed, and how."""

from fractions import Fraction

from consensus.core.notes import figure, listed, quoted
from consensus.core.options import option
from consensus.profile.scored import ScoredList
from consensus.profile.sheet import ScoreSheet
from consensus.ranking.harshness import AdditiveModel
from consensus.report.audit import appendix_sections, audit_sections, decimal, groups_section
from consensus.report.changes import changes_section, quota_paragraphs
from consensus.report.fairness import fairness_paragraphs
from consensus.report.layout import UNWRAPPED, Section, View, percent, sentence, sentences, table
from consensus.report.outcomes import CERTAINTY, tie_break_in_words
from consensus.report.places import borderline_section, has_only_places, outcome_section, places, scale_of
from consensus.report.rankings import rule_method
from consensus.report.scores import criteria_method, extent, has_one_scale, judges_section, other_notes
from consensus.request.shortlist import Counterfactual
from consensus.results import Ranking
from consensus.results.shortlist import Shortlist, ShortlistAudit

_MOST_SHOWN = 8  # names of each ranking in a lottery
_OBJECTIVES = {
    "total": "total score",
    "dcg": "DCG",
    "expected-dcg": "expected DCG",
    "distance": "least distance between two of them",
}
_DCG = "A list's DCG is the sum of its scores, each discounted more the lower its place."
_RULES = {
    "plain": "The places go to the best, in order.",
    "quotas": "Of all the lists that meet the quotas, this is the best. Someone is passed over only where "
    "a quota calls for it.",
    "detconstsort": "The list is built from the top, by DetConstSort. Whenever a group is due another place "
    "by its target, its best remaining member joins, as high up as the targets and the scores allow.",
    "fair-star": "The places go to the best, in order. But whenever one group would have implausibly few of "
    "the places so far, its best remaining member comes next. This method is called FA*IR.",
    "leximin": "Of all the lists that meet the quotas, this one does least to pass over a group's better "
    "members for its weaker ones. The group that is worst off in that way comes first.",
    "calibrated": "Each place in turn goes to whoever best combines a high score with bringing the list "
    "nearer to the groups' targets.",
    "exposure": "Higher places get more attention, and no one list can share that out fairly. So the list "
    "was drawn from a lottery in which each group gets its due on average.",
    "nearest-weights": "The weights of the criteria were changed as little as would make the best candidates "
    "meet the quotas. Everyone is scored by the same weights, and no one is passed over.",
    "diverse": "The list is chosen so that its two most alike members differ as much as possible over the "
    "criteria. The weights only order it, and choose among lists that are equally varied.",
}


def shortlist_sections(result: Shortlist, width: int) -> list[Section]:
    return [
        outcome_section(result, width),
        borderline_section(result, width),
        changes_section(result, width),
        Section("The lottery", _lottery(result, width)),
        groups_section(result.fairness, width, result.profile, result.plain_order),
        _judges(result, width),
        Section("The unbeaten", [_skyline(result, width)]),
        _assumptions(result, width),
        Section(CERTAINTY, [sentences([_tie(result), _proof(result)], width)]),
        *(
            appendix_sections(result.fairness, has_scores=not has_only_places(result))
            if width == UNWRAPPED
            else ()
        ),
    ]


def checked_sections(result: ShortlistAudit, width: int) -> list[Section]:
    has_limits = result.fairness and result.fairness.holds is not None
    return [
        Section("The ranking", [places(result)] if width == UNWRAPPED else []),
        Section("Group parity", fairness_paragraphs(result, width) if has_limits else []),
        Section("Quotas", quota_paragraphs(result, width)),
        *audit_sections(result.fairness, width),
        _assumptions(result, width),
    ]


def _method(result: Shortlist) -> list[str]:
    texts = []
    if isinstance(result.basis, Ranking):
        texts += rule_method(result.basis)
    elif isinstance(result.profile, ScoredList):
        texts += criteria_method(result.profile.criteria)
    if result.counterfactual:
        texts.append(_counterfactual(result.counterfactual.asked))
    rule = result.request.rule
    texts.append(_RULES.get(rule.name, f"The rule is {rule.title}: {rule.summary}."))
    if result.objective in ("dcg", "expected-dcg"):
        texts.append(_DCG)
    if (result.plain_places != range(1, len(result.order) + 1)).any():
        alone = "in the ranking" if has_only_places(result) else "by score alone"
        texts.append(f"'Moved' is how many places a candidate is from where they stood {alone}.")
    return texts


def _checked_method(result: ShortlistAudit) -> list[str]:
    return ["The ranking was given, and is checked against the scores."]


def _counterfactual(asked: Counterfactual) -> str:
    kept = f", except for the part that {quoted(asked.resolving)} can explain" if asked.resolving else ""
    return (
        f"Each score is an estimate of what it would be if the candidate had {asked.group}. The gap between "
        f"their own group's average and that group's is added to it{kept}. The order inside each group "
        "stays. That is fair only if belonging to the group is really what causes the gap."
    )


def _assumptions(result: ShortlistAudit, width: int) -> Section:
    return Section(
        "What was assumed", [[*sentence(extent(result.profile), width), *other_notes(result, width)]]
    )


def _judges(result: Shortlist, width: int) -> Section:
    estimate = result.basis.estimate if isinstance(result.basis, Ranking) else None
    is_removed = estimate is not None and estimate.harshness is not None
    if not is_removed and isinstance(result.profile, ScoreSheet) and has_one_scale(result.profile):
        estimate = AdditiveModel(result.profile).estimate
    return judges_section(
        result.profile, estimate.harshness if estimate else None, width, is_removed=is_removed
    )


def _skyline(result: Shortlist, width: int) -> list[str]:
    if (
        not result.skyline
        or not isinstance(result.profile, ScoredList)
        or not result.profile.criteria.names[1:]
    ):
        return []
    chosen = set(result.ranking)
    missed = [name for name in result.skyline if name not in chosen]
    text = f"No one beats these on every criterion: {listed(result.skyline, 12)}."
    return sentence(f"{text} Not on the list: {listed(missed, 12)}." if missed else text, width)


def _lottery(result: Shortlist, width: int) -> list[list[str]]:
    if (lottery := result.lottery) is None:
        return []
    lines = [
        [
            percent(Fraction(chance)),
            listed(ranking, _MOST_SHOWN),
            "drawn" if ranking == result.ranking else "",
        ]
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
    own, rival = result.ties.outcomes[:2]
    leaving = result.profile.names(sorted(set(own) - set(rival)))
    entering = result.profile.names(sorted(set(rival) - set(own)))
    if not leaving:
        return f"A tie in the order of the list was decided by {how}."
    return f"There is a tie: a list with {listed(entering)} in place of {listed(leaving)} is as good."


def _proof(result: Shortlist) -> str:
    value = ""
    is_given = result.basis is None and scale_of(result) is None
    if result.objective and result.utility is not None and (is_given or result.objective == "distance"):
        value = f"The {_OBJECTIVES[result.objective]} is {figure(Fraction(result.utility))}. "
    if result.ranking_is_bounded:
        return f"{value}Not proven optimal: the search for the consensus ranking stopped early."
    if result.weights:
        found = "Proven nearest: no smaller change of the weights meets the quotas."
        return (
            found
            if result.finished
            else "Not proven nearest: with three criteria or more, weights are sampled."
        )
    if result.status == "optimal":
        return f"{value}Proven optimal: no such {'lottery' if result.lottery else 'list'} does better."
    bound = "" if result.bound is None or not value else f" None can beat {figure(result.bound)}."
    return (
        f"{value}Not proven optimal: the search stopped early.{bound}" if result.status == "bounded" else ""
    )


SHORTLIST = View("Shortlist", shortlist_sections, _method)
CHECKED = View("Check of a ranking", checked_sections, _checked_method)
