"""The two fields in which a board or a deal has its variant: ``variant`` itself, and ``clues``."""

from typing import Any

from .variant import as_variant

# The default of a ``variant`` field, which `settle_variant` replaces.
FROM_CLUES: Any = None


def settle_variant(frozen: Any) -> None:
    """Fills in the ``clues`` and the ``variant`` of a board or a deal, which may be given either or both.

    ``_filled_clues`` remembers what was filled in. So after `replace`, clues that were not changed give way
    to a new variant.
    """
    values = frozen.__dict__
    clues, variant = values["clues"], values["variant"]
    if clues and clues != values["_filled_clues"]:
        variant = as_variant(variant).with_clues(clues)
    variant = as_variant(variant)
    if not variant.is_standard:
        variant.check_size(values["rows"], values["cols"])
    values["clues"] = values["_filled_clues"] = variant.rule.name
    values["variant"] = variant
