"""The clue rules, a module each. Importing this gives them names that files and options can use."""

from ..model.variant import NAMED_VARIANTS, Variant
from .clues.classic import Classic
from .clues.ranked import Ranked

NAMED_VARIANTS.update({rule.name: Variant(rule) for rule in (Classic(), Ranked())})
