"""Formats that we know and do not read. Each is refused by its name, before it can pass for a table."""

import re

from consensus.core.errors import InputError
from consensus.core.options import option
from consensus.formats import trec
from consensus.formats.source import Source

_AS_CSV = "Export the ballots as CSV."
_KNOWN = (
    (
        r"VoteKit \w*Profile\b",
        "a profile that VoteKit saved",
        "Load it with VoteKit, and give the profile to consensus.read.",
    ),
    (
        r"\[\d{4}/\d\d/\d\d [\d:]{8}\] [0-9a-f]{16,} \w*\s",
        "a file of Apache STeVe's raw votes",
        "Keep each voter's last line, and write its letters as names, such as b > c > a.",
    ),
    (r'\{[\s\S]{0,2000}?"Sessions"\s*:', "a Dominion JSON export", _AS_CSV),
    (r"[{<][\s\S]{0,2000}?(?:CastVoteRecordReport|\"CVR\"\s*:)", "a NIST cast vote record", _AS_CSV),
    (r"<(?:\?xml|!doctype|html|table)\b", "an XML file or a web page", _AS_CSV),
    (r'\[\s*[\[{]\s*["\d\[]|\{\s*\n\s*"|\{"\w+":\s*[\[{]', "a JSON file", _AS_CSV),
    (r"%PDF-", "a PDF file", _AS_CSV),
)


def check_readable(source: Source) -> None:
    head = source.head.lstrip() + "\n"
    if trec.recognises(source.head):
        remedy = f"Give it to `rank`, `elect` or `shortlist`, with {option('by', 'query')}."
        raise InputError("this is a TREC run, which has a ranking for each query", remedy)
    for pattern, name, remedy in _KNOWN:
        if re.match(pattern, head, re.IGNORECASE):
            raise InputError(f"this is {name}, and is not read as ballots", remedy)
