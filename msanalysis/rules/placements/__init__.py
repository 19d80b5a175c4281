"""The placements: where mines may lie, whatever the clues."""
