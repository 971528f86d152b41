"""Addresses and timestamps identify voters, so no message or note may quote them."""

import re

ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[^\W\d][\w-]*)+")
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?"
_TIMESTAMP = rf"\b(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}|\d\d? \w{{3,9}} \d{{4}}),?[ T]{_CLOCK}"
PRIVATE = re.compile(rf"{ADDRESS.pattern}|{_TIMESTAMP}|\b\d{{1,3}}(?:\.\d{{1,3}}){{3}}\b")


def redacted(text: str) -> str:
    """The text without e-mail addresses, IP addresses and timestamps.

    >>> redacted("a@example.org, 3/1/2026 9:05:11, recall@10")
    '(hidden), (hidden), recall@10'
    """
    return PRIVATE.sub("(hidden)", text)


def quoted(text: str) -> str:
    """A piece of a file for a message. It is cut after it is redacted, or half an address would show."""
    shown = redacted(text[:400])
    return f"'{shown[:60]}{'…' if len(shown) > 60 else ''}'"
