"""Hits drawn on their pages."""

from collections.abc import Sequence

from inkrec.formats.drawing import Mark, Panel, draw
from inkrec.ink import Ink
from inkrec.spotting.query import Hit

QUERY_HEIGHT = 80
SURE, UNSURE = "#d33", "#e9a23b"


def draw_hits(query: Ink, pages: Ink | Sequence[Ink], hits: Sequence[Hit], names: Sequence[str] | None = None) -> str:
    """An SVG document: the query, then each page that has a hit, the best first. Boxes carry the hits' ranks."""
    pages = [pages] if isinstance(pages, Ink) else pages
    ranked: dict[int, list[tuple[int, Hit]]] = {}
    for rank, hit in enumerate(hits, 1):
        ranked.setdefault(hit.page, []).append((rank, hit))
    panels = [Panel(query.strokes, "query", height=QUERY_HEIGHT)]
    for page, own in ranked.items():
        colours = {stroke: _colour(hit) for _, hit in reversed(own) for stroke in hit.strokes}
        marks = [Mark(hit.box, f"#{rank} {hit.score:.2f}", _colour(hit)) for rank, hit in own]
        panels.append(Panel(pages[page].strokes, names[page] if names else pages[page].id, colours, marks))
    return draw(panels)


def _colour(hit: Hit) -> str:
    return SURE if hit.score >= 0.5 else UNSURE
