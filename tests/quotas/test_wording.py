import pytest

import consensus as cs
from tests.cli import as_json, run

CLUB = "elections/club.blt --candidates elections/members.csv"
BOARD = "elections/board.cat -k 3 --candidates elections/members.csv"


@pytest.fixture
def profile():
    attributes = {"gender": "FFMM ", "dept": ["R&D", "Sales & Co", "R&D", "r&d", "HR"]}
    return cs.RankedProfile.from_orders([list("ABCDE")]).with_attributes(attributes)


@pytest.mark.parametrize(
    ("quota", "groups"),
    [
        ("gender=F >= 2", [("gender=F", 2, 2, None)]),
        (" Gender = f≥1 ", [("gender=F", 2, 1, None)]),
        ("gender=F >= 40%", [("gender=F", 2, 2, None)]),
        ("gender=M <= 66.6 %", [("gender=M", 1, 0, 1)]),
        ("gender == 1", [("gender=F", 2, 1, 1), ("gender=M", 1, 1, 1)]),
        ('gender=F & dept="R&D" <= 1', [("gender=F & dept=R&D", 1, 0, 1)]),
        ("gender=M & dept=HR <= 0", [("gender=M & dept=HR", 0, 0, 0)]),
        (
            'dept="R&D" & gender >= 1',
            [("dept=R&D & gender=F", 1, 1, None), ("dept=R&D & gender=M", 1, 1, None)],
        ),
        (cs.Quota({"dept": "Sales & Co"}, at_least=1, at_most="50%"), [("dept=Sales & Co", 1, 1, 1)]),
    ],
)
def test_what_a_quota_means(profile, quota, groups):
    report = cs.check_committee(profile, ["A", "B", "C"], quotas=quota).quotas
    assert [(group.group, group.seats, group.least, group.most) for group in report.groups] == groups


@pytest.mark.parametrize(
    ("quota", "message"),
    [
        ("gendr=F >= 1", "Did you mean 'gender'"),
        ("dept=Sale >= 1", "Did you mean 'Sales & Co'"),
        ("gender=W >= 1", "The choices are F and M"),
        ("gender=F > 1", "is not a quota"),
        ("gender=F >= 0.4", "is not a quota"),
        ("gender=F >= 150%", "over 100%"),
        ("gender=F >= -1", "is not a quota"),
        ("gender= >= 1", "is not a quota"),
        ("gender=F & >= 1", "is not a quota"),
        ("gender=F & gender=M >= 1", "twice"),
    ],
)
def test_a_slip_is_never_an_empty_group(profile, quota, message):
    with pytest.raises(cs.InputError, match=message):
        cs.ear(profile, seats=2, quotas=quota)


def test_a_missing_value_is_noted(profile):
    assert (
        "no gender, and so in no such group: E"
        in cs.ear(profile, seats=2, quotas="gender <= 1").notes[0].text
    )


def test_a_sitting_member_counts_toward_quotas_and_takes_no_seat(profile):
    result = cs.elect(profile, "borda", seats=2, quotas=["gender=F <= 34%"], sitting="a")
    assert (result.committee, result.quotas.groups[0].seats, result.quotas.sitting) == (("C", "D"), 1, ("A",))
    assert result.quotas.passed_over == {"B": ("gender=F <= 34%",)}


def test_stv_dooms_and_guards():
    keys = as_json(f"elect {CLUB} --quota 'gender=F >= 1' --quota 'employer <= 1'")
    assert "doomed" in [stage["action"] for stage in keys["stages"]]
    assert keys["quotas"]["passed_over"]["Birch"] == ["employer <= 1"]
    votes = cs.RankedProfile.from_orders({("A",): 5, ("B",): 4, ("C",): 4, ("E",): 3, ("D",): 2})
    result = cs.scottish_stv(votes.with_attributes({"sex": "MMMFM"}), seats=2, quotas="sex=F >= 1")
    assert (result.stages[1].candidate, result.quotas.guarded) == ("E", {"D": ("sex=F >= 1",)})
    assert (
        len({round(sum(stage["tallies"].values()) + stage["exhausted"], 5) for stage in keys["stages"]}) == 1
    )


def test_a_quota_that_breaks_jr_is_reported_and_require_restores_it():
    quota = "--quota 'gender=F >= 2'"
    assert as_json(f"elect {BOARD}")["axioms"] == {}
    broken, restored = as_json(f"elect {BOARD} {quota}"), as_json(f"elect {BOARD} {quota} --require jr")
    assert [keys["axioms"]["jr"]["holds"] for keys in (broken, restored)] == [False, True]
    assert broken["score"] > restored["score"]


def test_exit_codes():
    conflict = run(f"elect {CLUB} --quota 'employer <= 2' --quota 'gender=F >= 2' --quota 'gender=M >= 2'")
    assert conflict.exit_code == 1
    assert "meets 'gender=F >= 2' and 'gender=M >= 2' together" in conflict.stderr
    assert run(f"check {CLUB} --committee Ash,Cedar --quota 'gender=F >= 1'").exit_code == 1
    assert run(f"check {CLUB} --committee Ash,Birch --quota 'gender=F >= 1'").exit_code == 0
    for words in ("--rule seq-phragmen --require jr", "--require jr,pjr", "--require ''", "--sitting Nobody"):
        assert run(f"elect {BOARD} {words}").exit_code == 2


def test_a_share_that_no_whole_number_meets_says_why():
    assert "at least 2 and at most 1" in run(f"elect {BOARD} --quota 'gender=F == 50%'").stderr


def test_a_sitting_member_may_stay_in_the_tie_break():
    keys = as_json(f"elect {BOARD} --sitting Ash --tie-break Ash,Elm --time-limit inf")
    assert ([note["code"] for note in keys["notes"]], keys["options"]["time_limit"]) == (["sitting"], None)
