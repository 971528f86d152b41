"""The rules and options of a comparison, and their outcomes on one election."""

import dataclasses
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Unpack

from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import ConsensusError, InputError
from consensus.core.names import Names, many
from consensus.core.options import option
from consensus.core.ties import TieBreak
from consensus.profile import Profile
from consensus.request import Constraints, Entry, Limits, QuotaSpec, Request, RuleSettings, TiePolicy
from consensus.request.funding import FundingKeywords, FundingSettings
from consensus.request.parity import ParitySpec
from consensus.request.settings import SettingKeywords
from consensus.results import Verdict
from consensus.results.comparisons import Outcome, Trial
from consensus.run.catalog import AXIOMS, RANKING_RULES, RULES, look_up
from consensus.run.catalog.funding import FUNDING_RULES
from consensus.run.committees import run_election
from consensus.run.rankings import run_ranking
from consensus.run.testers import verdicts
from consensus.study.rule_lists import (
    FOR_BUDGETS,
    Rules as Rules,
    are_for_budgets,
    each_once,
    entries_of,
    for_budgets,
    in_catalog_order,
    is_all,
    split_rules,
)


class _SettingKeywords(SettingKeywords, FundingKeywords, total=False):
    pass


class PlanKeywords(_SettingKeywords, total=False):
    """The options of a comparison. They mean what they do in `elect`, `rank` and `fund`."""

    axioms: str | Iterable[str]
    seats: int | None
    quotas: QuotaSpec
    sitting: str | Iterable[str]
    parity: ParitySpec | None
    protect: str | Iterable[str] | None
    tie_break: TieBreak
    all_tied: bool
    time_limit: float | None
    gap: float


@dataclass(frozen=True)
class Plan:
    """A request for each of several rules, which differ in nothing else.

    `all_rules` and `all_axioms` ask for every one that suits the ballots, until `suiting` spells them out.
    Each rule gets those of the `settings` that it takes.
    """

    rules: tuple[Entry, ...]
    axioms: tuple[Entry, ...]
    settings: Mapping[str, object]
    constraints: Constraints
    ties: TiePolicy
    limits: Limits
    all_rules: bool = False
    all_axioms: bool = False

    @classmethod
    def of(
        cls,
        rules: Rules = (),
        *,
        axioms: str | Iterable[str] = (),
        seats: int | None = None,
        quotas: QuotaSpec = (),
        sitting: str | Iterable[str] = (),
        parity: ParitySpec | None = None,
        protect: str | Iterable[str] | None = None,
        tie_break: TieBreak = "order",
        all_tied: bool = False,
        time_limit: float | None = DEFAULT_TIME_LIMIT,
        gap: float = 0.0,
        **settings: Unpack[_SettingKeywords],
    ) -> "Plan":
        """A slip is caught here, and not once for each file."""
        if seats is not None and seats < 1:
            raise InputError(
                f"cannot elect {seats}", f"Give a number of seats ({option('seats')}) of 1 or more."
            )
        given_rules = split_rules(rules)
        given_axioms = [str(name) for name in split_rules(many(axioms))]
        given = {key: value for key, value in settings.items() if value not in (None, ())}
        plan = cls(
            each_once(entries_of([rule for rule in given_rules if not is_all(rule)], given)),
            in_catalog_order(
                look_up(name, AXIOMS.values(), "axiom") for name in given_axioms if not is_all(name)
            ),
            given,
            Constraints.of(seats, quotas=quotas, sitting=sitting, parity=parity, protect=protect),
            TiePolicy(tie_break, all_tied),
            Limits(time_limit, gap),
            all_rules=not given_rules or any(map(is_all, given_rules)),
            all_axioms=any(map(is_all, given_axioms)),
        )
        plan._check()
        return plan

    @property
    def rule_names(self) -> Names:
        return tuple(rule.spelling for rule in self.rules)

    @property
    def axiom_names(self) -> Names:
        return tuple(axiom.spelling for axiom in self.axioms)

    @property
    def options(self) -> dict[str, Any]:
        """What differs from the defaults, other than the rules, the axioms and the time limit, as JSON."""
        defaults = TiePolicy().to_dict()
        keys = self.constraints.to_dict()
        keys |= {key: value for key, value in self.ties.to_dict().items() if value != defaults[key]}
        if self.limits.gap:
            keys["gap"] = self.limits.gap
        for rule in self.rules:
            written = self._settings_of(rule).to_dict(rule)
            keys |= {key: value for key, value in written.items() if key in self.settings}
        return keys

    def suiting(self, profile: Profile) -> "Plan":
        """With every rule or axiom that suits these ballots, where all were asked for."""
        rules, axioms = self.rules, self.axioms
        if self._funds(profile):
            rules = each_once([*map(for_budgets, rules), *(FUNDING_RULES.values() if self.all_rules else ())])
            axioms = (AXIOMS["ejr+"],) if self.all_axioms else axioms
            return dataclasses.replace(self, rules=rules, axioms=axioms, all_rules=False, all_axioms=False)
        if self.all_rules:
            among = RULES if self._elects(profile) else RANKING_RULES
            rules = each_once([*rules, *(rule for rule in among.values() if self._suits(rule, profile))])
        if self.all_axioms:
            suited = (axiom for axiom in AXIOMS.values() if isinstance(profile, axiom.needs))
            axioms = each_once([*axioms, *suited])
        return dataclasses.replace(self, rules=rules, axioms=axioms, all_rules=False, all_axioms=False)

    def trials(self, profile: Profile) -> Iterator[Trial]:
        """Each rule's outcome or error. Rules often agree, so each committee is judged once."""
        judged: dict[Names, Mapping[str, Verdict]] = {}
        for rule in self.rules:
            started = time.perf_counter()
            outcome: Outcome | ConsensusError
            try:
                outcome = self._outcome(profile, rule, judged)
            except ConsensusError as error:
                outcome = error
            yield Trial(rule.spelling, outcome, time.perf_counter() - started)

    def _check(self) -> None:
        for_committees = self._asks_for_committees or any(rule.gives == "committee" for rule in self.rules)
        if self._asks_for_rankings and for_committees:
            raise InputError(
                f"{option('parity')} and {option('protect')} are for rankings",
                "Leave out seats, quotas, axioms and committee rules.",
            )
        asked = self.constraints
        if self._asks_for_budgets and (asked.seats or asked.sitting or self._asks_for_rankings):
            raise InputError("a budget has no seats, sitting members or parity", "Leave those options out.")
        every_rule = [*RULES.values(), *FUNDING_RULES.values()]
        rules = every_rule if self.all_rules else self.rules
        for key in self.settings:
            takers = [rule.name for rule in every_rule if key in rule.settings]
            if not takers:
                raise InputError(f"there is no option '{key}'", "See help(compare).")
            if not any(key in rule.settings for rule in rules):
                raise InputError(
                    f"{option(key)} is for {' or '.join(takers)}", "Add that rule, or leave this out."
                )
        for rule in self.rules:
            self._settings_of(rule)

    @property
    def _asks_for_committees(self) -> bool:
        asked = self.constraints
        return bool(asked.seats or asked.quotas or asked.sitting or self.axioms or self.all_axioms)

    @property
    def _asks_for_rankings(self) -> bool:
        return bool(self.constraints.parity or self.constraints.protect)

    @property
    def _asks_for_budgets(self) -> bool:
        return are_for_budgets(self.settings) or any(rule.gives == "funding" for rule in self.rules)

    def _suits(self, rule: Entry, profile: Profile) -> bool:
        if rule.one_seat and (self.constraints.seats or profile.seats or 1) > 1:
            return False
        return isinstance(profile, rule.needs) and not rule.needs_setting

    def _funds(self, profile: Profile) -> bool:
        """A Pabulib file is funded unless there are seats, or a rule or an option is not for a budget."""
        if self._asks_for_budgets:
            return True
        if profile.nominees.terms is None or self.constraints.seats or self._asks_for_rankings:
            return False
        return not self.settings and all(rule.name in FOR_BUDGETS for rule in self.rules)

    def _elects(self, profile: Profile) -> bool:
        if self._asks_for_committees or profile.kind == "approval":
            return True
        return bool(profile.seats) and not self._asks_for_rankings

    def _settings_of(self, rule: Entry) -> Any:
        kind = FundingSettings if rule.gives == "funding" else RuleSettings
        return kind.of(rule, {key: value for key, value in self.settings.items() if key in rule.settings})

    def _outcome(self, profile: Profile, rule: Entry, judged: dict[Names, Mapping[str, Verdict]]) -> Outcome:
        if self._funds(profile):
            from consensus.run.funding import budget_axioms, run_funding

            rule, axioms = for_budgets(rule), budget_axioms(self.axiom_names)
            return run_funding(
                profile,
                Request(rule, self._settings_of(rule), self.constraints, self.ties, self.limits, axioms),
            )
        request = Request(rule, self._settings_of(rule), self.constraints, self.ties, self.limits)
        if rule.gives != "committee" and not self._elects(profile):
            return run_ranking(profile, request)
        result = run_election(profile, request)
        if not self.axioms:
            return result
        if result.committee not in judged:
            with Deadline(self.limits.time_limit) as deadline:
                judged[result.committee] = verdicts(result.profile, result.committee, self.axioms, deadline)
        return dataclasses.replace(result, axioms=judged[result.committee])
