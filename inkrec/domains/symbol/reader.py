"""Ranking the labels of one drawing."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from inkrec.domains import Pin
from inkrec.domains.symbol.catalogue import Catalogue
from inkrec.features.drawings import Drawing
from inkrec.ink import Array, Stroke, enclosing
from inkrec.result import Alternative, Candidate, Result, Symbol

if TYPE_CHECKING:
    from inkrec.classifiers.templates import Templates

RIVALS = 9
SHORTLIST = 48  # labels; those after them have no chance worth pooling


class Model(Protocol):
    @property
    def labels(self) -> Sequence[str]: ...

    def log_probabilities(self, drawings: Sequence[Drawing], allowed: Array | None = None) -> Array: ...


class SymbolReader:
    def __init__(
        self, model: Model, catalogue: Catalogue, alphabet: frozenset[str] | None, templates: "Templates | None"
    ) -> None:
        self._model, self._catalogue, self._alphabet, self._templates = model, catalogue, alphabet, templates
        self._allowed = None if alphabet is None else np.array([label in alphabet for label in model.labels])

    def read(self, strokes: Mapping[int, Stroke], pins: Sequence[Pin] = ()) -> Result:
        """All the ink is one symbol, unless a pin sets some of it apart."""
        rest = Pin(frozenset(strokes).difference(*(pin.strokes for pin in pins)))
        readings = [
            self._symbol({id: stroke for id, stroke in strokes.items() if id in part.strokes}, part.label)
            for part in (*pins, rest)
            if part.strokes
        ]
        symbols = sorted((symbol for symbol, _ in readings), key=lambda symbol: symbol.box)
        return Result(
            " ".join(symbol.label for symbol in symbols),
            float(np.prod([symbol.confidence for symbol in symbols])),
            readings[0][1] if len(readings) == 1 else (),
            tuple(symbols),
            exporters=_EXPORTERS,
        )

    def _symbol(self, strokes: Mapping[int, Stroke], pinned: str | None) -> tuple[Symbol, tuple[Alternative, ...]]:
        """The symbol, whose rivals are single labels, and the rivals that are other symbols altogether."""
        drawing, packages = list(strokes.values()), self._catalogue.packages
        chances = self._chances(drawing)
        best, *others = ([Alternative(pinned, 1.0)] if pinned else []) + [
            pooled for pooled in self._pooled(chances) if pooled.text != pinned
        ]
        rivals = [
            Candidate(label, chance, packages.get(label)) for label, chance in chances.items() if label != best.text
        ]
        box = enclosing(stroke.box for stroke in drawing)
        symbol = Symbol(
            best.text, tuple(strokes), box, best.confidence, tuple(rivals[:RIVALS]), package=packages.get(best.text)
        )
        return symbol, tuple(others[:RIVALS])

    def _chances(self, drawing: Drawing) -> dict[str, float]:
        """The likeliest labels, best first."""
        chances: dict[str, float] = {}
        if self._allowed is None or self._allowed.any():
            scores = self._model.log_probabilities([drawing], self._allowed)[0]
            rows = (-scores).argsort()[:SHORTLIST]
            rows = rows[np.isfinite(scores[rows])]
            likeliest = zip(rows.tolist(), np.exp(scores[rows]).tolist(), strict=True)
            chances = {self._model.labels[row]: chance for row, chance in likeliest}
        if self._templates is not None:
            from inkrec.domains.symbol.taught import with_matches

            chances = with_matches(chances, self._templates, drawing, self._alphabet)
        return chances

    def _pooled(self, chances: Mapping[str, float]) -> list[Alternative]:
        """Each symbol once, best first: under its likeliest spelling, with the chances of all its spellings."""
        spellings: dict[str, list[str]] = {}
        for label in chances:
            spellings.setdefault(self._catalogue.symbols.get(label, label), []).append(label)
        pooled = [Alternative(own[0], min(1.0, sum(chances[label] for label in own))) for own in spellings.values()]
        return sorted(pooled, key=lambda alternative: -alternative.confidence)


def _latex(result: Result) -> str:
    return result.text


def _candidates(result: Result) -> str:
    """A line for each label: the label, its confidence and its package, with tabs between."""
    return "\n".join(
        f"{each.label}\t{each.confidence:.3f}\t{each.package or ''}"
        for symbol in result.symbols
        for each in list[Symbol | Candidate]([symbol, *symbol.alternatives])
    )


_EXPORTERS = {"latex": _latex, "candidates": _candidates}
