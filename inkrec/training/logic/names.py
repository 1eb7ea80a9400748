"""Variations on the names of a circuit's signals."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from inkrec.ink import Array
from inkrec.training.logic.corpus import FRAME, LETTERS, WIRE
from inkrec.training.pages import BLANK, Page, box_of, path_through

_POLYGONS = (
    (-1 - 1j, -1 + 1j, 1 + 1j, 1 - 1j),
    (-1 - 1j, -1 + 1j, 0.4 + 1j, 1, 0.4 - 1j),
    (-1 - 1j, -1 + 1j, 1j, 1, -1j),
)


def renamed(page: Page, glyphs: Sequence[Array], random: np.random.Generator) -> Page:
    """The data's signals are all called A to D or Y. Give them other names, of up to three characters."""
    lengths = [1, 0, 0] if page.labelled(FRAME) else [0.75, 0.17, 0.08]
    for name in page.labelled(LETTERS):
        centre, size = box_of(page.of(name))
        letters, right = list[Array](), 0.0
        for _ in range(random.choice([1, 2, 3], p=lengths)):
            glyph = glyphs[random.choice(len(glyphs))] * (random.uniform(0.5, 1) if letters else 1)
            letters.append(glyph + right - glyph.real.min())
            right = letters[-1].real.max() + 0.12
        outward = np.sign(centre.real - page.paths.real.mean()) * max(0, right * size.imag - size.real) / 2
        written = (np.concatenate(letters) - right / 2) * size.imag + centre + outward
        page = page.replaced([name], BLANK.plus(written, LETTERS))
    return page


def framed(page: Page, outlines: Sequence[Array], random: np.random.Generator) -> Page:
    """Few writers frame their names, each in their own way. Frame them in one of `outlines`, or in a polygon."""
    names, ends = page.labelled(LETTERS), page.paths[page.labels[page.symbol_of] == WIRE][:, [0, -1]].ravel()
    if not (names and len(ends)) or page.labelled(FRAME):
        return page
    outline = outlines[random.choice(len(outlines))] if outlines and random.random() < 0.7 else _polygon(random)
    outline = _stretched(outline - box_of(outline)[0], 1 + 1j)
    centres = np.array([box_of(page.of(name))[0] for name in names])
    room = np.sort(np.abs(centres[:, None] - centres))[:, 1:].min(initial=np.inf)
    height = min(np.median([box_of(page.of(name))[1].imag for name in names]) * random.uniform(0.9, 1.9), 0.9 * room)
    aspect, filled, frame_first = random.uniform(1, 1.9), random.uniform(0.35, 0.65), random.random() < 0.7
    for name, centre in zip(names, centres, strict=True):
        size = box_of(page.of(name))[1]
        letters = (page.of(name) - centre) * filled * height / max(size.imag, size.real / 3, 1e-9)
        size = complex(max(aspect * height, 1.7 * box_of(letters)[1].real), height)
        end = ends[np.abs(ends - centre).argmin()]
        away = 1j ** round(np.angle(centre - end) / (np.pi / 2))
        frame = _stretched(outline, size * random.uniform(0.9, 1.1))
        frame = frame + end + complex(away.real * size.real, away.imag * size.imag) * random.uniform(0.47, 0.58)
        middle = frame.mean() + complex(*random.normal(0, 0.05 * height, 2))
        parts = [(frame, FRAME), (letters + middle, LETTERS)][:: 1 if frame_first else -1]
        page = page.replaced([name], BLANK.plus(*parts[0]).plus(*parts[1]))
    return page


def _polygon(random: np.random.Generator) -> Array:
    """From any corner, with the pen lifted at some."""
    corners = np.array(_POLYGONS[random.choice(len(_POLYGONS))])
    corners = np.roll(corners + random.normal(0, 0.07, (len(corners), 2)) @ (1, 1j), random.choice([0, 0, -1, 1]))
    lifts = [0, *(n for n in range(1, len(corners)) if random.random() < 0.3), len(corners)]
    closed = np.append(corners, corners[0])
    return np.array([path_through(closed[a : b + 1]) for a, b in pairwise(lifts)])


def _stretched(paths: Array, size: complex) -> Array:
    own = box_of(paths)[1]
    return paths.real * size.real / (own.real or 1) + 1j * paths.imag * size.imag / (own.imag or 1)
