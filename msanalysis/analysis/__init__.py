"""What users hold: an analysis, a check, a walk, a best move and the atlas of patterns."""
