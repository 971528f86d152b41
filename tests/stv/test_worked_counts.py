"""One count for each statute, worked from its text. The comments show the arithmetic."""

from fractions import Fraction

import consensus as cs


def sheet(ballots, rule, seats, **options):
    """The result, and for each stage: whose papers moved, the tallies, the exhausted and who was elected."""
    votes = cs.RankedProfile.from_orders({tuple(order): papers for order, papers in ballots.items()})
    result = cs.elect(votes, rule, seats=seats, **options)
    return result, [
        (
            "".join(stage.candidates),
            [stage.tallies[name] for name in sorted(stage.tallies)],
            stage.exhausted,
            "".join(stage.elected),
        )
        for stage in result.stages
    ]


def row(moved, tallies, exhausted="0", elected=""):
    return moved, list(map(Fraction, tallies.split())), Fraction(exhausted), elected


def test_irv():
    ballots = {"A": 40, "B": 35, "CB": 12, "C": 6, "DA": 4, "E": 3}
    result, stages = sheet(ballots, "irv", 1)
    assert stages == [
        row("", "40 35 18 4 3"),
        row("E", "40 35 18 4 0", "3"),
        row("D", "44 35 18 0 0", "3"),
        row("C", "44 47 0 0 0", "9", "B"),
    ]
    assert [stage.threshold for stage in result.stages] == [51, 49, 49, 46]  # of 100, 97, 97 and 91
    # 3 + 4 + 18 is less than 35, so the three go together.
    assert sheet(ballots, "irv", 1, batch=True)[1][1:] == [row("EDC", "44 47 0 0 0", "9", "B")]


def test_irv_ends_by_lot_when_the_last_two_are_level():
    result, stages = sheet({"A": 5, "B": 3, "CB": 2}, "irv", 1, tie_break="B")
    assert stages[1:] == [row("C", "5 5 0", elected="B")]
    assert result.lots == (cs.Lot(2, "seat", ("A", "B"), "B"),)


def test_us_stv():
    # The threshold is 100/4 + 1 = 26. A's fraction is 13/39 = 0.3333, and B's is 4/30 = 0.1333.
    result, stages = sheet({"AC": 39, "BD": 30, "C": 7, "D": 14, "ED": 10}, "us-stv", 3)
    assert stages == [
        row("", "39 30 7 14 10", elected="AB"),
        row("AB", "26 26 19.9987 17.999 10", "0.0023"),  # 39 × 0.3333 = 12.9987, and 30 × 0.1333 = 3.999
        row("E", "26 26 19.9987 27.999 0", "0.0023", "D"),
    ]
    assert result.stages[-1].lost == Fraction("0.0023")


def test_us_stv_with_the_hare_threshold():
    # 100/3 rounds up to 34. A's fraction is 5/39 = 0.1282, and 39 × 0.1282 = 4.9998.
    result, stages = sheet({"AC": 39, "BD": 30, "C": 7, "D": 14, "ED": 10}, "us-stv:hare", 3)
    assert result.threshold == 34
    assert stages[1:] == [
        row("A", "34 30 11.9998 14 10", "0.0002"),
        row("E", "34 30 11.9998 24 0", "0.0002"),
        row("C", "34 30 0 24 0", "12", "BD"),
    ]


def test_wigm_stv():
    # The threshold is 100/3 = 33.3333, plus 0.0001. Each of A's papers moves at 26.6666/60 = 0.4444.
    result, stages = sheet({"AB": 36, "AC": 24, "B": 10, "C": 17, "DB": 13}, "wigm-stv", 2)
    assert result.threshold == Fraction("33.3334")
    assert stages == [
        row("", "60 10 17 13", elected="A"),
        row("A", "33.3334 25.9984 27.6656 13", "0.0026"),
        row("D", "33.3334 38.9984 27.6656 0", "0.0026", "B"),
    ]


def test_wigm_stv_defers_a_surplus_for_a_batch():
    # E and D have 3, which with the surplus of 0.6666 is less than the 30 of C. With C, it would not be.
    _, stages = sheet({"A": 34, "B": 33, "C": 30, "D": 2, "E": 1}, "wigm-stv", 2, batch=True)
    assert stages == [
        row("", "34 33 30 2 1", elected="A"),
        row("ED", "34 33 30 0 0", "3"),
        row("C", "34 33 30 0 0", "3", "B"),
    ]


def test_ers97_stv():
    ballots = {"AB": 21, "ACE": 9, "A": 10, "B": 14, "CD": 6, "D": 19, "E": 21}
    result, stages = sheet(ballots, "ers97-stv", 3)
    assert result.threshold == 25
    assert stages == [
        row("", "40 14 6 19 21", elected="A"),
        # 30 papers have a next choice. They are worth more than the surplus of 15, and move at 15/30.
        row("A", "25 24.5 10.5 19 21"),
        # The 6 papers at 1 move first, and give D the threshold. Then the 9 at 0.5 give it to E.
        row("C", "25 24.5 0 25 25.5", elected="DE"),
    ]


def test_ers97_stv_lowers_the_threshold_and_elects_on_the_active_vote():
    result, stages = sheet({"A": 33, "B": 26, "C": 20, "D": 11, "E": 10}, "ers97-stv", 2)
    # 100/3 rounds up to 33.34. E's 10 do not exceed D's 11, but their 21 exceed C's 20.
    # Then the threshold is 90/3. A's surplus of 3 waits, since 11 + 3 does not exceed 20.
    # With D gone, the active vote is 26 + 20 + 3, and B has more than half of it.
    assert stages[1:] == [row("E", "33 26 20 11 0", "10", "A"), row("D", "33 26 20 0 0", "21", "B")]
    assert [stage.threshold for stage in result.stages] == [Fraction("33.34"), 30, 30]
    assert result.stages[-1].grounds == {"B": "active-vote"}


def test_senate_stv():
    ballots = {"ABD": 20, "AC": 15, "A": 15, "BC": 9, "C": 19, "D": 22}
    result, stages = sheet(ballots, "senate-stv", 2)
    assert result.threshold == 34
    assert stages == [
        row("", "50 9 19 22", elected="A"),
        # All 50 papers move at 16/50. B gains 6.4 and C 4.8, cut to 6 and 4; 4.8 are exhausted, cut to 4.
        row("A", "34 15 23 22", "6"),
        row("B", "34 6 32 22", "6"),  # the 9 papers at 1
        row("B", "34 0 32 28", "6"),  # the 20 at 16/50
        row("D", "34 0 32 28", "6", "C"),  # only C is left, so no paper moves
    ]
    assert [stage.value for stage in result.stages] == [None, Fraction(8, 25), 1, Fraction(8, 25), None]
    assert result.stages[-1].lost == 2


def test_scottish_stv():
    # The threshold is 100/3 + 1 = 34. Each of A's papers moves at 26/60 = 0.43333.
    result, stages = sheet({"AB": 36, "AC": 24, "B": 10, "C": 17, "DB": 13}, "scottish-stv", 2)
    assert stages[1:] == [
        row("A", "34 25.59988 27.39992 13", "0.0002"),
        row("D", "34 38.59988 27.39992 0", "0.0002", "B"),
    ]
    assert result.stages[2].transfers == {"B": 13, "D": -13}


def test_droop_and_hare_stv():
    ballots = {"AB": 36, "AC": 24, "B": 10, "C": 17, "DB": 13}
    assert sheet(ballots, "droop-stv", 2)[1][1] == row("A", "34 25.6 27.4 13")  # at 26/60
    assert sheet(ballots, "hare-stv", 2)[1][1] == row("A", "50 16 21 13")  # at 10/60
