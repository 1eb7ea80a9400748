"""Labelled circuits as pages of the grammar's terminals. A gate's front is the parent of its other parts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from inkrec.ink import Array, Ink, InkError
from inkrec.training.pages import Page, box_of, complex_paths, labelled_inks, page_of, unusable

LABELS = (
    *("wire", "letters", "frame", "scribble", "bubble", "input_bubble", "line", "curve", "arc", "wedge"),
    *("and_outline", "or_outline", "triangle"),
)
RELATIONS = ("closes", "ends_in", "shielded_by")
WIRE, LETTERS, FRAME, SCRIBBLE, BUBBLE, INPUT_BUBBLE, LINE, CURVE, ARC, WEDGE, AND_OUTLINE, OR_OUTLINE, TRIANGLE = (
    range(13)
)
CLOSES, ENDS_IN, SHIELDED_BY = range(3)

_WHOLE = {"label": LETTERS, "labelbox": FRAME, "other": SCRIBBLE, "notbubble": INPUT_BUBBLE}
_AND, _OR, _NOT = (LINE, ARC, AND_OUTLINE), (CURVE, ARC, OR_OUTLINE), (LINE, WEDGE, TRIANGLE)  # back, front, both
OUTLINES = {(back, front): both for back, front, both in (_AND, _OR, _NOT)}
_GATES = {"and": _AND, "nand": _AND, "or": _OR, "nor": _OR, "xor": _OR, "xnor": _OR, "not": _NOT}
_ROLES = {"backline": "back", "backarc": "back", "bubble": "bubble", "touchup": "extra", "junk": "extra"}


def read_corpus(paths: Iterable[Path]) -> tuple[list[Page], list[Array]]:
    """The pages, and the isolated letters and digits in the data, centred and one unit high."""
    pages, glyphs = [], []
    for path, ink in labelled_inks(paths):
        if "symbols" not in ink.annotations and len(label := str(ink.annotations.get("label", ""))) == 1:
            glyph = complex_paths(ink)
            centre, size = box_of(glyph)
            if label.isalnum() and len(glyph) < 5 and size.real < 2 * size.imag:
                glyphs.append((glyph - centre) / size.imag)
            continue
        try:
            pages.append(_page(ink))
        except (LookupError, TypeError, ValueError):
            raise unusable(path, ink, "logic") from None
    if not pages:
        raise InkError("the data holds no circuit")
    return pages, glyphs


def _page(ink: Ink) -> Page:
    paths = complex_paths(ink)
    roles = {
        stroke: _ROLES.get(part["label"], "front") for part in ink.annotations["parts"] for stroke in part["strokes"]
    }
    terminals: list[tuple[int, Sequence[int]]] = []
    links = []
    for symbol in ink.annotations["symbols"]:
        if symbol["label"] == "wire":
            terminals += [(WIRE, [stroke]) for stroke in symbol["strokes"]]
        elif symbol["label"] in _WHOLE:
            terminals.append((_WHOLE[symbol["label"]], symbol["strokes"]))
        else:
            parts, front = _parts(symbol, roles, paths), len(terminals)
            back_label, front_label, outline = _GATES[symbol["label"]]
            terminals.append((front_label if "back" in parts else outline, parts["front"]))
            for role, relation, label in (
                ("back", CLOSES, back_label),
                ("bubble", ENDS_IN, BUBBLE),
                ("shield", SHIELDED_BY, CURVE),
            ):
                if role in parts:
                    links.append((front, relation, len(terminals)))
                    terminals.append((label, parts[role]))
    return page_of(ink, terminals, links)


def _parts(gate: Mapping[str, Any], roles: Mapping[int, str], paths: Array) -> dict[str, list[int]]:
    """A gate's strokes by role. A touch-up joins the part that it lies on."""
    parts = defaultdict(list)
    for stroke in gate["strokes"]:
        parts[roles.get(stroke, "extra")].append(stroke)
    extras = parts.pop("extra", [])
    if "front" not in parts:
        return {"front": gate["strokes"]}
    if gate["label"] in ("xor", "xnor") and "back" in parts:
        centre = paths[parts["front"]].mean()
        backs = sorted(parts.pop("back"), key=lambda stroke: abs(paths[stroke].mean() - centre))
        parts["shield"] = [backs.pop()]
        if backs:
            parts["back"], extras = backs[:1], extras + backs[1:]
    for stroke in extras:
        min(
            parts.values(), key=lambda part: np.abs(paths[part].reshape(-1, 1) - paths[stroke]).min(axis=0).mean()
        ).append(stroke)
    return dict(parts)
