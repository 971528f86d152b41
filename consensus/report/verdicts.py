"""Verdicts in words."""

from collections.abc import Mapping

from consensus.core.options import option
from consensus.results import Verdict
from consensus.run.catalog import AXIOMS, look_up

_WORDS = {True: "holds.", False: "fails.", None: "is unknown: time ran out."}


def verdict_sentences(verdicts: Mapping[str, Verdict]) -> list[str]:
    """One text for each verdict, with its witness."""
    texts, told = [], set()
    for name, verdict in verdicts.items():
        reason = str(verdict.witness or "")
        said = "The same group shows it." if reason in told else reason
        axiom = look_up(name, AXIOMS.values(), "axiom")
        title = f"{axiom.title} ({axiom.settings[0]} {axiom.argument})" if axiom.argument else axiom.title
        words = (
            _WORDS[verdict.holds]
            if verdict.applies
            else "does not apply: the seats do not divide the voters."
        )
        if verdict.holds is None:
            said = f"Raise {option('time_limit')}."
        texts.append(f"{title} {words} {said}".rstrip())
        if reason:
            told.add(reason)
    return texts
