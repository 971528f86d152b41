"""The audit of a recommender in words and tables."""

from consensus.core.notes import counted
from consensus.core.options import option
from consensus.report.fared import number
from consensus.report.layout import BULLET, Section, View, sentence, sentences, tables
from consensus.results.recommenders import RecommenderAudit

_MOST_ROWS = 30
_BIAS = (
    "A group's bias for a category is that category's share of the group's items, over its share of the "
    "catalogue: 1 is even. The disparity is how much the recommendations change the bias that the group's "
    "history shows. Above 0 they amplify it (Tsintzou, Pitoura and Tsaparas)."
)
_PARITY = (
    "For each item, a group's error is its mean predicted rating less its mean true one. Rating parity "
    "averages, over the items, how far two groups differ in that error (value), in its size (absolute), in "
    "how far it falls short (under) and in how far it overshoots (over). 0 is even (Yao and Huang)."
)


def _sections(audit: RecommenderAudit, width: int) -> list[Section]:
    lead = sentence(f"The table of users holds {counted(audit.profile.people, 'user')}.", width)
    notes = sentences((note.text for note in audit.notes), width, BULLET)
    return [
        _bias(audit, width),
        _parity(audit, width),
        Section("The data, and what was assumed", [lead + notes]),
    ]


def _bias(audit: RecommenderAudit, width: int) -> Section:
    if not audit.bias:
        return Section("", [])
    pairs = [
        (f"{group}, {category}", bias) for group, row in audit.bias.items() for category, bias in row.items()
    ]
    pairs.sort(key=lambda pair: -abs(float(pair[1].disparity or 0)))
    rows = [["", "In the history", "Recommended", "Disparity"]]
    for name, bias in pairs[:_MOST_ROWS]:
        disparity = "-" if bias.disparity is None else f"{float(bias.disparity):+.1%}"
        rows.append([name, number(bias.history), number(bias.recommended), disparity])
    lead = "Each group's bias for each category, with those that the recommendations change most first:"
    rest = f"These are {_MOST_ROWS} of {len(pairs):,}. {option('csv')} writes them all."
    ending = sentence(rest, width) if len(pairs) > _MOST_ROWS else []
    return Section("Bias disparity", [sentence(lead, width), *tables(rows, width), ending])


def _parity(audit: RecommenderAudit, width: int) -> Section:
    if not audit.rating_parity:
        return Section("", [])
    rows = [["", "Value", "Absolute", "Under", "Over", "Items both rated"]]
    for attribute, parity in audit.rating_parity.items():
        *forms, items = parity or (None, None, None, None, 0)
        rows.append([attribute, *(number(form, 3) for form in forms), f"{items:,}"])
    lead = "How far the two groups' errors in predicted ratings differ:"
    return Section("Rating parity", [sentence(lead, width), *tables(rows, width)])


def _method(audit: RecommenderAudit) -> list[str]:
    return [text for text, measured in [(_BIAS, audit.bias), (_PARITY, audit.rating_parity)] if measured]


RECOMMENDER = View("Audit of a recommender", _sections, _method)
