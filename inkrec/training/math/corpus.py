"""The training data for math, sorted by what it holds: formulas in ink, isolated glyphs, and formulas as text."""

import gzip
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from inkrec.domains.math import latex
from inkrec.features.resample import ink_scale
from inkrec.formats import load_all
from inkrec.ink import Ink, InkError, enclosing
from inkrec.training.math.marks import Formula, Glyph, Mark, move, rows
from inkrec.training.math.metrics import frame_around
from inkrec.training.math.vocabulary import BORROWED, BRACKETS, INTEGRALS, LABELS

_MOST_STROKES = 7  # in an isolated drawing; more are nearly always shading or doodles
_KNOWN = frozenset(LABELS)
_SETTABLE = _KNOWN | latex.FUNCTIONS | {r"\frac", r"\iint", r"\iiint", latex.MATRIX}
_RAISED = {".": r"\cdot", r"\ldots": r"\cdots"}  # the sets do not tell these apart, but their height does
_BOOK_MACROS = ((r"\\amp(?![a-zA-Z])", ""), (r"\\([a-z])(vec|hat)(?![a-zA-Z])", r"\\\2{\1}"))


@dataclass
class Corpus:
    formulas: list[Formula] = field(default_factory=list)
    hands: dict[str, dict[str, list[Glyph]]] = field(default_factory=lambda: defaultdict(lambda: defaultdict(list)))
    language: list[latex.Row] = field(default_factory=list)

    def add_glyph(self, writer: str, label: str, glyph: Glyph) -> None:
        for served in _labels_served_by(label):
            self.hands[writer][served].append(glyph)


def is_trained_on(writer: str) -> bool:
    """One in twelve writers of isolated symbols is kept out of training, to validate on."""
    return not writer or zlib.crc32(writer.encode()) % 12 > 0


def read_corpus(paths: Iterable[Path], takes_writer: Callable[[str], bool] = is_trained_on) -> Corpus:
    """`takes_writer` chooses among the writers of isolated symbols."""
    corpus = Corpus()
    for path in paths:
        if ".txt" in path.suffixes:
            corpus.language += read_language(path)
            continue
        for ink in load_all(path):
            writer = ink.annotations.get("writer", "")
            if ink.annotations.get("symbols"):
                formula = _formula(ink, path)
                corpus.formulas += [formula] if formula else []
                for mark in formula:
                    corpus.add_glyph(writer, mark.label, mark.glyph)
            elif 0 < len(ink.strokes) <= _MOST_STROKES and takes_writer(writer):
                label = ink.annotations.get("label", "")
                if _labels_served_by(label):
                    corpus.add_glyph(writer, label, Glyph.of(stroke.xy for stroke in ink.strokes))
    if not corpus.formulas:
        raise InkError("the data holds no formula whose symbols are labelled with their strokes and relations")
    return corpus


def read_language(path: Path) -> list[latex.Row]:
    """The formulas, one a line, that the vocabulary can write."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
        text = file.read()
    for macro, meaning in _BOOK_MACROS:
        text = re.sub(macro, meaning, text)
    text = re.sub(r"\\operatorname\s*\*?\s*\{([a-z ]+)\}", _as_function, text)
    prose = re.compile(r"\\(text|mbox|mathrm)\w*\s*\{[^}]{9}")
    formulas = [latex.parse(line.rstrip(" .,")) for line in text.splitlines() if not prose.search(line)]
    for formula in formulas:
        if formula and formula[-1].name in (".", ","):  # the sentence's, not the formula's
            formula.pop()
    return [formula for formula in formulas if formula and _is_settable(formula)]


def _as_function(match: re.Match[str]) -> str:
    command = "\\" + match[1].replace(" ", "")
    return f"{command} " if command in latex.FUNCTIONS else match[1]


def _is_settable(row: latex.Row) -> bool:
    for position, atom in enumerate(row):
        cells = [cell for line in atom.cells for cell in line]
        if atom.name not in _SETTABLE or not all(atom.arguments) or not all(cells):
            return False
        if atom.name == latex.MATRIX and not (cells and position and row[position - 1].name in BRACKETS):
            return False
        if not all(map(_is_settable, (*atom.arguments, *cells, atom.index, atom.sub, atom.sup))):
            return False
    return True


@cache
def _labels_served_by(label: str) -> tuple[str, ...]:
    upright = re.sub(r"^\\up(?=[a-z]+(?<!arrow)(?<!silon)$|[eu]psilon|varepsilon)", r"\\", label)
    upright = re.sub(
        r"^\\Up([a-z])(?=[a-z]+(?<!rrow)(?<!ilon)$|psilon)", lambda match: "\\" + match[1].upper(), upright
    )
    usual = latex.render(latex.parse(upright))
    own = [usual] if usual in _KNOWN and label != "'" else []
    return (*own, *(borrower for borrower, lenders in BORROWED.items() if label in lenders.split()))


def _formula(ink: Ink, path: Path) -> Formula:
    """The ink as marks in units of its scale, or nothing if its annotation is incomplete."""
    symbols: list[dict[str, Any]] = ink.annotations["symbols"]
    if any("parent" not in symbol for symbol in symbols):
        return []
    order = sorted((min(symbol["strokes"]), number) for number, symbol in enumerate(symbols) if symbol["strokes"])
    firsts = [first for first, _ in order]
    marks = {}
    for place, (_, number) in enumerate(order):
        label, positions = latex.render(latex.parse(symbols[number]["label"])), sorted(symbols[number]["strokes"])
        label = label.removesuffix("{}")
        if label not in _KNOWN:
            raise InkError(f"{path}: {ink.id}: the math network has no symbol {label}")
        strokes = [ink.strokes[position] for position in positions]
        delays = tuple((np.searchsorted(firsts, positions, side="right") - 1 - place).tolist())
        glyph = Glyph.of(stroke.xy for stroke in strokes)
        marks[number] = Mark(label, glyph, enclosing(stroke.box for stroke in strokes), delays=delays)
    for number, mark in marks.items():
        if (parent := marks.get(symbols[number]["parent"])) is not None:
            relation = symbols[number]["relation"]
            # An integral's limits are labelled either way at will.
            mark.hang(
                parent,
                {"above": "sup", "below": "sub"}.get(relation, relation) if parent.label in INTEGRALS else relation,
            )
    if not all(_link_matrix(symbols, number, marks) for number in range(len(symbols)) if number not in marks):
        return []
    formula = list(marks.values())
    move(formula, 0, 0, 1 / ink_scale(np.array([stroke.box for stroke in ink.strokes])))
    for row in rows(formula):
        for position, mark in enumerate(row):
            frame = frame_around(row, position, least_anchors=1) if mark.label in _RAISED else None
            if frame and frame.baseline - mark.middle > 0.27 * frame.unit:
                mark.label = _RAISED[mark.label]
    return formula


def _link_matrix(symbols: list[dict[str, Any]], matrix: int, marks: dict[int, Mark]) -> bool:
    """Turn a strokeless matrix symbol into links from bracket to cell to cell to bracket. False if it has none."""
    children = [(symbol, marks.get(number)) for number, symbol in enumerate(symbols) if symbol["parent"] == matrix]
    cells = sorted(((s["row"], s["column"], mark) for s, mark in children if mark and "row" in s), key=lambda c: c[:2])
    opening = marks.get(symbols[matrix]["parent"])
    if opening is None or opening.label not in BRACKETS or not cells:
        return False
    ends = {row[0]: row[-1] for row in rows(list(marks.values()))}
    line_start = cells[0][2]
    line_start.hang(opening, "inside")
    for (line_before, _, before), (line, _, cell) in zip(cells, cells[1:], strict=False):
        if line == line_before:
            cell.hang(ends[before], "column")
        else:
            cell.hang(line_start, "row")
            line_start = cell
    for symbol, closing in children:
        if closing and symbol["relation"] == "right":
            closing.hang(ends[cells[-1][2]], "close")
    return True
