"""Xournal and Xournal++ notebooks: an ink per page, with all its layers."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from inkrec.formats import limits
from inkrec.formats.reading import Record, check_version, collect, pages, stroke
from inkrec.ink import Ink, Stroke


def read(root: Element) -> Iterator[Record]:
    check_version("Xournal++ file", root.get("fileversion", 1), 4)
    return pages("page", root.findall("page"), _ink)


def _ink(page: Element) -> Ink:
    elements = [element for element in page.iter("stroke") if element.get("tool") not in ("eraser", "highlighter")]
    limits.check_ink(strokes=len(elements))
    return Ink(collect(map(_stroke, elements)))


def _stroke(element: Element) -> Stroke | None:
    # Some locales made old versions write decimal commas.
    values = (element.text or "").replace(",", ".").split(maxsplit=2 * limits.MAX_POINTS)
    limits.check_ink(points=(len(values) + 1) // 2)
    return stroke(values[0::2], values[1::2])
