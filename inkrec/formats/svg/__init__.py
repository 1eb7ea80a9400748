"""SVG whose paths follow the pen. Pictures with boxes and colours are made by `drawing`."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from inkrec.formats.reading import Record
from inkrec.formats.svg.writer import write

__all__ = ["read", "write"]


def read(root: Element) -> Iterator[Record]:
    from inkrec.formats.svg import reader  # svgelements is slow to import, and writing does not need it

    return reader.read(root)
