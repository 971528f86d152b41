import dataclasses

import consensus as cs
from consensus import study
from consensus.profile import Provenance

ODD_NAMES = (
    "<script>alert(1)</script>",
    "=1+1",
    "$x^$ & </svg>",
    "木村 さくら",
    "ليلى حسن",
    "Bell\x07\u202e",
    "The Department of Very Long Names at the University of Even Longer Ones",
)


def odd_election(size=8, **options):
    """An election with names that a page, a chart or a spreadsheet could mistake for its own signs."""
    attributes = {"<i>team": ["$a$", "_b"], "region": ["北", "South"]}
    votes = study.generate("mallows", voters=40, candidates=size, attributes=attributes, bias=0.5, **options)
    names = (*ODD_NAMES, *votes.candidates[len(ODD_NAMES) :])
    return dataclasses.replace(
        votes,
        nominees=dataclasses.replace(votes.nominees, names=names),
        provenance=Provenance("<b>Board</b>", ("0" * 64,)),
    )


def every_kind():
    """By name, a result and its studies."""
    votes, approvals = odd_election(), odd_election(ballots="approval")
    fair, count = cs.rank(votes, parity=0.3), cs.elect(votes, seats=3, quotas="region=South >= 2")
    return {
        "ranking": (fair, [study.frontier(fair), study.stability(fair, samples=10)]),
        "count": (count, [study.stability(count, samples=10)]),
        "checked ranking": (cs.check_ranking(votes, votes.candidates, parity=0.1), []),
        "checked committee": (cs.check_committee(approvals, ODD_NAMES[:3]), []),
        "comparison": (study.compare(approvals, "pav,seq-phragmen", seats=7, axioms="jr"), []),
    }
