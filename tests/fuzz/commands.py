"""The inputs that are not ballots, each as a function of any text, from reading it to showing the result."""

import json
import tempfile
from functools import partial
from pathlib import Path

import consensus as cs
from consensus.report.text import as_text
from consensus.run.agenda import read_agenda
from consensus.run.meetings import counted_meeting
from tests.fuzz.targets import ELECTIONS, Target

TIME_LIMIT = 5
apportion = partial(cs.apportion, time_limit=TIME_LIMIT)
draw = partial(cs.draw, seats=8, seed=1, time_limit=TIME_LIMIT)
audit = partial(cs.audit, selected="shortlisted", outcome="passed", score="score", protect="sex", samples=0)


def example(name, lines=None):
    return b"".join((ELECTIONS / name).read_bytes().splitlines(keepends=True)[:lines])


def shown(count, text, _):
    try:
        result = count(text)
    except (cs.InfeasibleError, cs.OutOfTimeError):
        return False
    json.dumps(result.to_dict(), allow_nan=False)
    return bool(as_text(result))


def of_text(count, *seeds):
    return Target(partial(shown, count), list(seeds))


def of_file(name, count, *seeds, beside=dict):
    """The text is saved under this name, in a folder that also has the files that `beside()` gives."""

    def saved_and_counted(text):
        with tempfile.TemporaryDirectory() as folder:
            for each, data in (beside() | {name: text.encode()}).items():
                Path(folder, each).write_bytes(data)
            return count(Path(folder, name))

    return of_text(saved_and_counted, *seeds)


def meeting(file):
    agenda = read_agenda(file)
    if any(path.parent != file.parent for path in agenda.inputs):
        raise cs.InputError("the agenda names a file outside its folder", "")
    return counted_meeting(agenda)


def published(result):
    """Its record is fuzzed, beside the other files as they were published."""
    with tempfile.TemporaryDirectory() as folder:
        cs.publish(result, folder)
        files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
    return of_file(
        "result.json",
        lambda file: cs.check_published(file.parent, time_limit=TIME_LIMIT),
        files["result.json"],
        beside=files.copy,
    )


TOWN = cs.read(ELECTIONS / "town.pb")
POOL, QUOTAS = ELECTIONS / "volunteers.csv", ELECTIONS / "panel-quotas.csv"
FORM = {name: example(name) for name in ("agm.csv", "roll.csv", "members.csv")}

TARGETS = {
    "agenda": of_file("agm.toml", meeting, example("agm.toml"), beside=FORM.copy),
    "published-count": published(cs.elect(ELECTIONS / "club.blt")),
    "published-budget": published(cs.fund(TOWN, "equal-shares", caps="theme=Sport <= 30%")),
    "published-draw": published(cs.draw(POOL, seats=8, quota_table=QUOTAS, seed=1)),
    "totals": of_file("parties.csv", partial(apportion, seats=11), example("parties.csv")),
    "districts": of_file(
        "districts.csv", partial(apportion, rule="biproportional"), example("districts.csv")
    ),
    "pool": of_file("pool.csv", partial(draw, quotas="sex=F >= 3"), example("volunteers.csv", 14)),
    "quotas-table": of_file("quotas.csv", lambda file: draw(POOL, quota_table=file), example(QUOTAS.name, 4)),
    "decisions": of_file("hiring.csv", audit, example("hiring.csv", 20)),
    "trec": of_file("a.run", partial(cs.rank, rule="combsum", by="query"), example("bm25.run")),
    "caps": of_text(lambda text: cs.fund(TOWN, caps=text), b"theme=Sport <= 30%", b"district <= 40000"),
    "criteria": of_text(
        lambda text: cs.shortlist(ELECTIONS / "applicants.csv", 3, criteria=text), b"written=2,interview=0.5"
    ),
    "limits": of_text(
        lambda text: audit(ELECTIONS / "hiring.csv", limits=text),
        b"impact_ratio >= 0.8",
        b"equal_opportunity < 10%",
    ),
}
