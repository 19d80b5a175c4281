"""A variant as a user names it in an option. This may import code, so never pass it a file's text."""

import importlib

from ..model.errors import MinesweeperError
from ..model.variant import Variant, as_variant


def load_variant(variant: Variant | str | None) -> Variant:
    """A variant from itself, from its words, or from ``module:name``, which is imported."""
    if not isinstance(variant, str) or ":" not in variant:
        return as_variant(variant)
    module, _, name = variant.strip().partition(":")
    try:
        found = getattr(importlib.import_module(module), name)
    except (Exception, SystemExit) as error:
        raise MinesweeperError(
            f"cannot load the variant {variant}: {type(error).__name__}: {error}"
        ) from None
    if not isinstance(found, Variant):
        raise MinesweeperError(f"{variant} is a {type(found).__name__}, and must be an msanalysis.Variant")
    return found
