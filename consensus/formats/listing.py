"""The questions of a form, for choosing among them."""

from typing import NamedTuple

from consensus.formats.options import Options
from consensus.formats.source import blamed
from consensus.formats.table import propose, reading
from consensus.formats.table.sheets import Readable, Sheet, opened


class Question(NamedTuple):
    """One question of a form. `form` is its layout, such as "grid", "ranks", "lists" or "choice"."""

    title: str
    form: str


def questions(
    path: Readable, *, sheet: str | None = None, encoding: str | None = None, delimiter: str | None = None
) -> list[Question]:
    """The questions that a table seems to hold, from left to right.

    Args:
        path: A file or a frame.
        sheet: Which sheet of a workbook to read.
        encoding: Of a text file, if it is not detected.
        delimiter: Of the table, if it is not detected.

    >>> questions("elections/form.csv")
    [Question(title='Board', form='grid')]
    """
    source = opened(path, encoding, sheet)
    with blamed(source.name):
        survey = reading.survey_of(Sheet.of(source, delimiter), Options(delimiter=delimiter))
        return [Question(layout.title, layout.form) for layout in propose.questions(survey)]
