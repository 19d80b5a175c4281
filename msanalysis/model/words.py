"""Small helpers for text that people read."""

import unicodedata
from collections.abc import Sequence
from fractions import Fraction

from .grid import Cell, label


def plain(text: str) -> str:
    """Users' text with control and direction characters spelt out, so that it cannot drive a terminal."""
    if text.isascii() and text.isprintable():
        return text
    unsafe = ("Cc", "Cf", "Cs", "Cn", "Zl", "Zp")
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in unsafe else c for c in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else noun + 's'}"


def listed(cells: Sequence[Cell], most: int = 12) -> str:
    shown = " ".join(label(cell) for cell in cells[:most])
    return shown if len(cells) <= most else f"{shown} and {len(cells) - most:,} more"


def digits(number: int) -> str:
    """Decimal digits, past Python's limit on the length of ``str(int)``."""
    import gmpy2

    return gmpy2.mpz(number).digits()


def ratio(fraction: Fraction) -> str:
    whole = digits(fraction.numerator)
    return whole if fraction.denominator == 1 else f"{whole}/{digits(fraction.denominator)}"
