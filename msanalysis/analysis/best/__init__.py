"""The best move in a position, and the verdict on a move that was made."""
