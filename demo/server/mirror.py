"""In a worker: a `Recognizer` kept in step with a pad's page. It is only a cache, so any worker can read any page."""

import json
import pickle
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from inkrec import Recognizer

from . import limits, view

_KEPT_MIRRORS = 64


class Written(NamedTuple):
    """A stroke in a form that is quick to send to a worker and to compare."""

    pickled_points: bytes
    length: int


@dataclass(frozen=True)
class Page:
    session: int
    domain: str
    format: str | None = None
    strokes: Mapping[int, Written] = field(default_factory=dict)  # by the pad's ids, which grow in writing order
    pins: Mapping[frozenset[int], str | None] = field(default_factory=dict)

    def without(self, stroke_ids: Collection[int]) -> "Page":
        gone = set(stroke_ids)
        return replace(
            self,
            strokes={key: stroke for key, stroke in self.strokes.items() if key not in gone},
            pins={strokes: label for strokes, label in self.pins.items() if gone.isdisjoint(strokes)},
        )


class Mirror:
    def __init__(self, page: Page, options: Mapping[str, Any]) -> None:
        self.page = Page(page.session, page.domain)
        self.recognizer = Recognizer(page.domain, scratch_out=True, **options)
        self.ids: dict[int, int] = {}  # from the pad's to the recognizer's
        self._points_in_history = 0

    def can_follow(self, page: Page) -> bool:
        """A recognizer adds strokes at the end only, and its history keeps those that were erased."""
        kept = self._kept(page)
        in_order = list(page.strokes)[: len(kept)] == kept
        return page.domain == self.page.domain and in_order and self._points_in_history < 2 * limits.MAX_POINTS

    def follow(self, page: Page, fresh: int | None) -> list[int]:
        """Returns the strokes that `fresh` scratched out, with itself."""
        kept = self._kept(page)
        if erased := self.ids.keys() - kept:
            self.recognizer.erase(*map(self.ids.pop, erased))
        added = list(page.strokes)[len(kept) :]
        points = [pickle.loads(page.strokes[key].pickled_points) for key in added]
        self._points_in_history += sum(map(len, points))
        last = [points.pop()] if added[-1:] == [fresh] else []
        new_ids = [*self.recognizer.add_strokes(points), *map(self.recognizer.add_stroke, last)]
        self.ids |= dict(zip(added, new_ids, strict=True))
        scratched = [key for key, own in self.ids.items() if own not in self.recognizer.strokes]
        self.page = page.without(scratched)
        self.ids = {key: self.ids[key] for key in self.page.strokes}
        self._follow_pins()
        return scratched

    def _kept(self, page: Page) -> list[int]:
        return [key for key, stroke in self.page.strokes.items() if page.strokes.get(key) == stroke]

    def _follow_pins(self) -> None:
        wanted = {(frozenset(map(self.ids.__getitem__, keys)), label) for keys, label in self.page.pins.items()}
        present = {(pin.strokes, pin.label) for pin in self.recognizer.pins}
        self.recognizer.unpin(stroke for strokes, _ in present - wanted for stroke in strokes)
        for strokes, label in wanted - present:
            self.recognizer.pin(strokes, label)


_mirrors: dict[int, Mirror] = {}  # by session, the last used last


def read_page(page: Page, fresh: int | None, options: Mapping[str, Any]) -> tuple[list[int], str]:
    """The strokes that were scratched out, and the answer for the pad."""
    mirror = _mirrors.pop(page.session, None)  # one that fails half way is not put back
    if mirror is None or not mirror.can_follow(page):
        mirror = Mirror(page, options)
    scratched = mirror.follow(page, fresh)
    _mirrors[page.session] = mirror
    if len(_mirrors) > _KEPT_MIRRORS:
        del _mirrors[next(iter(_mirrors))]
    pad_ids = {own: key for key, own in mirror.ids.items()}
    answer = view.shown(mirror.recognizer.result, page.domain, page.format, pad_ids)
    return scratched, json.dumps(answer | {"scratched": scratched}, separators=(",", ":"))
