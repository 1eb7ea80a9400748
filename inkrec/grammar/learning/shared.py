"""The constraints that hold in every instance of a pattern, with ranges that span the instances."""

import cmath
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product
from string import ascii_lowercase
from typing import TypeVar

from inkrec.grammar import measures
from inkrec.grammar.constraints import CONSTRAINTS
from inkrec.grammar.items import Place
from inkrec.grammar.lattice import Grouping
from inkrec.grammar.learning.notation import CURVED, RuleText
from inkrec.grammar.learning.places import place_of

Value = TypeVar("Value")

_ENDS = ("head", "tail")
_TOUCH = 0.22  # the mean gap, as a share of the smaller part, under which two parts meet
_ANGLE, _RATIO, _BEND, _PLACE = 13.0, 0.25, 35.0, 0.12  # tolerances, for a large part
_DETAIL = 1.3  # the slack of a part too small for its wiggles to count
_WIDEST = 110.0  # degrees: instances whose directions differ more share none


def shared_constraints(kinds: Sequence[str], instances: Sequence[Sequence[Grouping]], upright: bool) -> RuleText:
    parts = [_Part(ascii_lowercase[n], kind, [each[n] for each in instances]) for n, kind in enumerate(kinds)]
    lines = []
    for number, part in enumerate(parts):
        earlier, others = parts[:number], parts[:number] + parts[number + 1 :]
        share = min(1.0, _mean(part.against(parts[0], lambda one, first: measures.size(one) / measures.size(first))))
        slack = max(share, 0.2) ** -0.5 / (1 if len(instances) > 1 else 0.8)  # a hand is less exact with small parts
        contacts = list(islice((contact for other in reversed(earlier) for contact in _contacts(part, other)), 2))
        line = [*contacts, *_form(part, others, slack), *_direction(part, earlier, upright, slack)]
        if earlier:
            ratios = part.against(parts[0], lambda one, first: measures.length(one) / measures.length(first))
            line.append(_call("length_ratio", part, parts[0], min(ratios), max(ratios), _RATIO * slack))
            if not any(".head" in contact and ".tail" in contact or "joins" in contact for contact in contacts):
                line.append(_placement(part, parts[0], upright))
            line += _alignment(part, earlier)
        lines.append(line)
    return RuleText([f"{part}:{part.kind}" for part in parts], lines)


class _Part:
    """One part of the pattern, in every instance."""

    def __init__(self, name: str, kind: str, instances: Sequence[Grouping], end: str | None = None) -> None:
        self.name, self.kind, self.instances = name, kind, instances
        self.places = [place_of(instance, end) for instance in instances]
        self.openness = min(math.dist(each.head, each.tail) / each.shape.length for each in instances)
        self.has_direction = kind != '"ellipse"' and self.openness > (0.5 if kind == '"stroke"' else 0.15)

    def __str__(self) -> str:
        return self.name

    def end(self, end: str) -> "_Part":
        return _Part(f"{self}.{end}", self.kind, self.instances, end)

    def ends(self) -> list["_Part"]:
        return [] if self.kind == '"ellipse"' else [self.end(end) for end in _ENDS]

    def each(self, measure: Callable[[Place], float]) -> list[float]:
        return [measure(place) for place in self.places]

    def against(self, other: "_Part", measure: Callable[[Place, Place], Value]) -> list[Value]:
        return [measure(*places) for places in zip(self.places, other.places, strict=True)]

    def holds(self, constraint: str, other: "_Part", worst: float = 0.5) -> bool:
        return min(self.against(other, CONSTRAINTS[constraint].score)) > -worst


def _form(part: _Part, others: Sequence[_Part], slack: float) -> Iterator[str]:
    if part.kind in (CURVED, '"line"') and not any(_end_gaps(part, other) for other in others):
        yield _call("whole", part)
    if part.kind == CURVED:
        sweeps = [math.degrees(each.shape.sweep) for each in part.instances]
        yield _call("bends", part, round(min(sweeps)), round(max(sweeps)), round(_BEND * slack))
    is_intricate = part.kind == '"stroke"' and slack < _DETAIL
    if is_intricate:
        turned = part.each(measures.wiggling)
        yield _call("wiggles", part, round(min(turned)), round(max(turned)), 0.4)
    if is_intricate or part.kind == '"ellipse"':
        elongations = part.each(measures.elongation)
        yield _call("elongated", part, min(elongations), max(elongations), 0.3)
    if part.kind == '"stroke"' or (part.kind == CURVED and not part.has_direction):
        head, tail = part.ends()
        gaps = head.against(tail, _distance)
        yield _call("apart", head, tail, min(gaps), max(gaps), _PLACE * slack)


def _direction(part: _Part, earlier: Sequence[_Part], upright: bool, slack: float) -> Iterator[str]:
    guide = next((other for other in earlier if other.has_direction), None)
    if not part.has_direction or not (upright or guide):
        return
    least, most = _span(guide.against(part, measures.turning) if guide and not upright else part.each(measures.heading))
    tolerance = round(_ANGLE * slack / min(1, 2 * part.openness))
    if most - least < _WIDEST:
        yield _call(*(("heads", part) if upright else ("turns", guide, part)), least, most, tolerance)


def _contacts(part: _Part, other: _Part) -> list[str]:
    """The closest way in which the two always touch."""
    found = []
    for (end, own), (other_end, others), gaps in _end_gaps(part, other):
        if end != other_end:
            found.append(_call("joins", *((other, part) if end == "head" else (part, other))))
        else:
            found.append(_call("meets", own, others, max(_TOUCH, *gaps)))
    for one, body in ((part, other), (other, part)) if not found else ():
        for tip in one.ends():
            if _mean(gaps := tip.against(body, _relative_gap)) < _TOUCH / 2:
                found.append(_call("meets", tip, body, max(_TOUCH * 1.5, *gaps)))
    if not found and len(part.instances) > 1 and part.holds("crosses", other):
        return [_call("crosses", part, other)]
    if not found and other.openness < 0.15 and part.holds("inside", other):
        return [_call("inside", part, other)]
    return found


def _end_gaps(part: _Part, other: _Part) -> list[tuple[tuple[str, _Part], tuple[str, _Part], list[float]]]:
    """The pairs of their ends that always meet."""
    found = []
    for own, others in product(zip(_ENDS, part.ends(), strict=False), zip(_ENDS, other.ends(), strict=False)):
        gaps = own[1].against(others[1], _relative_gap)
        if _mean(gaps) < _TOUCH and max(gaps) < 2 * _TOUCH:
            found.append((own, others, gaps))
    return found


def _placement(part: _Part, first: _Part, upright: bool) -> str:
    if not upright and not first.has_direction:
        distances = part.against(first, _distance)
        return _call("apart", part, first, min(distances), max(distances), _PLACE)
    offsets = part.against(first, _offset)
    if not upright:
        turns = first.each(measures.heading)
        offsets = [offset * cmath.rect(1, -math.radians(turn)) for offset, turn in zip(offsets, turns, strict=True)]
    middle = sum(offsets) / len(offsets)
    tolerance = math.hypot(_PLACE + 0.15 * abs(middle), max(abs(offset - middle) for offset in offsets))
    return _call("offset" if upright else "beside", part, first, middle.real, middle.imag, tolerance)


def _alignment(part: _Part, earlier: Sequence[_Part]) -> list[str]:
    """The first line that this one is always parallel to, or else perpendicular."""
    lines = [other for other in earlier if part.kind == other.kind == '"line"' and len(part.instances) > 1]
    found = [(name, line) for name in ("parallel", "perpendicular") for line in lines if part.holds(name, line, 0.7)]
    return [_call(name, part, line, round(_ANGLE)) for name, line in found[:1]]


def _offset(one: Place, other: Place) -> complex:
    return (measures.position(one) - measures.position(other)) / measures.size(other)


def _distance(one: Place, other: Place) -> float:
    return abs(_offset(one, other))


def _relative_gap(one: Place, other: Place) -> float:
    return measures.gap(one, other) / min(measures.size(one), measures.size(other))


def _span(angles: Sequence[float]) -> tuple[int, int]:
    """The range of angles, around their mean."""
    middle = math.degrees(cmath.phase(sum(cmath.rect(1, math.radians(angle)) for angle in angles)))
    around = [middle + math.remainder(angle - middle, 360) for angle in angles]
    return round(min(around)), round(max(around))


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values)


def _call(name: object, *arguments: object) -> str:
    spelt = (f"{round(each, 2) + 0:g}" if isinstance(each, float) else str(each) for each in arguments)
    return f"{name}({', '.join(spelt)})"
