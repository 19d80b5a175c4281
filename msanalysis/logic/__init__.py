"""What can be proved without counting: python-sat for clues alone, CP-SAT where the total matters."""
