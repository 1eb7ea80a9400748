"""Symbol spotting in unsegmented pages.

Each group of strokes that might be a symbol is embedded once. A search is then one matrix product a page.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from inkrec.ink import Ink, InkError, Points, Stroke
from inkrec.resources import shipped_model
from inkrec.spotting.model import Model, open_model
from inkrec.spotting.page import Page
from inkrec.spotting.query import Hit, Query

__all__ = ["Hit", "Index", "spot"]

DEFAULT_THRESHOLD = 0.02

Sketch = Ink | Iterable[Points]
Folder = str | os.PathLike[str]


class Index:
    """Pages made ready for any number of searches. `model` is a folder that `inkrec train spotting` wrote."""

    def __init__(self, pages: Ink | Iterable[Sketch] = (), *, model: Folder | None = None) -> None:
        self._model = _model(model)
        self._pages = [_indexed(page, self._model) for page in _each(pages)]

    def __len__(self) -> int:
        return len(self._pages)

    def add(self, page: Sketch) -> int:
        """Index one more page, and return the number that its hits will carry."""
        self._pages.append(_indexed(page, self._model))
        return len(self._pages) - 1


def spot(
    query: Sketch,
    pages: Index | Ink | Iterable[Sketch],
    *,
    top: int | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    any_angle: bool = False,
    model: Folder | None = None,
) -> list[Hit]:
    """Where `query` is drawn in one page, several or an index of them: best first, with no ink in two hits.

    There are at most `top` hits, each with a score of at least `threshold`.
    """
    if not 0 <= threshold <= 1:
        raise InkError(f"a threshold lies between 0 and 1, not {threshold}")
    if top is not None and top < 1:
        raise InkError(f"top is at least 1, not {top}")
    if isinstance(pages, Index) and model is not None:
        raise InkError("an index is searched with the model that it was made with; give the model to Index")
    learnt = pages._model if isinstance(pages, Index) else _model(model)
    wanted = Query(Ink.of(query).strokes, learnt, any_angle)
    indexed = pages._pages if isinstance(pages, Index) else (_indexed(page, learnt) for page in _each(pages))
    hits = [hit for number, page in enumerate(indexed) if page for hit in wanted.hits(page, number, threshold)]
    return sorted(hits, key=lambda hit: -hit.score)[:top]


def _model(folder: Folder | None) -> Model:
    return open_model(Path(folder or shipped_model("spotting")).resolve())


def _indexed(page: Sketch, model: Model) -> Page | None:
    strokes = Ink.of(page).strokes
    return Page(strokes, model) if strokes else None


def _each(pages: Ink | Iterable[Sketch]) -> Iterator[Sketch]:
    for page in [pages] if isinstance(pages, Ink) else pages:
        if isinstance(page, Stroke | str | os.PathLike):
            raise InkError("pages are an Ink, or a list of pages, each an Ink or a list of strokes")
        yield page
