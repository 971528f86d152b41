"""Seats by party in words."""

from fractions import Fraction

from consensus.core.notes import counted, figure, listed
from consensus.report.charts.seats import seats_chart
from consensus.report.layout import BULLET, Section, View, percent, sentence, sentences, table, tables
from consensus.report.method import of_rule
from consensus.report.outcomes import CERTAINTY, proof_sentence, tie_break_in_words
from consensus.report.quotas import allowed
from consensus.results.apportionment import Apportionment

_DIVISOR_DECIMALS = 12
_BY_DISTRICT = (
    "First the parties' totals are found by Sainte-Laguë, from {}. Then a divisor is found for each district "
    "and each party, so that every district and every party gets exactly its seats."
)


def _sections(result: Apportionment, width: int) -> list[Section]:
    heading = f"{counted(result.seats, 'seat')} by {_rule(result)}:"
    return [
        Section("Outcome", [[heading], _parties(result), sentences(_legend(result), width)]),
        Section("Seats against votes", [], seats_chart(result)),
        Section("Seats by district", _districts(result, width)),
        Section("The members", _members(result)),
        Section("Quotas", _quotas(result, width)),
        Section("The votes, and what was assumed", [_basis(result, width)]),
        Section(CERTAINTY, [sentences(_certainty(result), width)]),
    ]


def _rule(result: Apportionment) -> str:
    first = result.request.settings.first_divisor
    return result.request.rule.title + ("" if 2 * first == 1 else f" with a first divisor of {figure(first)}")


def _parties(result: Apportionment) -> list[str]:
    votes, margins = result.profile.votes, result.votes_for_next_seat
    rows = [["Party", "Seats", "Votes", "Of votes", "Of seats", "" if margins is None else "Next seat"]]
    for name in sorted(votes, key=lambda name: (-result.seats_by_party[name], -votes[name])):
        seats, more = result.seats_by_party[name], margins and margins[name]
        shares = Fraction(votes[name], result.profile.voters), Fraction(seats, result.seats)
        rows.append(
            [name, f"{seats:,}", figure(votes[name]), *map(percent, shares), f"+{more:,}" if more else ""]
        )
    return table(rows, "<>>>>>")


def _legend(result: Apportionment) -> list[str]:
    texts = []
    if result.votes_for_next_seat is not None:
        texts.append("Next seat: the fewest extra votes that would have won the party another.")
    if result.under_hurdle:
        texts.append(f"Under the hurdle of {_hurdles(result)}: {listed(result.under_hurdle)}.")
    return texts


def _hurdles(result: Apportionment) -> str:
    settings = result.request.settings
    hurdles = [(settings.hurdle, "all votes"), (settings.district_hurdle, "any district's votes")]
    return " or ".join(f"{figure(100 * share)}% of {whole}" for share, whole in hurdles if share is not None)


def _districts(result: Apportionment, width: int) -> list[list[str]]:
    districts = result.districts
    if districts is None:
        return []
    parties = list(districts.party_divisors)
    rows = [["District", *parties, "Seats", "Divisor"]]
    for name, seats in districts.seats.items():
        divisor = figure(districts.district_divisors[name], _DIVISOR_DECIMALS)
        rows.append([name, *(f"{seats[party]:,}" for party in parties), f"{sum(seats.values()):,}", divisor])
    rows.append(
        ["Seats", *(f"{result.seats_by_party[party]:,}" for party in parties), f"{result.seats:,}", ""]
    )
    rows.append(
        ["Divisor", *(figure(each, _DIVISOR_DECIMALS) for each in districts.party_divisors.values()), "", ""]
    )
    check = "To check a cell, divide the party's votes there by both divisors, and round to the nearest seat."
    return [*tables(rows, width), sentence(check, width)]


def _members(result: Apportionment) -> list[list[str]]:
    if result.committee is None:
        return []
    rows = [[party, str(position), name] for name, party, position in result.members()]
    return [["Elected from the lists:"], table([["Party", "Position", "Name"], *rows], "<><")]


def _quotas(result: Apportionment, width: int) -> list[list[str]]:
    report = result.quotas
    if report is None:
        return []
    rows = [[group.group, str(group.seats), allowed(group.least, group.most)] for group in report.groups]
    passed = [name for name in report.without_quotas or () if name not in set(result.committee)]
    fact = f"Passed over for the quotas: {listed(passed, most=len(passed))}."
    return [
        ["The quotas are met:"],
        table([["Group", "Seats", "Allowed"], *rows], "<><"),
        sentence(fact if passed else "The quotas did not change the outcome.", width),
    ]


def _basis(result: Apportionment, width: int) -> list[str]:
    profile, parties = result.profile, len(result.seats_by_party)
    sizes = f"{counted(profile.voters, 'vote')} for {parties:,} {'party' if parties == 1 else 'parties'}"
    if profile.districts is not None:
        sizes += f" in {counted(len(profile.districts.names), 'district')}"
    unbounded = [None] * parties
    bounds = [
        f"{name} {allowed(least or 0, most)}"
        for name, least, most in zip(
            profile.candidates, profile.least or unbounded, profile.most or unbounded, strict=True
        )
        if least or most is not None
    ]
    text = f"{profile.title + ': ' if profile.title else ''}{sizes}."
    if bounds:
        text += f" Bounds on seats: {listed(bounds)}."
    return sentence(text, width) + sentences((note.text for note in result.notes), width, BULLET)


def _certainty(result: Apportionment) -> list[str]:
    how = tie_break_in_words(result.request.ties, "parties")
    texts = []
    if tie := result.seat_tie:
        texts.append(
            f"A tie for the last {'seats' if tie.won[1:] else 'seat'} was decided by {how}: "
            f"{listed(tie.won)} went before {listed(tie.lost)}."
        )
    if result.districts and result.districts.tied:
        cells = listed([f"{party} in {district}" for district, party in result.districts.tied])
        texts.append(f"A tie between districts was decided by {how}, and then the districts: {cells}.")
    if result.ties.verdict:
        texts.append(f"Other members would meet the quotas as well. That tie was decided by {how}.")
    elif result.ties.verdict is None:
        texts.append("It is not settled whether other members would meet the quotas as well.")
    texts = texts or ["No tie affected the outcome."]
    if result.proof:
        texts.append(f"The members' list positions add up to {figure(result.proof.score)}.")
        texts.append(proof_sentence(result.proof, "lawful choice"))
    return texts


def _method(result: Apportionment) -> list[str]:
    texts = [of_rule(result.request.rule)]
    if _hurdles(result):
        texts.append(f"A party takes part only if it has {_hurdles(result)}.")
    if result.districts is not None:
        by_seats = "their votes in each district divided by its seats, since a voter has a vote for each seat"
        texts.append(
            _BY_DISTRICT.format("the sums of their votes" if result.request.settings.one_vote else by_seats)
        )
    if result.quotas is not None:
        texts.append(
            "Each party keeps its seats. Of all the ways to fill them that meet the quotas, the one with the "
            "least sum of list positions is chosen."
        )
    elif result.committee is not None:
        texts.append("Each party's seats go to the top of its list.")
    return texts


APPORTIONMENT = View("Seats by party", _sections, _method)
