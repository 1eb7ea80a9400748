"""DTW, HMMs and densities on math: lone symbols, expressions and latency; and taught symbols in formulas."""

from collections import defaultdict

import numpy as np
from common import arguments, data_set, milliseconds, pen_up_latencies, spread

import inkrec
from inkrec.classifiers.isolated import ROUGH_WEIGHT, SymbolModel
from inkrec.evaluation.spelling import formula_tokens
from inkrec.features.drawings import sample_all, stretch
from inkrec.ink import enclosing
from inkrec.resources import shipped_model

KINDS = ("dtw", "hmm", "density")
GESTURES = ("five_point_star", "six_point_star", "pitchfork", "null", "half_note", "asterisk")


def lone_symbols(kind, inks):
    """Nothing but the symbol's own ink is seen: neither its size nor its neighbours."""
    model = SymbolModel.load(shipped_model(f"math-{kind}"))
    symbols = [(ink, symbol) for ink in inks for symbol in ink.annotations.get("symbols", ())]
    drawings = [[ink.strokes[position] for position in symbol["strokes"]] for ink, symbol in symbols]
    truth = np.array([symbol["label"] for _, symbol in symbols])

    def accuracy(scores):
        return f"{np.mean(np.array(model.labels)[scores.argmax(axis=1)] == truth):.1%}"

    styles, clouds = model.styles, sample_all(drawings)
    rough = styles.biases + ROUGH_WEIGHT * styles.closeness(styles.embed(clouds))
    alone = styles.log_probabilities(styles.biases + 3 * model.matcher.scores(stretch(clouds), rough))
    times = [milliseconds(model.log_probabilities, [drawing]) for drawing in drawings[:500]]
    print(
        f"{kind}, {len(truth)} lone symbols: {accuracy(model.log_probabilities(drawings))}, "
        f"{np.median(times):.2f} ms each; the matcher alone {accuracy(alone)}, "
        f"the styles alone {accuracy(styles.log_probabilities(rough))}"
    )


def expressions(kind, inks):
    def is_right(ink):
        source = ink.annotations["source"]
        text = inkrec.recognize(ink, classifier=kind).text
        return formula_tokens(text, source) == formula_tokens(ink.annotations["label"], source)

    print(f"{kind}, pen-up to result: {spread(pen_up_latencies(inks[::12], 'math', classifier=kind))}")
    print(f"{kind}, {len(inks)} expressions: {np.mean([*map(is_right, inks)]):.1%}")


def with_gesture(ink, symbol, gesture):
    """The formula with a gesture in place of one symbol, and the positions of its strokes."""
    box, own = (
        np.reshape(enclosing(stroke.box for stroke in strokes), (2, 2))
        for strokes in ([ink.strokes[position] for position in symbol["strokes"]], gesture.strokes)
    )
    scale = 1.1 * np.sqrt(np.ptp(box, axis=0).prod()) / np.ptp(own, axis=0).max()
    drawn = [(stroke.xy - own.mean(axis=0)) * scale + box.mean(axis=0) for stroke in gesture.strokes]
    others = [stroke for position, stroke in enumerate(ink.strokes) if position not in symbol["strokes"]]
    at = min(symbol["strokes"])
    return [*others[:at], *drawn, *others[at:]], set(range(at, at + len(drawn)))


def taught_symbols(kind, inks, gestures):
    """Six gestures are taught from one example each. Another by the same writer replaces a letter of the formula."""
    random, hands = np.random.default_rng(0), defaultdict(lambda: defaultdict(list))
    for gesture in gestures:
        hands[gesture.annotations["writer"]][gesture.annotations["label"]].append(gesture)
    found, kept = [], []
    for ink in inks:
        hand, templates = hands[random.choice(sorted(hands))], inkrec.Templates()
        pairs = {label: [hand[label][row] for row in random.permutation(len(hand[label]))[:2]] for label in GESTURES}
        for label, (example, _) in pairs.items():
            templates.add(label, example)
        plain, taught = (inkrec.recognize(ink, classifier=kind, templates=chosen) for chosen in (None, templates))
        kept.append(plain.text == taught.text)
        if letters := [symbol for symbol in ink.annotations.get("symbols", ()) if symbol["label"].isalpha()]:
            label = random.choice(GESTURES)
            strokes, place = with_gesture(ink, letters[random.integers(len(letters))], pairs[label][1])
            result = inkrec.recognize(strokes, classifier=kind, templates=templates)
            found.append(any(symbol.label == label and set(symbol.strokes) == place for symbol in result.symbols))
    print(
        f"{kind}, taught symbols read in {len(found)} formulas: {np.mean(found):.1%}; "
        f"{len(kept)} formulas without any keep their reading: {np.mean(kept):.1%}"
    )


if __name__ == "__main__":
    args = arguments(__doc__)
    inks = data_set(args.data, "math/crohme2016-test", args.limit)
    for kind in KINDS:
        lone_symbols(kind, inks)
        expressions(kind, inks)
    taught_symbols("network", inks[::4], data_set(args.data, "gestures/mmg"))
