"""From the parse of one flowchart to its symbols and edges."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from inkrec.domains import Pin
from inkrec.domains.diagram.parsing import UNREAD, Parse, RegionParser, holder, spoken, with_words
from inkrec.domains.flowchart.outlines import arrow_outline, node_outline
from inkrec.domains.text import read_block
from inkrec.ink import Stroke
from inkrec.result import Candidate, Edge, Result

RELATIONS = ("leaves", "points_to", "describes")
_LEAST_CHANCE = 0.1  # of a parse that is offered as an alternative


def read_chart(parser: RegionParser, strokes: Mapping[int, Stroke], pins: Sequence[Pin]) -> list[Result]:
    """A pin's label is a class of symbol, unless the ink reads as that word. Any other is the words of a text block."""

    def is_words(label: str, pin: Pin) -> bool:
        ink = [stroke for key, stroke in strokes.items() if key in pin.strokes]
        return label not in parser.network.labels or label in (reading.label for reading in _readings(ink))

    words = {pin.strokes: [Candidate(pin.label, 1.0)] for pin in pins if pin.label and is_words(pin.label, pin)}
    pins = [Pin(pin.strokes, "text") if pin.strokes in words else pin for pin in pins]
    return [_chart(parse, strokes, words) for parse in parser.parse(strokes, pins, _LEAST_CHANCE)]


def _readings(ink: Sequence[Stroke]) -> list[Candidate]:
    block = read_block(ink)
    return [Candidate(block.text, block.confidence), *(Candidate(a.text, a.confidence) for a in block.alternatives)]


def _chart(parse: Parse, strokes: Mapping[int, Stroke], words: Mapping[frozenset[int], list[Candidate]]) -> Result:
    symbols = [each.symbol for each in parse.found]
    inks = [tuple(map(strokes.__getitem__, symbol.strokes)) for symbol in symbols]

    def referred(number: int, name: str) -> int | None:
        item = parse.found[number].item
        part = item and (item.part(name) or item.part("both"))
        return holder(parse.found, part) if part else None

    def node_at(arrow: int, end: str) -> int | None:
        """Follow arrows that join arrows."""
        reached: int | None = arrow
        for _ in symbols:
            reached = None if reached is None else referred(reached, end)
            if reached is None or symbols[reached].label != "arrow":
                return reached
        return None

    edges, problems = [], parse.problems
    for number, symbol in enumerate(symbols):
        if symbol.label == "text":
            readings = words.get(frozenset(symbol.strokes)) or _readings(inks[number])
            symbols[number] = with_words(replace(symbol, attached_to=referred(number, "owner")), readings)
        elif symbol.label == "arrow":
            touched = (None if (end := referred(number, name)) is None else inks[end] for name in ("from", "to"))
            symbols[number] = replace(symbol, outline=arrow_outline(inks[number], *touched))
            source, target = node_at(number, "from"), node_at(number, "to")
            if source is not None and target is not None:
                edges.append(Edge(source, target, number))
            else:
                loose = [verb for verb, end in (("leaves", source), ("points to", target)) if end is None]
                problems.append(f"{spoken('the arrow', symbol)} {' and '.join(loose)} no node")
        elif symbol.label != UNREAD:
            symbols[number] = replace(symbol, outline=node_outline(symbol.label, inks[number]))
    return Result("", parse.confidence, (), tuple(symbols), tuple(edges), problems=tuple(problems), trees=parse.trees)
