"""The clue rules, a module each. Importing this registers them; `model.rule` says what a rule is."""

from ..model.rule import register
from .classic import Classic
from .ranked import Ranked

register(Classic())
register(Ranked())
