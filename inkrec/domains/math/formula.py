"""Reading one region of ink: classify, parse, settle the labels in context, and rank the readings."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from inkrec.classifiers.base import Classifier
from inkrec.domains import Pin
from inkrec.domains.math.context import Labelling, Weights
from inkrec.domains.math.language import LanguageModel
from inkrec.domains.math.ranking import STRAY, Calibration, Ranking
from inkrec.domains.math.slope import levelled
from inkrec.features.resample import ink_scale
from inkrec.grammar.lattice import bits
from inkrec.grammar.parser import Search, parse
from inkrec.grammar.rules import Grammar
from inkrec.grammar.stroke_lattice import Pruning, stroke_lattice
from inkrec.ink import Box, Stroke, enclosing
from inkrec.result import Line, Result, Symbol

RELATIONS = ("right", "sup", "sub", "above", "below", "inside", "column", "row", "close")

_FORMULA_GAP = 3.0  # in units of the ink's scale: ink on one line that is farther apart is two formulas


@dataclass(frozen=True)
class FormulaReader:
    classifier: Classifier
    grammar: Grammar
    language: LanguageModel
    alphabet: Collection[str] | None = None
    pruning: Pruning = Pruning(grouping_weight=1.2, worst_link=6.0)
    search: Search = Search(margin=3.5, work=80)
    weights: Weights = Weights()
    calibration: Calibration = Calibration()

    def read(self, strokes: Mapping[int, Stroke], pins: Sequence[Pin]) -> tuple[Result, list[list[int]]]:
        """The ink as one formula, and the stroke ids of each formula that it really holds."""
        ids, drawn = list(strokes), list(strokes.values())
        pinned = {tuple(sorted(map(ids.index, pin.strokes))): pin.label for pin in pins}
        lattice = stroke_lattice(drawn, self.classifier.assess(levelled(drawn)), pinned, self.alphabet, self.pruning)
        covers = parse(self.grammar, lattice, self.search)
        parses = [Labelling(cover, self.grammar, self.language, self.weights) for cover in covers]
        ranking = Ranking(parses, self.grammar, self.calibration)
        best, (first, *others) = ranking.best, ranking.readings()
        unread = [ids[stroke] for stroke in bits(best.cover.leftover)]
        result = Result(
            first.text,
            first.confidence,
            tuple(others),
            (*ranking.symbols(ids), *(Symbol(STRAY, (stroke,), strokes[stroke].box, 0.0) for stroke in unread)),
            lines=(Line(first.text, tuple(ids), enclosing(stroke.box for stroke in drawn), first.confidence),),
            problems=tuple(f"the ink at stroke {stroke} fits no rule of the grammar" for stroke in unread[:1]),
            trees=tuple(item.tree(lattice, ids, best.labels) for item in best.cover.items),
        )
        return result, [[ids[stroke] for stroke in bits(mask)] for mask in _formulas(best, drawn)]


def _formulas(labelling: Labelling, strokes: Sequence[Stroke]) -> list[int]:
    """Each formula's strokes. Items side by side are one formula that the grammar could not join."""
    whole = (1 << len(strokes)) - 1
    items = sorted((item for item in labelling.cover.items if item.text), key=lambda item: item.box)
    if len(items) < 2:
        return [whole]
    gap = _FORMULA_GAP * ink_scale(np.array([stroke.box for stroke in strokes]))
    formulas: list[tuple[Box, int]] = []
    for item in items:
        left, top, _, bottom = item.box
        for position, (box, mask) in enumerate(formulas):
            overlap = min(bottom, box[3]) - max(top, box[1])
            if left - box[2] < gap and overlap >= 0.4 * min(bottom - top, box[3] - box[1]):
                formulas[position] = enclosing([box, item.box]), mask | item.mask
                break
        else:
            formulas.append((item.box, item.mask))
    masks = [mask for _, mask in formulas]
    return [masks[0] | whole & ~sum(masks), *masks[1:]]
