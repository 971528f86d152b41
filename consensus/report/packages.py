"""How satisfied a group is with its package, and the packages of later rounds."""

from consensus.core.notes import figure, listed
from consensus.report.layout import Section, percent, sentence, table
from consensus.results.packages import Satisfactions, Series


def package_sections(evidence: Satisfactions, width: int) -> list[Section]:
    shares = evidence.satisfaction
    if shares[0] == shares[-1]:
        text = f"Each member gets {percent(shares[0])} of their best possible total."
    else:
        text = (
            f"Members get from {percent(shares[0])} to {percent(shares[-1])} of their best possible totals."
        )
    sections = [Section("Satisfaction", [sentence(text, width)])]
    if isinstance(evidence, Series) and len(evidence.rounds) > 1:
        rows = [
            [f"{number:,}", figure(alpha, 3, pad=True), listed(items, len(items)), "tied" if tied else ""]
            for number, (items, alpha, tied) in enumerate(evidence.rounds, 1)
        ]
        sections.append(
            Section("Rounds", [table([["Round", "Weight of lowest", "Items", ""], *rows], ">><<")])
        )
    return sections
