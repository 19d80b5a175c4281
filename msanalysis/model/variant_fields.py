"""The two fields in which a board or a deal has its variant: ``variant`` itself, and ``clues``."""

from typing import Any

from .variant import as_variant

# The default of a ``variant`` field, which `settle_variant` replaces.
FROM_CLUES: Any = None


class RuleName(str):
    """A ``clues`` field that was filled in from the variant. It gives way if the variant is replaced."""

    __slots__ = ()


def settle_variant(frozen: Any) -> None:
    """Fills in the ``clues`` and the ``variant`` of a board or a deal, which may be given either or both."""
    values = frozen.__dict__
    clues, variant = values["clues"], values["variant"]
    if clues and (variant is FROM_CLUES or not isinstance(clues, RuleName)):
        variant = as_variant(variant).with_clues(clues)
    variant = as_variant(variant)
    if not variant.is_standard:
        variant.check_size(values["rows"], values["cols"])
    values["clues"], values["variant"] = RuleName(variant.rule.name), variant
