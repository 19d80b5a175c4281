"""What `msa check` finds by comparing levels: duplicates, and dips in their order."""

import os
from typing import NamedTuple

from ..formats.options import Entry
from ..render.records import Record


class _Solvable(NamedTuple):
    pack: str
    source: str
    grade: int | None


class PackSurvey:
    """Follows the levels of a run in order. A *pack* is a file of several, or a folder with one to a file.

    ``duplicates`` has each level that repeats an earlier one of any pack. ``dips`` has each whose grade is
    below that of the last no-guess level of its own pack. ``ungraded`` counts no-guess levels with no grade.
    """

    def __init__(self) -> None:
        self.levels = self.ungraded = 0
        self.duplicates: list[Record] = []
        self.dips: list[Record] = []
        self._first_with: dict[str, str] = {}
        self._last: _Solvable | None = None

    def add(self, entry: Entry, record: Record, fingerprint: str) -> None:
        """Takes in a level, and adds to its record whether it is a ``duplicate`` or a ``dip``."""
        self.levels += 1
        record |= {"duplicate": fingerprint in self._first_with, "dip": False}
        if record["duplicate"]:
            record["duplicate_of"] = self._first_with[fingerprint]
            self.duplicates.append(record)
        self._first_with.setdefault(fingerprint, entry.source)
        if record["verdict"] == "no-guess":
            self._compare(
                _Solvable(entry.file or os.path.dirname(entry.source), entry.source, record["grade"]), record
            )

    def _compare(self, level: _Solvable, record: Record) -> None:
        last, self._last = self._last, level
        self.ungraded += level.grade is None
        if last is None or last.pack != level.pack:
            return
        if level.grade is None or last.grade is None:
            record["dip"] = None
        elif level.grade < last.grade:
            record |= {"dip": True, "easier_than": last.source}
            self.dips.append(record | {"grade_before": last.grade})
