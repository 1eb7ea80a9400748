"""How both pads speak of each domain."""

import re
from typing import NamedTuple

from inkrec.domains.math.exports.symbols import character
from inkrec.domains.math.latex import ACCENTS, FUNCTIONS

_FORMAT_NAMES = {"latex": "LaTeX", "mathml": "MathML", "sympy": "SymPy", "svg": "SVG", "dot": "Graphviz DOT"}
_FORMAT_NAMES |= {"text": "Plain text"}
_SHOWN_AS = {command: command + r"{\square}" for command in (r"\sqrt", *ACCENTS)}
_SHOWN_AS |= {special: "\\" + special for special in "#$%&_{}"} | {"stray": ""}
_LATEX_HINT = r"Give its LaTeX, such as x, \beta or \heartsuit."


class Notation(NamedTuple):
    title: str
    invitation: str
    tip: str
    label_hint: str
    unit: str = "symbol"
    labels_are_latex: bool = False
    teachable: bool = False
    is_sketch: bool = False

    def latex(self, label: str) -> str | None:
        """What to typeset for a label, if anything."""
        if not self.labels_are_latex:
            return None
        if label in _SHOWN_AS:
            return _SHOWN_AS[label]
        is_unknown_command = re.fullmatch(r"\\[a-zA-Z]+", label) and not character(label) and label not in FUNCTIONS
        return None if is_unknown_command else label


NOTATIONS = {
    "math": Notation(
        "Math",
        "Write a formula",
        "End it with = for its value, or write y = x² for a plot.",
        label_hint=_LATEX_HINT,
        labels_are_latex=True,
        teachable=True,
    ),
    "symbol": Notation(
        "Symbol",
        "Draw one symbol",
        "You get its LaTeX command. Clear the page for the next.",
        label_hint=_LATEX_HINT,
        labels_are_latex=True,
        teachable=True,
    ),
    "shapes": Notation(
        "Shapes",
        "Sketch some shapes",
        "Lines, arrows, circles and polygons come out clean.",
        label_hint="Give a name such as arrow, rectangle or ellipse, or ink to leave it as drawn.",
        unit="shape",
        is_sketch=True,
    ),
    "flowchart": Notation(
        "Flowchart",
        "Sketch a flowchart",
        "Boxes, diamonds and arrows, with words in them.",
        label_hint="Give its words, or a class such as arrow or decision.",
        is_sketch=True,
    ),
    "logic": Notation(
        "Logic",
        "Sketch a circuit",
        "Gates and the wires between them.",
        label_hint="Give the signal's name, or a class such as nand or wire.",
        is_sketch=True,
    ),
    "text": Notation(
        "Text",
        "Write a few words",
        "Printed or cursive, on as many lines as you like.",
        label_hint="Spell it.",
        unit="word",
    ),
}


def format_name(format: str) -> str:
    return _FORMAT_NAMES.get(format, format.replace("-", " ").capitalize())
