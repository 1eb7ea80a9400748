"""Labels that users teach may be any string. In LaTeX those that are no symbol become `\\text{...}`."""

import re
import unicodedata
from functools import lru_cache

from inkrec.domains.math.exports.symbols import character
from inkrec.domains.math.latex import ACCENTS, FUNCTIONS

TEXT = re.compile(r"\\text\{((?:\\[a-z]+\{\}|\\.|[^{}\\])*)\}")

_ESCAPES = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"} | {
    special: "\\" + special for special in "{}$&#%_"
}
_UNESCAPES = {escaped: special for special, escaped in _ESCAPES.items()}
_SYMBOL = re.compile(r"[a-zA-Z0-9+*/=<>()\[\]|!?.,;:-]|\\[{}#$%&]|\\[a-zA-Z]+|\\math(bb|cal|frak)\{[a-zA-Z]\}")
_UPRIGHT = re.compile(r"\\(?:text|mathrm|operatorname)\{([^{}\\]+)\}")
_NEED_ARGUMENTS = {r"\sqrt", r"\overbrace", r"\underbrace", r"\overbracket", r"\underbracket", *ACCENTS}


@lru_cache(1024)
def label_latex(label: str) -> str:
    """LaTeX that shows this label as one symbol, and can do nothing else."""
    if label in FUNCTIONS or (_SYMBOL.fullmatch(label) and _stands_alone(label)):
        return label
    words = upright[1] if (upright := _UPRIGHT.fullmatch(label)) else label
    printable = "".join(letter if letter.isprintable() else " " for letter in words)
    return r"\text{" + printable.translate(str.maketrans(_ESCAPES)) + "}"


def unescaped(text: str) -> str:
    return re.sub(r"\\[a-z]+\{\}|\\.", lambda escape: _UNESCAPES.get(escape[0], escape[0]), text)


def _stands_alone(label: str) -> bool:
    shown = character(label)
    # Other accents are listed as combining marks.
    return (
        shown is not None
        and label not in _NEED_ARGUMENTS
        and not unicodedata.category(shown).startswith(("M", "Z", "C"))
    )
