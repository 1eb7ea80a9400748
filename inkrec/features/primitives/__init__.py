"""Lines, arcs and ellipses in ink, with rival ways to split and join strokes. Points here are complex numbers."""
