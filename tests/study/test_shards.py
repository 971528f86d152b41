import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus import study
from tests.cli import as_json, run

NAMES = ["Elm", "ash", "Fir", "Birch"]
WEIGHTS = st.sampled_from([1, 3, "0.5", "1.25", 2**62])
BALLOTS = st.dictionaries(
    st.lists(st.sampled_from(NAMES), min_size=1, unique=True).map(tuple), WEIGHTS, min_size=1
)


@settings(max_examples=30)
@given(
    st.lists(st.tuples(BALLOTS, st.permutations(NAMES)), min_size=1, max_size=3),
    st.sampled_from(["last", "ignore"]),
)
def test_summed_shards_are_the_whole_election(shards, unranked):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.blt") for number in range(len(shards))]
        for path, (ballots, names) in zip(paths, shards, strict=True):
            lines = [f"{w} {' '.join(str(names.index(c) + 1) for c in b)} 0" for b, w in ballots.items()]
            path.write_text("\n".join(["4 1", *lines, "0", *(f'"{name}"' for name in names), '"Title"']))
        summed, whole = study.read_shards(paths, unranked=unranked), cs.read(paths, unranked=unranked)
    assert summed.pairwise.tolist() == whole.pairwise.tolist()
    for rule in ("kemeny", "schulze", "copeland", "ranked-pairs", "minimax"):
        assert cs.rank(summed, rule).to_dict() == cs.rank(whole, rule).to_dict()


def test_the_command_gives_the_same_fair_ranking(wards):
    Path("people.csv").write_text("name,team\nC1,A\nC2,A\nC3,B\nC4,B\nC5,B\n")
    command = "rank wards/0.blt wards/1.blt --candidates people.csv --parity 0.1 --frontier"
    assert as_json(f"{command} --workers 2") == as_json(command)


def test_a_rule_that_needs_ballots_is_refused(wards):
    result = run("rank wards/0.blt wards/1.blt --workers 1 --rule borda")
    assert (result.exit_code, "only their pairwise sums" in result.output) == (2, True)


@pytest.mark.parametrize("names", ["C1 C2 C3 C4 X", "C1 C2"])
def test_shards_must_have_the_same_candidates(wards, names):
    cs.write(cs.RankedProfile.from_orders([names.split()]), "other.soc")
    with pytest.raises(cs.InputError, match="same candidates"):
        study.read_shards(["wards/0.blt", "other.soc"])
