"""The desktop pad: `inkrec draw` and `inkrec replay --window`."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

from .app import draw, replay

__all__ = ["draw", "replay"]
