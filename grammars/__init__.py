"""The grammar files that ship with inkrec."""
