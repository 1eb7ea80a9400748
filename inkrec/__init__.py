"""Offline recognition of pen input."""
