"""Symbols to learn shapes from, and groups of strokes on pages to learn wholeness from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from inkrec.features.drawings import Clouds, join
from inkrec.ink import Array, Ink, InkError
from inkrec.spotting.context import Context
from inkrec.spotting.groups import groups_of
from inkrec.spotting.trail import Trail, sample_drawing

WRITING = {"text", "label", "other"}  # holds symbols that are not labelled one by one
CONNECTIONS = {"wire", "arrow"}  # have no shape of their own
FORMULA_SHARE = 0.15  # of the formulas, whose many small pages would drown the diagrams
WRONG_PER_WHOLE = 16  # groups kept of a page


class Corpus(NamedTuple):
    clouds: Clouds
    classes: Array
    in_diagram: Array
    contexts: Array
    whole: Array


def read_corpus(inks: Iterable[Ink], seed: int) -> Corpus:
    random = np.random.default_rng(seed)
    clouds, labels, in_diagram, pages = [], [], [], []
    for ink in inks:
        is_formula = ink.annotations.get("domain") == "math"
        if not ink.strokes or (is_formula and random.random() > FORMULA_SHARE):
            continue
        marked = ink.annotations.get("symbols") or []
        symbols = {tuple(sorted(symbol["strokes"])): symbol["label"] for symbol in marked if symbol["strokes"]}
        if symbols:
            pages.append(_groups(ink, symbols, random))
        elif ink.annotations.get("domain") == "symbol":
            symbols = {tuple(range(len(ink.strokes))): ink.annotations["label"]}
        for group, label in symbols.items():
            if label not in WRITING | CONNECTIONS:
                clouds.append(sample_drawing([ink.strokes[stroke] for stroke in group]))
                labels.append(label)
                in_diagram.append(bool(marked) and not is_formula)
    if not pages or not clouds:
        raise InkError("spotting learns from pages whose symbols are labelled, and there are none")
    contexts, whole = map(np.concatenate, zip(*pages, strict=True))
    return Corpus(join(clouds), np.unique(labels, return_inverse=True)[1], np.array(in_diagram), contexts, whole)


def _groups(ink: Ink, symbols: dict[tuple[int, ...], str], random: np.random.Generator) -> tuple[Array, Array]:
    """The context of a page's whole symbols and of some of its other groups, and which is which."""
    trail = Trail(ink.strokes)
    members = np.unique(groups_of(trail, 0).strokes, axis=0)
    judged = [stroke for group, label in symbols.items() if label not in WRITING for stroke in group]
    members = members[np.isin(members, judged).any(axis=1)]
    labels = [symbols.get(tuple(stroke for stroke in group if stroke >= 0)) for group in members.tolist()]
    whole = np.array([label is not None and label not in CONNECTIONS for label in labels], bool)
    kept = (random.random(len(whole)) - whole).argsort()[: (whole.sum() + 1) * WRONG_PER_WHOLE]
    members = np.vstack([members[kept], [0] + [-1] * (members.shape[1] - 1)])  # a spare row, so there is always one
    return Context(trail).features(members, *trail.sample(trail.whole(members)))[:-1], whole[kept]
