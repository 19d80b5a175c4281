"""Small helpers for text that people read."""

import unicodedata
from collections.abc import Sequence
from fractions import Fraction

from .cells import Cell, label

# Persian, Indian scripts and emoji are spelt with these, and they do no harm.
_JOINERS = "\u200c\u200d"


def plain(text: str) -> str:
    """Users' text with control and direction characters spelt out, so that it cannot drive a terminal."""
    if text.isascii() and text.isprintable():
        return text
    unsafe = ("Cc", "Cf", "Cs", "Cn", "Zl", "Zp")
    return "".join(
        ascii(c)[1:-1] if unicodedata.category(c) in unsafe and c not in _JOINERS else c for c in text
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else noun + 's'}"


def hyphenated(name: str) -> str:
    """A name as one word of a command, in lower case."""
    return "-".join(name.lower().split())


def either(choices: Sequence[str]) -> str:
    """Such as "1, 2 or 4"."""
    return " or ".join(filter(None, [", ".join(choices[:-1]), *choices[-1:]]))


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


def chance(fraction: Fraction) -> str:
    """A chance as a percentage and, if its denominator is small, as a fraction too."""
    if fraction.denominator == 1:
        return f"{int(100 * fraction)}%"
    share = f"{float(fraction):.1%}" if 0.001 < fraction < 0.999 else f"{100 * float(fraction):.6g}%"
    return f"{share} ({ratio(fraction)})" if fraction.denominator < 10_000 else share


def percents(shares: Sequence[float | Fraction], decimals: int = 1) -> list[str]:
    """Percentages, with enough decimals to tell them from each other, and from 0 and 100."""
    values = {0.0, 1.0, *map(float, shares)}
    while decimals < 12 and len({f"{value:.{decimals}%}" for value in values}) < len(values):
        decimals += 1
    return [f"{float(share):.{decimals}%}" for share in shares]


def article(percent: str) -> str:
    """The "a" or "an" that goes before a percentage."""
    whole = percent.rstrip("%").partition(".")[0]
    return "an" if whole.startswith("8") or whole in ("11", "18") else "a"


def estimate(share: float, error: float) -> str:
    """A percentage, with its error in points."""
    return f"{share:.1%} ± {100 * error:.1f}"


def letter(number: int) -> str:
    """A name for one of several groups. F and S are left out, since drawings use them."""
    letters = "ABCDEGHJKLMNPQRTUVWXYZ"
    return letters[number % len(letters)] + str(number // len(letters) or "")
