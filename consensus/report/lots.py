"""Who tied, and how to settle it by a real draw."""

from consensus.core.names import comma_list
from consensus.core.notes import listed
from consensus.core.options import option
from consensus.results import Committee
from consensus.results.lots import Lot, Purpose

_MOST_TOLD = 10
_MOST_NAMED = 20
_OUTCOMES: dict[Purpose, str] = {
    "seat": "elected {}",
    "surplus": "moved the surplus of {} first",
    "exclusion": "excluded {}",
}


def lot_sentences(result: Committee) -> list[str]:
    lots = result.lots
    if not lots:
        return []
    if lots[0].stage is None:
        chosen = listed([lot.chosen for lot in lots], _MOST_NAMED)
        texts = [f"{_who(lots[0])} were tied, and the tie-break elected {chosen}."]
    else:
        texts = [
            f"Stage {lot.stage:,}: {_who(lot)} were tied, and the tie-break {_outcome(lot)}."
            for lot in lots[-_MOST_TOLD:]
        ]
        if len(lots) > _MOST_TOLD:
            texts.append(f"The JSON also lists the {len(lots) - _MOST_TOLD:,} earlier ties.")
    if result.tied is not False and result.request.ties.tie_break == "order":
        texts.append(_after_a_draw(result))
    return texts


def _who(lot: Lot) -> str:
    return listed(lot.among, _MOST_NAMED)


def _outcome(lot: Lot) -> str:
    return _OUTCOMES[lot.purpose].format(lot.chosen)


def _after_a_draw(result: Committee) -> str:
    tied: set[str] = set()
    for lot in result.lots:
        tied.update(lot.among)
        if len(tied) > _MOST_NAMED:
            return f"To settle the ties by lot, count again with a seed: {option('tie_break', 'random:7')}."
    names = [name for name in result.profile.candidates if name in tied]
    return (
        "To settle it by a real draw, draw these names and count again with them in the order drawn, "
        f"which favours the first: {option('tie_break', comma_list(names))}."
    )
