"""Fitting the shapes domain's role model, with scikit-learn."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from rich.console import Console
from rich.progress import Progress

from inkrec.classifiers.perceptron import Perceptron
from inkrec.classifiers.roles import DASH, ROLES, RoleModel, context, looks
from inkrec.features.primitives.dashes import chains, nearest_first
from inkrec.features.surroundings import boxes_of, forms, neighbours
from inkrec.formats import load_all
from inkrec.ink import Array, InkError
from inkrec.training.job import Job
from inkrec.training.shapes.pages import UNKNOWN, Page, made_up, page_of, varied

EPOCHS = 14
_WORDS = 6000  # records of handwriting that are kept of a file
_WORD_STRIDE = 5  # files are in order of writer, so the kept records are spread out
_VARIATIONS = 7  # of each page of shapes
_MADE_UP = 36  # pages, per page of shapes


def train(job: Job) -> None:
    """`job.steps` counts epochs."""
    sketches: list[Page] = []
    diagrams: list[Page] = []
    words: list[Page] = []
    for path in job.data:
        for number, ink in enumerate(islice(load_all(path), _WORDS * _WORD_STRIDE * 2)):
            if ink.strokes and (ink.annotations.get("symbols") or number % (2 * _WORD_STRIDE) == 0):
                try:
                    page = page_of(ink)
                except (KeyError, IndexError, TypeError, AttributeError):
                    raise InkError(f"{path}: record {ink.id!r} has symbols without a label or strokes") from None
                labelled = bool(ink.annotations.get("symbols"))
                (
                    words if not labelled else diagrams if ink.annotations.get("domain") == "flowchart" else sketches
                ).append(page)
    if not sketches:
        raise InkError("training needs pages whose shapes are listed under `symbols`; see docs/shapes.md")
    fit(sketches, diagrams, words, job.steps or EPOCHS, job.seed).save(job.out)


def fit(sketches: Sequence[Page], diagrams: Sequence[Page], words: Sequence[Page], epochs: int, seed: int) -> RoleModel:
    random = np.random.default_rng(seed)
    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Fitting roles", total=5)
        pages = [varied(page, random) for page in (*list(sketches) * _VARIATIONS, *diagrams, *words)]
        pages += [made_up(sketches, words, random) for _ in range(max(100, _MADE_UP * len(sketches)))]
        roles = np.concatenate([page.roles for page in pages])
        known = roles != UNKNOWN
        own = forms(np.concatenate([page.paths for page in pages])).astype(np.float32)
        progress.advance(task)
        # Handwriting outnumbers the rest, and its form alone says least.
        some = known & ((roles > DASH) | (random.random(len(roles)) < 0.5))
        alone = Perceptron.fit(own[some], roles[some], len(ROLES), epochs, seed, 0.02)
        progress.advance(task)
        by_page = np.split(looks(alone, own), np.cumsum([len(page.paths) for page in pages])[:-1])
        features, links, linked = map(np.concatenate, zip(*_examples(pages, by_page), strict=True))
        progress.advance(task)
        together = Perceptron.fit(features[known], roles[known], len(ROLES), epochs, seed, 0.1)
        progress.advance(task)
        return RoleModel(alone, together, Perceptron.fit(links, linked, 2, epochs, seed, 0.1))


def _examples(pages: Sequence[Page], all_looks: Sequence[Array]) -> Iterator[tuple[Array, Array, Array]]:
    """Per page: each stroke's features, those of pairs of dashes, and whether each pair is successive."""
    for page, own_looks in zip(pages, all_looks, strict=True):
        boxes, rows = boxes_of(page.paths), np.arange(len(page.paths))
        near, _ = neighbours(page.paths, boxes, rows)
        seen = context(page.paths, boxes, own_looks, rows, near)
        is_dash = page.roles == DASH
        strokes, slots = np.nonzero(is_dash[:, None] & (near != rows[:, None]) & is_dash[near])
        successive = _successive(page) if len(strokes) else np.zeros((0, 0), bool)
        linked = successive[strokes, near[strokes, slots]].astype(int)
        yield seen.features.astype(np.float32), seen.links(strokes, slots).astype(np.float32), linked


def _successive(page: Page) -> Array:
    successive = np.zeros((len(page.paths),) * 2, bool)
    for symbol in np.unique(page.symbols[page.roles == DASH]):
        dashes = np.flatnonzero(page.symbols == symbol)
        for chain in chains(nearest_first(page.paths[dashes]), loops=False):
            path = dashes[chain]
            successive[path[:-1], path[1:]] = True
            steps = np.abs(np.diff(page.paths[[*path, path[0]]].mean(axis=1)))
            successive[path[0], path[-1]] |= len(path) > 5 and steps[-1] < 1.5 * steps[:-1].max()
    return successive | successive.T
