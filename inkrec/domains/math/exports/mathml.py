"""Presentation MathML, within the MathML Core that browsers draw."""

from inkrec.domains.math.exports.symbols import (
    BRACKETS,
    INTEGRALS,
    SIGNS,
    STACKED,
    character,
    is_greek,
    is_identifier,
    is_infix,
    is_number,
)
from inkrec.domains.math.exports.tree import BINOMIAL, Fenced, Text, awaits_operand, split_primes
from inkrec.domains.math.latex import FUNCTIONS, MATRIX, Atom, Row, walk
from inkrec.formats.syntax import xml_text

_ACCENTS = {r"\hat": "ˆ", r"\vec": "→", r"\dot": "˙", r"\ddot": "¨", r"\tilde": "˜", r"\overline": "‾"}
_LONG_LINE = "\u0332"  # the one line that Chromium stretches, above or below
_WIDE_ACCENTS = _ACCENTS | {r"\hat": "^", r"\tilde": "~", r"\overline": _LONG_LINE}
_OPERATORS = {"-": "−", "*": "∗"}
_UNSPACED = {"/", r"\backslash", ".", "!", "?", r"\%", r"\#", r"\$", r"\prime"}
_TALL = {r"\frac", r"\sqrt", BINOMIAL, MATRIX, *INTEGRALS, *(STACKED - FUNCTIONS)}
_THIN_SPACE = '<mspace width="0.1667em"/>'


def export(lines: list[Row]) -> str:
    if len(lines) > 1:
        body = _table([[line] for line in lines], ' columnalign="left"', ' displaystyle="true"')
    else:
        body = "".join(map(_row, lines))
    return f'<math xmlns="http://www.w3.org/1998/Math/MathML" display="block">{body}</math>'


def _row(row: Row) -> str:
    """Exactly one element, as an argument must be."""
    parts = []
    for position, atom in enumerate(row):
        before, after = row[:position][-1:], row[position + 1 : position + 2]
        if atom.name in FUNCTIONS and not awaits_operand(before):
            parts.append(_THIN_SPACE)
        parts.append(_scripted(atom, _base(atom, is_prefix=bool(before) and awaits_operand(before))))
        if atom.name in FUNCTIONS and after and not is_infix(after[0].name):
            parts += ["<mo>&#x2061;</mo>"] + [_THIN_SPACE] * (not isinstance(after[0], Fenced))
    return parts[0] if len(parts) == 1 else _element("mrow", *parts)


def _scripted(atom: Atom, base: str) -> str:
    below, above = ("under", "over") if atom.name in STACKED else ("sub", "sup")
    tag = below * bool(atom.sub) + above * bool(atom.sup)
    primes, rest = split_primes(atom.sup)
    sup = _row([Atom("′″‴"[primes - 1]), *rest] if 1 < primes <= 3 else atom.sup)
    return _element(f"m{tag}", base, _row(atom.sub) * bool(atom.sub), sup * bool(atom.sup)) if tag else base


def _base(atom: Atom, is_prefix: bool) -> str:
    if isinstance(atom, Text):
        return _token("mtext", atom.words)
    if isinstance(atom, Fenced):
        if atom.grid and (atom.opening, atom.closing) == (r"\{", ""):
            return _fenced(atom.opening, _table(atom.grid, ' columnalign="left"'), "")
        (inner,) = atom.arguments
        return _fenced(
            atom.opening, _row(inner), atom.closing, stretchy=any(part.name in _TALL for part in walk(inner))
        )
    arguments = "".join(map(_row, atom.arguments))
    if atom.name == MATRIX:
        return _table(atom.cells)
    if atom.name == r"\frac":
        return _element("mfrac", arguments)
    if atom.name == BINOMIAL:
        return _fenced("(", f'<mfrac linethickness="0">{arguments}</mfrac>', ")")
    if atom.name == r"\sqrt":
        return _element("mroot", arguments, _row(atom.index)) if atom.index else _element("msqrt", arguments)
    if atom.name == r"\underline":
        return f'<munder accentunder="true">{arguments}<mo stretchy="true">{_LONG_LINE}</mo></munder>'
    if atom.name in _ACCENTS:
        wide = len(atom.arguments[0]) > 1
        mark = _token("mo", (_WIDE_ACCENTS if wide else _ACCENTS)[atom.name], f' stretchy="{str(wide).lower()}"')
        return f'<mover accent="true">{arguments}{mark}</mover>'
    return _symbol(atom.name, is_prefix) if atom.name else _element("mrow")


def _symbol(name: str, is_prefix: bool) -> str:
    if is_number(name):
        return _token("mn", name)
    if name in FUNCTIONS:
        return _token("mi", {r"\limsup": "lim sup", r"\liminf": "lim inf"}.get(name, name[1:]))
    if not (shown := character(name)):
        return _token("mtext", name)
    if is_identifier(name):
        upright = (is_greek(name) and shown.isupper()) or shown == "∇"
        return _token("mi", shown, ' mathvariant="normal"' * upright)
    attributes = ' form="prefix"' * (is_prefix and name in SIGNS)
    attributes += ' stretchy="false"' * (name in BRACKETS or name in BRACKETS.values() or "arrow" in name)
    attributes += ' lspace="0" rspace="0"' * (name in _UNSPACED)
    return _token("mo", _OPERATORS.get(shown, shown), attributes)


def _fenced(opening: str, inner: str, closing: str, stretchy: bool = True) -> str:
    size = ' stretchy="false"' * (not stretchy)  # Chromium pads a bracket that may stretch
    left, right = (_token("mo", character(bracket) or "", size) if bracket else "" for bracket in (opening, closing))
    return _element("mrow", left, inner, right)


def _table(cells: list[list[Row]], cell_attributes: str = "", attributes: str = "") -> str:
    lines = (_element("mtr", *(f"<mtd{cell_attributes}>{_row(cell)}</mtd>" for cell in line)) for line in cells)
    return f"<mtable{attributes}>{''.join(lines)}</mtable>"


def _element(tag: str, *children: str) -> str:
    return f"<{tag}>{''.join(children)}</{tag}>"


def _token(tag: str, text: str, attributes: str = "") -> str:
    return f"<{tag}{attributes}>{xml_text(text)}</{tag}>"
