"""Parity limits as people write them: `0.1`, `gender=0.05`, `min`."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.groups.cells import Family, Protected
from consensus.profile.weights import parse_weight

Limit: TypeAlias = float | Fraction | str
ParitySpec: TypeAlias = Limit | Mapping[str, Limit] | Iterable[Limit]


class Limits(NamedTuple):
    """`general` holds for the cells and each attribute without its `own`. With `least`, it is to be found."""

    general: Fraction | None
    own: Mapping[str, Fraction]
    least: bool = False

    @classmethod
    def parse(cls, spec: ParitySpec, protected: Protected) -> "Limits":
        roster, given = Roster(list(protected.attributes), "protected attribute"), dict[str | None, str]()
        for text in as_texts(spec):
            name, named, value = text.rpartition("=")
            attribute = roster.names[roster.number(name)] if named else None
            if given.setdefault(attribute, value) != value:
                raise InputError(f"there are two parity limits for {attribute or 'all'}", "Give one.")
        if not given:
            raise InputError("no parity limit is given", "Give one such as 0.1.")
        general = given.pop(None, None)
        least = general is not None and general.strip().lower() == "min"
        own = {str(attribute): _limit(value) for attribute, value in given.items()}
        return cls(None if general is None or least else _limit(general), own, least)

    def of(self, family: Family) -> Fraction | None:
        return self.general if family.attribute is None else self.own.get(family.attribute, self.general)


def as_texts(spec: ParitySpec) -> list[str]:
    """As the command takes them."""
    if isinstance(spec, Mapping):
        return [f"{attribute}={limit}" for attribute, limit in spec.items()]
    return list(map(str, spec if isinstance(spec, Iterable) and not isinstance(spec, str) else [spec]))


def _limit(text: str) -> Fraction:
    """Exactly as written, since the best rankings sit on the limit."""
    error = InputError(
        f"'{text}' is not a parity limit", "Give a number from 0 to 1, such as 0.1 or gender=0.05, or min."
    )
    try:
        limit = Fraction(parse_weight(text.strip().removesuffix("%")), 100 if "%" in text else 1)
    except InputError:
        raise error from None
    if limit > 1:
        raise error
    return limit
