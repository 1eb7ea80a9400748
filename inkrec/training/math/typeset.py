"""Setting a layout tree in real glyphs, with one writer's style and real writing's sizes and spacing."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate, pairwise
from random import Random

import numpy as np

from inkrec.domains.math.latex import ACCENTS, FUNCTIONS, MATRIX, Atom, Row
from inkrec.training.math.corpus import Corpus
from inkrec.training.math.marks import Formula, Glyph, Mark, extent, move
from inkrec.training.math.metrics import Metrics, gap_kind
from inkrec.training.math.vocabulary import BRACKETS, FLAT, INTEGRALS, SUMS, WORDS

_AXIS = -0.42  # the height of a minus sign
_LIMITED = (*SUMS, r"\lim", r"\max", r"\min", r"\sup", r"\inf", r"\limsup", r"\liminf")
_CLOSING = frozenset(BRACKETS.values())

Hand = dict[str, list[Glyph]]


@dataclass
class Block:
    """Marks set on a baseline at zero, and the two that link them to what comes before and after."""

    marks: Formula
    head: Mark
    tail: Mark


@dataclass
class Graft(Atom):
    """An atom that is already ink."""

    block: Block | None = None


class Foundry:
    """The glyphs of all writers, and the metrics."""

    def __init__(self, corpus: Corpus) -> None:
        self.metrics = Metrics(corpus.formulas)
        self.hands = [hand for writer, hand in corpus.hands.items() if writer and len(hand) >= 10]
        self.hands_with: dict[str, list[Hand]] = defaultdict(list)
        for writer, hand in corpus.hands.items():
            for label, glyphs in hand.items():
                # Drawings of unknown writers each count as a hand; a known writer counts a few times at most.
                self.hands_with[label] += [hand] * min(len(glyphs), 3) if writer else [{label: [g]} for g in glyphs]


class Typesetter:
    """Sets formulas in one style."""

    def __init__(self, foundry: Foundry, random: Random, hand: Hand | None = None) -> None:
        self._foundry, self._random = foundry, random
        self._hand = hand or random.choice(foundry.hands or [{}])
        self._glyphs: Hand = {}
        self._spread = random.uniform(0.35, 0.9)
        self._spacing = random.lognormvariate(0, 0.35)
        self._sizes: dict[str, tuple[float, float, float]] = {}

    def glyph(self, label: str) -> Glyph:
        if label not in self._glyphs:
            self._glyphs[label] = self._hand.get(label) or self._random.choice(self._foundry.hands_with[label])[label]
        return self._random.choice(self._glyphs[label])

    def row(self, row: Row, spacing: float = 1.0) -> Block:
        blocks: list[Block] = []
        opened: list[int] = []
        for position, atom in enumerate(row):
            if atom.name == MATRIX:
                blocks.append(self._matrix(atom))
                self._stretch(blocks[-2].tail, blocks[-1:], always=True)
                continue
            block = self._nucleus(atom)
            if position and row[position - 1].name == MATRIX and atom.name in _CLOSING:
                self._stretch(block.head, blocks[-1:], always=True)
            elif opened and BRACKETS[row[opened[-1]].name] == atom.name:
                start = opened.pop()
                for bracket in (blocks[start].head, block.head):
                    self._stretch(bracket, blocks[start + 1 :], always=False)
            elif atom.name in BRACKETS and [following.name for following in row[position + 1 : position + 2]] != [
                MATRIX
            ]:
                opened.append(position)
            blocks.append(self._with_scripts(block, atom))
        for (before, left), (after, right) in pairwise(zip(row, blocks, strict=True)):
            (gap,) = self._draw(gap_kind(before.name, after.name))
            move(right.marks, extent(left.marks)[2] + gap * self._spacing * spacing - extent(right.marks)[0], 0)
            right.head.hang(
                left.tail, "inside" if after.name == MATRIX else "close" if before.name == MATRIX else "right"
            )
        return Block([mark for block in blocks for mark in block.marks], blocks[0].head, blocks[-1].tail)

    def _draw(self, key: str) -> list[float]:
        return self._foundry.metrics.draw(key, self._random, self._spread)

    def _nucleus(self, atom: Atom) -> Block:
        if isinstance(atom, Graft) and atom.block:
            return atom.block
        if atom.name == r"\frac":
            return self._fraction(atom)
        if atom.name == r"\sqrt":
            return self._root(atom)
        if atom.name in ACCENTS:
            return self._accent(atom)
        if atom.name in (r"\iint", r"\iiint"):
            return self.row([Atom(r"\int") for _ in range(atom.name.count("i"))], spacing=0.1)
        if atom.name in FUNCTIONS:
            return self._function(atom.name)
        return self._symbol(atom.name)

    def _symbol(self, label: str) -> Block:
        glyph, random = self.glyph(label), self._random
        if label not in self._sizes or random.random() < 0.5:
            self._sizes[label] = self._foundry.metrics.draw_symbol(label, random, self._spread)
        middle, width, height = self._sizes[label]
        if label in FLAT:
            height = min(width / glyph.aspect, 0.25 * width if label == "-" else 1.3 * width)
        else:
            width = min(height * glyph.aspect, (4 if label in WORDS else 1.9) * height)
        mark = Mark(label, glyph, (0, middle - height / 2, width, middle + height / 2))
        return Block([mark], mark, mark)

    def _function(self, name: str) -> Block:
        word = next((word for word in WORDS if word[1:] in name), None)
        if name != word:
            letters = name[1:].replace(word[1:], "#") if word else name[1:]
            return self.row([Atom(word if word and letter == "#" else letter) for letter in letters], spacing=0.5)
        if self._foundry.hands_with[name] and self._random.random() < 0.6:
            return self._symbol(name)
        marks = self.row([Atom(letter) for letter in name[1:]], spacing=0.45).marks
        strokes: list[np.ndarray] = []
        joined_up = self._random.random() < 0.35
        for mark in marks:
            first, *rest = mark.glyph.strokes(mark.box)
            strokes += [np.concatenate([strokes.pop(), first]) if joined_up and strokes else first, *rest]
            joined_up &= not rest
        whole = Mark(name, Glyph.of(strokes), extent(marks))
        return Block([whole], whole, whole)

    def _stretch(self, bracket: Mark, contents: list[Block], always: bool) -> None:
        if not contents:
            return
        _, top, _, bottom = extent(mark for block in contents for mark in block.marks)
        if always or bottom - top > 1.5 * bracket.height:
            over, under = (self._random.uniform(-0.15, 0.3) for _ in range(2))
            width = bracket.width * ((bottom - top) / bracket.height) ** 0.5
            bracket.box = bracket.box[0], top - over, bracket.box[0] + width, bottom + under

    def _with_scripts(self, block: Block, atom: Atom) -> Block:
        if not (atom.sub or atom.sup):
            return block
        left, top, right, bottom = extent(block.marks)
        stacked = self._random.random() < (0.8 if atom.name in _LIMITED else 0.35 if atom.name in INTEGRALS else 0)
        scripts: list[Block] = []
        for relation, row in (("sub", atom.sub), ("sup", atom.sup)):
            if not row:
                continue
            script = self.row(row, spacing=0.7)
            if stacked:
                self._stack(
                    script, "limit", (left + right) / 2, bottom if relation == "sub" else top, relation == "sub"
                )
            else:
                scale, gap, drop = self._draw(relation)
                large = block.tail.height > 1.6
                level = top + 0.25 * large if relation == "sup" else bottom if large else min(bottom, 0.15)
                move(script.marks, right + gap - scale * extent(script.marks)[0], level + drop, scale)
                _, script_top, _, script_bottom = extent(script.marks)
                if relation == "sup":  # a tall script grows away from the line, and from the other script
                    floor = min([-0.25, *(extent(other.marks)[1] - 0.08 for other in scripts)])
                    move(script.marks, 0, min(0, floor - script_bottom))
                else:
                    move(script.marks, 0, max(0, -0.55 - script_top))
            if stacked and atom.name not in INTEGRALS:
                script.head.hang(block.head, "below" if relation == "sub" else "above")
            else:
                script.head.hang(block.tail, relation)
            scripts.append(script)
        if self._random.random() < 0.25:
            scripts.reverse()
        return Block(block.marks + [mark for script in scripts for mark in script.marks], block.head, block.tail)

    def _stack(self, block: Block, kind: str, centre: float, level: float, under: bool) -> None:
        scale, off_centre, clearance = self._draw(kind)
        left, top, right, bottom = extent(block.marks)
        down = level + clearance - scale * top if under else level - clearance - scale * bottom
        move(block.marks, centre + off_centre - scale * (left + right) / 2, down, scale)

    def _fraction(self, atom: Atom) -> Block:
        random = self._random
        over, under = map(self.row, atom.arguments)
        glyph, thickness = self.glyph("-"), random.uniform(0.02, 0.09)
        self._stack(over, "fraction", 0, _AXIS - thickness, under=False)
        self._stack(under, "fraction", 0, _AXIS + thickness, under=True)
        left, _, right, _ = extent(over.marks + under.marks)
        left, right = left - random.uniform(-0.05, 0.45), right + random.uniform(-0.05, 0.45)
        bar = Mark("-", glyph, (left, _AXIS - thickness, max(right, left + 0.5), _AXIS + thickness))
        over.head.hang(bar, "above")
        under.head.hang(bar, "below")
        order = [*over.marks, bar, *under.marks] if random.random() < 0.8 else [bar, *over.marks, *under.marks]
        return Block(order, bar, bar)

    def _root(self, atom: Atom) -> Block:
        random, radicals = self._random, self._foundry.metrics.radicals
        radicand = self.row(atom.arguments[0])
        left, top, right, bottom = extent(radicand.marks)
        width, height = max(right - left, 0.3), max(bottom - top, 0.5)
        alike = bisect(radicals, width / height, key=lambda radical: radical.aspect)
        _, glyph, (x0, y0, x1, y1) = random.choice(radicals[max(0, alike - 25) : alike + 25])
        sign = Mark(r"\sqrt", glyph, (left + x0 * width, top + y0 * height, left + x1 * width, top + y1 * height))
        radicand.head.hang(sign, "inside")
        marks = [sign, *radicand.marks] if random.random() < 0.85 else [*radicand.marks, sign]
        if atom.index:
            index, scale = self.row(atom.index, spacing=0.6), random.uniform(0.4, 0.7)
            end = sign.box[0] + random.uniform(0.2, 0.55) * (left - sign.box[0])
            move(
                index.marks,
                end - scale * extent(index.marks)[2],
                sign.box[1] + random.uniform(0.1, 0.4) * sign.height,
                scale,
            )
            index.head.hang(sign, "above")
            marks = index.marks + marks if random.random() < 0.5 else marks + index.marks
        return Block(marks, sign, sign)

    def _accent(self, atom: Atom) -> Block:
        random, base = self._random, self.row(atom.arguments[0])
        left, top, right, bottom = extent(base.marks)
        width, dot = max(0.45, (right - left) * random.uniform(0.7, 1.25)), random.uniform(0.01, 0.14)
        if atom.name == r"\ddot":
            glyph = Glyph.of(path for x in (0, 0.4) for path in self.glyph(r"\dot").strokes((x, 0, x + dot, dot)))
            width, height = 0.4 + dot, dot
        else:
            glyph = self.glyph(atom.name)
            tallest = 0.12 if atom.name.endswith("line") else random.uniform(0.2, 0.45)
            width, height = (dot, dot) if atom.name == r"\dot" else (width, min(width / glyph.aspect, tallest))
        start, clearance = (left + right - width) / 2 + random.gauss(0.04, 0.1), random.uniform(0.08, 0.42)
        level = bottom + clearance if atom.name == r"\underline" else top - clearance - height
        accent = Mark(atom.name, glyph, (start, level, start + width, level + height))
        base.head.hang(accent, "above" if atom.name == r"\underline" else "below")
        return Block([*base.marks, accent] if random.random() < 0.85 else [accent, *base.marks], accent, accent)

    def _matrix(self, atom: Atom) -> Block:
        random = self._random
        lines = [[self.row(cell, spacing=0.7) for cell in line] for line in atom.cells]
        widths: dict[int, float] = defaultdict(float)
        for line in lines:
            for column, cell in enumerate(line):
                move(cell.marks, -extent(cell.marks)[0], 0)
                widths[column] = max(widths[column], extent(cell.marks)[2])
        column_gap, line_gap, centring = (
            random.uniform(0.7, 1.9),
            random.uniform(0.25, 1.0),
            random.choice((0, 0.5, 0.5)),
        )
        starts = [0, *accumulate(width + column_gap for width in widths.values())]
        level = 0.0
        for line in lines:
            _, top, _, bottom = extent(mark for cell in line for mark in cell.marks)
            for column, cell in enumerate(line):
                slack = centring * (widths[column] - extent(cell.marks)[2])
                move(cell.marks, starts[column] + slack + random.gauss(0, 0.12), level - top + random.gauss(0, 0.08))
            level += bottom - top + line_gap
            for before, after in pairwise(line):
                after.head.hang(before.tail, "column")
        for upper, lower in pairwise(lines):
            lower[0].head.hang(upper[0].head, "row")
        marks = [mark for line in lines for cell in line for mark in cell.marks]
        move(marks, 0, _AXIS - (level - line_gap) / 2)
        return Block(marks, lines[0][0].head, lines[-1][-1].tail)
