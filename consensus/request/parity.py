"""Parity limits as people write them: `0.1`, `gender=0.05`, `min`."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.profile.weights import parse_share

Limit: TypeAlias = float | Fraction | str
ParitySpec: TypeAlias = Limit | Mapping[str, Limit] | Iterable[Limit]


class ParityLimits(NamedTuple):
    """`general` holds for the cells and each attribute without its `own`. With `least`, it is to be found."""

    general: Fraction | None
    own: Mapping[str, Fraction]
    least: bool = False

    @classmethod
    def parse(cls, spec: ParitySpec) -> "ParityLimits":
        given: dict[str | None, str] = {}
        for text in _texts(spec):
            name, equals, value = text.rpartition("=")
            attribute = name.strip() if equals else None
            if given.setdefault(attribute, value) != value:
                raise _twice(attribute or "all")
        if not given:
            raise InputError("no parity limit is given", "Give one such as 0.1.")
        general = given.pop(None, None)
        least = general is not None and general.strip().lower() == "min"
        own = {str(attribute): _limit(value) for attribute, value in given.items()}
        return cls(None if general is None or least else _limit(general), own, least)

    def among(self, attributes: Iterable[str]) -> "ParityLimits":
        """With each attribute spelt as it is among the protected ones."""
        roster = Roster(list(attributes), "protected attribute")
        own: dict[str, Fraction] = {}
        for name, limit in self.own.items():
            attribute = roster.names[roster.number(name)]
            if own.setdefault(attribute, limit) != limit:
                raise _twice(attribute)
        return self._replace(own=own)

    def of(self, attribute: str | None) -> Fraction | None:
        """The limit for one attribute or, given None, for the cells."""
        return self.general if attribute is None else self.own.get(attribute, self.general)

    def as_texts(self) -> list[str]:
        """As the command takes them."""
        texts = [f"{attribute}={limit}" for attribute, limit in self.own.items()]
        if self.least:
            return ["min", *texts]
        return texts if self.general is None else [str(self.general), *texts]


def _texts(spec: ParitySpec) -> list[str]:
    if isinstance(spec, Mapping):
        return [f"{attribute}={limit}" for attribute, limit in spec.items()]
    if isinstance(spec, Iterable) and not isinstance(spec, str):
        return [str(limit) for limit in spec]
    return [str(spec)]


def _twice(attribute: str) -> InputError:
    return InputError(f"there are two parity limits for {attribute}", "Give one.")


def _limit(text: str) -> Fraction:
    """Exactly as written, since the best rankings sit on the limit."""
    error = InputError(
        f"'{text}' is not a parity limit", "Give a number from 0 to 1, such as 0.1 or gender=0.05, or min."
    )
    try:
        limit = parse_share(text, "parity limit")
    except InputError:
        raise error from None
    if limit > 1:
        raise error
    return limit
