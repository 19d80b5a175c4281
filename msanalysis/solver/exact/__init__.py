"""The exact engine: plain Python and whole numbers, for any variant. `engine` is the place to start."""
