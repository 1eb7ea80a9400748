"""What a label stands for: its character, and its part in a formula."""

import re
import unicodedata
from functools import lru_cache

from latex2mathml.symbols_parser import convert_symbol

from inkrec.domains.math.latex import FUNCTIONS

BRACKETS = {"(": ")", "[": "]", r"\{": r"\}", "|": "|"} | {rf"\l{b}": rf"\r{b}" for b in ("angle", "floor", "ceil")}
INTEGRALS = frozenset((r"\int", r"\oint"))
# These carry their limits below and above.
STACKED = frozenset(
    re.findall(
        r"\S+",
        r"\sum \prod \bigcup \bigcap \bigoplus \bigotimes \bigvee \bigwedge \lim \limsup \liminf \max \min \sup \inf",
    )
)
SIGNS = frozenset(("+", "-", r"\pm", r"\mp"))
PRIME = r"\prime"

_INFIXES = "+-×÷±∓⋅·*∘∙•⋆⊕⊗⊙⊖∩∪∧∨=≠<>≤≥≪≫≈∼≃≅≡∝∈∉∋⊂⊃⊆⊇⊊⟂⊥⊢⊧⊨≺≻⪯⪰≜≲≳→←↔⇒⇐⇔↦↑↓↪⇌:"
_IDENTIFIERS = "∞∅∂∇℘□◻⊤†"
_CHARACTERS = {r"\backslash": "\\", r"\hbar": "ℏ", r"\sim": "∼", r"\cdot": "⋅", r"\square": "□", r"\emptyset": "∅"}


@lru_cache(1024)
def character(label: str) -> str | None:
    """None for a label that is not one symbol."""
    if label in _CHARACTERS:
        return _CHARACTERS[label]
    if re.fullmatch(r"\\[{}#$%&_]|.", label):
        return label[-1]
    code = convert_symbol(label)
    return chr(int(code, 16)) if code else None


def is_number(label: str) -> bool:
    return re.fullmatch(r"[0-9]*\.?[0-9]+", label) is not None


def is_letter(label: str) -> bool:
    return (character(label) or "").isalpha()


def is_identifier(label: str) -> bool:
    return is_letter(label) or (character(label) or "?") in _IDENTIFIERS


def is_infix(label: str) -> bool:
    """An operator or relation that stands between two things."""
    return (character(label) or "?") in _INFIXES


def expects_operand(label: str) -> bool:
    return is_infix(label) or label in {*FUNCTIONS, *STACKED, *INTEGRALS, ",", ";", "/"}


def is_greek(label: str) -> bool:
    return unicodedata.name(character(label) or "?", "").startswith("GREEK")
