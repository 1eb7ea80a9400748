"""Labelled ink, sorted into what the text trainer can use: transcribed writing and single characters."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from inkrec.domains.text.frames import CHARACTERS
from inkrec.domains.text.spelling import tidy
from inkrec.ink import Array, Ink

SET_ASIDE = 20  # one writer in this many is kept for validation
_SPELLINGS = {"\\lt": "<", "\\gt": ">", "\\{": "{", "\\}": "}"}

Glyphs = dict[str, list[list[Array]]]  # each character's drawings


class Writing(NamedTuple):
    strokes: list[Array]
    text: str
    writer: str
    in_diagram: bool = False


@dataclass
class Corpus:
    training: list[Writing] = field(default_factory=list)
    validation: list[Writing] = field(default_factory=list)
    glyphs: dict[str, Glyphs] = field(default_factory=lambda: defaultdict(lambda: defaultdict(list)))  # by writer


def gather(inks: Iterable[Ink]) -> Corpus:
    """Take text records and diagrams' text blocks as writing, and symbols, alone or in formulas, as glyphs."""
    corpus = Corpus()
    for ink in inks:
        writer = str(ink.annotations.get("writer") or ink.id)
        set_aside = is_set_aside(writer)
        for writing in _writings(ink, writer):
            (corpus.validation if set_aside else corpus.training).append(writing)
        if not set_aside:
            for character, strokes in _glyphs(ink):
                corpus.glyphs[writer][character].append(strokes)
    return corpus


def is_set_aside(writer: str) -> bool:
    return zlib.crc32(writer.encode()) % SET_ASIDE == 0


def _writings(ink: Ink, writer: str) -> Iterator[Writing]:
    notes = ink.annotations
    found = [(part.get("text"), part["strokes"], True) for part in notes.get("symbols", ())]
    if notes.get("domain", "text") == "text":
        found = [(notes.get("label"), range(len(ink.strokes)), False)]
    for label, positions, in_diagram in found:
        text = tidy(str(label or ""))
        if text and positions and set(text) <= set(CHARACTERS):
            yield Writing(_points(ink, positions), text, writer, in_diagram)


def _glyphs(ink: Ink) -> Iterator[tuple[str, list[Array]]]:
    notes = ink.annotations
    if notes.get("domain") in ("symbol", "math"):
        whole = {"label": notes.get("label"), "strokes": range(len(ink.strokes))}
        for part in notes.get("symbols", [whole]):
            character = _SPELLINGS.get(part["label"], str(part["label"]))
            if len(character) == 1 and character in CHARACTERS[1:] and part["strokes"]:
                yield character, _points(ink, sorted(part["strokes"]))


def _points(ink: Ink, positions: Iterable[int]) -> list[Array]:
    strokes = [ink.strokes[position].xy for position in positions]
    return [(stroke - strokes[0][0]).astype(np.float32) for stroke in strokes]
