"""Addresses and timestamps identify voters, so no message or note may quote them."""

import re

_EMAIL = r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[^\W\d][\w-]*)+"
_MINUTE = r"\b(?:\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|\d\d? \w{3,9} \d{4}),?[ T]\d\d?:\d\d"
_SECONDS = r":\d\d(?:\.\d+)?"
PRIVATE = re.compile(rf"{_EMAIL}|{_MINUTE}(?:{_SECONDS})?|\b\d{{1,3}}(?:\.\d{{1,3}}){{3}}\b")
ADDRESS, TIMESTAMP = re.compile(_EMAIL), re.compile(_MINUTE)
# A meeting's time or a version number may be a candidate. These hardly are.
NO_NAME = re.compile(f"{_EMAIL}|{_MINUTE}{_SECONDS}")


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
