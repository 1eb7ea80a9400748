"""How well math is read: the public sets, school equations by unseen writers, and disturbed ink."""

from dataclasses import replace
from random import Random

import numpy as np
from common import arguments, data_set, page_of_lines

import inkrec
from inkrec.domains.math import latex
from inkrec.evaluation import Scores, judge
from inkrec.training.math.corpus import read_corpus
from inkrec.training.math.metrics import Metrics
from inkrec.training.math.school import school_formula
from inkrec.training.math.typeset import Foundry, Typesetter

SETS = ("crohme2014-test", "crohme2016-test", "matrices-test", "crohme2013-valid", "mathwriting-valid")
SCHOOL_SYMBOLS = range(3, 13)


def report(name, inks):
    scores, confidences, hits = Scores(), [], []
    for ink in inks:
        result = inkrec.recognize(ink)
        scores.add(verdict := judge(ink, result, "math"))
        confidences.append(result.confidence)
        hits.append(verdict.counts["exact"][0])
    rates = ", ".join(f"{measure} {rate:.1f}%" for measure, rate in scores.rates.items())
    print(f"{name} ({len(inks)}): {rates}, calibration error {calibration_error(confidences, hits):.1f}", flush=True)


def calibration_error(confidences, hits):
    """The mean gap in points between confidence and accuracy, over ten equal bins."""
    bins = np.minimum(9, np.multiply(confidences, 10).astype(int))
    return 100 * np.abs(np.bincount(bins, np.subtract(hits, confidences))).sum() / len(hits)


def school_equations(spacing, formulas, characters, takes_writer, count):
    """In the hands of the character set's writers. Signs that a hand lacks come from `formulas`."""
    corpus = read_corpus([formulas, characters], takes_writer)
    foundry, random, inks = Foundry(corpus), Random(0), []
    foundry.metrics = Metrics(read_corpus([spacing]).formulas)
    writers = {ink.annotations["writer"] for ink in inkrec.load_all(characters)}
    hands = [hand for writer, hand in corpus.hands.items() if writer in writers and hand.keys() >= set("0123456789xy")]
    drawn = {label for hand in corpus.hands.values() for label in hand} | latex.FUNCTIONS | {r"\frac"}
    while len(inks) < count:
        row = latex.parse(school_formula(random))
        names = [atom.name for atom in latex.walk(row)]
        if len(names) in SCHOOL_SYMBOLS and drawn.issuperset(names):
            marks = Typesetter(foundry, random, random.choice(hands)).row(row).marks
            strokes = tuple(inkrec.Stroke(path) for mark in marks for path in mark.glyph.strokes(mark.box))
            inks.append(inkrec.Ink(strokes, str(len(inks)), {"label": latex.render(row), "source": "CROHME"}))
    return inks


def redrawn(ink, strokes):
    kept = {key: value for key, value in ink.annotations.items() if key != "symbols"}
    return replace(ink, strokes=tuple(strokes), annotations=kept)


def shuffled(ink):
    symbols = [sorted(symbol["strokes"]) for symbol in ink.annotations.get("symbols", [])]
    Random(ink.id).shuffle(symbols)
    return redrawn(ink, [ink.strokes[stroke] for symbol in symbols for stroke in symbol] or ink.strokes)


def thinned(ink):
    return redrawn(ink, (inkrec.Stroke(stroke.xy[::3]) for stroke in ink.strokes))


def tilted(ink):
    angle = np.radians(Random(ink.id).choice((-10, 10)))
    turn = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    return redrawn(ink, (inkrec.Stroke(stroke.xy @ turn) for stroke in ink.strokes))


def lines_read_as_alone(inks, lines=5):
    same = 0
    for start in range(0, len(inks) - lines + 1, lines):
        page = page_of_lines(inks[start : start + lines], lines)
        read = {line.strokes for line in inkrec.recognize([stroke for line in page for stroke in line]).lines}
        ends = np.cumsum([0, *map(len, page)])
        same += sum(tuple(range(first, last)) in read for first, last in zip(ends, ends[1:], strict=False))
    return 100 * same / (len(inks) // lines * lines)


def main():
    args = arguments(__doc__)
    for name in SETS:
        report(name, data_set(args.data, f"math/{name}", args.limit))
    names = "math/crohme-train", "math/crohme2016-test", "symbols/unipen-chars-test"
    sources = [args.data / f"{name}.jsonl.gz" for name in names]
    report("school equations", school_equations(*sources, lambda _: True, args.limit or 1000))
    inks = data_set(args.data, "math/crohme2016-test", args.limit)
    for name, disturb in (("random symbol order", shuffled), ("every third point", thinned), ("tilted 10°", tilted)):
        report(f"crohme2016-test, {name}", list(map(disturb, inks)))
    print(f"pages of five of those lines: {lines_read_as_alone(inks):.1f}% of lines get exactly their own strokes")


if __name__ == "__main__":
    main()
