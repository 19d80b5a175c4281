"""Rewords the library's messages for the page, which has controls in place of command-line options."""

import re
from typing import Any

_CONTROLS = {
    r"--hidden": "“Hidden is”",
    r"--mines( N)?": "“Mine total”",
    r"--trust-flags": "“Trust flags”",
    r"--clues (ranked|classic)": r"“\1” under “Clues”",
    r"--variant (?!module)([a-z][a-z0-9-]*)": r"a first line “variant: \1”",
    r"which --crop would settle": "which cropping the picture would settle",
    r"give its --size WxH and --crop LEFT,TOP,WIDTH,HEIGHT": "crop the picture to it",
    r"analyze shows the clues that clash": "any clues that clash are marked",
    r"msa convert gives text to correct": "correct them below, or with a brush",
}
_COMMAND_LINE = r"(?:--[a-z]{2}|\bmsa [a-z])"
# Advice that the page cannot follow: in brackets, as a clause, or as a sentence.
_ASIDES = [
    rf" \([^()]*{_COMMAND_LINE}[^()]*\)",
    rf"; [^;]*{_COMMAND_LINE}[^;]*",
    rf"(?<=\.) [^.]*{_COMMAND_LINE}[^.]*\.?",
]
_FIELDS = {
    "rows": "Height",
    "cols": "Width",
    "mines": "The number of mines",
    "hidden": "“Hidden is”",
    "grid": "The board",
}
_FAULTS = {
    "less_than_equal": "must be at most {le}",
    "greater_than_equal": "must be at least {ge}",
    "too_long": "is past the limit of {max_length}",
    "string_too_long": "is past the limit of {max_length}",
    "int_type": "must be a whole number",
    "int_from_float": "must be a whole number",
    "int_parsing_size": "is too large",
}


def for_the_page(message: str) -> str:
    for option, control in _CONTROLS.items():
        message = re.sub(option, control, message)
    for aside in _ASIDES:
        message = re.sub(aside, "", message)
    return message


def fault_in_request(error: dict[str, Any]) -> str:
    """Words a validation error. Fields that a person fills in are named as the page names them."""
    field = next((_FIELDS[name] for name in reversed(error["loc"]) if name in _FIELDS), None)
    if field and error["type"] in _FAULTS:
        return f"{field} {_FAULTS[error['type']].format(**error.get('ctx', {}))}."
    return f"{'.'.join(map(str, error['loc'][1:])) or 'the request'}: {error['msg']}"
