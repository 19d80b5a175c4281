"""The results that the library returns: an analysis, a check, a walk, a best move, and pocket patterns."""
