"""Bounding an SVG before svgelements sees it: the library expands <use>, and is quadratic on some odd input."""

import re
from collections import Counter
from itertools import islice
from xml.etree.ElementTree import Element

import numpy as np

from inkrec.formats import limits
from inkrec.formats.svg.writer import PAGE
from inkrec.ink import Array

SHAPES = {"path", "polyline", "polygon", "line", "circle", "ellipse", "rect"}
KEPT = SHAPES | {"svg", "g", "a", "switch", "defs", "symbol", "use", "style"}
PAINT = "fill|stroke|display|visibility|opacity|color|transform"
SETTING = re.compile(rf"({PAINT})(-opacity|-width|-linecap)?|style|class|id|href|[cr]?[xy][12]?|r|width|height|viewBox")
DATA = ("d", "points", "data-t", "data-pressure", PAGE)
MAX_DIGITS = 40
MAX_EXTRA_CLOSES = 1000


def prune(element: Element) -> None:
    """Leaves only what can draw a line. A symbol is drawn only where it is used."""
    element.attrib = {name: text for name, text in element.items() if name in DATA or SETTING.fullmatch(name)}
    for name, text in element.items():
        if name not in DATA:
            _check_setting(len(text))
        if name not in (PAGE, "id", "href", "class"):
            _check_digits(text)
    path = element.get("d", "").upper()
    limits.check(path.count("Z") - path.count("M"), MAX_EXTRA_CLOSES, "closes without a move in an SVG path")
    element[:] = [child for child in element if child.tag in KEPT]
    for position, child in enumerate(element):
        prune(child)
        child.tail = None
        if child.tag == "style":
            child.text = _style_rules(child.text or "")
        elif child.tag == "symbol":
            child.tag = "g"
            element[position] = Element("defs")
            element[position].append(child)


def _check_setting(length: int) -> None:
    limits.check(length, limits.MAX_SVG_SETTING, "characters in an SVG style or attribute")


def _check_digits(text: str) -> None:
    if long := re.search(rf"\d{{{MAX_DIGITS + 1}}}", text):
        limits.check(len(long[0]), MAX_DIGITS, "digits in an SVG number")


def _style_rules(sheet: str) -> str:
    """The rules that can affect a line, without comments, fonts and enclosing blocks."""
    rules = []
    lengths: Counter[str] = Counter()
    for rule in re.sub(r"/\*.*?(\*/|\Z)", "", sheet, flags=re.DOTALL).split("}"):
        before, _, body = rule.rpartition("{")
        selectors = before.rpartition("{")[2].strip()
        if selectors and not selectors.startswith("@") and re.search(PAINT, body):
            _check_digits(body)
            for selector in map(str.strip, selectors.split(",")):
                lengths[selector] += len(selector) + len(body)
                _check_setting(lengths[selector])
            rules.append(" ".join(f"{selectors}{{{body}}}".split()))
    return "".join(rules)


def check_size(root: Element) -> None:
    """Counts elements, lines and numbers as <use> would multiply them, since svgelements takes long over each."""
    targets = {element.get("id"): element for element in root.iter()}
    sizes: dict[Element, Array] = {}

    def size(element: Element, depth: int) -> Array:
        limits.check_nesting(depth)
        if element not in sizes:
            data = element.get("d", "") + " " + element.get("points", "")
            values = sum(1 for _ in islice(re.finditer(r"\d+\.?\d*|[Zz]", data), 2 * limits.MAX_POINTS + 2))
            total = np.array([1, max(data.upper().count("M"), element.tag in SHAPES), values])
            target = targets.get(element.get("href", "")[1:]) if element.tag == "use" else None
            for child in [*element, *([] if target is None else [target])]:
                total += size(child, depth + 1)
                limits.check(total[0], limits.MAX_SVG_ELEMENTS, "SVG elements")
            limits.check_ink(strokes=total[1], points=total[2] // 2)
            sizes[element] = total
        return sizes[element]

    size(root, 0)
