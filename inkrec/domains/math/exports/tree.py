"""The layout tree with what every export needs on top: whole numbers, paired brackets, binomials and text."""

import re
from dataclasses import dataclass, replace

from inkrec.domains.math import latex
from inkrec.domains.math.exports.labels import TEXT, unescaped
from inkrec.domains.math.exports.symbols import BRACKETS, PRIME, character, expects_operand, is_number
from inkrec.domains.math.latex import MATRIX, Atom, Row

BINOMIAL = r"\binom"

# `latex.parse` reads text as letters and a binomial as a column, so both pass through it as private-use characters.
_BEFORE_BINOMIAL = "\U000f0000"


@dataclass
class Text(Atom):
    """Words, which mean nothing to any export."""

    words: str = ""


@dataclass
class Fenced(Atom):
    """Brackets around `arguments[0]`, with the scripts of the closing one. A grid's may stay open, as cases do."""

    opening: str = ""
    closing: str = ""

    @property
    def grid(self) -> list[list[Row]] | None:
        (inner,) = self.arguments
        return inner[0].cells if len(inner) == 1 and inner[0].name == MATRIX and not has_scripts(inner[0]) else None


def read(formula: str) -> Row:
    texts: dict[str, str] = {}

    def set_aside(text: re.Match[str]) -> str:
        stand_in = chr(ord(_BEFORE_BINOMIAL) + 1 + len(texts))
        texts[stand_in] = unescaped(text[1])
        return stand_in

    formula = re.sub(r"(?=\\[dt]?binom\b)", _BEFORE_BINOMIAL, TEXT.sub(set_aside, formula))
    formula = re.sub(r"\\mathfrak\{\w\}", lambda letter: character(letter[0]) or letter[0], formula)
    return _structured(latex.parse(formula), texts)


def has_scripts(atom: Atom) -> bool:
    return bool(atom.sub or atom.sup)


def split_primes(sup: Row) -> tuple[int, Row]:
    """How many primes a superscript starts with, and the rest of it."""
    count = next((i for i, atom in enumerate(sup) if atom != Atom(PRIME)), len(sup))
    return count, sup[count:]


def is_mixed_number(pair: Row) -> bool:
    """A whole number and a proper fraction of whole numbers."""
    if len(pair) != 2 or pair[1].name != r"\frac" or has_scripts(pair[1]):
        return False
    parts = [pair[:1], *pair[1].arguments]
    if not all(len(part) == 1 and part[0].name.isdecimal() and not has_scripts(part[0]) for part in parts):
        return False
    return float(parts[1][0].name) < float(parts[2][0].name)


def awaits_operand(row: Row) -> bool:
    """Whether a sign after this row is a prefix, and a bar an opening one."""
    return not row or expects_operand(row[-1].name)


def _structured(row: Row, texts: dict[str, str]) -> Row:
    def inner(part: Row) -> Row:
        return _structured(part, texts)

    atoms: Row = []
    for atom in row:
        sub, sup = inner(atom.sub), inner(atom.sup)
        if atom.name in texts:
            atoms.append(Text("text", sub=sub, sup=sup, words=texts[atom.name]))
        elif [last.name for last in atoms[-3:]] == [_BEFORE_BINOMIAL, "(", MATRIX]:
            atoms[-3:] = [Atom(BINOMIAL, [line[0] for line in atoms[-1].cells], sub=sub, sup=sup)]
        else:
            cells = [list(map(inner, line)) for line in atom.cells]
            atoms.append(Atom(atom.name, list(map(inner, atom.arguments)), inner(atom.index), cells, sub, sup))
    return _paired(_with_numbers(atoms))


def _with_numbers(row: Row) -> Row:
    joined: Row = []
    for atom in row:
        while (
            is_number(atom.name) and joined and not has_scripts(joined[-1]) and is_number(joined[-1].name + atom.name)
        ):
            atom = replace(atom, name=joined.pop().name + atom.name)
        joined.append(atom)
    return joined


def _paired(row: Row) -> Row:
    """Pair brackets with a stack. Those without a partner stay as they are."""
    done: Row = []
    opened: list[int] = []  # positions in `done`
    for position, atom in enumerate(row):
        while opened and done[opened[-1]].name == "|" != atom.name and atom.name in BRACKETS.values():
            opened.pop()  # as in P(A|B)
        if opened and _closes(done[opened[-1]].name, done[opened[-1] + 1 :], atom.name):
            _fence(done, opened.pop(), atom)
            continue
        done.append(atom)
        if atom.name in BRACKETS and not has_scripts(atom):
            opened.append(len(done) - 1)
        elif atom.name == MATRIX and opened[-1:] == [len(done) - 2]:
            following = [after.name for after in row[position + 1 : position + 2]]
            if following != [BRACKETS[done[-2].name]]:
                _fence(done, opened.pop(), Atom(""))
    return done


def _closes(opening: str, inner: Row, closing: str) -> bool:
    if closing == "|":
        return opening == "|" and not awaits_operand(inner)
    return BRACKETS[opening] == closing or opening + closing in ("[)", "(]")


def _fence(done: Row, start: int, closing: Atom) -> None:
    opening, *inner = done[start:]
    done[start:] = [
        Fenced("fenced", [inner], sub=closing.sub, sup=closing.sup, opening=opening.name, closing=closing.name)
    ]
