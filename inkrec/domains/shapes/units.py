"""What the parser takes for one stroke, and what `drawn_as` charges for each of its roles."""

from collections.abc import Mapping
from typing import NamedTuple

from inkrec.classifiers.roles import CIRCLE, ROLES, RoleModel, chances, role_costs
from inkrec.features.primitives.corners import diagonal
from inkrec.features.primitives.dashes import strung
from inkrec.features.surroundings import forms, paths_of
from inkrec.ink import Stroke

ALL_ROLES = (*ROLES, "solid", "dashed")

_LEFT_OUT = 12  # the cost of taking a region's largest stroke for writing
_BENT = 1.0  # the most that an open chain pays to be a line
_FIGURES = ("connector", "round", "angular")
_PINNED = dict.fromkeys((*ROLES, "solid"), 0.0) | {"writing": 20.0}


class Unit(NamedTuple):
    """A stroke, or a chain of dashes. A chain that closes lists its first dash again."""

    ids: tuple[int, ...]
    strokes: tuple[Stroke, ...]
    costs: tuple[float, ...] = ()  # per role; none if it is known to be part of a symbol

    def judged(self, model: RoleModel) -> tuple[Stroke, Mapping[str, float]]:
        """Its path, and the cost of each role that it may have."""
        if len(self.strokes) > 1:
            path = strung(self.strokes)
            costs = role_costs(chances(model.strung, forms(paths_of([path]))))[0]
            roles = dict(zip(ROLES, costs.tolist(), strict=True))
            if self.ids[0] != self.ids[-1]:  # it may be only part of its figure
                roles |= dict.fromkeys(ROLES[CIRCLE:], 0.0) | {"connector": min(roles["connector"], _BENT)}
            return path, roles | {"dashed": 0.0, "writing": 8.0, "head": 20.0}
        if not self.costs:
            return self.strokes[0], _PINNED
        roles = dict(zip(ROLES, self.costs, strict=True))
        # A dash that is in no chain is a short line, or fills a gap between chains.
        as_dash = roles["dash"] + 1
        roles |= {role: min(roles[role], as_dash) for role in _FIGURES}
        return self.strokes[0], roles | {"solid": 0.0, "dashed": as_dash + 1}


def unjudged(strokes: Mapping[int, Stroke]) -> tuple[Unit, ...]:
    """For symbols that the role model does not know: any role will do, but large strokes are seldom to be left out."""
    largest = max(diagonal(stroke.box) for stroke in strokes.values()) or 1.0
    costs = {one: round(_LEFT_OUT * (diagonal(stroke.box) / largest) ** 2) for one, stroke in strokes.items()}
    return tuple(
        Unit((one,), (strokes[one],), tuple(costs[one] * (role == "writing") for role in ROLES)) for one in strokes
    )
