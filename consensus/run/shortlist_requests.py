"""From the keywords of `shortlist` to a request."""

from collections.abc import Iterable, Mapping

from consensus.core.errors import InputError
from consensus.core.names import suggestion
from consensus.core.options import option
from consensus.core.ties import TieBreak
from consensus.request import Constraints, Entry, Limits, Quota, Request, TiePolicy
from consensus.request.shortlist import ShortlistSettings
from consensus.run.catalog import SHORTLIST_RULES, look_up
from consensus.run.scored import ReadingKeywords

_OTHER_KEYWORDS = ("quotas", "protect", "tie_break", "rank_by", "counterfactual", "mediators", "resolving")


def request_for(
    k: int,
    rule: str | None,
    protect: str | Iterable[str] | None,
    quotas: str | Quota | Iterable[str | Quota] | None,
    tie_break: TieBreak,
    time_limit: float | None,
    settings: Mapping[str, object],
) -> Request[ShortlistSettings]:
    constraints = Constraints.of(k, quotas=quotas or (), protect=protect)
    given = {key: value for key, value in settings.items() if value != ()}
    entry = _rule(rule or ("quotas" if constraints.quotas else "detconstsort"), constraints, given)
    own = ShortlistSettings.of(entry, given)
    return Request(entry, own, constraints, TiePolicy(tie_break), Limits(time_limit))


def named_in(request: Request[ShortlistSettings]) -> list[str]:
    """The attributes that its quotas and targets name."""
    groups = [*request.constraints.quotas, *(target.group for target in request.settings.named_targets)]
    return [name for group in groups if isinstance(group, Quota) for name in group.terms]


def _rule(name: str, constraints: Constraints, settings: Mapping[str, object]) -> Entry:
    """An option that the rule would ignore is refused, with the rules that take it."""
    rules = SHORTLIST_RULES.values()
    rule = look_up(name, rules, "shortlist rule")
    known = [*ShortlistSettings.meanings(), *ReadingKeywords.__annotations__, *_OTHER_KEYWORDS]
    for key in settings:
        if key not in known:
            raise InputError(f"there is no option '{key}'", suggestion(key, known))
    users = {key: [each for each in rules if key in each.settings] for key in settings if settings[key]}
    if constraints.quotas:
        users["quotas"] = [each for each in rules if each.takes_quotas]
    for key, taking in users.items():
        if taking and rule not in taking:
            remedy = f"It goes with {' or '.join(option('rule', each.name) for each in taking)}."
            raise InputError(f"{rule.name} has no use for {option(key)}", remedy)
    return rule
