"""A published folder: what it holds, that it repeats the count, and that a change to it is found."""

import json
import os
import random
import re
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus import study
from consensus.formats.source import digest
from consensus.publishing.recipe import Recipe
from tests import elections
from tests.cli import as_json, run
from tests.report import odd_election

STORED = Path(__file__).with_name("stored")


@pytest.fixture
def quick_pages(monkeypatch):
    """Charts take most of the time of publishing, and the tests that use this look at none."""
    monkeypatch.setattr("consensus.publishing.writing.page_of", lambda *_: "")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED / "format-1", tmp_path / "results")


def change(folder, alter):
    keys = json.loads((folder / "result.json").read_text("utf-8"))
    alter(keys)
    (folder / "result.json").write_text(json.dumps(keys), "utf-8")


@pytest.mark.parametrize("stored", sorted(STORED.glob("format-*")), ids=lambda path: path.name)
def test_a_folder_from_an_earlier_version_still_checks(stored):
    recount = cs.check_published(stored)
    assert (recount.agrees, recount.differences) == (True, ())
    assert [contest.summary for contest in recount.contests][::2] == ["Maple", "Carried"]


def test_a_meeting_is_published_without_anything_private(agm):
    rows = (agm / "members.csv").read_text().splitlines()
    phones = [f"{rows[0]},phone", *(f"{row},tel 555{'-' * n}0100" for n, row in enumerate(rows[1:]))]
    (agm / "members.csv").write_text("\n".join([*phones, "Yew,F,Elsewhere,"]))
    result = run("meeting agm.toml --publish out --title 'Our AGM'")
    assert digest((agm / "out/result.json").read_bytes()) in result.output
    everything = "".join(path.read_text("utf-8") for path in (agm / "out").iterdir())
    private = ["@example", "3/1/2027 19", "tel 555", "Acme", "employer", "Yew", "agm.csv", "roll.csv"]
    assert [word for word in [*private, digest((agm / "agm.csv").read_bytes())] if word in everything] == []
    assert re.search("Our AGM.*1 March 2027", (agm / "out/index.html").read_text("utf-8"), re.DOTALL)
    for name in ("agm.csv", "roll.csv", "members.csv"):
        (agm / name).unlink()
    assert run("check out").exit_code == 0


def test_the_order_of_the_rows_leaves_no_trace(agm, quick_pages):
    (agm / "agm.toml").write_text((agm / "agm.toml").read_text().replace('"last"', '"all"'))
    header, *rows = (agm / "agm.csv").read_text().splitlines()
    sums = set()
    for seed in range(4):
        random.Random(seed).shuffle(rows)
        (agm / "agm.csv").write_text("\n".join([header, *rows]))
        sums.add(cs.publish(cs.meeting("agm.toml"), "out"))
    assert len(sums) == 1


@pytest.mark.parametrize(
    "words",
    [
        "elect elections/club.blt --rule wigm-stv --batch --withdraw Hazel --tie-break Hazel,Fir,Elm",
        "elect elections/club.blt --rule us-stv:hare --axiom psc --tie-break random:4",
        "elect elections/club.blt --vacate Cedar --withdraw Birch",
        "elect elections/club.blt -k 2 --sitting Ash --candidates elections/members.csv "
        "--quota 'employer <= 1'",
        "elect elections/club.blt --rule schulze --strength margin --unranked ignore --reopen Fir --all",
        "elect elections/board.cat --rule thiele:1,1/4 --candidates elections/members.csv -k 3 "
        "--quota 'gender=F >= 2'",
        "elect elections/agm.csv --question Chair --repeats last",
        "elect elections/agm.csv --question 'Motion 1' --repeats first --motion 2/3",
        "rank elections/panel.soc --candidates elections/people.csv --parity 0.3 --protect gender",
        "rank elections/panel.soc --candidates elections/people.csv --rule rrf:20",
    ],
)
def test_the_command_on_the_page_repeats_the_count(tmp_path, monkeypatch, quick_pages, words):
    first = as_json(f"{words} --publish {tmp_path / 'out'}")
    monkeypatch.chdir(tmp_path / "out")
    assert run("check .").exit_code == 0
    stored = json.loads(Path("result.json").read_text("utf-8"))
    again = as_json(Recipe(**stored["repeat"]).command.removeprefix("consensus "))
    for key in (
        "committee",
        "ranking",
        "carried",
        "for",
        "stages",
        "vacant",
        "tied",
        "score",
        "replacements",
    ):
        assert first.get(key) == stored.get(key) == again.get(key)
    assert "region" not in "".join(path.read_text("utf-8") for path in Path().iterdir())


def test_pooled_write_ins_stay_a_pool(tmp_path, quick_pages):
    (tmp_path / "cvr.csv").write_text(
        "count,rank1,rank2\n3,Ash,\n1,Birch,\n4,UWI,\n2,Write-in-7,Birch\n1,Birch,Ash"
    )
    keys = as_json(f"elect {tmp_path / 'cvr.csv'} --rule irv --write-ins pool --publish {tmp_path / 'out'}")
    assert ([stage["candidates"] for stage in keys["stages"]], keys["committee"]) == (
        [[], ["Write-ins"]],
        ["Birch"],
    )
    assert cs.check_published(tmp_path / "out").contests[0].result.committee == ("Birch",)
    assert run(f"elect {tmp_path / 'cvr.csv'} -k 1 --write-ins pool").exit_code == 2


@settings(max_examples=40)
@given(elections.with_seats(elections.ranked() | elections.approval()))
def test_any_election_can_be_published_and_checked(tmp_path, quick_pages, case):
    election, seats = case
    result = cs.elect(election.profile, seats=seats)
    cs.publish(result, tmp_path / "out")
    recount = cs.check_published(tmp_path / "out")
    assert (recount.agrees, recount.contests[0].result.committee) == (True, result.committee)


def test_odd_names_and_weights_survive(tmp_path):
    votes = odd_election()
    cs.publish(cs.elect(votes, seats=3, quotas=[cs.Quota({"region": "北"}, 1, 2)]), tmp_path / "out")
    assert cs.check_published(tmp_path / "out").agrees
    assert "<script" not in (tmp_path / "out/index.html").read_text("utf-8")
    assert "\n=" not in (tmp_path / "out/candidates.csv").read_text("utf-8")
    thirds = cs.RankedProfile.from_orders({("Elm", "Ash"): Fraction(1, 3), ("Ash",): Fraction(1, 7)})
    cs.publish(cs.borda(thirds), tmp_path / "out")
    assert sorted(os.listdir(tmp_path / "out")) == ["ballots.csv", "index.html", "result.json"]


def test_one_holders_stake_is_not_published(tmp_path):
    (tmp_path / "stakes.csv").write_text("stake,rank1,rank2\n1234.5,Ash,Elm\n7,Elm,Ash\n9,Elm,Ash")
    result = run(f"elect {tmp_path / 'stakes.csv'} --column weight=stake -k 1 --publish {tmp_path / 'out'}")
    assert (result.exit_code, "a voter's own weight" in result.output) == (2, True)
    assert os.listdir(tmp_path) == ["stakes.csv"]


def test_a_rule_of_ones_own_is_not_published(tmp_path):
    def pav(profile):
        return profile.candidates

    with pytest.raises(cs.InputError, match="cannot be published"):
        cs.publish(cs.elect(cs.ApprovalProfile.from_sets([{"Ash"}, {"Elm"}]), pav, seats=1), tmp_path / "out")


def test_a_failure_leaves_the_earlier_folder_whole(folder, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    monkeypatch.setattr("consensus.publishing.writing.page_of", full_disk)
    result = run(f"elect elections/club.blt --publish {folder}")
    assert (result.exit_code, "No space left" in result.output, "Cedar" in result.output) == (2, True, True)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before
    assert os.listdir(folder.parent) == [folder.name]


@pytest.mark.parametrize("name", ["minutes.txt", "index.html"])
def test_a_folder_with_anyones_work_in_it_is_not_replaced(folder, name):
    (folder / name).write_text("mine")
    result = run(f"elect elections/club.blt --publish {folder} --force")
    assert (result.exit_code, result.output.count("\n"), (folder / name).read_text()) == (2, 1, "mine")


@pytest.mark.parametrize(
    ("alter", "said"),
    [
        (
            lambda keys: keys["contests"][0].update(committee=["Larch"]),
            'Chair: committee: ["Larch"] is published',
        ),
        (lambda keys: keys["contests"][0].pop("committee"), "committee: nothing is published"),
        (lambda keys: keys["contests"][0].update(committee=["Larch"], status="bounded"), "Chair: committee"),
        (
            lambda keys: keys["contests"][1]["stages"][1]["tallies"].update(Elm=9),
            "stages 2 / tallies / Elm: 9",
        ),
        (lambda keys: keys["contests"][1].update(status="bounded", threshold=3), "Board: "),
        (lambda keys: keys["contests"][1]["stages"].pop(), "stages: 3 are published, and the recount has 4"),
        (lambda keys: keys["contests"][1]["repeat"]["options"].update(seats=2), "Board: seats"),
        (lambda keys: keys["contests"][1]["options"].update(seats=2), "Board: options / seats"),
        (lambda keys: keys["contests"][2].update(carried=False), "Motion 1: carried"),
        (lambda keys: keys["contests"][2].update(abstained=0), "Motion 1: abstained"),
        (lambda keys: keys["contests"].pop(), "3-ballots.blt"),
        (lambda keys: keys["turnout"].update(counted=50), "turnout"),
        (lambda keys: keys.update(quorum=41), "quorum"),
    ],
)
def test_a_changed_result_is_found(folder, alter, said):
    change(folder, alter)
    result = run(f"check {folder}")
    assert result.exit_code == 1
    assert said in " ".join(result.output.split())


def test_a_changed_ballot_is_found_even_with_its_checksum_mended(folder):
    ballots = folder / "3-ballots.blt"
    ballots.write_text(ballots.read_text().replace("\n0\n", "\n1 1 0\n0\n"))
    assert (
        cs.check_published(folder).differences[0] == "3-ballots.blt has been changed since it was published."
    )
    change(folder, lambda keys: keys["files"].update({ballots.name: digest(ballots.read_bytes())}))
    assert cs.check_published(folder).differences[0].startswith("Motion 1: ")


@pytest.mark.parametrize("name", ["2-ballots.blt", "2-candidates.csv", "index.html"])
@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_text("?")])
def test_a_lost_or_spoilt_file_is_a_difference(folder, name, spoil):
    spoil(folder / name)
    keys = as_json(f"check {folder}", code=1)
    assert keys["differences"][0].startswith(name)


def board(keys):
    return keys["contests"][1]["repeat"]


@pytest.mark.parametrize(
    "alter",
    [
        lambda keys: board(keys)["files"].update(input="../secret.blt"),
        lambda keys: board(keys)["files"].update(input="-"),
        lambda keys: board(keys)["files"].update(input="link.blt"),
        lambda keys: keys["files"].update({"../secret.blt": "0"}),
        lambda keys: board(keys)["options"].update(candidates="../secret.blt"),
        lambda keys: board(keys)["options"].update(rule="planted:rule"),
        lambda keys: board(keys).update(kind="..planted"),
        lambda keys: keys.update(format=2),
    ],
)
def test_a_strangers_folder_reads_nothing_outside_and_runs_no_code(folder, monkeypatch, alter):
    shutil.copy(folder / "2-ballots.blt", folder.parent / "secret.blt")
    (folder / "link.blt").symlink_to(folder.parent / "secret.blt")
    (folder / "planted.py").write_text("open('ran', 'w').close()")
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(folder)
    change(folder, alter)
    result = run("check .")
    assert (result.exit_code, result.output.count("\n"), os.path.exists("ran")) == (2, 1, False)


def places(value, path=()):
    yield path
    if isinstance(value, dict | list) and path[-1:] != ("stages",):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from places(item, (*path, key))


@settings(max_examples=200)
@given(data=st.data())
def test_no_damage_to_the_record_gives_a_traceback(folder, data):
    keys = json.loads((STORED / "format-1/result.json").read_text("utf-8"))
    *parents, last = data.draw(st.sampled_from(list(places(keys))[1:]))
    holder = keys
    for key in parents:
        holder = holder[key]
    holder[last] = data.draw(
        st.sampled_from([None, -1, 1e400, 10**30, "", "\x1b", [], [[]], {}, {"a": 1}, True])
    )
    (folder / "result.json").write_text(json.dumps(keys))
    result = run(f"check {folder}")
    assert result.exit_code in (0, 1, 2)
    assert "\x1b" not in result.output


def test_a_recount_that_runs_out_of_time_settles_nothing(tmp_path, quick_pages):
    out = tmp_path / "out"
    cs.publish(cs.kemeny(study.generate("impartial", voters=15, candidates=25)), out)
    change(out, lambda keys: keys["ranking"].reverse())
    assert as_json(f"check {out} --time-limit 0", code=3)["agrees"] is None
    assert as_json(f"check {out} --time-limit 100", code=1)["agrees"] is False


def test_files_that_are_named_after_voters_are_published_by_number(tmp_path):
    ballots = {"rowan.csv": "Ash,Elm,Fir", "hazel.csv": "Elm,Ash,Elm"}
    for name, ballot in ballots.items():
        (tmp_path / name).write_text(f"Rank 1,Rank 2,Rank 3\n{ballot}\n")
    cs.publish(cs.elect(cs.read([tmp_path / name for name in ballots]), seats=1), tmp_path / "public")
    published = "".join(path.read_text("utf-8") for path in (tmp_path / "public").iterdir())
    assert "In file 2: 1 ballot named a candidate twice" in published
    assert "rowan" not in published
    assert "hazel" not in published


def test_one_file_of_a_folder_is_answered_with_the_folder(folder):
    result = run(f"check {folder / 'result.json'}")
    assert result.exit_code == 2
    assert "Give its folder" in result.output
