"""Symbols to learn shapes from, and groups of strokes on pages to learn wholeness from."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inkrec.features.drawings import Clouds, join
from inkrec.formats import load_all
from inkrec.ink import Array, Ink, InkError, Stroke
from inkrec.spotting.context import Context
from inkrec.spotting.groups import groups_of
from inkrec.spotting.trail import Trail, sample_drawing
from inkrec.training.spotting.scatter import Members, scattered

WRITING = {"text", "label", "other"}  # holds symbols that are not labelled one by one
CONNECTIONS = {"wire", "arrow"}  # have no shape of their own
FORMULA_SHARE = 0.15  # of the formulas, whose many small pages would drown the diagrams
SCATTERED_SHARE = 0.15  # of the lone symbols, which are also laid out as pages
PAGE_SYMBOLS = 18
WRONG_PER_WHOLE = 16  # groups kept of a page


class Corpus(NamedTuple):
    clouds: Clouds
    classes: Array
    in_diagram: Array
    contexts: Array
    whole: Array


def read_corpus(paths: Sequence[Path], seed: int) -> Corpus:
    random = np.random.default_rng(seed)
    clouds, labels, in_diagram, pages, lone = [], [], [], [], []
    for path in paths:
        for ink in load_all(path):
            is_formula, is_page = ink.annotations.get("domain") == "math", bool(ink.annotations.get("symbols"))
            if not ink.strokes or (is_formula and (not is_page or random.random() > FORMULA_SHARE)):
                continue
            symbols = _members(ink, path)
            if is_page:
                pages.append(_groups(ink.strokes, symbols, random))
            elif random.random() < SCATTERED_SHARE:
                lone.append(ink.strokes)
            for group, label in symbols.items():
                if label not in WRITING | CONNECTIONS:
                    clouds.append(sample_drawing([ink.strokes[stroke] for stroke in group]))
                    labels.append(label)
                    in_diagram.append(is_page and not is_formula)
    if not pages or not clouds:
        raise InkError("spotting learns from pages whose symbols are labelled, and there are none")
    for rows in random.permutation(len(lone))[: len(lone) // PAGE_SYMBOLS * PAGE_SYMBOLS].reshape(-1, PAGE_SYMBOLS):
        pages.append(_groups(*scattered([lone[row] for row in rows], random), random))
    contexts, whole = map(np.concatenate, zip(*pages, strict=True))
    return Corpus(join(clouds), np.unique(labels, return_inverse=True)[1], np.array(in_diagram), contexts, whole)


def _members(ink: Ink, path: Path) -> Members:
    """A record with no `symbols` is one symbol."""
    notes, positions = ink.annotations, range(len(ink.strokes))
    try:
        return {
            tuple(sorted(positions[row] for row in symbol["strokes"])): str(symbol["label"])
            for symbol in notes.get("symbols") or [{"strokes": positions, "label": notes["label"]}]
            if symbol["strokes"]
        }
    except (KeyError, IndexError, TypeError):
        raise InkError(f"{path}: {ink.id}: needs a label, or symbols that each have a label and strokes") from None


def _groups(strokes: Sequence[Stroke], symbols: Members, random: np.random.Generator) -> tuple[Array, Array]:
    """The context of a page's whole symbols and of some of its other groups, and which is which."""
    trail = Trail(strokes)
    members = np.unique(groups_of(trail, 0).strokes, axis=0)
    judged = [stroke for group, label in symbols.items() if label not in WRITING for stroke in group]
    members = members[np.isin(members, judged).any(axis=1)]
    labels = [symbols.get(tuple(stroke for stroke in group if stroke >= 0)) for group in members.tolist()]
    whole = np.array([label is not None and label not in CONNECTIONS for label in labels], bool)
    kept = (random.random(len(whole)) - whole).argsort()[: (whole.sum() + 1) * WRONG_PER_WHOLE]
    members = np.vstack([members[kept], [0] + [-1] * (members.shape[1] - 1)])  # a spare row, so there is always one
    return Context(trail).features(members, *trail.sample(trail.whole(members)))[:-1], whole[kept]
