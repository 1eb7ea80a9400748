"""Labels that users teach may be any string. In LaTeX those that are no symbol become `\\text{...}`."""

import re
import unicodedata
from functools import lru_cache

from inkrec.domains.math.exports.symbols import character
from inkrec.domains.math.latex import ACCENTS, FUNCTIONS

TEXT = re.compile(r"\\(?:text|mathrm|operatorname)\{((?:\\[a-z]+\{\}|\\.|[^{}\\])*)\}")

_ESCAPES = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"} | {
    special: "\\" + special for special in "{}$&#%_"
}
_UNESCAPES = {escaped: special for special, escaped in _ESCAPES.items()}
_SYMBOL = re.compile(r"[a-zA-Z0-9+*/=<>()\[\]|!?.,;:-]|\\[{}#$%&]|\\[a-zA-Z]+|\\math(bb|cal|frak)\{[a-zA-Z]\}")
_STYLED = re.compile(r"\\(text|mathrm|operatorname)\{[a-zA-Z0-9]+\}|\\(math(bf|it|sf)|hat|vec|tilde|bar)\{[a-zA-Z]\}")
_MACRO = re.compile(r"\\[a-zA-Z]{3,}")
# Commands that reach files, define, or take over what follows them.
_ACTIVE = re.compile(
    r"input|include|import|read|write|open|close|file|use|load|lua|pdf|shell|special|url|ref|verb|def|let|new|code|cs"
    r"|expand|every|loop|relax|begin|end|left|right|middle|over|under|atop|above|choose|frac|binom|box|limits|big|size"
    r"|text|math|phantom|skip|kern|space|color|style|^.(if|else|par|not|bye|dump|stop|char|tag|label|operatorname)",
    re.IGNORECASE,
)
_NEED_ARGUMENTS = {r"\sqrt", r"\overbrace", r"\underbrace", r"\overbracket", r"\underbracket", *ACCENTS}


@lru_cache(1024)
def label_latex(label: str) -> str:
    """LaTeX that shows this label as one symbol, and can do nothing else."""
    if label in FUNCTIONS or _STYLED.fullmatch(label) or _stands_alone(label) or _is_own_macro(label):
        return label
    printable = "".join(letter if letter.isprintable() else " " for letter in label)
    return r"\text{" + printable.translate(str.maketrans(_ESCAPES)) + "}"


def unescaped(text: str) -> str:
    return re.sub(r"\\[a-z]+\{\}|\\.", lambda escape: _UNESCAPES.get(escape[0], escape[0]), text)


def _is_own_macro(label: str) -> bool:
    return bool(_MACRO.fullmatch(label)) and character(label) is None and not _ACTIVE.search(label)


def _stands_alone(label: str) -> bool:
    shown = character(label) if _SYMBOL.fullmatch(label) else None
    # Other accents are listed as combining marks.
    return (
        shown is not None
        and label not in _NEED_ARGUMENTS
        and not unicodedata.category(shown).startswith(("M", "Z", "C"))
    )
