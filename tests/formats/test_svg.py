from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

from inkrec.formats.drawing import Mark, Panel, draw
from inkrec.ink import Stroke

PEN = 'fill="none" stroke="black"'


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="10cm" height="5cm" viewBox="0 0 200 100">{body}</svg>'


def test_styles_transforms_and_subpaths(points):
    body = "<style>/* } */ @font-face{src:url(a)} .b{} .a{fill:none;stroke:#00f}</style>"
    body += '<g transform="translate(10 0) scale(2)">'
    body += '<path class="a" d="m1 1 h2 v1 M5 5 l1 1"/></g>'
    assert points(svg(body)) == [[[12, 2], [16, 2], [16, 4]], [[20, 10], [22, 12]]]


def test_only_visible_pen_lines_are_read(points):
    line = f'<path {PEN} d="M0 0 9 9"/>'
    body = f"""<rect width="200" height="100" fill="white"/><defs>{line}</defs><clipPath>{line}</clipPath>
        <marker>{line}</marker><symbol>{line}</symbol><g display="none">{line}</g><g visibility="hidden">{line}</g>
        <path fill="none" stroke="white" d="M0 0 8 8"/><text>typed</text>
        <path fill="none" stroke="yellow" stroke-width="12" stroke-opacity="0.4" d="M0 0 7 7"/>
        <path {PEN} opacity="0.2" d="M1 2 3 4"/><circle cx="5" cy="6" r="1"/><line {PEN} x1="7" x2="8"/>"""
    assert points(svg(body)) == [[[1, 2], [3, 4]], [[5, 6]], [[7, 0], [8, 0]]]


def test_use_draws_a_symbol(points):
    body = f'<symbol id="s"><path {PEN} d="M0 0 1 1"/></symbol><use href="#s" x="5"/>'
    assert points(svg(body)) == [[[5, 0], [6, 1]]]


def test_pieces_of_one_stroke_are_joined(points):
    body = "".join(f'<polyline {PEN} points="{text}"/>' for text in ("0,0 1,1", "1,1 2,0", "5,5 6,6"))
    assert points(svg(body)) == [[[0, 0], [1, 1], [2, 0]], [[5, 5], [6, 6]]]


def test_ruled_paper_is_not_writing(points):
    rules = "".join(f'<path {PEN} d="M0 {y} H200"/>' for y in range(0, 100, 10))
    assert points(svg(f'{rules}<path {PEN} d="M1 2 H30"/>')) == [[[1, 2], [30, 2]]]


def test_a_long_curve_keeps_its_shape(points):
    (arc,) = points(svg(f'<path {PEN} d="M-50 0 A50 50 0 0 0 50 0"/>'))
    assert len(arc) > 8
    assert np.hypot(*np.transpose(arc)) == pytest.approx(50)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<path d="M0 0 5 1 9 0 9 2 5 3 0 2 Z"/>', "filled outlines"),
        (f'<path stroke="black" d="M0 0 5 1 9 0 9 2 5 3 0 2 Z"/><path {PEN} d="M0 0 1 1"/>', "filled outlines"),
        ('<image href="scan.png"/>', "image"),
        (f'<polyline {PEN} points="0,0 1,abc 2,2"/>', "numbers"),
        (f'<path {PEN} d="M0 0 L1 1 L2 NaN L3 3"/>', "path"),
    ],
)
def test_refusals(refusal, body, cause):
    assert cause in refusal(svg(body))


def test_a_drawing_keeps_text_as_text():
    text = '</text><script>"&'
    strokes = [Stroke.of([(0, 0), (5, 5)]), Stroke.of([(2, 2)])]
    root = fromstring(draw([Panel(strokes, text + "\0", {1: "red"}, [Mark((0, 0, 1, 1), text, text)]), Panel([])]))
    assert [item.text for item in root.findall("{*}text")] == [text + "\ufffd", text]
    assert [item.get("stroke") for item in root.findall("{*}polyline")] == ["#000", "red"]
    assert len(root) == 5
