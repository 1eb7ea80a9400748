"""For each rule and each of its parts: in what order to find the other parts, and what to check on the way."""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from inkrec.grammar.rules import Anchor, Constraint, Grammar, Rule


class Lookup(NamedTuple):
    """Find a part through a learnt relation: it is the child, or the parent, of a part already found."""

    relation: str
    downward: bool
    known: Anchor
    known_end: str
    wanted_end: str


class Step(NamedTuple):
    part: int
    kind: str
    referred: bool
    lookup: Lookup | None  # without one, the part is sought near `beside`
    beside: Anchor | None
    checks: tuple[Constraint, ...]  # those whose last part this is, but for the lookup's


class Plan(NamedTuple):
    rule: Rule
    steps: tuple[Step, ...]  # the first is the part that sets the plan off


@lru_cache(maxsize=16)
def plans_by_kind(grammar: Grammar) -> dict[str, list[Plan]]:
    plans = defaultdict(list)
    for rule in grammar.rules:
        for number, part in enumerate(rule.parts):
            plans[part.kind].append(_plan(rule, number, grammar.relations))
    return dict(plans)


def _plan(rule: Rule, trigger: int, relations: Collection[str]) -> Plan:
    found: set[int] = set()
    pending, steps = list(rule.constraints), []
    part, lookup, beside = trigger, None, None
    while True:
        found.add(part)
        checks = [constraint for constraint in pending if all(anchor.part in found for anchor in constraint.anchors)]
        pending = [constraint for constraint in pending if constraint not in checks]
        steps.append(Step(part, rule.parts[part].kind, rule.parts[part].referred, lookup, beside, tuple(checks)))
        bridges = [
            (constraint, known, wanted)
            for constraint in pending
            for known in constraint.anchors
            for wanted in constraint.anchors
            if known.part in found and wanted.part not in found
        ]
        if not bridges:
            return Plan(rule, tuple(steps))
        indexed = [bridge for bridge in bridges if bridge[0].name in relations and _is_indexed(rule, *bridge)]
        constraint, known, wanted = (indexed or bridges)[0]
        part, lookup, beside = wanted.part, None, None if constraint.name in relations else known
        if indexed:
            downward = constraint.anchors[0] is known
            ends = ("tail", "head") if downward else ("head", "tail")
            lookup = Lookup(constraint.name, downward, known, known.end or ends[0], wanted.end or ends[1])
            pending.remove(constraint)


def _is_indexed(rule: Rule, constraint: Constraint, _: Anchor, wanted: Anchor) -> bool:
    """The chart lists items by their own head and tail. A repetition's head is its first element's."""
    return not wanted.path or (
        rule.repeats and wanted.path == ("first",) and wanted is constraint.anchors[1] and wanted.end != "tail"
    )
