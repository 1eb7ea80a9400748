"""Pages whose strokes have roles, from sketches, flowcharts, handwriting and made-up figures."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from inkrec.classifiers.roles import CIRCLE, CLASSES, CONNECTOR, DASH, DIAMOND, HEAD, POLYGON, RECTANGLE, WRITING
from inkrec.features.primitives.corners import as_complex
from inkrec.features.resample import resample_all
from inkrec.features.surroundings import PATH_POINTS, boxes_of, sizes_of
from inkrec.ink import Array, Ink
from inkrec.training.shapes.figures import Figure, dashed_frame, dashed_link, figure

UNKNOWN = -1
_ROLE_OF = {label: role for role, label in enumerate(CLASSES)} | {"parallelogram": POLYGON}
_ROLE_OF |= {"text": WRITING, "ink": WRITING, "arrow_head": HEAD, "line": CONNECTOR}
_ROLE_OF |= {"connection": CIRCLE, "process": RECTANGLE, "decision": DIAMOND, "data": POLYGON}


class Page(NamedTuple):
    paths: Array
    roles: Array
    symbols: Array  # per stroke, a number that the strokes of one symbol share

    def take(self, strokes: Array | slice) -> "Page":
        return Page(*(values[strokes] for values in self))


def page_of(ink: Ink) -> Page:
    """A record that lists no symbols is handwriting."""
    paths = as_complex(resample_all([stroke.xy for stroke in ink.strokes], PATH_POINTS))
    listed = ink.annotations.get("symbols", ())
    page = Page(paths, np.full(len(paths), UNKNOWN if listed else WRITING), np.arange(len(paths)) + len(listed))
    has_lines = any(symbol["label"] == "line" for symbol in listed)
    for number, symbol in enumerate(listed):
        label, strokes = symbol["label"], list(symbol["strokes"])
        page.symbols[strokes] = number
        if label == "arrow":
            page.roles[strokes] = _arrow_roles(paths[strokes])
        elif label == "triangle" and has_lines:  # the data calls a closed head a triangle
            page.roles[strokes] = HEAD
        else:
            page.roles[strokes] = DASH if label.startswith("dashed") else _ROLE_OF.get(label, UNKNOWN)
    _attach_heads(page)
    page.roles[_framed(page) & (page.symbols >= len(listed))] = WRITING
    return page


def dashed_pages(ink: Ink) -> list[tuple[Page, int]]:
    """Each dashed symbol on a page of its own, with the class of what it draws."""
    page = page_of(ink)
    labels = [(symbol["label"].partition("dashed_")[2], symbol["strokes"]) for symbol in ink.annotations["symbols"]]
    return [(page.take(np.array(own)), _ROLE_OF[label]) for label, own in labels if label in _ROLE_OF and len(own) > 1]


def _attach_heads(page: Page) -> None:
    """Where an arrow's head is a symbol of its own, it joins the line that ends nearest."""
    lines = np.flatnonzero(page.roles == CONNECTOR)
    for head in np.setdiff1d(page.symbols[page.roles == HEAD], page.symbols[lines]) if len(lines) else ():
        ink = page.paths[page.symbols == head].reshape(1, -1)
        gaps = np.abs(page.paths[lines][:, [0, -1], None] - ink).min(axis=(1, 2))
        if gaps.min() < 0.7 * sizes_of(boxes_of(ink))[0]:
            page.symbols[page.symbols == head] = page.symbols[lines[gaps.argmin()]]


def _arrow_roles(paths: Array) -> Array:
    """A shaft is much the largest stroke, or the only straight one."""
    sizes, chords = sizes_of(boxes_of(paths)), np.abs(paths[:, -1] - paths[:, 0])
    straight = chords > 0.9 * np.abs(np.diff(paths)).sum(axis=1)
    if len(paths) == 2 and straight.sum() == 1 and sizes[straight] > 0.5 * sizes.max():
        return np.where(straight, CONNECTOR, HEAD)
    small = sizes < 0.4 * sizes.max()
    return np.where(sizes == sizes.max(), CONNECTOR, np.where(small & (~straight | (len(paths) == 3)), HEAD, UNKNOWN))


def _framed(page: Page) -> Array:
    """Unlabelled strokes are taken for text where three or more small ones lie within a closed shape."""
    framed = np.zeros(len(page.paths), bool)
    centres, sizes = page.paths.mean(axis=1), sizes_of(boxes_of(page.paths))
    for symbol in np.unique(page.symbols[page.roles >= CIRCLE]):
        box = boxes_of(page.paths[page.symbols == symbol].reshape(1, -1))[0]
        across, down = (
            (centres.real - box[0]) / (box[2] - box[0] or 1),
            (centres.imag - box[1]) / (box[3] - box[1] or 1),
        )
        inside = (np.hypot(across - 0.5, down - 0.5) < 0.42) & (sizes < 0.7 * sizes_of(box)) & (page.roles == UNKNOWN)
        framed |= inside & (inside.sum() >= 3) & (page.roles != DASH).all()
    return framed


def varied(page: Page, random: Generator, whole: bool = False) -> Page:
    """Turned, stretched, and at times unfinished or written in another order. Handwriting mostly stays upright."""
    paths = page.paths - page.paths.mean()
    if (page.roles == WRITING).any():
        turn = random.normal(0, 0.08) + random.choice([0, math.pi / 2, -math.pi / 2], p=[0.94, 0.03, 0.03])
    else:
        paths = paths.conj() if random.random() < 0.5 else paths
        turn = random.integers(4) * math.pi / 2 + random.normal(0, random.choice([0.05, 0.5]))
    paths = (paths + paths.conj() * complex(*random.normal(0, 0.05, 2))) * np.exp(1j * turn)
    backward = (random.random(len(paths)) < random.choice([0, 0.4])) & (page.roles != WRITING)
    page = page._replace(paths=np.where(backward[:, None], paths[:, ::-1], paths))
    own = page.paths - page.paths.mean(axis=1, keepdims=True)
    loose = (page.roles <= CONNECTOR)[:, None] * (random.normal(0, 0.05, (len(own), 2, 2)) @ (1, 1j))
    page = page._replace(paths=page.paths + loose[:, :1] * own + loose[:, 1:] * np.abs(own).max(axis=1, keepdims=True))
    habit = random.random()
    if habit < 0.15:
        return page.take(np.argsort(random.permutation(page.symbols.max() + 1)[page.symbols], kind="stable"))
    if habit < 0.2:
        return page.take(random.permutation(len(paths)))
    if habit < 0.35 and not whole and page.roles.max() > WRITING:
        return page.take(np.isin(page.symbols, page.symbols[: random.integers(len(paths)) + 1]))
    return page


def made_up(sketches: Sequence[Page], words: Sequence[Page], random: Generator) -> Page:
    """One figure or several, on a loose grid, with words in or beside some."""
    paths, roles, symbols = [], [], []
    columns, pitch = random.integers(1, 4), random.uniform(1.05, 2.4)
    source, real = sketches[int(random.integers(len(sketches)))], random.random() < 0.4
    for place in range(random.choice([1, 1, 2, 3, 3, 6])):
        centre, size = complex(*divmod(place, columns)[::-1]) * pitch, math.exp(random.normal(0, 0.2))
        drawn = (real and _outline(source, random)) or figure(random)
        paths += [centre + size * path for path, _ in drawn]
        roles += [role for _, role in drawn]
        symbols += [2 * place] * len(drawn)
        if place % columns and random.random() < 0.15:
            link = dashed_link(centre - pitch + 0.55, centre - 0.55, random) if pitch > 1.4 else []
            paths += [path for path, _ in link]
            roles += [DASH] * len(link)
            symbols += [-2 - place] * len(link)
        if words and random.random() < 0.15:
            word = words[int(random.integers(len(words)))].paths
            word = (word - word.mean()) / (sizes_of(boxes_of(word.reshape(1, -1))) or 1) * random.uniform(0.3, 0.7)
            paths += list(centre + size * (word + random.choice([0, 0, 0.8j, -0.8j])))
            roles += [WRITING] * len(word)
            symbols += [2 * place + 1] * len(word)
    if len(paths) < 12 and random.random() < 0.15:
        left, top, right, bottom = boxes_of(np.concatenate(paths)[None])[0]
        for dash, role in dashed_frame(random):
            paths.append(
                complex(left + right, top + bottom) / 2
                + dash.real * (right - left + 0.4)
                + 1j * dash.imag * (bottom - top + 0.4)
            )
            roles.append(role)
            symbols.append(-1)
    return page_from(list(zip(paths, roles, strict=True)))._replace(symbols=np.array(symbols))


def page_from(drawn: Figure) -> Page:
    points = resample_all([np.stack([path.real, path.imag], axis=1) for path, _ in drawn], PATH_POINTS)
    return Page(as_complex(points), np.array([role for _, role in drawn]), np.zeros(len(drawn), int))


def _outline(page: Page, random: Generator) -> Figure:
    """One of the page's closed shapes, if it has any."""
    closed = page.symbols[page.roles >= CIRCLE]
    if len(closed) == 0:
        return []
    paths, roles, _ = page.take(page.symbols == random.choice(closed))
    paths = (paths - paths.mean()) / (max(np.ptp(paths.real), np.ptp(paths.imag)) or 1)
    return list(zip(paths, roles, strict=True))
