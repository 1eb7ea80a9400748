"""Recognizing archives: finding the records, spreading the work, and writing output that can be resumed."""
