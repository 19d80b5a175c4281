"""What can be proved without counting, on python-sat and on CP-SAT."""
