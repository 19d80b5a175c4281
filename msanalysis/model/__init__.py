"""What every other room builds on: cells, variants, boards, the state of a game, budgets and errors."""
