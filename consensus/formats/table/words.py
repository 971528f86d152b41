"""The words by which a heading or a cell says what it is. They only propose: shape has the last word."""

import functools
import re

from consensus.core.names import folded


class Words:
    """Headings that mean one thing, in any letter case and with or without their spaces."""

    def __init__(self, *patterns: str) -> None:
        self._patterns = patterns

    def __or__(self, other: "Words") -> "Words":
        return Words(*self._patterns, *other._patterns)

    @functools.cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(self._patterns).replace(" ", " ?"))

    def __contains__(self, heading: str) -> bool:
        return bool(self._pattern.fullmatch(plain(heading)))


@functools.lru_cache(maxsize=2**17)  # each heading is looked up many times, and a sheet may have 100,000
def plain(heading: str) -> str:
    """A heading as lower-case words.

    >>> plain("ResponseId"), plain("Duration (in seconds)"), plain("voter_id")
    ('response id', 'duration in seconds', 'voter id')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return " ".join(re.findall(r"[^\W_]+", folded(spaced))) or heading


_NAMED = "( (id|name|number|num|no))?"
_JUDGES = "voter|judge|reviewer|rater|referee|juror|assessor|evaluator|annotator|panell?ist|expert"

VOTER = Words(f"({_JUDGES}|respondent|participant|user|member|ballot|task|benchmark|dataset|query){_NAMED}")
PERSON = Words(f"({_JUDGES}|respondent|participant|user|member(ship)?|student|employee){_NAMED}", "user name")
JUDGE = Words(f"({_JUDGES.removeprefix('voter|')}|task|benchmark|dataset|query|system){_NAMED}")
RECORD = Words("((response|ballot) )?id")
MOTION = Words(r"(motion|resolution|proposition|measure|amendment)\b.*")
CRITERION = Words(f"(criterion|criteria){_NAMED}")
TASK = Words(f"(task|benchmark|dataset|query){_NAMED}")
NUMBERED_JUDGE = Words(rf"({_JUDGES}|j|r) (\d+|[a-z])( (score|rank|mark))?")
ONE_JUDGE = Words(rf"({_JUDGES}) (\d+|[a-z])( \w+)?")
ITEM = Words(
    "(candidate|item|alternative|option|applicant|application|nominee|contestant|entrant|entry|model|system"
    f"|method|algorithm|proposal|project|paper|team|player|product|film|movie|song|book)s?{_NAMED}"
)
SYSTEM = Words(f"(model|system|method|algorithm)s?{_NAMED}")  # which tasks judge, and not people
CONTESTANT = Words(f"(model|system|team|player){_NAMED}")
NAME = Words("(full |your )?name")
RANK = Words("rank(s|ing)?|position|place|preference")
SCORE = Words("scores?|points|ratings?|stars|marks?")
APPROVAL = Words("approv(e|es|ed|al)")
WINNER, LOSER = Words(f"(winner|won|preferred|chosen){_NAMED}"), Words(f"(loser|lost|rejected){_NAMED}")
OUTCOME = Words("result|outcome|choice|preference|vote|label")
CHOICE = Words(r".*\b(vote|choice|candidate|ballot|pick)s?\b.*")
DRAW = Words("(is |winner )?(a )?(tied?|drawn?)")
_DERIVED = (
    "((grand|weighted|overall|final) )?(average|avg|mean|median|total|sum|overall|rank(ing)?|position|place)"
    "( (score|rating|rank|points|borda|task( type)?))?|std( dev)?|stdev|final score"
)
_PERSONAL = "(your )?(age|year of birth|birth year|zip( code)?|post(al)? code|(tele)?phone( number)?)"
_GROUP = "(your )?(gender|sex|race|ethnicity|employer|department|region|district|ward|county|role)"
DERIVED, PERSONAL, GROUP = Words(_DERIVED), Words(_PERSONAL), Words(_GROUP)
KNOWN = Words(_DERIVED, _PERSONAL, _GROUP)
_FACT = re.compile(
    r"\b(?:tokens?|param(?:eter)?s|memory|size|dimensions?|price|cost|date|year|released?|usd|eur|[kmgt]i?b"
    r"|context (?:length|window)|g?flops|downloads|likes)\b|[$€£]"
)

WEIGHT = Words("((ballot|vote|voter) )?weights?|count|frequency|number of (ballots|votes|voters)")
HEAD_COUNT = Words("count|frequency|n|(number of )?(ballots|voters)")
STAKE = Words("(total |voting )?(stakes?|shares)|voting power|shares held")
LIKELY_WEIGHT = Words(
    "(num |no of |n )?(votes|voters|ballots)|n|num|qty|freq|counts|(vote|ballot) count|tally|games|wins|times"
)
EMAIL = Words("((your|recipient|voter) )?e mail( address)?|user name")
STATUS = Words("status|response type|distribution channel")
FINISHED = Words("finished|date submitted|submit date")
_COMMENTS = "(any )?(other )?(comments?|notes?|remarks?|feedback)"
COMMENT = Words(_COMMENTS)
NO_ATTRIBUTE = Words(_COMMENTS, "#|id|index|row|e mail( address)?")
CLERICAL = Words(
    _COMMENTS,
    r"#|index( level 0)?|row|id|.*\bid|seed|token|progress|duration( in seconds)?|last page|ballot style",
    f"(voter|respondent|response|collector|ballot|(cast vote )?record|cvr|batch|tabulator|precinct){_NAMED}",
    "((first|last|full|your|recipient first|recipient last) )?name|ip( address)?|(start|user) language",
    r"((start|end|completion|recorded|submission|last modified) )?(date|time|time stamp|date time)",
    "date (started|last action)|(created|submitted|updated) at|location (latitude|longitude)",
    r"external (data )?reference|custom data \d+",
    "zeitstempel|horodateur|marca temporal|carimbo de data hora|tijdstempel",
)

BOOKKEEPING = CLERICAL | WEIGHT | EMAIL | STATUS | FINISHED
NO_CANDIDATE = DERIVED | PERSONAL | VOTER | STAKE
NO_ANSWER = PERSONAL | GROUP | STAKE | PERSON

_PLACES = frozenset(
    {"precinct", "ward", "district", "batch", "box", "pile", "tabulator", "style", "position"}
)
TOTALS = frozenset({"total", "totals", "grand total", "sum", "average", "mean"})
NO_OPINION = frozenset({"no opinion", "don't know"})
ABSTAIN = frozenset({"abstain", "abstained", "abstention", "i abstain"})
SPOILT = frozenset(
    {"spoilt", "spoiled", "spoilt ballot", "spoiled ballot", "spoilt paper", "invalid", "informal", "void"}
    | {"blank", "blank ballot", "blank vote", "no answer"}
)
_GAPS = frozenset(
    {"", "-", "--", "–", "—", "n/a", "no preference", "no choice", "(blank)", "unranked", "not ranked"}
    | {"undervote", "under vote", "under", "skipped", "coi", "recused", "conflict of interest"}
    | NO_OPINION
    | ABSTAIN
    | SPOILT
)
MISSING = frozenset({"na", "nan", "none", "null"})  # gaps among numbers; among names, they may be names
LIKELY_GAP = MISSING | {"0", "0.0", "-1", "-99", "xxx", "nil", "empty"}
NO_ONE = frozenset({"anonymous", "anon", "unknown", "guest"}) | _GAPS | MISSING  # in place of a voter's id
ANSWERS = frozenset({"for", "against", "in favour", "in favor", "yes", "no", "aye", "nay"})  # to a motion
LIKELY_YES = frozenset({"ok", "oui", "ja", "si", "sí", "sì", "sim", "da", "tak", "да", "yes", "x"})
OVERVOTE = frozenset({"overvote", "over vote", "over"})
FORMULA_ERRORS = frozenset({"#div/0!", "#n/a", "#name?", "#null!", "#num!", "#ref!", "#value!", "#spill!"})

_ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"),
    *("eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth"),
    *("eighteenth", "nineteenth", "twentieth"),
)
_NOUN = "(?:choice|preference|pref|rank|ranked|place|pick)"
_ORDINAL = rf"(?:([0-9]{{1,6}}) ?(?:st|nd|rd|th|º|ª|ère|er|ème|e\b(?![-+]\d))|({'|'.join(_ORDINALS)}))"
_NUMBERED = rf"{_NOUN} ?#? ?([0-9]{{1,6}})"
_RANK_LABEL = re.compile(rf"(?:{_ORDINAL}(?: {_NOUN})?|{_NUMBERED})(?: ?[-–(:=].*)?")
_RANK_IN_HEADING = re.compile(rf"\b(?:{_ORDINAL}(?: ?{_NOUN}|$)|{_NUMBERED})\b")


def is_gap(cell: str) -> bool:
    """Whether a tidy cell holds no vote, in any layout."""
    return cell.casefold() in _GAPS


def names_a_place(heading: str) -> bool:
    """Whether it says where a ballot was cast or kept, as `WardPrecinct` and `BoxPosition` do."""
    return not _PLACES.isdisjoint(plain(heading).split())


def is_fact(heading: str) -> bool:
    """Whether a heading names a size, a price or a date.

    >>> is_fact("Max Tokens"), is_fact("Memory (MB)"), is_fact("Retrieval")
    (True, True, False)
    """
    return bool(_FACT.search(f"{plain(heading)} {heading}"))


def ordinal(cell: str) -> int | None:
    """The rank that a label gives in words.

    >>> ordinal("10th choice"), ordinal("First"), ordinal("Rank 2"), ordinal("First time voting")
    (10, 1, 2, None)
    """
    match = _RANK_LABEL.fullmatch(folded(cell))
    return _number(match) if match else None


def rank_in(heading: str) -> tuple[int, str] | None:
    """The rank that a column holds, and the rest of its heading.

    >>> rank_in("Mayor 2nd Choice"), rank_in("Board [First]"), rank_in("rank3"), rank_in("First Name")
    ((2, 'mayor'), (1, 'board'), (3, ''), None)
    """
    text = plain(re.sub(r"\([^()]*\)", "", heading))
    match = _RANK_IN_HEADING.search(text)
    return (_number(match), " ".join(text.replace(match[0], "", 1).split())) if match else None


def _number(match: re.Match[str]) -> int:
    return _ORDINALS.index(match[2]) + 1 if match[2] else int(match[1] or match[3])
