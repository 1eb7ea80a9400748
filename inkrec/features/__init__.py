"""Geometry computed from ink: resampling, point features, stroke shapes and primitives."""
