"""What the math network trains on: real formulas varied, typeset ones, and mixtures of both."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from random import Random
from string import digits

from inkrec.domains.math import latex
from inkrec.domains.math.latex import Atom, Row
from inkrec.training.math import vocabulary
from inkrec.training.math.corpus import Corpus
from inkrec.training.math.marks import Formula, Mark, copied, extent, move, rows, with_dependents
from inkrec.training.math.metrics import frame_of
from inkrec.training.math.school import matrix_formula, school_formula
from inkrec.training.math.typeset import Block, Foundry, Graft, Typesetter
from inkrec.training.math.vocabulary import FLAT, LABELS, LIKE, STRAY

_INTERCHANGEABLE = (
    vocabulary.LETTERS,
    vocabulary.OPERATORS,
    vocabulary.COMPARISONS,
    vocabulary.SUMS,
    vocabulary.INTEGRALS,
)
_KIN = {label: kind for kind in _INTERCHANGEABLE for label in kind}
_GRAFTS = (
    r"\frac{#}{#}",
    r"\frac{#}{#}=#",
    r"\sqrt{#}",
    "e^{#}",
    "x^{#}#",
    "a_{#}#",
    "2^{x^{#}}#",
    "a^{2^{2^{#}}}",
    r"e^{-\frac{#}{#}}",
    r"(#)^{\frac{1}{#}}#",
    "#=#",
    "(#)^{#}",
    r"\sqrt[#]{#}",
    r"\overline{#}",
)
_MOST_SYMBOLS = 26  # of a typeset formula; people seldom write longer ones by hand


class Composer:
    def __init__(self, corpus: Corpus) -> None:
        self._real, self._foundry = corpus.formulas, Foundry(corpus)
        self._drawn = {label for label, hands in self._foundry.hands_with.items() if hands}
        # Real formulas alone may be too few to typeset from.
        self._can_typeset = bool(corpus.language) and self._drawn >= set(LABELS) - {r"\ddot", r"\ln", r"\sqrt"}
        self._language = corpus.language
        counts = Counter(atom.name for formula in corpus.language for atom in latex.walk(formula))
        self._language_odds = list(accumulate(map(_rarity, corpus.language, [counts] * len(corpus.language))))
        counts.update(mark.label for formula in corpus.formulas for mark in formula)
        self._stand_ins = {label: _stand_ins(label, self._drawn, counts) for label in (*vocabulary.LETTERS, *digits)}

    def formula(self, random: Random) -> Formula:
        setter = Typesetter(self._foundry, random)
        formula = self._one(random, setter)
        if random.random() < 0.05:
            for _ in range(random.choice((1, 1, 2))):
                formula = _on_one_page(formula, self._one(random, setter), random)
        if random.random() < 0.03 and STRAY in self._drawn and len(formula) > 1:
            _add_stray(formula, setter, random)
        return formula

    def prose(self, random: Random) -> Iterator[Formula]:
        """Formulas as people write them, for the language model: each distinct one once, nothing replaced."""
        yield from {tuple((mark.label, mark.relation) for mark in formula): formula for formula in self._real}.values()
        if self._can_typeset:
            setter = Typesetter(self._foundry, random)
            school = [self._school(random, setter) for _ in range(len(self._language) // 5)]
            for row in {latex.render(row): row for row in self._language + school}.values():
                yield setter.row(row).marks

    def _one(self, random: Random, setter: Typesetter) -> Formula:
        if not self._can_typeset or random.random() < 0.42:
            return self._varied(random, setter)
        source = random.choices(
            (self._from_language, self._school, self._matrix, self._rare, self._graft), (48, 20, 7, 17, 8)
        )[0]
        return setter.row(source(random, setter)).marks

    def _varied(self, random: Random, setter: Typesetter) -> Formula:
        """A real formula or a part of one, some of its symbols redrawn or replaced by ones of like height."""
        formula = random.choice(self._real)
        formula = copied(_excerpt(formula, random)[0] if random.random() < 0.2 else formula)
        redrawn, replaced = random.choice((0, 0, 0.3, 1)), random.choice((0, 0.3, 0.7))
        fates: dict[str, tuple[str, bool]] = {}  # by label: its new label, and whether it is redrawn
        parents = {mark.parent for mark in formula if mark.relation not in ("right", "sub", "sup")}
        for mark in formula:
            if mark.label not in fates or mark.label in digits:
                labels, odds = self._stand_ins.get(mark.label, ((), ()))
                # An exponent keeps its digit: a 1 is rare there, and looks like a prime.
                share = 1 if mark.label not in digits else 0 if mark.relation == "sup" else 0.6
                replace_it = labels and random.random() < replaced * share
                label = random.choices(labels, cum_weights=odds)[0] if replace_it else mark.label
                fates[mark.label] = label, label != mark.label or random.random() < redrawn
            label, redraw = fates[mark.label]
            if redraw and mark not in parents:
                _redraw(mark, label, setter)
        return formula

    def _from_language(self, random: Random, _: Typesetter) -> Row:
        row = random.choices(self._language, cum_weights=self._language_odds)[0]
        while len(row) > 1 and sum(1 for _ in latex.walk(row)) > _MOST_SYMBOLS:
            cuts = [position for position, atom in enumerate(row[1:-1], 1) if atom.name in ("=", "+", "-", ",")]
            if not cuts:
                break
            cut = random.choice(cuts)
            row = row[:cut] if random.random() < 0.6 else row[cut + 1 :]
        if len(row) > 2 and random.random() < 0.08:  # as it is while being written
            row = row[: random.randrange(1, len(row))]
        return row

    def _school(self, random: Random, _: Typesetter) -> Row:
        return latex.parse(school_formula(random))

    def _matrix(self, random: Random, _: Typesetter) -> Row:
        return latex.parse(matrix_formula(random))

    def _rare(self, random: Random, setter: Typesetter) -> Row:
        """Symbols drawn evenly, so that each is learnt however seldom it is printed."""
        if random.random() < 0.3:
            label = random.choice([label for label in LABELS if label not in (STRAY, r"\sqrt", *latex.ACCENTS)])
            return [Atom(random.choice((label, label, random.choice(digits + "abcnxyz+-=."))))]
        swaps: dict[str, str] = {}

        def swapped(row: Row) -> Row:
            atoms = []
            for atom in row:
                if atom.name in _KIN and atom.name not in swaps:
                    swaps[atom.name] = random.choice(_KIN[atom.name]) if random.random() < 0.55 else atom.name
                arguments = [swapped(argument) for argument in atom.arguments]
                name = swaps.get(atom.name, atom.name)
                if name in vocabulary.LETTERS and random.random() < 0.06:
                    name, arguments = random.choice(latex.ACCENTS), [[Atom(name)]]
                atoms.append(
                    replace(atom, name=name, arguments=arguments, sub=swapped(atom.sub), sup=swapped(atom.sup))
                )
            return atoms

        before = [Atom(random.choice((*vocabulary.PREFIXES, *sorted(latex.FUNCTIONS))))] * (random.random() < 0.3)
        after = [Atom(random.choice((r"\%", "?", "!", r"\&", r"\square")))] * (random.random() < 0.08)
        middle = swapped(self._from_language(random, setter))
        if random.random() < 0.12:
            opening = random.choice(list(vocabulary.BRACKETS))
            middle = [Atom(opening), *middle, Atom(vocabulary.BRACKETS[opening])]
        return before + middle + after

    def _graft(self, random: Random, _: Typesetter) -> Row:
        """Real rows set into a fraction, script or root."""

        def filled(row: Row) -> Row:
            for position, atom in enumerate(row):
                row[position] = Graft("", block=self._real_block(random)) if atom.name == "#" else atom
                for inner in (*atom.arguments, atom.index, atom.sub, atom.sup):
                    filled(inner)
            return row

        return filled(latex.parse(random.choice(_GRAFTS)))

    def _real_block(self, random: Random) -> Block:
        while True:
            marks, span = _excerpt(random.choice(self._real), random)
            frame = frame_of(span)
            if frame and len(marks) <= 8 and all(mark.relation != "close" for mark in marks):
                copies = copied(marks)
                move(copies, 0, -frame.baseline / frame.unit, 1 / frame.unit)
                return Block(copies, copies[marks.index(span[0])], copies[marks.index(span[-1])])


def _rarity(formula: Row, counts: Counter[str]) -> float:
    return min(6.0, max(1.0, (1500 / min(counts[atom.name] for atom in latex.walk(formula))) ** 0.5))


def _stand_ins(label: str, drawn: set[str], counts: Counter[str]) -> tuple[list[str], list[float]]:
    """Labels that could take this one's box, and their cumulative odds."""
    kin = digits if label in digits else [other for other in vocabulary.LETTERS if LIKE[other] == LIKE[label]]
    labels = [other for other in kin if other in drawn and {label, other}.isdisjoint("zi")]
    return labels, list(accumulate((counts[other] + 1) ** 0.7 for other in labels))


def _excerpt(formula: Formula, random: Random) -> tuple[Formula, list[Mark]]:
    """A span of one row with all that hangs on it, and the span alone."""
    all_rows = rows(formula)
    row = random.choices(all_rows, [len(row) for row in all_rows])[0]
    start = random.choice((0, random.randrange(len(row))))
    span = row[start : random.randint(start + 1, len(row))]
    if span[0].relation in ("inside", "column", "row", "close") and span[0].parent and span[0].parent.label != r"\sqrt":
        return formula, next(row for row in all_rows if row[0].parent is None)  # a matrix is not cut
    return with_dependents(formula, span), span


def _redraw(mark: Mark, label: str, setter: Typesetter) -> None:
    glyph = setter.glyph(label)
    centre, middle, width, height = (mark.box[0] + mark.box[2]) / 2, mark.middle, mark.width, mark.height
    if label in FLAT:
        height = min(width / glyph.aspect, 1.5 * height + 0.1)
    else:
        width = min(height * glyph.aspect, 1.15 * width + 0.25)
    mark.label, mark.glyph, mark.delays = label, glyph, ()
    mark.box = centre - width / 2, middle - height / 2, centre + width / 2, middle + height / 2


def _on_one_page(first: Formula, second: Formula, random: Random) -> Formula:
    left, top, right, bottom = extent(first)
    start, second_top, _, second_bottom = extent(second)
    if random.random() < 0.8:
        indent = random.choice((0, 0, random.uniform(-1, right - left))) + random.gauss(0, 0.4)
        move(second, left + indent - start, bottom + random.uniform(0.15, 1.6) - second_top)
    else:
        move(second, right + random.uniform(3.5, 7) - start, (top + bottom - second_top - second_bottom) / 2)
    return first + second


def _add_stray(formula: Formula, setter: Typesetter, random: Random) -> None:
    """A tap where no dot would mean anything."""
    left, top, right, bottom = extent(formula)
    x, y, size = random.uniform(left - 2, right + 2), random.uniform(top - 2, bottom + 2), random.choice((0, 0, 0.06))
    if all(max(m.box[0] - x - 0.9, x - m.box[2] - 0.9, m.box[1] - y, y - m.box[3]) > 0.65 for m in formula):
        formula.insert(random.randint(0, len(formula)), Mark(STRAY, setter.glyph(STRAY), (x, y, x + size, y + size)))
