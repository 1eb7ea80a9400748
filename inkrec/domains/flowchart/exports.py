"""A flowchart as Mermaid, Graphviz DOT and SVG."""

import re
from typing import NamedTuple

from inkrec.domains.diagram.parsing import UNREAD
from inkrec.domains.diagram.svg import svg
from inkrec.result import Result


class _Shape(NamedTuple):
    mermaid: str
    dot: str


NODES = {
    "terminator": _Shape('(["{}"])', "ellipse"),
    "connection": _Shape('(("{}"))', "circle"),
    "process": _Shape('["{}"]', "box"),
    "data": _Shape('[/"{}"/]', "parallelogram"),
    "decision": _Shape('{{"{}"}}', "diamond"),
}
_BARE_TEXT = _Shape('["{}"]', "plaintext")

# Even between quotes Mermaid acts on HTML, Markdown, entities, icons, math, comments and the word "direction".
_MERMAID_MARKUP = re.compile(r"""[^\w ()\[\]{}=,?!/'+.^;|>-]|_|^[ +=>-]|(?<=\d)[.)](?= |$)|(?<=\])\(|(?<=direction) """)
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f\ud800-\udfff]")


class _Graph(NamedTuple):
    direction: str
    nodes: list[tuple[str, str, str]]  # name, label, words; text that belongs to no node or edge is a node too
    edges: list[tuple[str, str, str]]  # source, target, words


def _graph(result: Result) -> _Graph:
    symbols, words = result.symbols, dict[int | None, str]()
    shown = {number for number, symbol in enumerate(symbols) if symbol.label not in ("arrow", "text", UNREAD)}
    owners = shown | {edge.arrow for edge in result.edges}
    texts = [(symbol.box[1], number, symbol) for number, symbol in enumerate(symbols) if symbol.text]
    for _, number, symbol in sorted(texts):
        owner = symbol.attached_to if symbol.attached_to in owners else number
        words[owner] = "\n".join(filter(None, [words.get(owner), _CONTROL.sub(" ", symbol.text or "")]))
        shown.update([number] if owner == number else [])
    names = {number: f"n{place}" for place, number in enumerate(sorted(shown), 1)}
    level = 0
    for edge in result.edges:
        a, b = symbols[edge.source].box, symbols[edge.target].box
        level += max(a[0] - b[2], b[0] - a[2]) > max(a[1] - b[3], b[1] - a[3])
    return _Graph(
        "LR" if 2 * level > len(result.edges) else "TB",
        [(name, symbols[number].label, words.get(number, "")) for number, name in names.items()],
        [
            (names[e.source], names[e.target], words.get(e.arrow, ""))
            for e in result.edges
            if {e.source, e.target} <= shown
        ],
    )


def _shape(label: str) -> _Shape:
    """A class of node that a user's grammar adds is a box."""
    return _BARE_TEXT if label == "text" else NODES.get(label, NODES["process"])


def mermaid(result: Result) -> str:
    def text(words: str) -> str:
        lines = (_MERMAID_MARKUP.sub(lambda found: f"#{ord(found[0])};", line) for line in words.split("\n"))
        return "<br>".join(lines) or " "

    graph = _graph(result)
    lines = [name + _shape(label).mermaid.format(text(words)) for name, label, words in graph.nodes]
    lines += [f'{a} -->|"{text(words)}"| {b}' if words else f"{a} --> {b}" for a, b, words in graph.edges]
    lines += [f"style {name} fill:none,stroke:none" for name, label, _ in graph.nodes if label == "text"]
    return "\n    ".join([f"flowchart {graph.direction}", *lines])


def dot(result: Result) -> str:
    def text(words: str) -> str:
        return words.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;").replace("\n", "\\n")

    graph = _graph(result)
    lines = [f'{name} [shape={_shape(label).dot}, label="{text(words)}"];' for name, label, words in graph.nodes]
    lines += [f'{a} -> {b} [label="{text(words)}"];' if words else f"{a} -> {b};" for a, b, words in graph.edges]
    return "\n    ".join(["digraph flowchart {", f"rankdir={graph.direction};", *lines]) + "\n}"


EXPORTERS = {"mermaid": mermaid, "dot": dot, "svg": svg}
