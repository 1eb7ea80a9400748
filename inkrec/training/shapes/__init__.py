"""Fitting the shapes domain's role model, with scikit-learn."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.random import Generator
from rich.console import Console
from rich.progress import track

from inkrec.classifiers.perceptron import Perceptron
from inkrec.classifiers.roles import CLASSES, DASH, WRITING, RoleModel, context, looks
from inkrec.features.primitives.dashes import chains, nearest_first, strung
from inkrec.features.surroundings import boxes_of, forms, paths_of
from inkrec.formats import load_all
from inkrec.ink import Array, Ink, InkError, Stroke
from inkrec.training.job import Job
from inkrec.training.shapes.figures import dashed_figure
from inkrec.training.shapes.pages import UNKNOWN, Page, dashed_pages, made_up, page_from, page_of, varied

EPOCHS = 12
_WORD_STRIDE = 5  # files of handwriting are in order of writer, so the records that are kept are spread out
_VARIATIONS = 9  # of each page of shapes
_MADE_UP = 60  # pages, per page of shapes
_CHAINS = 15  # made-up dashed figures, per page of shapes
_TIES_IN_WORDS = 0.1  # the share that is kept of the pairs within handwriting

Examples = tuple[Array, Array]  # features and targets


def train(job: Job) -> None:
    """`job.steps` counts epochs."""
    corpus = Corpus()
    for path in job.data:
        for number, ink in enumerate(load_all(path)):
            try:
                if ink.strokes and (ink.annotations.get("symbols") or number % _WORD_STRIDE == 0):
                    corpus.add(ink)
            except (KeyError, IndexError, TypeError, AttributeError):
                raise InkError(f"{path}: record {ink.id!r} has symbols without a label or strokes") from None
    if not corpus.sketches:
        raise InkError("training needs pages whose shapes are listed under `symbols`; see docs/shapes.md")
    corpus.fit(job.steps or EPOCHS, job.seed).save(job.out)


class Corpus:
    def __init__(self) -> None:
        self.sketches: list[Page] = []
        self._flowcharts: list[Page] = []
        self._words: list[Page] = []
        self._dashed: list[tuple[Page, int]] = []

    def add(self, ink: Ink) -> None:
        if not ink.annotations.get("symbols"):
            self._words.append(page_of(ink))
        elif ink.annotations.get("domain") == "flowchart":
            self._flowcharts.append(page_of(ink))
        else:
            self.sketches.append(page_of(ink))
            self._dashed += dashed_pages(ink)

    def fit(self, epochs: int, seed: int) -> RoleModel:
        def fitted(examples: Iterable[Examples], classes: int, decay: float = 0.1) -> Perceptron:
            features, targets = map(np.concatenate, zip(*examples, strict=True))
            return Perceptron.fit(features.astype(np.float32), targets.astype(int), classes, epochs, seed, decay)

        random = np.random.default_rng(seed)
        pages = [varied(page, random) for page in (*self.sketches * _VARIATIONS, *self._flowcharts, *self._words)]
        pages += [made_up(self.sketches, self._words, random) for _ in range(max(100, _MADE_UP * len(self.sketches)))]
        roles = np.concatenate([page.roles for page in pages])
        own = forms(np.concatenate([page.paths for page in pages])).astype(np.float32)
        # Handwriting outnumbers the rest, and its form alone says least.
        some = (roles != UNKNOWN) & ((roles > DASH) | (random.random(len(roles)) < 0.5))
        alone = fitted([(own[some], roles[some])], len(CLASSES), 0.02)
        by_page = np.split(looks(alone, own), np.cumsum([len(page.paths) for page in pages])[:-1])
        shown = track(pages, "Fitting roles", console=Console(stderr=True), transient=True)
        strokes, links, ties = zip(
            *(_examples(*each, random) for each in zip(shown, by_page, strict=True)), strict=True
        )
        figures = fitted(self._chains(random), len(CLASSES))
        return RoleModel(alone, fitted(strokes, len(CLASSES)), fitted(links, 2), fitted(ties, 2), figures)

    def _chains(self, random: Generator) -> Iterator[Examples]:
        drawn = [dashed_figure(random) for _ in range(max(100, _CHAINS * len(self.sketches)))]
        pages = [(page_from(dashes), role) for dashes, role in drawn]
        for page, role in pages + self._dashed + [each for each in self._dashed if len(each[0].paths) > 7] * 30:
            paths = varied(page, random, whole=True).paths
            path = strung([Stroke(np.column_stack([dash.real, dash.imag])) for dash in paths[_in_order(paths)]])
            yield forms(paths_of([path])), np.array([role])


def _examples(page: Page, own_looks: Array, random: Generator) -> list[Examples]:
    """Of its strokes' classes, of dashes that are successive, and of strokes that share a symbol."""
    seen = context(page.paths, boxes_of(page.paths), own_looks, np.arange(len(page.paths)))
    known, is_dash, is_writing = page.roles != UNKNOWN, page.roles == DASH, page.roles == WRITING
    dashes = np.nonzero(is_dash[:, None] & np.isfinite(seen.gaps) & is_dash[seen.near])
    kept = ~(is_writing[:, None] & is_writing[seen.near]) | (random.random(seen.near.shape) < _TIES_IN_WORDS)
    touching = np.nonzero(seen.touching & known[:, None] & known[seen.near] & kept)
    solid = ~is_writing[:, None] & ~(is_dash[:, None] & is_dash[seen.near])
    found = [
        (seen.features[known], page.roles[known]),
        (seen.links(*dashes), _successive(page)[dashes[0], seen.near[dashes]]),
        (seen.links(*touching), (solid & (page.symbols[:, None] == page.symbols[seen.near]))[touching]),
    ]
    return [(features.astype(np.float32), targets) for features, targets in found]


def _successive(page: Page) -> Array:
    successive = np.zeros((len(page.paths),) * 2, bool)
    for symbol in np.unique(page.symbols[page.roles == DASH]):
        dashes = np.flatnonzero((page.symbols == symbol) & (page.roles == DASH))
        chain = dashes[_in_order(page.paths[dashes])]
        successive[chain[:-1], chain[1:]] = True
    return successive | successive.T


def _in_order(dashes: Array) -> Sequence[int]:
    """One symbol's dashes along its outline, with the first again if it closes."""
    (chain,) = chains(nearest_first(dashes), loops=False) or [[0]]
    steps = np.abs(np.diff(dashes[[*chain, chain[0]]].mean(axis=1)))
    return chain + chain[:1] * bool(len(chain) > 5 and steps[-1] < 1.5 * steps[:-1].max())
