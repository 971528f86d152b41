"""Someone's ranking as a file: one name a line, best first."""

from consensus.core.errors import InputError
from consensus.formats.source import FilePath, Source, blamed, filled_lines
from consensus.profile import Input


def read_ranking(path: FilePath, profile: Input, encoding: str | None = None) -> tuple[str, ...]:
    source = Source.load(path, encoding)
    lines: dict[int, int] = {}
    for line, text in filled_lines(source.text):
        with blamed(source.name, line):
            names = profile.roster.split(text)  # a spreadsheet quotes a name that has a comma
            if not names:
                continue
            number = profile.roster.number(names[0] if len(names) == 1 else text)
            if lines.setdefault(number, line) != line:
                raise InputError(f"'{names[0]}' is also on line {lines[number]}", "Name each candidate once.")
    return profile.names(lines)
