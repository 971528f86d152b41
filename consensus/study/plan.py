"""The rules and options of a comparison, and their outcomes on one election."""

import dataclasses
import inspect
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from consensus import run
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import ConsensusError, InputError
from consensus.core.names import Names, folded, many
from consensus.core.ties import TieBreak
from consensus.groups import QuotaSpec
from consensus.groups.quota import parsed
from consensus.parity.limits import ParitySpec
from consensus.profile import Profile
from consensus.results import Committee, Ranking, Verdict
from consensus.results.comparisons import Trial
from consensus.run.catalog import AXIOMS, RANKING_RULES, RULES, Entry, look_up

_ALL = "all"


@dataclass(frozen=True)
class Plan:
    rules: Names
    axioms: Names
    electing: Mapping[str, Any]
    ranking: Mapping[str, Any]
    common: Mapping[str, Any]
    time_limit: float | None

    @classmethod
    def of(
        cls,
        rules: str | Iterable[str] = (),
        *,
        axioms: str | Iterable[str] = (),
        seats: int | None = None,
        quotas: QuotaSpec = (),
        sitting: str | Iterable[str] = (),
        parity: ParitySpec | None = None,
        protect: str | Iterable[str] | None = None,
        tie_break: TieBreak = "order",
        gap: float = 0.0,
        time_limit: float | None = DEFAULT_TIME_LIMIT,
        all_tied: bool = False,
        strength: str | None = None,
    ) -> "Plan":
        """A slip is caught here, and not once for each file."""
        Deadline(time_limit, gap)
        if seats is not None and seats < 1:
            raise InputError(f"cannot elect {seats}", "Give a number of seats (-k) of 1 or more.")
        asked = _named(axioms, AXIOMS, "axiom")
        order = [*AXIOMS, _ALL]  # so that the columns do not depend on the order of typing
        plan = cls(
            _named(rules, RULES, "rule") or (_ALL,),
            tuple(sorted(asked, key=lambda name: (order.index(_stem(name)), name))),
            _given(seats=seats, quotas=list(map(str, parsed(quotas))), sitting=many(sitting)),
            _given(parity=parity, protect=many(protect or ())),
            _given(
                tie_break=None if tie_break == "order" else tie_break,
                gap=gap or None,
                all_tied=all_tied or None,
                strength=strength,
            ),
            time_limit,
        )
        if plan.ranking and (
            plan.electing or plan.axioms or set(map(_stem, plan.rules)) - {*RANKING_RULES, _ALL}
        ):
            raise InputError(
                "--parity and --protect are for rankings",
                "Leave out seats, quotas, axioms and committee rules.",
            )
        if strength and not {"schulze", _ALL} & set(plan.rules):
            raise InputError("--strength is for schulze", "Add that rule, or leave this out.")
        return plan

    @property
    def options(self) -> dict[str, Any]:
        """All that an outcome depends on, but its rule and the time limit."""
        return {**self.electing, **self.ranking, **self.common}

    @property
    def is_open(self) -> bool:
        """Whether it asks for `all` the rules or axioms, which depends on the ballots."""
        return _ALL in (*self.rules, *self.axioms)

    def suiting(self, profile: Profile) -> "Plan":
        """With `all` spelt out."""

        def spelt(names: Names, entries: Mapping[str, Entry[Any]]) -> Names:
            suited = [
                n for n, entry in entries.items() if entry.ballots == profile.kind and _stands_alone(entry)
            ]
            return tuple(
                dict.fromkeys(each for name in names for each in (suited if name == _ALL else [name]))
            )

        among = RULES if self._elects(profile) or profile.kind != "ranked" else RANKING_RULES
        return dataclasses.replace(self, rules=spelt(self.rules, among), axioms=spelt(self.axioms, AXIOMS))

    def trials(self, profile: Profile) -> Iterator[Trial]:
        """Each rule's outcome or error. Rules often agree, so each committee is judged once."""
        judged: dict[Names, Mapping[str, Verdict]] = {}
        for rule in self.rules:
            started = time.perf_counter()
            outcome: Ranking | Committee | ConsensusError
            try:
                outcome = self._outcome(profile, rule, judged)
            except ConsensusError as error:
                outcome = error
            yield Trial(rule, outcome, time.perf_counter() - started)

    def _elects(self, profile: Profile) -> bool:
        return bool(self.electing or self.axioms or (profile.seats and not self.ranking))

    def _outcome(
        self, profile: Profile, rule: str, judged: dict[Names, Mapping[str, Verdict]]
    ) -> Ranking | Committee:
        entry = look_up(rule, RULES.values(), "rule")
        options = {key: value for key, value in self.common.items() if key in entry.options}
        options["time_limit"] = self.time_limit
        if entry.name in RANKING_RULES and not self._elects(profile):
            return run.rank(profile, rule, **self.ranking, **options)
        result = run.elect(profile, rule, **self.electing, **options)
        if self.axioms and result.committee not in judged:
            judged[result.committee] = run.check_committee(
                Profile.required(result.profile, rule),
                result.committee,
                axioms=self.axioms,
                time_limit=self.time_limit,
            ).axioms
        return dataclasses.replace(result, axioms=judged.get(result.committee, {}))


def _named(names: str | Iterable[str], entries: Mapping[str, Entry[Any]], noun: str) -> Names:
    typed = re.split(r",(?!\s*[\d.])", ",".join(many(names)))  # but not inside thiele:1,1/2
    spellings = (
        _ALL if folded(name) == _ALL else look_up(name, entries.values(), noun).spelling
        for name in typed
        if name.strip()
    )
    return tuple(dict.fromkeys(spellings))


def _stem(spelling: str) -> str:
    return spelling.partition(":")[0]


def _stands_alone(entry: Entry[Any]) -> bool:
    """Whether it runs with nothing after a colon."""
    option = inspect.signature(entry.function).parameters.get(entry.parameter or "")
    return option is None or option.default is not option.empty


def _given(**options: Any) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value not in (None, [])}
