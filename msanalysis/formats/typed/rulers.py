"""Row and column labels, known by counting up or down. Along an edge, four clues or five ranks never do."""

import re
from string import ascii_uppercase

from .symbols import SEPARATORS, separator_of

_LABEL = r"(?P<label>[0-9]{1,4}|[A-Za-z])"
_LEFT = re.compile(rf""" *"?(?:[Rr]ow ?)?{_LABEL}"?(?: *(?P<mark>[:|])|[.)]? *[,;\t]|[.)]?(?= )|$)""")
_RIGHT = re.compile(rf"(?:(?P<mark>\|) *|[,;\t ]){_LABEL} *$")


def counts(labels: list[str], *, or_down: bool = False) -> bool:
    """Whether the labels count up from 0, 1 or A, perhaps showing only the last digit."""
    plain = [label.upper().lstrip("0") or "0" for label in labels]
    runs = [list(ascii_uppercase[: len(plain)])]
    runs += [[str((first + k) % wrap) for k in range(len(plain))] for first in (0, 1) for wrap in (10, 9999)]
    return plain in runs or (or_down and plain[::-1] in runs)


def ruler_labels(line: str) -> list[str]:
    """The labels of a line that could be a ruler, and otherwise none. One corner cell may come first."""
    separator = separator_of(line.strip())
    fields = [field.strip(' "') for field in line.strip(SEPARATORS + " ").split(separator)]
    if separator == "|" and any(" " in field for field in fields):
        fields = line.replace("|", " ").split()
    if len(fields) == 1:
        fields = list(fields[0])
    if all(fields) and counts(fields):
        return fields
    return fields[1:] if len(fields) > 2 and all(fields[1:]) and counts(fields[1:]) else []


def ruler_length(line: str) -> int:
    return len(ruler_labels(line))


def without_side_labels(lines: list[str], enough: int, has_ruler: bool) -> tuple[list[str], bool, bool]:
    """The lines less their labels, and whether there were any on the left and on the right."""
    left = _Side(lines, [_LEFT.match(line) for line in lines])
    if has_left := left.are_labels(enough, has_ruler):
        lines = left.rests
    right = _Side(lines, [_RIGHT.search(line) for line in lines])
    has_right = right.are_labels(enough, has_left and right.labels == left.labels and right.marks == {"|"})
    return right.rests if has_right else lines, has_left, has_right


class _Side:
    """What might be a label at one end of each line."""

    def __init__(self, lines: list[str], matches: list[re.Match[str] | None]) -> None:
        found = [match for match in matches if match] if all(matches) else []
        self.labels, self.marks = [match["label"] for match in found], {match["mark"] for match in found}
        self.rests = [line[: m.start()] + line[m.end() :] for line, m in zip(lines, found, strict=False)]

    def are_labels(self, enough: int, is_expected: bool) -> bool:
        """Whether these are labels: they count, and are expected, set apart or too many to be clues."""
        if not any(rest.strip() for rest in self.rests):
            return False
        if is_expected or self._are_set_off():
            return counts(self.labels, or_down=True)
        return len(self.labels) >= enough and counts(self.labels)

    def _are_set_off(self) -> bool:
        """Whether a colon follows each label, or a bar or space that does not also separate the cells."""
        cells = [rest.strip(" |") for rest in self.rests]
        if self.marks == {"|"}:
            return max(map(len, cells)) > 1 and not any("|" in row for row in cells)
        if self.marks == {None}:
            is_packed = all(len(row) > 1 and " " not in row and not separator_of(row) for row in cells)
            return is_packed and len(cells) > 1
        return self.marks == {":"}
