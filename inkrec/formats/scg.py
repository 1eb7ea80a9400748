"""SCG ink: a count of strokes, then for each a count of points and that many x y pairs."""

from collections.abc import Iterator

from inkrec.formats import limits
from inkrec.formats.reading import collect, number, stroke
from inkrec.ink import Ink, InkError, Stroke


def read(data: bytes) -> list[Ink]:
    body = data.partition(b"ANNOTATIONS")[0].decode("utf-8-sig", "replace")
    words = body.split(maxsplit=2 * limits.MAX_POINTS + limits.MAX_STROKES + 2)
    if words[0] != "SCG_INK":
        raise InkError(f"the header {words[0][:40]} is an unknown version of SCG ink")
    return [Ink(collect(_strokes(words)))]


def _strokes(words: list[str]) -> Iterator[Stroke | None]:
    count = _count(words, 1)
    limits.check_ink(strokes=count)
    position, points = 2, 0
    for _ in range(count):
        length = _count(words, position)
        points += length
        limits.check_ink(points=points)
        values = words[position + 1 : position + 1 + 2 * length]
        if len(values) < 2 * length:
            raise InkError("the SCG ink is cut off")
        position += 1 + 2 * length
        yield stroke(values[0::2], values[1::2])
    if position < len(words):
        raise InkError("the SCG ink holds more than its counts say")


def _count(words: list[str], position: int) -> int:
    if position >= len(words):
        raise InkError("the SCG ink is cut off")
    count = number(words[position])
    if count < 0 or not count.is_integer():
        raise InkError(f"{count:g} is not a count of strokes or points")
    return int(count)
