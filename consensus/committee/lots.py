"""Who tied, for any committee rule."""

import dataclasses
from collections.abc import Callable, Sequence

from consensus.committee.contest import Count
from consensus.core.ties import Tied
from consensus.profile import Election
from consensus.results.evidence import Scores
from consensus.results.lots import Draw, Lot

_FEW = 16  # candidates; of so few, every tied committee is worth finding just to name them


@dataclasses.dataclass(frozen=True)
class Lots:
    """The lots of one count, worked out on demand. `every_tie` counts again to list all the ties."""

    profile: Election
    count: Count
    every_tie: Callable[[], Tied]

    def __call__(self) -> list[Lot]:
        # Under quotas, a count in stages may draw no lot, and yet be tied through the count without them.
        draws = self.count.draws or self._for_seats()
        return [draw.named(self.profile.candidates) for draw in draws]

    def _for_seats(self) -> Sequence[Draw]:
        """A rule without stages has a lot for each seat that another tie-break gives to someone else."""
        ties, evidence = self.count.ties, self.count.evidence
        if not ties.verdict:
            return []
        if not ties.complete and len(self.profile.candidates) <= _FEW and not self.count.stopped_early:
            ties = Tied(ties.outcomes + self.every_tie().outcomes, complete=True)
        committees = list(map(set, ties.outcomes))
        among = set.union(*committees) - set.intersection(*committees)
        if isinstance(evidence, Scores) and not ties.complete:
            points = [evidence.scores[name] for name in self.profile.candidates]
            level = {points[candidate] for candidate in among}
            among = {candidate for candidate, score in enumerate(points) if score in level}
        return [Draw(None, "seat", sorted(among), chosen) for chosen in ties.outcomes[0] if chosen in among]
