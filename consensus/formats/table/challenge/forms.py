"""Is the table of the form that was proposed, or is it another one that only looks like it?"""

from consensus.core.notes import Note, listed
from consensus.core.options import option
from consensus.formats.privacy import quoted
from consensus.formats.table import words
from consensus.formats.table.ballots.lists import split
from consensus.formats.table.challenge.doubt import Doubt, Settled, roles_of, shown
from consensus.formats.table.layout import Layout
from consensus.formats.table.marks import VOTES, mark
from consensus.formats.table.propose.judged import judges_of
from consensus.formats.table.shape import Column, are_ranks, matrix
from consensus.formats.table.survey import Survey

_MOST_SPLIT = 60  # columns, among which two contests are looked for


def no_header(survey: Survey, layout: Layout) -> Doubt | None:
    """The first row is taken for the header, and a ballot would be lost with it."""
    if survey.options.header == "none" or layout.basis in ("options", "question") or layout.form == "pairs":
        return None
    columns, line = survey.of(layout.votes), survey.table.line
    are_numbers = layout.form == "grid" and all(mark(h.text).form in VOTES for h in layout.votes)
    if are_numbers and survey.options.voters is None:
        remedy = (
            "Add a first row with the candidates' names. If the numbers are their names, say "
            f"{option('voters', 'rows')}. If each line lists candidates' numbers, best first, say "
            f"{option('header', 'none')}."
        )
        return Doubt("the first row holds only numbers, so there may be no header", remedy, None, line=line)
    names = {name for column in columns for name in column.uses} if layout.form == "ranks" else ()
    if names and all(map(words.ordinal, names)):
        remedy = "Add a first row with the candidates' names."
        return Doubt("the cells are ranks too, so the table has no header", remedy, None, line=line)
    if layout.form in ("judges", "long") or not _headings_recur(survey, layout):
        return None
    problem = "the first row holds names that the ballots hold too, so there may be no header"
    remedy = "If there is one, head the columns rank1, rank2 and so on."
    title = survey.table.title.casefold().split()
    known = {word for column in columns for name in column.uses for word in name.split()}
    if not known.issuperset(title):  # with no header, a title would be one more ballot
        remedy += f" If not, delete any title above the ballots, and say {option('header', 'none')}."
        return Doubt(problem, remedy, None, line=line)
    return Doubt(problem, remedy, None, {"header": "none"}, line)


def _headings_recur(survey: Survey, layout: Layout) -> bool:
    columns = survey.of(layout.votes)
    if layout.form == "lists":
        names = split(columns[0].uses).uses()
        return split([columns[0].heading.text.casefold()]).uses().keys() <= names.keys()
    if layout.form == "choice":
        return columns[0].heading.text.casefold() in columns[0].uses
    labels = {column.heading.label.casefold() for column in columns}
    others = [column for column in columns if "word" in column.forms]  # unlike a checkbox's own label
    return any(name in labels for column in others for name in column.uses if mark(name).form == "word")


def guessed(survey: Survey, layout: Layout) -> Doubt | None:
    """No heading says what the columns are."""
    if layout.basis != "shape":
        return None
    options, each = roles_of(survey, layout), shown(layout.votes)
    if layout.form == "long":
        problem = f"{shown(layout.columns('voter', 'item'))} repeat, but never together, as in a long table"
        remedy = (
            "Check which has the voters and which the candidates. "
            f"If each row is a ballot, name the candidates' columns with {option('only')}."
        )
    elif layout.form == "grid":
        answers = sorted({text for column in survey.of(layout.votes) for text in column.texts if text})
        problem = f"{each} hold {listed([*map(quoted, answers)])}, which could be approvals"
        if not layout.yes:
            return Doubt(problem, f"Name each word that approves, with {option('yes')}.", None)
        remedy = "Then any other word does not approve."
        options = {"yes": [text for text in answers if text.casefold() in layout.yes]}
    elif layout.form == "judges":
        problem, remedy = f"{shown(layout.columns('item'))} could hold the voters or the candidates", ""
    elif layout.form == "pairs":
        problem, remedy = f"{each} could be two candidates and the winner", ""
    else:
        problem = f"{each} hold the same names, and no heading says what they are"
        remedy = "They could be ranks, best first."
        if len(layout.votes) == 2 and all(c.is_full for c in survey.of(layout.votes)) and not survey.is_form:
            one, other = map(survey.table.reference, layout.votes)
            remedy = (
                f"If they are ranks, say {option('columns', [f'rank={one}', f'rank={other}'])}. "
                "If each row is a game, give the roles winner and loser, or left, right and winner."
            )
            return Doubt(problem, remedy, None, line=survey.table.line)
    return Doubt(problem, remedy, layout, options, survey.table.line)


def sideways(survey: Survey, layout: Layout) -> Doubt | Settled | None:
    """A leaderboard, with its candidates in rows, would rank its tasks."""
    if not layout.is_bare_grid or survey.options.voters is not None:
        return None
    columns = survey.of(layout.votes)
    names = [column for column in survey.unused(layout) if _may_name_candidates(survey, column)]
    if not names or not any(column.has_votes for column in columns):
        return None
    items = min(names, key=lambda column: column.heading.text not in words.ITEM)
    values = matrix(columns)
    in_rows = are_ranks(values, ties=True) and values.shape[1] > 1
    in_columns = are_ranks(values.T, ties=True)
    if in_rows and not in_columns and items.heading.text not in words.ITEM:
        return None
    if in_rows and are_ranks(values) and not are_ranks(values.T) and items.heading.text not in words.ITEM:
        return None
    turned = next(judges_of(survey, items), None)
    if turned is None:
        return None
    turned = layout.turned_into(turned)
    if in_columns and not in_rows:
        text = (
            f"Each column counts 1, 2, 3 and the rows do not, so {shown([items.heading])} has the candidates."
        )
        return Settled(turned, Note("sideways", text))
    problem = f"each row could be a voter, or a candidate who is named under {shown([items.heading])}"
    remedy = f"If each is a voter, say {option('voters', 'rows')}."
    options = {"columns": [f"item={survey.table.reference(items.heading)}"]}
    return Doubt(problem, remedy, turned, options, survey.table.line)


def _may_name_candidates(survey: Survey, column: Column) -> bool:
    text = column.heading.text
    if not column.is_distinct or column.is_private or "word" not in column.forms:
        return False
    if text in words.ITEM:
        return True
    if survey.is_form or survey.headed(words.VOTER) or text.endswith("?") or text in words.COMMENT:
        return False
    is_id = column.heading.is_id and not column.holds_serials
    return not column.heading.is_bookkeeping or not text or text in words.NAME or is_id


def criteria(survey: Survey, layout: Layout) -> Doubt | None:
    """A long table may have a row for each criterion, and only the user knows what each weighs."""
    naming = [column for column in survey.headed(words.CRITERION) if len(column.uses) > 1]
    if layout.form != "long" or layout.column("criterion") or not naming:
        return None
    names = list(dict.fromkeys(filter(None, naming[0].texts)))
    problem = f"{shown([naming[0].heading])} gives several criteria"
    return Doubt(
        problem, "Say which count, each with any weight: merit=2.", None, {"criteria": ",".join(names)}
    )


def two_contests(survey: Survey, layout: Layout) -> Doubt | None:
    """Two runs of columns that each count 1, 2, 3 would be merged into one contest with ties."""
    if not layout.is_bare_grid or len(layout.votes) > _MOST_SPLIT:
        return None
    values = matrix(survey.of(layout.votes))
    if survey.size < 3 or are_ranks(values):
        return None
    for cut in range(2, len(layout.votes) - 1):
        if are_ranks(values[:, :cut]) and are_ranks(values[:, cut:], ties=len(layout.votes) > cut + 3):
            first, others = layout.votes[:cut], layout.votes[cut:]
            problem = f"{shown(first)} are ranked apart from {shown(others)}, as if in two questions"
            remedy = f"To choose with {option('question')}, head the columns like 'Chair [Ash]'."
            return Doubt(problem, remedy, layout.ignoring(others), roles_of(survey, layout.ignoring(others)))
    return None
