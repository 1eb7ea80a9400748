"""Ink in, scored labels and relations out."""
