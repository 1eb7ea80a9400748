"""Handwritten mathematics."""
