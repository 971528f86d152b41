"""A page that has several results."""

from consensus.report.layout import Section


class Part(Section):
    """A heading over all the sections that follow it, up to the next part."""

    __slots__ = ()
