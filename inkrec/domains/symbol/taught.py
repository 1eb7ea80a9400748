"""Taught symbols among the built-in ones, on the same terms as inside formulas."""

from collections.abc import Mapping
from math import exp

from inkrec.classifiers.taught import BONUS_SLOPE, SURE
from inkrec.classifiers.templates import Templates, distance_at
from inkrec.features.drawings import Drawing


def with_matches(
    chances: Mapping[str, float], templates: Templates, drawing: Drawing, alphabet: frozenset[str] | None
) -> dict[str, float]:
    """A close match wins, and a loose one decides only what the classifier was unsure of. Best first."""
    first, second, *_ = *chances.values(), 0.0, 0.0
    # An alphabet of taught labels alone leaves no other answer, however poor the match.
    found = templates.classify(drawing, None if chances else 0)
    matches = [match for match in found if alphabet is None or match.label in alphabet]
    if not chances:
        return {match.label: match.confidence for match in matches} or dict.fromkeys(sorted(alphabet or ()), 0.0)
    odds = dict(chances)
    for match in matches:
        gain = (distance_at(templates.threshold) / distance_at(match.confidence)) ** BONUS_SLOPE
        odds[match.label] = gain * max(odds.get(match.label, 0.0), second * exp(-1), first * exp(-SURE))
    total = sum(odds.values()) / sum(chances.values())
    return {label: odds[label] / total for label in sorted(odds, key=lambda label: -odds[label])}
