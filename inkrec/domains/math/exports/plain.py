"""Plain text, as one would type a formula into a message: `x^2 + (a + 1)/b ≤ sqrt(π)`."""

from inkrec.domains.math.exports.symbols import INTEGRALS, SIGNS, STACKED, character, is_infix, is_letter, is_number
from inkrec.domains.math.exports.tree import Fenced, Text, awaits_operand, has_scripts, is_mixed_number, split_primes
from inkrec.domains.math.latex import FUNCTIONS, MATRIX, Atom, Row

_OPERATORS = FUNCTIONS | STACKED | INTEGRALS


def export(lines: list[Row]) -> str:
    return "\n".join(map(_row, lines))


def _row(row: Row) -> str:
    text = ""
    for position, atom in enumerate(row):
        base = _base(atom)
        neighbours = row[:position][-1:] + row[position + 1 : position + 2]
        if is_mixed_number([*row[:position][-1:], atom]):
            base = " " + base
        elif atom.name == r"\frac" and (has_scripts(atom) or not all(map(_binds_loosely, neighbours))):
            base = f"({base})"
        text += " " * (position > 0 and _spaced(row[:position][-2:], atom)) + base + _scripts(atom)
    return text


def _binds_loosely(atom: Atom) -> bool:
    return atom.name in {",", ";", *SIGNS} or (is_infix(atom.name) and atom.name not in (r"\div", ":"))


def _spaced(before: Row, atom: Atom) -> bool:
    last = before[-1]
    if last.name in SIGNS and awaits_operand(before[:-1]):
        return False
    if is_infix(last.name) or is_infix(atom.name) or last.name in (",", ";"):
        return True
    if atom.name in (",", ";", ".", "!", "/"):
        return False
    if has_scripts(last):
        return bool(last.sub or split_primes(last.sup)[1])  # else x^2 y would read as x^(2y)
    if last.name in _OPERATORS:
        return not isinstance(atom, Fenced)
    return last.name != "/" and (_is_word(atom) or (_is_word(last) and not last.arguments))


def _is_word(atom: Atom) -> bool:
    if isinstance(atom, Fenced) or atom.name in (r"\frac", MATRIX):
        return False
    return (
        isinstance(atom, Text)
        or atom.name in _OPERATORS
        or not (is_number(atom.name) or character(atom.name))
        or bool(atom.arguments)
    )


def _scripts(atom: Atom) -> str:
    primes, sup = split_primes(atom.sup)
    return "'" * primes + "".join(mark + _unit(row) for mark, row in (("_", atom.sub), ("^", sup)) if row)


def _base(atom: Atom) -> str:
    if isinstance(atom, Text):
        return atom.words
    if isinstance(atom, Fenced):
        inner = _grid(atom.grid) if atom.grid else _row(atom.arguments[0])
        return f"{character(atom.opening)}{inner}{character(atom.closing) or ''}"
    if atom.name == MATRIX:
        return _grid(atom.cells)
    if atom.name == r"\frac":
        return "/".join(_unit(part, scripts=True) for part in atom.arguments)
    if atom.index:
        return f"root({_row(atom.index)}, {_row(atom.arguments[0])})"
    if atom.arguments:
        return f"{atom.name[1:]}({', '.join(map(_row, atom.arguments))})"
    return atom.name[1:] if atom.name in FUNCTIONS else character(atom.name) or atom.name


def _grid(cells: list[list[Row]]) -> str:
    return "; ".join(", ".join(map(_row, line)) for line in cells)


def _unit(row: Row, scripts: bool = False) -> str:
    """In brackets, unless it is one thing already."""
    if len(row) == 1 and (scripts or not has_scripts(row[0])):
        name = row[0].name
        if is_number(name) or is_letter(name) or name in (r"\infty", r"\sqrt") or isinstance(row[0], Fenced):
            return _row(row)
    return f"({_row(row)})"
