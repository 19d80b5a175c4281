"""What `msa check` finds by comparing levels: duplicates, and dips in their order."""

import os
from typing import NamedTuple

from ..formats.options import Entry
from ..render.records import Record


class _Graded(NamedTuple):
    pack: str
    source: str
    grade: int


class PackSurvey:
    """Follows the levels of a run in order. A *pack* is a file of several, or a folder with one to a file.

    ``duplicates`` has each level that repeats an earlier one of any pack. ``dips`` has each whose grade is
    below that of the last graded level of its own pack.
    """

    def __init__(self) -> None:
        self.levels = 0
        self.duplicates: list[Record] = []
        self.dips: list[Record] = []
        self._first_with: dict[str, str] = {}
        self._last: _Graded | None = None

    def add(self, entry: Entry, record: Record, fingerprint: str) -> None:
        """Takes in a level, and adds to its record whether it is a ``duplicate`` or a ``dip``."""
        self.levels += 1
        record |= {"duplicate": False, "dip": False}
        if fingerprint in self._first_with:
            record |= {"duplicate": True, "duplicate_of": self._first_with[fingerprint]}
            self.duplicates.append(record)
        self._first_with.setdefault(fingerprint, entry.source)
        if grade := record["grade"]:
            pack, last = entry.file or os.path.dirname(entry.source), self._last
            if last and last.pack == pack and grade < last.grade:
                record |= {"dip": True, "easier_than": last.source}
                self.dips.append(record | {"grade_before": last.grade})
            self._last = _Graded(pack, entry.source, grade)
