"""The rules of play, which say how the mines are placed during a game."""

from dataclasses import replace

from .dealing import Deal
from .errors import MinesweeperError

# The rules under which no layout is fixed.
BAYESWEEPER = ("harsh", "lenient")
RULES = ("classic", "ranked", *BAYESWEEPER)
# Another program's rules, under which mines move during play.
REFEREED = "refereed"


def is_left_to_chance(rules: str) -> bool:
    """Whether the mines stay where they are, so that a guess truly runs its risk."""
    return rules not in (*BAYESWEEPER, REFEREED)


def check_rules(deal: Deal, rules: str, bias: float, no_guess: bool = False) -> Deal:
    """Refuses settings that clash. Returns the deal, with ranked clues under the ranked rules."""
    if rules not in RULES:
        raise MinesweeperError(f"the rules are {', '.join(RULES)}; not {rules!r}")
    if not 0 <= bias <= 1 or (bias and rules not in BAYESWEEPER):
        raise MinesweeperError("the bias is from 0 to 1, and only for the harsh and lenient rules")
    if rules in BAYESWEEPER and deal.first != "opening" and deal.has_openings:
        raise MinesweeperError("in Bayesweeper the first click always gives an opening")
    if no_guess and rules in BAYESWEEPER:
        raise MinesweeperError("Bayesweeper fixes no layout, so it cannot promise a no-guess one")
    if rules == "ranked":
        return replace(deal, clues=rules)
    if deal.clues == "ranked":
        raise MinesweeperError("ranked clues are played under the ranked rules")
    return deal
