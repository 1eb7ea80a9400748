"""A made-up hand that writes the sample inks: `python -m inkrec_demo.hand` writes them again.

A glyph is strokes of knots, on a baseline at y = 100 with digits 100 tall. `;` ends a stroke and `|` marks a corner.
"""

from pathlib import Path

import numpy as np
from scipy.interpolate import make_interp_spline

import inkrec
from inkrec.features.resample import resample_by_spacing
from inkrec.ink import Array

Writing = list[Array]

_GLYPHS = {
    "0": "30,0 5,30 5,75 30,100 55,70 54,25 28,0",
    "1": "0,28 24,0 | 24,0 23,100",
    "2": "3,22 28,0 52,20 35,62 0,100 | 0,100 30,97 62,99",
    "3": "4,12 30,0 48,20 20,46 | 20,46 52,66 35,98 0,90",
    "4": "30,0 0,66 | 0,66 62,64 ; 44,28 42,102",
    "5": "12,0 8,44 | 8,44 36,40 52,70 28,100 0,90 ; 12,1 58,0",
    "8": "48,12 26,0 8,22 30,48 50,78 26,100 4,78 28,48 48,14",
    "a": "44,48 22,42 2,72 14,99 36,82 45,46 | 45,46 46,84 60,100",
    "b": "4,-4 2,100 | 2,100 10,62 34,48 48,74 28,99 4,94",
    "c": "42,50 24,42 2,70 18,99 46,92",
    "d": "42,52 20,46 2,76 16,100 38,80 47,-4 | 47,-4 46,80 58,100",
    "e": "4,74 42,62 30,42 4,66 16,98 48,92",
    "i": "6,46 4,86 16,100 ; 6,18 8,21",
    "k": "4,-4 3,100 ; 42,46 6,74 | 6,74 46,100",
    "m": "0,44 2,100 | 2,100 8,60 24,45 34,62 35,100 | 35,100 42,60 58,45 68,62 70,100",
    "n": "0,44 2,100 | 2,100 10,60 30,44 42,62 44,100",
    "o": "26,44 2,66 16,99 42,84 40,52 20,45",
    "r": "0,44 2,100 | 2,100 8,62 22,46 38,48",
    "s": "40,48 20,42 6,56 24,70 38,86 20,100 0,93",
    "t": "16,6 14,84 24,100 38,94 ; 0,46 38,44",
    "x": "0,44 24,72 50,100 ; 48,44 24,73 0,100",
    "y": "0,44 26,96 ; 52,44 28,96 6,146",
    "A": "0,100 34,0 | 34,0 68,100 ; 12,66 58,64",
    "B": "2,0 1,100 ; 0,3 34,0 48,22 14,47 | 14,47 56,62 46,94 0,99",
    "S": "54,12 28,0 4,22 28,48 54,74 28,100 0,88",
    "Y": "0,0 30,50 | 30,50 62,0 ; 30,50 30,102",
    "+": "0,62 56,61 ; 28,34 28,90",
    "-": "0,62 52,61",
    "=": "0,50 56,49 ; 0,75 57,74",
    "±": "2,50 56,49 ; 29,24 29,76 ; 0,96 58,95",
    "(": "26,-12 2,48 26,114",
    ")": "0,-12 24,50 0,114",
    "[": "26,-10 0,-10 | 0,-10 0,112 | 0,112 26,112",
    "]": "0,-10 26,-10 | 26,-10 26,112 | 26,112 0,112",
    "∑": "84,-16 0,-16 | 0,-16 46,50 | 46,50 0,118 | 0,118 88,117",
    "∫": "56,-36 42,-44 31,-10 26,110 15,144 0,136",
    ".": "0,97 2,99",
}
_GAP, _AXIS = 24, 61


def drawn(glyph: str) -> Writing:
    return [_stroke(knots) for knots in glyph.split(";")]


def letters(text: str) -> Writing:
    return row(*(drawn(_GLYPHS[character]) for character in text))


def row(*parts: Writing) -> Writing:
    strokes: Writing = []
    for part in parts:
        strokes += moved(part, _box(strokes)[2] + _GAP - _box(part)[0] if strokes else 0, 0)
    return strokes


def moved(writing: Writing, across: float, down: float, scale: float = 1.0) -> Writing:
    return [stroke * scale + (across, down) for stroke in writing]


def centred_on(writing: Writing, x: float, y: float, scale: float = 1.0) -> Writing:
    left, top, right, bottom = _box(writing)
    return moved(writing, x - scale * (left + right) / 2, y - scale * (top + bottom) / 2, scale)


def raised(base: Writing, script: Writing) -> Writing:
    _, top, right, _ = _box(base)
    return base + moved(script, right + 10, top - 58, 0.58)


def lowered(base: Writing, script: Writing) -> Writing:
    return base + moved(script, _box(base)[2] + 8, 78, 0.58)


def stacked(over: Writing, middle: Writing, under: Writing, scale: float = 1.0) -> Writing:
    left, top, right, bottom = _box(middle)

    def centred(part: Writing, down: float) -> Writing:
        return moved(part, (left + right - scale * (_box(part)[0] + _box(part)[2])) / 2, down, scale)

    above = centred(over, top - 22 - scale * _box(over)[3]) if over else []
    return above + middle + (centred(under, bottom + 22 - scale * _box(under)[1]) if under else [])


def fraction(over: Writing, under: Writing) -> Writing:
    width = max(_box(part)[2] - _box(part)[0] for part in (over, under)) + 44
    return stacked(over, [np.linspace((0, _AXIS + 1), (width, _AXIS - 2), 20)], under)


def root(radicand: Writing) -> Writing:
    left, top, right, bottom = _box(radicand)
    corners = [(left - 66, bottom - 46), (left - 44, bottom + 8), (left - 20, top - 24), (right + 16, top - 27)]
    return [np.array(corners), *radicand]


def inked(writing: Writing, label: str = "", domain: str = "math") -> inkrec.Ink:
    """With a slant, a slight tremor, and a steady pen's times."""
    strokes, clock = [], 0.0
    for path in writing:
        points = resample_by_spacing(path, 5.0)
        points = points + 1.2 * np.sin(points[:, ::-1] / 23 + points / 41)
        points[:, 0] -= 0.07 * points[:, 1]
        times = clock + 8.0 * np.arange(len(points))
        strokes.append(inkrec.Stroke((points / 2).round(1), times))
        clock = times[-1] + 160
    return inkrec.Ink(tuple(strokes), annotations={"domain": domain} | ({"label": label} if label else {}))


def samples() -> dict[str, inkrec.Ink]:
    discriminant = row(raised(letters("b"), letters("2")), letters("-4ac"))
    quadratic = row(letters("x="), fraction(row(letters("-b±"), root(discriminant)), letters("2a")))
    total = stacked(letters("n"), letters("∑"), letters("k=1"), 0.55)
    series = row(total, letters("k="), fraction(letters("n(n+1)"), letters("2")))
    parabola = row(letters("y="), raised(letters("x"), letters("2")), letters("-2x-3"))
    return {
        "quadratic": inked(quadratic, r"x=\frac{-b\pm\sqrt{b^{2}-4ac}}{2a}"),
        "series": inked(series, r"\sum_{k=1}^{n}k=\frac{n(n+1)}{2}"),
        "parabola": inked(parabola, "y=x^{2}-2x-3"),
    }


def _stroke(knots: str) -> Array:
    curves = [np.array([knot.split(",") for knot in curve.split()], float) for curve in knots.split("|")]
    return np.concatenate(
        [
            make_interp_spline(np.linspace(0, 1, len(curve)), curve, min(3, len(curve) - 1))(np.linspace(0, 1, 40))
            for curve in curves
        ]
    )


def _box(writing: Writing) -> list[float]:
    points = np.concatenate(writing)
    return [*points.min(axis=0), *points.max(axis=0)]


if __name__ == "__main__":
    for name, ink in samples().items():
        inkrec.save(Path(__file__).parent / "samples" / f"{name}.inkml", [ink])
