"""Labelled flowcharts as pages. An arrow is the parent of what it connects, and a text of what it describes."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from inkrec.ink import Ink, InkError
from inkrec.training.pages import Page, box_of, gap, labelled_inks, page_of, unusable

LABELS = ("text", "arrow", "terminator", "connection", "process", "data", "decision")
RELATIONS = ("leaves", "points_to", "describes")
TEXT, ARROW, TERMINATOR, CONNECTION = range(4)
LEAVES, POINTS_TO, DESCRIBES = range(3)


def read_pages(paths: Iterable[Path]) -> list[Page]:
    pages = []
    for path, ink in labelled_inks(paths):
        try:
            pages.append(_by_way_of_arrows(_page(ink)))
        except (LookupError, TypeError, ValueError):
            raise unusable(path, ink, "flowchart") from None
    if not pages:
        raise InkError("the data holds no flowchart")
    return pages


def _page(ink: Ink) -> Page:
    symbols = ink.annotations["symbols"]
    links = [(n, DESCRIBES, s["attached_to"]) for n, s in enumerate(symbols) if s.get("attached_to") is not None]
    for edge in ink.annotations.get("edges", ()):
        links += [(edge["arrow"], LEAVES, edge["from"]), (edge["arrow"], POINTS_TO, edge["to"])]
    return page_of(ink, [(LABELS.index(symbol["label"]), symbol["strokes"]) for symbol in symbols], links)


def _by_way_of_arrows(page: Page) -> Page:
    """The data names the node even where an arrow only reaches another arrow to that node. Link what touches."""
    links, rows = page.links.copy(), page.links.tolist()
    gaps = [gap(page.of(arrow), page.of(node)) if relation != DESCRIBES else 0 for arrow, relation, node in rows]
    for number, (arrow, relation, node) in enumerate(rows):
        size = box_of(page.of(node))[1]
        if gaps[number] > 0.15 * min(size.real, size.imag):
            others = [
                row[0]
                for row, own in zip(rows, gaps, strict=True)
                if row[1:] == [relation, node] and own < gaps[number] / 2
            ]
            apart, other = min(((gap(page.of(arrow), page.of(other)), other) for other in others), default=(0, None))
            if other is not None and apart < gaps[number] / 2:
                links[number, 2] = other
    return replace(page, links=links)
