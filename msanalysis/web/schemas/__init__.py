"""The API's types, and its limits. Cells are [row, column], counted from 1."""
