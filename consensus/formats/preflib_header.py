"""What stands above a PrefLib file's ballots, in today's form or in that from before 2022."""

import re

from consensus.core.errors import InputError
from consensus.formats.numbered import declared_size

_COMMENTS = re.compile(r"(?:\s*#.*)*+\s*")
_OLD_START = re.compile(r"\s*([0-9]+)[ \t,]*(?=\n\s*[01][ \t]*,)")
_OLD_NAME = re.compile(r"\s*([0-9]{1,9})[ \t]*,(.*)")
_OLD_TOTALS = re.compile(r"\s*[0-9]+[ \t]*,[ \t]*([0-9]+)[ \t]*,[ \t]*[0-9]+[ \t,]*$", re.MULTILINE)


class Header:
    """Values and their lines, by the keys of `# KEY: value`. An old header is given the same keys."""

    def __init__(self, text: str) -> None:
        self.values: dict[str, str] = {}
        self.lines: dict[str, int] = {}
        self.is_old = is_old(text)
        self.end = self._read_old(text) if self.is_old else self._read(text)

    def numbered(self, prefix: str) -> dict[int, str]:
        pattern = re.compile(prefix + " ([0-9]{1,99})")
        return {
            int(match[1]): value for key, value in self.values.items() if (match := pattern.fullmatch(key))
        }

    def _read(self, text: str) -> int:
        match = _COMMENTS.match(text)
        end = match.end() if match else 0
        for number, line in enumerate(text[:end].split("\n"), 1):
            key, _, value = line.strip().removeprefix("#").partition(":")
            key = " ".join(key.upper().split())
            self.values[key], self.lines[key] = value.strip(), number
        return end

    def _read_old(self, text: str) -> int:
        at, line = 0, 1

        def take(pattern: re.Pattern[str], wanted: str) -> re.Match[str]:
            nonlocal at, line
            if not (match := pattern.match(text, at)):
                remedy = "The file may be cut off, or its first line may count the candidates wrongly."
                raise InputError(f"'{wanted}' should be here", remedy, line=line + 1)
            at, line = match.end(), line + match[0].count("\n")
            return match

        size = take(_OLD_START, "candidates")[1]
        self.values["NUMBER ALTERNATIVES"], self.lines["NUMBER ALTERNATIVES"] = size, line
        for _ in range(declared_size(size, line)):
            id_, name = take(_OLD_NAME, "number,name").groups()
            self.values[f"ALTERNATIVE NAME {int(id_)}"] = name.strip(" \t,")
        self.values["NUMBER VOTERS"] = take(_OLD_TOTALS, "voters,total,distinct orders")[1]
        self.lines["NUMBER VOTERS"] = line
        return at


def is_old(text: str) -> bool:
    return bool(_OLD_START.match(text))
