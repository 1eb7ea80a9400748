"""The trained models that ship with inkrec, a folder each."""
