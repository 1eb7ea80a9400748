"""Learning a symbol's rules from a few drawings.

Each drawing's simplest readings as primitives are tried as a pattern. The parser finds the pattern in the other
drawings, and the rule keeps the constraints that hold in all it was found in. Drawings that are left get another rule.
"""

from collections.abc import Sequence
from typing import NamedTuple

from inkrec.grammar.learning.examples import WORST_STRAIN, Example, Parts
from inkrec.grammar.learning.notation import Learnt, RuleText, check_label
from inkrec.grammar.learning.shared import shared_constraints
from inkrec.ink import Ink, InkError

MAX_EXAMPLES = 100
_SEEDS = 5  # examples whose patterns are tried for each rule
_FINALISTS = 3
_PART = 0.7  # what one more part costs a pattern
_TURNING = 3.0  # and what it costs to let the symbol turn
_MISSED = 8.0  # and an example in which it is not found


class _Fit(NamedTuple):
    cost: float
    kinds: list[str]
    found: dict[Example, Parts]
    upright: bool

    def rule(self) -> RuleText:
        return shared_constraints(self.kinds, list(self.found.values()), self.upright)


def learn(name: str, inks: Sequence[Ink], any_angle: bool = False) -> Learnt:
    """Each ink is one drawing of the symbol. It may turn only if the drawings do, or with `any_angle`."""
    check_label(name)
    if not 0 < len(inks) <= MAX_EXAMPLES:
        raise InkError(f"learning takes 1 to {MAX_EXAMPLES} drawings, not {len(inks)}; about five are enough")
    left, rules = [Example(ink) for ink in inks], []
    while left:
        best = _best_fit(left, any_angle)
        rule = best.rule()
        costs = [match.cost for example in best.found if (match := example.find(rule))]
        rules.append(rule._replace(drawings=len(best.found), usual_cost=sum(costs) / max(1, len(costs))))
        left = [example for example in left if example not in best.found]
    return Learnt(name, len(inks), rules)


def _best_fit(examples: Sequence[Example], any_angle: bool) -> _Fit:
    missed = _MISSED * (len(examples) - 1)
    seeds = [
        _Fit(seed.excess(parts) + _PART * len(parts) + missed, seed.kinds(parts), {seed: parts}, not any_angle)
        for seed in examples[:_SEEDS]
        for parts in seed.patterns
    ]
    fits = sorted((_grown(seed, examples) for seed in seeds), key=_cost)[:_FINALISTS]
    fits = [_grown(fit, examples) for fit in fits]
    turning = [fit._replace(cost=fit.cost + _TURNING, upright=False) for fit in fits if fit.upright]
    return min(fits + [_grown(fit, examples) for fit in turning], key=_cost)


def _cost(fit: _Fit) -> float:
    return fit.cost


def _grown(fit: _Fit, examples: Sequence[Example]) -> _Fit:
    """With the further examples that its rule is found in."""
    rule, cost, found = fit.rule(), fit.cost, dict(fit.found)
    for example in examples:
        if example not in found and (match := example.find(rule)) and match.strain < WORST_STRAIN:
            found[example] = match.parts
            cost += match.strain - _MISSED
    return fit._replace(cost=cost, found=found)
