"""The made-up hand's flowchart and circuit: `python -m inkrec_demo.diagram_hand` writes them again."""

from pathlib import Path

import numpy as np

import inkrec
from inkrec.ink import Array

from .hand import Writing, centred_on, drawn, inked, letters, moved

_OVAL = "0,-64 -140,-48 -180,4 -120,56 0,64 140,48 180,-4 120,-56 -16,-62"
_BOX = "-190,-64 -188,64 ; -190,-64 190,-62 | 190,-62 192,64 | 192,64 -188,66"
_SLANTED = "-160,-64 -220,64 | -220,64 170,62 ; -160,-64 226,-66 | 226,-66 170,62"
_DIAMOND = "0,-104 -190,0 | -190,0 0,104 ; 0,-104 190,0 | 190,0 0,104"
_AND = "0,-70 0,70 ; 0,-70 80,-66 140,0 80,66 0,70"
_OR = "0,-72 28,0 0,72 ; 0,-72 90,-56 156,0 | 156,0 90,56 0,72"
_NOT = "0,-44 0,44 ; 0,-44 84,0 | 84,0 0,44 ; 99,-14 85,0 99,14 113,0 96,-14"
_JUNCTION = "0,-9 -9,0 0,9 9,0 0,-7 -6,0 0,6 5,0 0,-3 -2,2"


def flowchart() -> Writing:
    def node(glyph: str, x: float, y: float, words: str) -> Writing:
        return moved(drawn(glyph), x, y) + centred_on(letters(words), x, y, 0.62)

    return [
        *node(_OVAL, 0, 0, "start"),
        *_arrow(70j, 180j),
        *node(_SLANTED, 0, 250, "read"),
        *_arrow(320j, 490j),
        *node(_DIAMOND, 0, 600, "n=0"),
        *_arrow(196 + 600j, 420 + 600j),
        *centred_on(letters("no"), 290, 556, 0.62),
        *node(_BOX, 620, 600, "n=n-1"),
        *_arrow(620 + 530j, 620 + 395j, 8 + 395j),
        *_arrow(710j, 860j),
        *centred_on(letters("yes"), 84, 770, 0.62),
        *node(_OVAL, 0, 930, "end"),
    ]


def circuit() -> Writing:
    """A multiplexer. The branch from S starts at a junction and crosses the wire from B."""
    return [
        *centred_on(letters("A"), 0, 0, 0.8),
        *centred_on(letters("S"), 0, 170, 0.8),
        *centred_on(letters("B"), 0, 330, 0.8),
        *moved(drawn(_NOT), 250, 170),
        *moved(drawn(_AND), 520, 34),
        *moved(drawn(_AND), 520, 364),
        *moved(drawn(_OR), 830, 200),
        _line(56, 518),
        _line(56 + 170j, 248 + 170j),
        _line(366 + 170j, 440 + 170j, 440 + 68j, 518 + 68j),
        _line(56 + 330j, 518 + 330j),
        _line(150 + 170j, 150 + 400j, 518 + 400j),
        *moved(drawn(_JUNCTION), 150, 170),
        _line(662 + 34j, 750 + 34j, 750 + 168j, 850 + 168j),
        _line(662 + 364j, 750 + 364j, 750 + 232j, 850 + 232j),
        _line(988 + 200j, 1110 + 200j),
        *centred_on(letters("Y"), 1166, 200, 0.8),
    ]


def samples() -> dict[str, inkrec.Ink]:
    return {
        "flowchart": inked(flowchart(), domain="flowchart"),
        "circuit": inked(circuit(), "Y = OR(AND(A, NOT(S)), AND(S, B))", "logic"),
    }


def _line(*corners: complex) -> Array:
    return np.column_stack([np.real(corners), np.imag(corners)]).astype(float)


def _arrow(*corners: complex) -> Writing:
    tip, back = corners[-1], 34 * np.exp(1j * np.angle(corners[-2] - corners[-1]))
    return [_line(*corners), _line(tip + back * np.exp(0.6j), tip, tip + back * np.exp(-0.6j))]


if __name__ == "__main__":
    for name, ink in samples().items():
        inkrec.save(Path(__file__).parent / "samples" / f"{name}.inkml", [ink])
