"""Taking big-endian fields off the front of a binary replay."""

import struct
from typing import Any

from ...model.errors import BoardError


class Unpacker:
    def __init__(self, kind: str, data: bytes) -> None:
        self.at = 0
        self._kind, self._data = kind, data

    def take(self, layout: str) -> tuple[Any, ...]:
        """The next fields, as `struct` describes them."""
        try:
            values = struct.unpack_from(">" + layout, self._data, self.at)
        except struct.error:
            raise self.fault("it is cut off") from None
        self.at += struct.calcsize(">" + layout)
        return values

    def number(self, size: int) -> int:
        return int.from_bytes(self.take(f"{size}s")[0])

    def counted_bytes(self) -> bytes:
        """Reads a length of one byte, and then that many bytes."""
        return bytes(self.take(f"{self.number(1)}s")[0])

    def fault(self, cause: str) -> BoardError:
        return BoardError(f"this {self._kind} replay cannot be read: {cause}")
