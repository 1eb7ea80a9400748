"""What each step of the text domain is worth, on the writers that its training set aside."""

from unittest.mock import patch

import numpy as np
from common import arguments, data_set
from text import errors

from inkrec.domains.text import line_reader, normalize
from inkrec.domains.text.spelling import Speller
from inkrec.domains.text.words import WordPairs
from inkrec.training.text.corpus import is_set_aside

CHANGES = {
    "as shipped": patch.dict({}),
    "smoothing added": patch.object(line_reader, "normalize", lambda path: normalize.normalize(smoothed(path))),
    "no skew": patch.object(normalize, "skew", lambda *_: 0.0),
    "a straight middle line": patch.object(normalize, "BEND", 1e6),
    "no magnification": patch.object(normalize, "MAGNIFICATION", (1, 1)),
    "no slant": patch.object(normalize, "_slant", lambda _: 0.0),
    "gaps left open": patch.object(normalize, "LONGEST_GAP", np.inf),
    "delayed strokes left": patch.object(normalize, "_reading_order", lambda lefts, _: list(range(len(lefts)))),
    "no second look": patch.object(line_reader, "SURE_WORD", 0),
    "no word pairs": patch.object(WordPairs, "gain", lambda *_: 0.0),
    "no correction": patch.object(Speller, "corrections", lambda *_: ()),
    "case left": patch.object(Speller, "settle_case", lambda _, text: text),
}


def smoothed(path):
    points = path.points.copy()
    points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
    points[path.first], points[path.last] = path.points[path.first], path.points[path.last]
    return path._replace(points=points)


def main():
    args = arguments(__doc__)
    for kind, stride in (("lines", 1), ("words", 3)):
        inks = data_set(args.data, f"text/unipen-{kind}-train")
        inks = [ink for ink in inks if is_set_aside(ink.annotations["writer"])][::stride][: args.limit]
        for name, change in CHANGES.items():
            with change:
                errors(f"{kind}, {name}", inks)


if __name__ == "__main__":
    main()
