"""Where a gate lies and which way it faces, and its clean outline."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from inkrec.domains.diagram.lines import Outline, centre_and_size, ellipse, outline, points_of
from inkrec.ink import Array, Stroke

Strokes = tuple[Stroke, ...]

NEGATED = {"nand": "and", "nor": "or", "xnor": "xor", "not": "buffer"}
GATES = ("and", "or", "not", "xor", "nand", "nor", "xnor", "buffer")
ONE_INPUT = ("not", "buffer")

_POINTS = 20  # per stroke
_KEPT = 1024
_ASKEW = np.radians(22)  # a gate faces along an axis, unless all its parts agree on a greater angle
_WIRED_BETTER = 0.4  # or its wires clearly speak for the axis
_QUARTERS = np.array([1, 1j, -1j, -1])
_FACING_COSTS = np.array([0, 0.3, 0.4, 0.4])  # most gates face right


@dataclass(frozen=True, eq=False)
class Pose:
    centre: complex
    forward: complex  # of length 1
    length: float
    width: float

    def local(self, points: Array) -> Array:
        """As if the gate faced right from the origin."""
        return (points - self.centre) / self.forward

    @property
    def tip(self) -> complex:
        return self.centre + self.forward * self.length / 2


@lru_cache(_KEPT)
def pose_of(strokes: Strokes, back: Strokes, bubble: Strokes, wires: Strokes = ()) -> Pose:
    """A gate faces away from its back, toward its bubble and its narrow end, and along `wires`. Each has a vote."""
    points = points_of(strokes, _POINTS).ravel()
    cues = []
    if back:
        rear = points_of(back, _POINTS).ravel()
        away = _middle(points_of([stroke for stroke in strokes if stroke not in back], _POINTS)) - _middle(rear)
        chords = (rear[:, None] - rear).ravel()
        normal = 1j * chords[np.abs(chords).argmax()]
        cues += [away, normal if (normal * away.conjugate()).real > 0 else -normal]
    if bubble:
        body = points_of([stroke for stroke in strokes if stroke not in bubble], _POINTS)
        cues.append(points_of(bubble, _POINTS).mean() - _middle(body))
    votes = np.exp(1j * np.angle(cues))
    scores = _tapering(points) + (votes.sum() / _QUARTERS).real + _wired(points, wires, _QUARTERS) - _FACING_COSTS
    forward = complex(_QUARTERS[scores.argmax()])
    if cues and (np.abs(np.angle(votes / forward)) > _ASKEW).all() and abs(votes.mean()) > 0.95:
        rivals = np.array([votes.sum() / abs(votes.sum()), forward])
        forward = complex(rivals[(_wired(points, wires, rivals) - (0, _WIRED_BETTER)).argmax()])
    turned = points / forward
    centre, size = centre_and_size((turned.real.min(), turned.imag.min(), turned.real.max(), turned.imag.max()))
    least = 0.1 * abs(size) or 1e-9
    return Pose(centre * forward, forward, max(size.real, least), max(size.imag, least))


def _middle(points: Array) -> complex:
    return complex(points.real.min() + points.real.max(), points.imag.min() + points.imag.max()) / 2


def _tapering(points: Array) -> Array:
    """Toward each quarter. Ink fills the back corners of a gate's box, and keeps away from the front ones."""
    own = points - _middle(points)
    own = own.real / (own.real.max() or 1) + 1j * own.imag / (own.imag.max() or 1)
    corners = _QUARTERS[:, None] * np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j])
    emptiness = np.abs(corners[..., None] - own).min(axis=2)
    return emptiness @ (1, 1, -1, -1)


def _wired(points: Array, wires: Strokes, directions: Array) -> Array:
    """Toward each direction. Wires leave a gate along its axis, and more of them at the back."""
    centre, scores = _middle(points), np.zeros(len(directions))
    radius = 1.2 * np.abs(points - centre).max()
    for wire in wires:
        path = wire.xy @ (1, 1j) - centre
        for onward in (path, path[::-1]):
            if abs(onward[0]) < radius and len(outside := onward[np.abs(onward) > radius]):
                angles = np.angle(outside[0] / directions)
                scores += 0.3 * np.cos(2 * angles) - 0.3 * np.cos(angles)
    return scores


@lru_cache(_KEPT)
def gate_outline(label: str, pose: Pose) -> Outline:
    body, half = NEGATED.get(label, label), pose.width / 2
    bubble = min(0.25 * pose.length, 0.3 * pose.width) if label in NEGATED else 0.0
    back, tip = -pose.length / 2, pose.length / 2 - bubble
    across = np.linspace(-1, 1, 21)
    hollow = 0.17 * (tip - back) * (1 - across**2) + 1j * half * across
    lines = [ellipse(tip + bubble / 2, bubble * (1 + 1j))] if bubble else []
    if body == "xor":
        lines.append(back + hollow)
        back += 0.16 * (tip - back)
    if body == "buffer":
        lines.append(np.array([back - 1j * half, tip, back + 1j * half, back - 1j * half]))
    elif body == "and":
        depth = min(half, tip - back)
        front = tip - depth + depth * np.cos(across * np.pi / 2) + 1j * half * np.sin(across * np.pi / 2)
        lines.append(np.array([back - 1j * half, *front, back + 1j * half, back - 1j * half]))
    else:
        front = (
            back + (tip - back) * (1 - np.abs(across)) + 1j * half * np.sign(across) * (1 - (1 - np.abs(across)) ** 3)
        )
        lines.append(np.concatenate([front, back + hollow[::-1]]))
    return outline(pose.centre + pose.forward * line for line in lines)
