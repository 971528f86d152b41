"""The pairwise votes as a table of numbers."""

from collections.abc import Sequence

from consensus.core.notes import figure
from consensus.report.layout import sentence, tables
from consensus.results import Decision
from consensus.results.head_to_head import head_to_head


def head_to_head_paragraphs(result: Decision, order: Sequence[str], width: int) -> list[list[str]]:
    """Nothing unless the rule is a Condorcet rule. The rows and columns follow the `order`."""
    votes = head_to_head(result)
    if votes is None or len(order) < 2:
        return []
    numbers = result.profile.roster.numbers(order)

    def cell(row: int, column: int) -> str:
        if row == column:
            return "- "
        return figure(votes[row][column]) + ("*" if votes[row][column] > votes[column][row] else " ")

    rows = [["", *(f"{place}. " for place in range(1, len(order) + 1))]]
    for place, (name, row) in enumerate(zip(order, numbers, strict=True), 1):
        rows.append([f"{place}. {name}", *(cell(row, column) for column in numbers)])
    heading = "The votes that prefer the candidate in the row to the one in the column (* marks a win):"
    return [sentence(heading, width), *tables(rows, width)]
