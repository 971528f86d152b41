"""Short titles for the headings of columns."""

from consensus.run.catalog import AXIOMS

_LONGEST = 12


def axiom_title(spelling: str) -> str:
    """One with an argument, such as core:2, or with a long title, goes by its name."""
    axiom = AXIOMS.get(spelling)
    return axiom.title if axiom and len(axiom.title) <= _LONGEST else spelling
