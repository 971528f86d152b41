from pathlib import Path

import pytest

import consensus as cs
from consensus.core.options import as_flags

EXAMPLES = Path(__file__).parent / "examples"


def saved(content, name="ballots"):
    """A file in the test's own folder."""
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def read(content, **options):
    return cs.read(saved(content), **options)


def ballots(profile):
    """{'A>B=C': weight} for rankings and {'A,B': weight} for approvals, whatever the candidates' order."""
    if profile.kind == "approval":
        return {",".join(sorted(names)): weight for weight, names in profile.listed()}
    return {">".join("=".join(sorted(tier)) for tier in tiers): weight for weight, tiers in profile.listed()}


def notes(profile):
    return {note.code: note.text for note in profile.notes}


def refusal(content, **options):
    """The error for a file, which must name a file and a remedy."""
    with pytest.raises(cs.InputError) as caught, as_flags():
        read(content, **options)
    assert caught.value.file
    assert caught.value.remedy
    return caught.value


def assert_refused(content, line, words, **options):
    error = refusal(content, **options)
    assert error.line == line, error
    assert all(word in str(error) for word in words.split("|")), error
