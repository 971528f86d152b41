"""Panels by lot: the chances against a program over every panel, and what a draw promises."""

import json
import math
import random
from collections import Counter
from itertools import combinations

import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus.lottery import leximin
from tests.cli import as_json, run
from tests.reference import seats as naive

COLUMNS = "category", "feature", "min", "max"
EXAMPLE = "draw elections/volunteers.csv -k 8 --quotas elections/panel-quotas.csv"


def pool_of(people):
    columns = {f"a{a}": [f"v{person[a]}" for person in people] for a in range(len(people[0]))}
    return pd.DataFrame({"id": [f"id{n}" for n in range(len(people))]} | columns)


def tight_pool(seed, size, seats, width):
    """People, and quotas near those of one panel. They may allow fractions that no panels average to."""
    rng = random.Random(seed)
    people = [tuple(rng.randrange(2 + a % 2) for a in range(width)) for _ in range(size)]
    model, bounds = rng.choices(people, k=seats), []
    for a in range(width):
        for value in sorted({person[a] for person in people}):
            held = sum(person[a] == value for person in model)
            bounds.append((a, value, max(0, held - (rng.random() < 0.3)), held + (rng.random() < 0.3)))
    return people, bounds


def quotas_of(bounds):
    return [cs.Quota({f"a{a}": f"v{value}"}, least, most) for a, value, least, most in bounds]


def is_lawful(panel, people, bounds):
    return all(least <= sum(people[n][a] == value for n in panel) <= most for a, value, least, most in bounds)


@pytest.mark.parametrize("averaging", [True, False])
@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(6, 10), st.integers(2, 4), st.integers(2, 4))
def test_the_chances_are_leximin_and_every_drawn_panel_is_lawful(averaging, seed, size, seats, width):
    people, bounds = tight_pool(seed, size, seats, width)
    panels = [panel for panel in combinations(range(size), seats) if is_lawful(panel, people, bounds)]
    with pytest.MonkeyPatch.context() as patch:
        if not averaging:  # column generation must then do it all
            patch.setattr("consensus.lottery.averaging._PANELS_PER_TYPE", ())
        if not panels:
            with pytest.raises(cs.InfeasibleError, match="smallest loosening"):
                cs.draw(pool_of(people), seats=seats, quotas=quotas_of(bounds))
            return
        result = cs.draw(pool_of(people), seats=seats, quotas=quotas_of(bounds))
    assert result.status == "optimal"
    assert list(result.selection_chances.values()) == pytest.approx(naive.leximin(size, panels), abs=1e-6)
    assert result.on_no_panel == tuple(f"id{n}" for n in range(size) if not any(n in each for each in panels))
    for number in range(20):
        assert tuple(sorted(int(id_[2:]) for id_ in result.lottery.draw(number))) in panels


def test_fractions_of_people_do_not_count_as_a_panel():
    halves = quotas_of([(a, value, 1, 1) for a in range(3) for value in (0, 1)])
    people = [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)]
    with pytest.raises(cs.InfeasibleError):
        cs.draw(pool_of(people), seats=2, quotas=halves)
    result = cs.draw(pool_of([*people, (1, 1, 1)]), seats=2, quotas=halves)
    assert (list(result.selection_chances.values()), result.least_chance) == ([1, 0, 0, 0, 1], 0)


def test_many_draws_match_the_stated_chances():
    result, draws = (
        cs.draw("elections/volunteers.csv", seats=8, quota_table="elections/panel-quotas.csv"),
        4000,
    )
    drawn = Counter(id_ for seed in range(draws) for id_ in result.lottery.draw(seed))
    for id_, chance in result.selection_chances.items():
        assert drawn[id_] / draws == pytest.approx(chance, abs=4.5 * math.sqrt(chance * (1 - chance) / draws))


def test_a_large_pool_needs_no_column_generation(monkeypatch):
    monkeypatch.delattr(leximin, "_Generation")
    people, bounds = tight_pool(1, 600, 40, 5)
    result = cs.draw(pool_of(people), seats=40, quotas=quotas_of(bounds), seed=1, time_limit=None)
    assert result.status == "optimal"
    assert is_lawful([int(id_[2:]) for id_ in result.committee], people, bounds)
    assert sum(result.selection_chances.values()) == pytest.approx(40)


def test_a_search_that_is_stopped_gives_a_lawful_lottery_and_a_bound(monkeypatch):
    def out_of_time(_):
        raise cs.OutOfTimeError

    people, _ = tight_pool(1, 60, 8, 3)
    bounds = [(0, 0, 5, 6), (1, 0, 1, 1), (1, 1, 4, 5)]
    best = cs.draw(pool_of(people), seats=8, quotas=quotas_of(bounds))
    monkeypatch.setattr("consensus.lottery.averaging._balanced", lambda *_: None)
    monkeypatch.setattr("consensus.lottery.master.Master.solve", out_of_time)
    result = cs.draw(pool_of(people), seats=8, quotas=quotas_of(bounds), seed=3)
    assert (result.status, result.quotas.holds, result.notes[-1].code) == ("bounded", True, "stopped")
    assert 0 < result.least_chance < best.least_chance <= result.bound + 1e-9


def test_the_seed_draws_the_panel_and_leaves_the_lottery_alone():
    before, after = as_json(EXAMPLE), as_json(f"{EXAMPLE} --seed 2027")
    assert "committee" not in before
    assert before["lottery"] == after["lottery"]
    assert after["committee"] != as_json(f"{EXAMPLE} --seed 2028")["committee"]
    assert run(f"{EXAMPLE} --seed ''").exit_code == 2


def test_the_smallest_loosening_would_do():
    pool = pool_of([(0, 0), (0, 1), (1, 0), (1, 0)])
    with pytest.raises(
        cs.InfeasibleError, match=r"would do: lower the least of a1=v1 from 2 to 1\.$"
    ) as error:
        cs.draw(pool, seats=2, quotas=["a0=v0 <= 1", "a1=v1 >= 2"])
    assert error.value.conflict == ("a1=v1 >= 2",)
    assert cs.draw(pool, seats=2, quotas=["a0=v0 <= 1", "a1=v1 >= 1"]).status == "optimal"


def test_a_table_of_quotas_is_matched_to_the_pool():
    def draw(*rows, columns=COLUMNS):
        return cs.draw(pool_of([(0,), (0,), (1,)]), seats=2, quota_table=pd.DataFrame(rows, columns=columns))

    both = ("a0", "v0", 1, 1), ("A0", "V1", "50%", None)
    assert draw(*both, columns=["feature", "value", "min", "max"]).selection_chances["id2"] == 1
    assert [note.code for note in draw(*both, ("a0", "v2", 0, 1)).notes] == ["empty-groups"]
    assert [note.code for note in draw(both[0]).notes] == ["no-quota"]
    with pytest.raises(cs.InfeasibleError, match="a0=v2 has 0 volunteers"):
        draw(*both, ("a0", "v2", 1, 1))
    with pytest.raises(cs.InputError, match="Did you mean 'v1'"):
        draw(both[0], ("a0", "v11", 0, 1))
    with pytest.raises(cs.InputError, match="no row for the a0 'v2'"):
        cs.draw(pool_of([(0,), (1,), (2,)]), seats=2, quota_table=pd.DataFrame(both, columns=COLUMNS))
    with pytest.raises(cs.InputError, match=r"line 3.*also on line 2"):
        draw(both[0], both[0])
    with pytest.raises(cs.InputError, match=r"line 2.*not a number of seats"):
        draw(("a0", "v0", -1, 1))


def test_nothing_that_says_who_a_volunteer_is_leaves_the_pool(tmp_path):
    rows = [f"secret{n}@example.org,Secret {n},{'FM'[n % 2]},Secret Street {min(n, 9)}" for n in range(12)]
    (pool := tmp_path / "pool.csv").write_text("\n".join(["email,name,sex,address", *rows]))
    call = f"draw {pool} -k 4 --quota 'sex=F == 2' --quota 'address <= 1' --seed 1"
    shown = run(f"{call} --publish {tmp_path / 'panel'} --csv {tmp_path / 'out.csv'}").output
    shown += run(f"{call} --json").output + run(f"{call} -k 12").output
    shown += "".join(
        path.read_text("utf-8") for path in [tmp_path / "out.csv", *(tmp_path / "panel").iterdir()]
    )
    assert "secret" not in shown.lower()
    assert run(f"check {tmp_path / 'panel'}").exit_code == 0
    chances = as_json(call)["selection_chances"]
    assert chances["10"] + chances["11"] + chances["12"] == pytest.approx(1)


def test_names_in_any_language_are_not_taken_for_ids():
    pool = pd.DataFrame({"Nom": ["Frêne", "Orme"], "sex": ["F", "M"]})
    assert cs.draw(pool, seats=1).profile.candidates == ("1", "2")
    assert cs.draw(pool, seats=1, id_column="nom").profile.candidates == ("Frêne", "Orme")


def test_ballots_are_no_pool():
    assert "this is a file of ballots" in run("draw elections/club.blt -k 2").output


def test_a_volunteer_who_is_listed_twice_is_refused():
    for column in ("id", "email"):
        with pytest.raises(cs.InputError, match=r"line 4.*also on line 2") as error:
            cs.draw(pd.DataFrame({column: ["a", "b", "A"], "sex": list("FMF")}), seats=1)
        assert error.value.line == 4


def test_a_draw_from_a_published_lottery_can_be_checked(tmp_path, monkeypatch):
    monkeypatch.setattr("consensus.publishing.writing.page_of", lambda *_: "")
    first, second = tmp_path / "lottery", tmp_path / "panel"
    run(f"{EXAMPLE} --publish {first}")
    monkeypatch.setattr("consensus.lottery.averaging._FEWEST_PANELS", 50)  # as if on another machine
    keys = as_json(f"{EXAMPLE} --lottery {first / 'result.json'} --seed 2027 --publish {second}")
    assert keys["lottery"] == json.loads((first / "result.json").read_text())["lottery"]
    assert keys["lottery"] != as_json(EXAMPLE)["lottery"]
    assert [run(f"check {folder}").exit_code for folder in (first, second)] == [0, 0]
    stored = json.loads((second / "result.json").read_text())
    stored["committee"][0] = "V40"
    (second / "result.json").write_text(json.dumps(stored))
    assert run(f"check {second}").exit_code == 1


def test_a_saved_lottery_must_be_lawful_and_is_optimal_only_if_it_is_the_fairest():
    pool, options = pool_of([(0,), (1,), (2,)]), {"seats": 1, "quotas": "a0 <= 100%"}

    def draw(committees, chances, types=(("id0",), ("id1",), ("id2",))):
        return cs.draw(
            pool,
            lottery={"lottery": {"types": types, "committees": committees, "chances": chances}},
            **options,
        )

    rigged = draw([[1, 0, 0], [0, 1, 0]], [0.5, 0.5])
    assert (rigged.status, rigged.notes[-1].code) == ("bounded", "not-fairest")
    for arguments, message in [
        (([[1, 1, 0]], [1]), "not lawful"),
        (([[1, 0, 0]], [0.5]), "no lottery"),
        (([[1, 0, "0"]], [1]), "no lottery"),
        (([[1]], [1], [["id0"]]), "other volunteers"),
    ]:
        with pytest.raises(cs.InputError, match=message):
            draw(*arguments)


@pytest.mark.parametrize(
    ("heading", "texts"),
    [
        ("Mobile", ["900123", "900124"]),
        ("Telefon", ["+447700900123", "07700-900124"]),
        ("Postcode", ["N11AA", "N12AB"]),
        ("Adresse", ["1 rue Haute", "2 rue Basse"]),
        ("Né le", ["01/02/1970", "1980-03-04"]),
    ],
)
def test_contact_details_are_not_taken_for_ids(heading, texts):
    pool = pd.DataFrame({heading: texts, "sex": ["F", "M"]})
    assert cs.draw(pool, seats=1).profile.candidates == ("1", "2")


def test_addresses_under_a_share_are_numbered():
    pool = pd.DataFrame({"id": list("abc"), "address": ["1 High St", "1 High St", "2 Low St"]})
    panel = cs.draw(pool, seats=2, quotas="address <= 50%")
    assert "St" not in str(panel.to_dict())
    assert panel.selection_chances == pytest.approx({"a": 0.5, "b": 0.5, "c": 1})
