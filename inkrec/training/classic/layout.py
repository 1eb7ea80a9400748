"""Fitting a layout: four small perceptrons, each on what the ones before it find."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from inkrec.classifiers.base import Group
from inkrec.classifiers.isolated import fit_styles
from inkrec.classifiers.layout import RELATIONS, Layout, class_beliefs, linkable, shapes_of, whole_features
from inkrec.classifiers.perceptron import Perceptron
from inkrec.classifiers.styles import Styles
from inkrec.features.drawings import Drawing, batches, sample
from inkrec.features.layout import Region, coarse_paths
from inkrec.features.resample import ink_scale
from inkrec.ink import Array, Stroke

STAGES = 5
SHUFFLED_SHARE = 0.15  # of formulas, shown in a random writing order so that late strokes find their symbols
EASY_SHARE = 0.3  # of the pairs that are plainly unrelated, the share that is shown


class Formula(NamedTuple):
    strokes: Sequence[Stroke]
    groups: Sequence[Group]
    labels: Sequence[str]
    links: Sequence[tuple[int, int, int]]  # parent, child, position in RELATIONS

    def drawings(self, groups: Iterable[Group]) -> list[Drawing]:
        return [[self.strokes[position] for position in group] for group in groups]


class _Page(NamedTuple):
    """A formula with what every stage needs of it."""

    formula: Formula
    region: Region
    members: Array
    classes: Array
    context: Array


def fit_layout(formulas: Sequence[Formula], seed: int, advance: Callable[[], None]) -> Layout:
    """`advance` is called after each of the STAGES."""
    random = np.random.default_rng(seed)
    drawings = [drawing for formula in formulas for drawing in formula.drawings(formula.groups)]
    labels, styles, _, _ = fit_styles(drawings, [label for formula in formulas for label in formula.labels], seed)
    formulas = [*formulas, *(_distorted(formula, random) for formula in formulas)]
    stroke_shapes = _shapes(styles, [[[stroke] for stroke in formula.strokes] for formula in formulas])
    pages = [_page(formula, shapes, labels) for formula, shapes in zip(formulas, stroke_shapes, strict=True)]
    shapes = _shapes(styles, [formula.drawings(formula.groups) for formula in formulas])
    advance()

    pairs, rivals = _fit_pairs(pages, random, seed)
    advance()
    wholes = _fit_wholes(pages, shapes, rivals, styles, seed)
    advance()
    classes = np.concatenate([page.classes for page in pages])
    log_priors = np.log(np.bincount(classes) / len(classes)).astype(np.float32)
    places = Perceptron.fit(np.concatenate([page.context for page in pages]), classes, len(labels), 12, seed, 0.1)
    advance()
    hints = _hints(pages, len(labels))
    beliefs = (
        class_beliefs(styles, own, places.logits(page.context) - log_priors) @ hints
        for page, own in zip(pages, shapes, strict=True)
    )
    links = _fit_links(pages, beliefs, random, seed)
    advance()
    return Layout(labels, styles, log_priors, hints, pairs, wholes, places, links)


def _distorted(formula: Formula, random: np.random.Generator) -> Formula:
    """As a less tidy hand might write it: each symbol and stroke a little off, and the whole slanted and tilted."""
    scale = ink_scale(np.array([stroke.box for stroke in formula.strokes]))
    whole = np.eye(2) + random.normal(0, 1, (2, 2)) * [[0.15, 0.035], [0.15, 0.05]]
    paths = [stroke.xy for stroke in formula.strokes]
    for group in formula.groups:
        points = np.concatenate([paths[position] for position in group])
        centre, size = points.mean(axis=0), np.ptp(points, axis=0).max()
        own = np.eye(2) + random.normal(0, 0.08, (2, 2)) * scale / max(size, scale)
        target = centre + random.normal(0, 0.04 * scale, 2)
        for position in group:
            paths[position] = (paths[position] - centre) @ own + target + random.normal(0, 0.03 * min(size, scale), 2)
    return formula._replace(strokes=[Stroke(path @ whole) for path in paths])


def _page(formula: Formula, stroke_shapes: Array, labels: Sequence[str]) -> _Page:
    region = Region(formula.strokes, coarse_paths(formula.strokes), stroke_shapes)
    members = region.members(formula.groups)
    classes = np.array([labels.index(label) for label in formula.labels])
    return _Page(formula, region, members, classes, region.context(region.group_boxes(members), members))


def _shapes(styles: Styles, drawings: Sequence[Sequence[Drawing]]) -> list[Array]:
    """An array for each formula, worked out in batches across formulas."""
    flat = [drawing for own in drawings for drawing in own]
    shapes = np.concatenate([shapes_of(styles, sample(flat[rows])) for rows in batches(len(flat))])
    return np.split(shapes, np.cumsum([len(own) for own in drawings])[:-1])


def _fit_pairs(pages: Sequence[_Page], random: np.random.Generator, seed: int) -> tuple[Perceptron, list[list[Group]]]:
    """Also, for each page, the wrong groups that the fitted scores would put before the parser."""
    features, targets, near = [], [], []
    for page in pages:
        first, second = page.region.near_pairs()
        near.append((first, second))
        if len(first):
            count = len(page.formula.strokes)
            order = random.permutation(count) if random.random() < SHUFFLED_SHARE else np.arange(count)
            features.append(page.region.pair_features(first, second, order))
            targets.append((page.members[:, first] & page.members[:, second]).any(axis=0))
    pairs = Perceptron.fit(np.concatenate(features), np.concatenate(targets).astype(int), 2, 7, seed, 0.03)
    odds = (pairs.log_odds(own)[:, 0] for own in features)
    return pairs, [
        _wrong_groups(page.formula, first, second, next(odds)) if len(first) else []
        for page, (first, second) in zip(pages, near, strict=True)
    ]


def _wrong_groups(formula: Formula, first: Array, second: Array, odds: Array) -> list[Group]:
    """Parts of symbols, and what merging the likeliest pairs first makes on its way."""
    groups: set[Group] = {(position,) for position in range(len(formula.strokes))}
    merged: dict[int, Group] = {position: (position,) for position in range(len(formula.strokes))}
    likely = np.argsort(-odds)[: np.count_nonzero(odds > -6)]
    for one, other in zip(first[likely].tolist(), second[likely].tolist(), strict=True):
        union = tuple(sorted({*merged[one], *merged[other]}))
        if len(union) <= 6:
            merged |= dict.fromkeys(union, union)
            groups |= {(one, other), union}
    return sorted(groups - set(formula.groups))


def _fit_wholes(
    pages: Sequence[_Page], shapes: Sequence[Array], rivals: Sequence[Sequence[Group]], styles: Styles, seed: int
) -> Perceptron:
    right = [whole_features(own, page.context, page.members) for page, own in zip(pages, shapes, strict=True)]
    rival_shapes = _shapes(styles, [page.formula.drawings(groups) for page, groups in zip(pages, rivals, strict=True)])
    wrong = []
    for page, groups, own in zip(pages, rivals, rival_shapes, strict=True):
        if groups:
            members = page.region.members(groups)
            wrong.append(whole_features(own, page.region.context(page.region.group_boxes(members), members), members))
    targets = np.repeat([1, 0], [sum(map(len, right)), sum(map(len, wrong))])
    return Perceptron.fit(np.concatenate(right + wrong), targets, 2, 8, seed, 0.05)


def _hints(pages: Sequence[_Page], count: int) -> Array:
    """For each class: how often it is each kind of parent and child, and how far it outreaches its row neighbours."""
    roles, reaches, neighbours = np.zeros((count, 2, len(RELATIONS))), np.zeros((count, 2)), np.ones((count, 1))
    for page in pages:
        heights = page.region.group_boxes(page.members)[:, 1::2]
        for parent, child, relation in page.formula.links:
            ends = page.classes[parent], page.classes[child]
            roles[ends, (0, 1), relation] += 1
            if RELATIONS[relation] == "right":
                step = np.clip(heights[child] - heights[parent], -1, 1)
                for end, sign in zip(ends, (-1, 1), strict=True):
                    reaches[end] += sign * step
                    neighbours[end] += 1
    sizes = np.bincount(np.concatenate([page.classes for page in pages]))[:, None]
    return np.hstack([np.sqrt(roles.reshape(count, -1) / sizes), reaches / neighbours]).astype(np.float32)


def _fit_links(pages: Sequence[_Page], hints: Iterable[Array], random: np.random.Generator, seed: int) -> Perceptron:
    features, targets = [], []
    for page, own in zip(pages, hints, strict=True):
        truth = np.zeros((len(page.members), len(page.members)), int)
        for parent, child, relation in page.formula.links:
            truth[parent, child] = 1 + relation
        parents, children = linkable(page.region, page.members)
        places = page.region.group_boxes(page.members)[:, 0].argsort().argsort()
        apart = np.abs(places[children] - places[parents])
        shown = (truth[parents, children] > 0) | (apart <= 5) | (random.random(len(apart)) < EASY_SHARE)
        if shown.any():
            features.append(page.region.link_features(page.members, own, parents[shown], children[shown]))
            targets.append(truth[parents[shown], children[shown]])
    return Perceptron.fit(np.concatenate(features), np.concatenate(targets), 1 + len(RELATIONS), 6, seed, 0.01)
