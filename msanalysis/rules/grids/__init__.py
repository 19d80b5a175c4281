"""The grids: which cells are neighbours."""
