"""Refusing a board that hints at other rules, such as hexagons or joined edges, and names no variant.

Solved as a plain board, it would get answers that look right and call mines safe.
"""

import re
from typing import Any

from ...model.errors import BoardError
from ...model.variant import CLUES, PARTS, words_in

_NAME_IT = "other rules are read only from a header such as 'variant: hex wrap'"

# Words that mean other rules wherever they stand.
_OTHER_RULE_WORDS = re.compile(
    r"\b(torus|toroidal|hex(agon\w*|es|grid|board|cells?)?|triang\w+|knight\w*|cylind\w+|klein|wrap\w*|liar|holes)\b"
)
# Words that mean other rules when they are a field's whole name, or its whole value.
_VARIANTS = re.compile(
    r"tri|orthogonal|cross|radius ?[2-9]|negation|parity|partition|eyesight|quad|triplet|snake|von neumann|3d"
)
# Fields that switch on something that a plain board lacks. They are harmless when off.
_EXTRAS = re.compile(
    r"\b(hole|mask\w*|voids?|blocked|missing|disabled|walls?|obstacles?|periodic|cyclic|offsets|lies|lying"
    r"|(anti|negative|multi|multiple|double) ?mines?)\b"
)
_OFF = ("", "no", "false", "off", "none", "null", "0")
# Fields that say which rules hold, each with the values that mean the plain ones.
_PLAIN_VALUES = {
    r"topology|variants?|rules?( ?set)?|neighbou?r\w*|adjacency|connectivity|geometry|tiling|lattice|shape"
    r"|(grid|cell|tile) (type|shape)": r"classic|standard|normal|default|squares?|rect\w*|plan\w+|flat"
    r"|bounded|moore|8|no|false|off|none|\(?[0-9]+[,x ]+[0-9]+\)?",
    r"((clue|neighbou?r\w*) )?radius|layers|(max )?mines per (cell|tile)": "1",
    r"(count |include )?diagonals": "yes|true|on|1",
}
# Fields that hold free text, in which a word such as "knight" says nothing of the rules.
_FREE_TEXT = re.compile(r"author|by|maker|setter|player|source|url|id|licen[cs]e|name|comments?|notes?")
_ABOUT_RULES = "|".join([*_PLAIN_VALUES, "mode|type|placements?|constraints?|modifiers?"])
_NAMING = ("name", "id", "type", "kind", "value", "count", "mode")
_MOST_DEPTH = 6


def words_of(name: str) -> str:
    """``wrapAround``, ``wrap_around`` and ``Wrap-around`` are all ``wrap around``."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name[:200]).lower().split())


def check_field(name: str, value: Any, depth: int = 0) -> None:
    """Raises BoardError if a header, or a field of JSON or any field within it, names other rules."""
    key = words_of(name)
    if depth < _MOST_DEPTH and not _is_an_extra(key):
        if isinstance(value, list | tuple) and any(isinstance(item, dict) for item in value):
            for item in value:
                check_field(name, item, depth + 1)
            return
        if isinstance(value, dict):
            # In {"topology": {"name": "torus"}}, the name is the topology's.
            names_rules = any(re.fullmatch(keys, key) for keys in _PLAIN_VALUES)
            for inner, inner_value in value.items():
                is_outers = names_rules and words_of(str(inner)) in _NAMING
                check_field(name if is_outers else str(inner), inner_value, depth + 1)
            return
    said = _as_words(value)
    if said in PARTS and said != "classic" and not _FREE_TEXT.fullmatch(key):
        advice = f"write '{'clues' if said in CLUES else 'variant'}: {said}'"
    else:
        advice = _NAME_IT
    if _means_other_rules(key, said):
        raise BoardError(f"{name[:30]}: {said[:40]} names other rules; {advice}", column=1)


def check_field_of_level(name: str, value: Any) -> None:
    """As `check_field`, but only if the field's name is about the rules. Others may say anything."""
    key = words_of(name)
    if _is_an_extra(key) or re.fullmatch(_ABOUT_RULES, key):
        try:
            check_field(name, value)
        except BoardError as error:
            raise BoardError(f"{error.cause}, or for a plain level 'variant: classic'", column=1) from None


def variant_words(value: Any) -> str:
    """The words in a ``variant`` header or field. They are empty if it only says that the game is plain."""
    if isinstance(value, dict):
        check_field("variant", value)
        return ""
    said = _as_words(value)
    return " ".join(words_in(said)) if _means_other_rules("variant", said) else ""


def check_prose(text: str, line: int) -> None:
    if _names_a_variant(words := text.strip(" .:!*_").lower()):
        advice = "write 'variant: ' before it or, if this is a plain board, start the line with '# '"
        raise BoardError(f"{words[:40]!r} names other rules; {advice}", line)
    if found := _OTHER_RULE_WORDS.search(text.lower()):
        cause = f"the word {found[0]!r} suggests other rules, and {_NAME_IT}"
        raise BoardError(f"{cause}; if this is a plain board, start the line with '# '", line)


def _as_words(value: Any) -> str:
    if isinstance(value, list | tuple | dict):
        return " ".join("…" if isinstance(item, list | tuple | dict) else _as_words(item) for item in value)
    return "…" if isinstance(value, int) and abs(value) > 10**20 else str(value).lower().strip()[:200]


def _names_a_variant(text: str) -> bool:
    words = set(words_in(text))
    return words <= PARTS.keys() and bool(words - {"square", *CLUES})


def _is_an_extra(key: str) -> bool:
    return bool(
        _OTHER_RULE_WORDS.search(key) or _EXTRAS.search(key) or _VARIANTS.fullmatch(key.removeprefix("is "))
    )


def _means_other_rules(key: str, said: str) -> bool:
    if _is_an_extra(key):
        return said not in _OFF
    for keys, plain_values in _PLAIN_VALUES.items():
        if re.fullmatch(keys, key):
            return said != "" and not re.fullmatch(plain_values, said)
    if _FREE_TEXT.fullmatch(key):
        return False
    return bool(
        _names_a_variant(said)
        or _OTHER_RULE_WORDS.search(words_of(said))
        or _VARIANTS.fullmatch(words_of(said))
    )
