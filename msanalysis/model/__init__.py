"""The vocabulary of every other room: cells, boards, deals, constraints, budgets and errors."""
