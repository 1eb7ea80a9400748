"""W3C InkML 1.0, with the annotations of CROHME and MathWriting."""

from inkrec.formats.inkml.reader import read
from inkrec.formats.inkml.writer import write

__all__ = ["read", "write"]
