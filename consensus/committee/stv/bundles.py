"""The statutes that come with the library."""

import dataclasses

from consensus.committee.stv.statute import Statute

SCOTTISH = Statute(
    "scottish-stv",
    "The Scottish Local Government Elections Order 2007",
    Statute.Threshold("droop", "above", clause="rule 46"),
    Statute.Arithmetic(values=5, tallies=5, clause="rule 48(3)"),
    Statute.Surplus("weighted", "largest", clause="rules 48 and 49(1)"),
    Statute.Exclusion(clause="rule 50"),
    Statute.Ties("latest", clause="rules 49(2) and 51"),
    Statute.LastSeats(papers_move=True, clause="rule 52, with the last transfer that councils publish"),
)

DROOP = Statute(
    "droop-stv",
    "Textbook STV, with equal ranks after Delemazure and Peters",
    arithmetic=Statute.Arithmetic(values=None, tallies=None),
    surplus=Statute.Surplus("weighted", "on-election"),
)

HARE = dataclasses.replace(DROOP, name="hare-stv", threshold=Statute.Threshold("hare", "exact"))

US = Statute(
    "us-stv",
    "Ranked-choice voting in the United States, after RCTab's mode with several winners a round",
    Statute.Threshold("droop", "above"),
    Statute.Arithmetic(values=4, tallies=4, cuts="fraction-first"),
    Statute.Surplus("weighted", "together"),
    Statute.Exclusion(),
    Statute.Ties("lot"),
    Statute.LastSeats(papers_move=True),
)

IRV = dataclasses.replace(
    US,
    name="irv",
    source="Ranked-choice voting in the United States, after RCTab's single-winner majority mode",
    threshold=Statute.Threshold("droop", "above", falls="always"),
    last_seats=Statute.LastSeats(last_two_by_lot=True),
)

ERS97 = Statute(
    "ers97-stv",
    "The Electoral Reform Society's rules of 1997",
    Statute.Threshold("droop", "up", decimals=2, falls="until-a-winner", clause="5.1.6 and 5.4.8"),
    Statute.Arithmetic(values=2, tallies=2, clause="5.3.7"),
    Statute.Surplus("last-parcel", "largest", deferred=True, clause="5.2.2, 5.2.3 and 5.3"),
    Statute.Exclusion("not-above", "by-value", clause="5.2.5 and 5.4"),
    Statute.Ties("earliest", clause="5.2.3 and 5.2.5"),
    Statute.LastSeats(papers_move=False, active_vote=True, clause="5.1.7 and 5.5"),
)

SENATE = Statute(
    "senate-stv",
    "Australia's Commonwealth Electoral Act 1918, after the Electoral Commission's counts of 2019",
    Statute.Threshold("droop", "above", clause="section 273"),
    Statute.Arithmetic(values=None, tallies=0, clause="section 273"),
    Statute.Surplus("inclusive", "as-elected", clause="section 273"),
    Statute.Exclusion("none", "stage-by-value", clause="section 273, without bulk exclusion"),
    Statute.Ties("latest", clause="section 273"),
    Statute.LastSeats(papers_move=False, last_two_by_lot=True, clause="section 273"),
)

WIGM = Statute(
    "wigm-stv",
    "The Proportional Representation Foundation's reference rule for the weighted inclusive Gregory method",
    Statute.Threshold("droop", "above", decimals=4, clause="A.1"),
    Statute.Arithmetic(values=4, tallies=4, cuts="product-first", clause="D.4"),
    Statute.Surplus("weighted", "largest", deferred=True, clause="B.3"),
    Statute.Exclusion(clause="B.4"),
    Statute.Ties("lot", clause="D.1"),
    Statute.LastSeats(papers_move=False, clause="D.3"),
)

STATUTES = {statute.name: statute for statute in (SCOTTISH, DROOP, HARE, IRV, US, ERS97, SENATE, WIGM)}

# Meek's papers have their own threshold and arithmetic, so this gives only the order of the count.
MEEK = Statute(
    "meek-stv",
    "The Proportional Representation Foundation's reference rule for Meek's method",
    surplus=Statute.Surplus(order="together"),
    ties=Statute.Ties("lot"),
    last_seats=Statute.LastSeats(papers_move=False),
)
