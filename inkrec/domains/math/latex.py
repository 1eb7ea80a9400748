"""LaTeX as a layout tree: formulas that look the same on paper get the same tree."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

ACCENTS = (r"\hat", r"\overline", r"\vec", r"\dot", r"\ddot", r"\tilde", r"\underline")
FUNCTIONS = frozenset(
    "\\" + name
    for name in re.findall(
        r"\w+",
        """sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan log ln exp det max min lim limsup liminf
        sup inf arg gcd dim ker deg""",
    )
)
GREEK = tuple(
    re.findall(
        r"\S+",
        r"""\alpha \beta \gamma \delta \epsilon \zeta \eta \theta \vartheta \iota \kappa \lambda \mu \nu \xi \pi \rho
    \varrho \sigma \varsigma \tau \upsilon \phi \varphi \chi \psi \omega
    \Gamma \Delta \Theta \Lambda \Xi \Pi \Sigma \Upsilon \Phi \Psi \Omega""",
    )
)
MATRIX = "matrix"
ENVIRONMENT_FENCES = {"pmatrix": ("(", ")"), "bmatrix": ("[", "]"), "vmatrix": ("|", "|"), "cases": (r"\{", "")}

_ARGUMENT_COUNTS = {r"\frac": 2, r"\sqrt": 1} | dict.fromkeys(ACCENTS, 1)
_ALPHABETS = (r"\mathbb", r"\mathcal")
_SPELLINGS = {
    other: usual
    for usual, *others in map(
        str.split,
        re.split(
            "¦",
            r"""\leq \le \leqslant ¦ \geq \ge \geqslant ¦ \neq \ne ¦ < \lt ¦ > \gt ¦ \rightarrow \to \longrightarrow
        ¦ \leftarrow \gets \longleftarrow ¦ \Rightarrow \implies \Longrightarrow ¦ \leftrightarrow \longleftrightarrow
        ¦ \Leftrightarrow \iff \Longleftrightarrow ¦ \mapsto \longmapsto ¦ \ldots \dots \dotsc ¦ \cdots \dotsb
        ¦ | \mid \vert \lvert \rvert ¦ \| \Vert \lVert \rVert \parallel ¦ [ \lbrack ¦ ] \rbrack ¦ \{ \lbrace
        ¦ \} \rbrace ¦ \frac \dfrac \tfrac ¦ \binom \dbinom \tbinom ¦ \overline \bar ¦ \hat \widehat
        ¦ \tilde \widetilde ¦ \vec \overrightarrow ¦ \backslash \setminus ¦ * \ast ¦ \emptyset \varnothing
        ¦ \vee \lor ¦ \wedge \land ¦ \neg \lnot ¦ \perp \bot ¦ : \colon ¦ \epsilon \varepsilon ¦ \dagger \dag
        ¦ \square \Box ¦ \mathbb \mathds ¦ \mathcal \mathscr \cal""",
        ),
    )
    for other in others
}
_INVISIBLE = re.compile(
    r"[$~]|\\([,;:! ]|left|right|[bB]igg?[lrm]?|(no)?limits|(display|text|script)style|q?quad|mathstrut"
    r"|math(rm|bf|it|sf)|boldsymbol|text(rm|bf|it)?|mbox|operatorname|rm|bf|it)"
)
_TOKEN = re.compile(r"\\(?:begin|end)\s*\{\w+\}|\\[a-zA-Z]+|\\.|\S")
_ENDS_IN_COMMAND = re.compile(r"(?<!\\)(?:\\\\)*\\[a-zA-Z]+$")


@dataclass
class Atom:
    """A symbol or construct, with its scripts."""

    name: str  # `x`, `\alpha`, `\mathbb{R}`, `\frac`, `\sqrt`, an accent, MATRIX, or empty before a leading script
    arguments: list["Row"] = field(default_factory=list)  # numerator and denominator, radicand, or accented row
    index: "Row" = field(default_factory=list)  # of a root
    cells: list[list["Row"]] = field(default_factory=list)  # of a matrix, whose brackets are the atoms beside it
    sub: "Row" = field(default_factory=list)
    sup: "Row" = field(default_factory=list)


Row = list[Atom]


def parse(latex: str) -> Row:
    """Read any string as well as it allows. Spacing, sizes and grouping braces leave no trace."""
    visible = re.sub(r"\\(left|right)\s*\.", "", latex)
    tokens = [token.replace(" ", "") for token in _TOKEN.findall(visible) if not _INVISIBLE.fullmatch(token)]
    return _read_row([_SPELLINGS.get(token, token) for token in reversed(tokens)], ())


def render(row: Row) -> str:
    return join(piece for atom in row for piece in _pieces(atom))


def join(pieces: Iterable[str]) -> str:
    """Concatenate LaTeX, with a space only where a command would run into a letter or digit."""
    text = ""
    for piece in pieces:
        text += " " + piece if piece[:1].isalnum() and _ENDS_IN_COMMAND.search(text[-40:]) else piece
    return text


def walk(row: Row) -> Iterator[Atom]:
    """Every atom at any depth."""
    for atom in row:
        yield atom
        for inner in (atom.index, *atom.arguments, *(cell for line in atom.cells for cell in line), atom.sub, atom.sup):
            yield from walk(inner)


def _pieces(atom: Atom) -> Iterator[str]:
    if atom.name == MATRIX:
        lines = (" & ".join(map(render, line)) for line in atom.cells)
        yield r"\begin{matrix} " + r" \\ ".join(lines) + r" \end{matrix}"
    else:
        yield atom.name or "{}"
    if atom.index:
        yield f"[{render(atom.index)}]"
    yield from (f"{{{render(argument)}}}" for argument in atom.arguments)
    yield from (f"{mark}{{{render(script)}}}" for mark, script in (("_", atom.sub), ("^", atom.sup)) if script)


def _read_row(tokens: list[str], stops: tuple[str, ...]) -> Row:
    """`tokens` is a stack. The token that stops the row stays on it."""
    row: Row = []
    while tokens and not tokens[-1].startswith(stops):
        if tokens[-1] in ("_", "^", "'"):
            mark = tokens.pop()
            row = row or [Atom("")]
            script = row[-1].sub if mark == "_" else row[-1].sup
            script += [Atom(r"\prime")] if mark == "'" else _read_unit(tokens)
        else:
            row += _read_unit(tokens)
    return row


def _read_until(tokens: list[str], closer: str) -> Row:
    row = _read_row(tokens, (closer,))
    del tokens[-1:]
    return row


def _read_unit(tokens: list[str]) -> Row:
    if not tokens:
        return []
    token = tokens.pop()
    if token == "{":
        return _read_until(tokens, "}")
    if token == r"\|":
        return [Atom("|"), Atom("|")]
    if token in _ALPHABETS:
        return [Atom(f"{token}{{{atom.name}}}") for atom in _read_unit(tokens)]
    if token == r"\binom":
        return [Atom("("), Atom(MATRIX, cells=[[_read_unit(tokens)], [_read_unit(tokens)]]), Atom(")")]
    if token.startswith(r"\begin{"):
        return _read_environment(token[7:-1], tokens)
    atom = Atom(token)
    if token == r"\sqrt" and tokens[-1:] == ["["]:
        tokens.pop()
        atom.index = _read_until(tokens, "]")
    atom.arguments = [_read_unit(tokens) for _ in range(_ARGUMENT_COUNTS.get(token, 0))]
    return [atom]


def _read_environment(name: str, tokens: list[str]) -> Row:
    if name == "array":
        _read_unit(tokens)  # the columns' alignment
    cells: list[list[Row]] = [[]]
    while tokens:
        cells[-1].append(_read_row(tokens, ("&", "\\\\", r"\end{")))
        separator = tokens.pop() if tokens else ""
        if separator == "\\\\":
            cells.append([])
        elif separator != "&":
            break
    opening, closing = ([Atom(fence)] if fence else [] for fence in ENVIRONMENT_FENCES.get(name, ("", "")))
    return [*opening, Atom(MATRIX, cells=[line for line in cells if any(line)]), *closing]
