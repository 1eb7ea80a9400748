"""The drawing pads and sample inks."""
