"""Typst's math markup, to be put between dollar signs."""

import re

from inkrec.domains.math.exports.symbols import character, is_greek, is_number
from inkrec.domains.math.exports.tree import BINOMIAL, Fenced, Text, has_scripts, split_primes
from inkrec.domains.math.latex import FUNCTIONS, MATRIX, Atom, Row

# Only names that Typst has kept through its releases. Any other symbol is written as its character.
_SPELLINGS = r"""\epsilon epsilon.alt ¦ \phi phi.alt ¦ \varphi phi ¦ \vartheta theta.alt ¦ \varrho rho.alt
    ¦ \varsigma sigma.alt ¦ \leq <= ¦ \geq >= ¦ \neq != ¦ \ll << ¦ \gg >> ¦ \rightarrow -> ¦ \leftarrow <-
    ¦ \leftrightarrow <-> ¦ \Rightarrow => ¦ \Leftrightarrow <=> ¦ \mapsto |-> ¦ \infty infinity ¦ \sum sum
    ¦ \prod product ¦ \int integral ¦ \oint integral.cont ¦ \times times ¦ \div div ¦ \cdot dot.op ¦ \pm plus.minus
    ¦ \mp minus.plus ¦ \approx approx ¦ \equiv equiv ¦ \in in ¦ \notin in.not ¦ \subset subset ¦ \supset supset
    ¦ \subseteq subset.eq ¦ \supseteq supset.eq ¦ \cup union ¦ \forall forall ¦ \exists exists ¦ \nabla nabla
    ¦ \partial partial ¦ \emptyset emptyset ¦ \ell ell ¦ \ldots dots.h ¦ \cdots dots.h.c ¦ \vdots dots.v
    ¦ \ddots dots.down ¦ \prime prime ¦ \backslash backslash"""
_NAMES = dict(map(str.split, _SPELLINGS.split("¦")))
_CALLS = {r"\frac": "frac", BINOMIAL: "binom", r"\sqrt": "sqrt", r"\vec": "arrow", r"\ddot": "dot.double"}
_FENCE_CALLS = {"|": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
_EMPTY = '""'


def export(lines: list[Row]) -> str:
    return r" \ ".join(_row(line, separators="") for line in lines)


def _row(row: Row, separators: str = ",;:") -> str:
    """`separators` are the characters that would end an argument here."""
    text = ""
    for position, atom in enumerate(row):
        attached = position == 0 or _is_call(row[position - 1], atom) or atom.name in set(",;!") - set(separators)
        text += " " * (not attached) + _scripted(atom, _base(atom, separators))
    return text


def _is_call(function: Atom, brackets: Atom) -> bool:
    """As in f(x). A longer name before a bracket would be called as a Typst function."""
    plain = isinstance(brackets, Fenced) and (brackets.opening, brackets.closing, brackets.grid) == ("(", ")", None)
    return plain and re.fullmatch("[a-zA-Z]", function.name) is not None and not has_scripts(function)


def _scripted(atom: Atom, base: str) -> str:
    primes, sup = split_primes(atom.sup)
    if sup:
        primes, sup = 0, atom.sup
    return base + "'" * primes + _script("_", atom.sub) + _script("^", sup)


def _script(mark: str, row: Row) -> str:
    text = _row(row, separators="")
    return text and mark + (text if re.fullmatch("[a-zA-Z]+|[0-9]+", text) else f"({text})")


def _base(atom: Atom, separators: str) -> str:
    if isinstance(atom, Text):
        return _string(atom.words)
    if isinstance(atom, Fenced):
        return _fenced(atom)
    if atom.name == MATRIX:
        return _matrix(atom.cells, "#none")
    if atom.index:
        return _call("root", atom.index, *atom.arguments)
    if atom.arguments:
        return _call(_CALLS.get(atom.name, atom.name[1:]), *atom.arguments)
    return _symbol(atom.name, separators)


def _symbol(name: str, separators: str = "") -> str:
    shown = character(name)
    if is_number(name):
        return name if name[0] != "." else _string(name)
    if name in _NAMES:
        return _NAMES[name]
    if name in FUNCTIONS or (is_greek(name) and len(name) > 1 and not name.startswith((r"\var", r"\up", r"\math"))):
        return name[1:]
    if styled := re.fullmatch(r"\\math(bb|cal)\{([A-Z])\}", name):
        return styled[2] * 2 if styled[1] == "bb" else f"cal({styled[2]})"
    if not shown or not shown.isprintable():
        return _string(name)
    return "\\" + shown if shown in separators + "\\/#$&_^\"'`@~()[]{}⟨⟩⌊⌋⌈⌉√∛∜" else shown


def _fenced(atom: Fenced) -> str:
    (inner,) = atom.arguments
    pair = (character(atom.opening) or "") + (character(atom.closing) or "")
    if atom.grid and pair == "{":
        return f"cases({', '.join(' & quad '.join(map(_argument, line)) for line in atom.grid)})"
    if atom.grid and pair in ("()", "[]", "{}", "||"):
        return _matrix(atom.grid, None if pair == "()" else _string(pair[0]))
    if pair in ("()", "[]", "{}"):
        return pair[0] + _row(inner, separators="") + pair[1]
    if atom.closing and atom.opening in _FENCE_CALLS:
        return _call(_FENCE_CALLS[atom.opening], inner)
    return f"lr({_symbol(atom.opening)} {_row(inner)} {atom.closing and _symbol(atom.closing)})"


def _matrix(cells: list[list[Row]], delimiter: str | None) -> str:
    body = "; ".join(", ".join(map(_argument, line)) for line in cells) or _EMPTY
    return f"mat(delim: {delimiter}, {body})" if delimiter else f"mat({body})"


def _call(function: str, *arguments: Row) -> str:
    return f"{function}({', '.join(map(_argument, arguments))})"


def _argument(row: Row) -> str:
    return _row(row) or _EMPTY


def _string(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'
