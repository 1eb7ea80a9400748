"""The ink being recognized, and the reversible edits that lead from one page to the next."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from inkrec.domains import Pin
from inkrec.ink import InkError, Stroke

MAX_STROKES = 20_000
MAX_POINTS = 2_000_000


@dataclass(frozen=True)
class Edit:
    """One step of the history. It holds only what changes, so a long history of a full page stays small."""

    added: Mapping[int, Stroke] = field(default_factory=dict)
    removed: Mapping[int, Stroke] = field(default_factory=dict)
    pinned: frozenset[Pin] = frozenset()
    unpinned: frozenset[Pin] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.pinned != self.unpinned)

    def reversed(self) -> "Edit":
        return Edit(self.removed, self.added, self.unpinned, self.pinned)


@dataclass(frozen=True, eq=False)
class Page:
    """Strokes by id, in writing order, and the corrections on them. Immutable, so threads can share it."""

    strokes: Mapping[int, Stroke] = field(default_factory=dict)
    pins: tuple[Pin, ...] = ()
    points: int = 0

    def after(self, edit: Edit) -> "Page":
        points = self.points + sum(map(len, edit.added.values())) - sum(map(len, edit.removed.values()))
        strokes = {**self.strokes, **edit.added}
        for stroke_id in edit.removed:
            del strokes[stroke_id]
        check_size(len(strokes), points)
        pins = set(self.pins) - edit.unpinned | edit.pinned
        in_order = {stroke_id: strokes[stroke_id] for stroke_id in sorted(strokes)}  # ids grow with time
        return Page(in_order, tuple(sorted(pins, key=lambda pin: min(pin.strokes))), points)

    def select(self, stroke_ids: Iterable[int]) -> dict[int, Stroke]:
        try:
            return dict(sorted({stroke_id: self.strokes[stroke_id] for stroke_id in stroke_ids}.items()))
        except KeyError as error:
            raise InkError(f"there is no stroke {error}") from None
        except TypeError:
            raise InkError("strokes are named by their ids, as in erase(3, 4) or pin([3, 4])") from None

    def pins_on(self, stroke_ids: Iterable[int]) -> frozenset[Pin]:
        wanted = set(stroke_ids)
        return frozenset(pin for pin in self.pins if pin.strokes & wanted)

    def erasing(self, stroke_ids: Iterable[int]) -> Edit:
        removed = self.select(stroke_ids)
        return Edit(removed=removed, unpinned=self.pins_on(removed))


def check_size(strokes: int, points: int) -> None:
    for count, limit, noun in ((strokes, MAX_STROKES, "strokes"), (points, MAX_POINTS, "points")):
        if count > limit:
            raise InkError(f"the ink has {count:,} {noun}; one recognition takes at most {limit:,}")
