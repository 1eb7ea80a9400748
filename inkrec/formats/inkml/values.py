"""The text of a trace: points of explicit values, differences and second differences."""

import math
import re
from itertools import chain

import numpy as np

from inkrec.formats import limits
from inkrec.formats.reading import numbers
from inkrec.ink import Array, InkError

MAX_CHANNELS = 64
MAX_UNDECLARED = 5  # values in a point, where a file leaves out its trace format
# Values may run together wherever a sign, a point or a prefix shows the break. The last group catches anything else.
VALUE = re.compile(
    r"""([!'"]?)\s*+([-+]?\s*+(?:(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?|#[0-9A-Fa-f]{1,16})|[TF*?])|(\S+)"""
)


def decode(text: str, regular: int, defaults: list[float], numeric: set[int]) -> Array:
    """A row per point, NaN where a value is unknown. Channels past the `regular` ones may be left out of a point."""
    limits.check_ink(points=text.count(","))
    points = list(filter(None, map(str.strip, text.split(","))))
    if not points:
        return np.empty((0, len(defaults)))
    if len(points) == 1 and len(points[0].split(maxsplit=MAX_CHANNELS)) > max(len(defaults), MAX_UNDECLARED):
        raise InkError("the points are not separated by commas")
    if regular == len(defaults) and not re.search("""['"!*?#TF]""", text):
        rows = [point.split(maxsplit=MAX_CHANNELS) for point in points]
        if len({*map(len, rows)}) == 1:
            try:
                return numbers(list(chain.from_iterable(rows))).reshape(len(rows), -1)
            except InkError:
                pass
    return _decode_slowly(points, regular, defaults, numeric)


def _decode_slowly(points: list[str], regular: int, defaults: list[float], numeric: set[int]) -> Array:
    values, speeds, accelerations = list(defaults), [0.0] * len(defaults), [0.0] * len(defaults)
    orders = ["!"] * len(defaults)  # a prefix holds for its channel until the next one
    table = np.empty((len(points), len(defaults)))
    width = None
    for row, point in enumerate(points):
        limits.check(len(point), 40 * MAX_CHANNELS, "characters in a point")
        tokens = VALUE.findall(point)
        if any(junk or (token in "TF" and column in numeric) for column, (_, token, junk) in enumerate(tokens)):
            raise InkError(f"the point {point[:40]!r} has a value that is not a number")
        count = len(tokens) if regular == len(defaults) else min(len(tokens), regular)
        if width is None:
            width = count  # some collections declare channels that they never fill
        elif count != width:
            raise InkError(f"the point {point[:40]!r} has {len(tokens)} values where {width} are expected")
        unknown = []
        for channel, (prefix, token, _) in enumerate(tokens[: len(defaults)]):
            order = orders[channel] = prefix or orders[channel]
            if token == "?":
                unknown.append(channel)
                continue
            previous = values[channel] if order == "!" else speeds[channel] if order == "'" else accelerations[channel]
            given = previous if token == "*" else _value(token)
            speed = given - values[channel] if order == "!" else given if order == "'" else speeds[channel] + given
            values[channel] = given if order == "!" else values[channel] + speed
            speeds[channel], accelerations[channel] = (speed, speed - speeds[channel]) if row else (0.0, 0.0)
        table[row] = values
        if unknown:
            table[row, unknown] = math.nan
    return table if width == regular else table[:, :width]


def _value(token: str) -> float:
    try:
        return float(token)
    except ValueError:
        token = "".join(token.split())
    if token in "TF":
        return float(token == "T")
    return float(int(token.replace("#", ""), 16) if "#" in token else token)
