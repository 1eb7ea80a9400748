"""Teaching from few examples: accuracy, rejection, rotation and speed. --limit is the number of queries a trial."""

from collections import defaultdict

import numpy as np
from common import arguments, data_set, milliseconds

from inkrec import Stroke, Templates

TRIALS = {"dollar1": 16, "mmg": 6, "homus": 1}  # for each writer


def grouped(inks, field):
    groups = defaultdict(list)
    for ink in inks:
        groups[ink.annotations.get(field)].append(ink)
    return groups


def trial(inks, random, queries, examples=1, taught_share=1.0, **settings):
    """Templates taught with random examples of a random share of the classes, and other inks to try on them."""
    classes = grouped(inks, "label")
    templates, used = Templates(**settings), set()
    for label in random.permutation(sorted(classes))[: round(taught_share * len(classes))].tolist():
        for row in random.choice(len(classes[label]), examples, replace=False):
            templates.add(label, classes[label][row])
            used.add(classes[label][row])
    rest = [ink for ink in inks if ink not in used]
    return templates, [rest[row] for row in random.permutation(len(rest))[:queries]]


def hits(templates, inks, change=lambda ink: ink):
    return [templates.classify(change(ink), threshold=0)[0].label == ink.annotations["label"] for ink in inks]


def one_example(name, inks, queries):
    """Settings were chosen on every third writer, in the order of their names."""
    random = np.random.default_rng(0)
    tallies = defaultdict(lambda: ([], []))
    for number, (_, own) in enumerate(sorted(grouped(inks, "writer").items())):
        unseen = number % 3 > 0
        for _ in range(TRIALS[name]):
            tallies["right"][unseen].extend(hits(*trial(own, random, queries)))
            templates, others = trial(own, random, queries // 2, taught_share=0.5)
            for ink in others:
                accepted = bool(templates.classify(ink))
                taught = ink.annotations["label"] in templates
                tallies["taught accepted" if taught else "untaught rejected"][unseen].append(accepted == taught)
    for measure, (seen, unseen) in sorted(tallies.items()):
        print(f"{name}, {measure}: {np.mean(seen + unseen):.1%} of {len(seen + unseen)}; unseen {np.mean(unseen):.1%}")


def matchers_alone(name, inks, queries):
    writers = grouped(inks, "writer").values()
    for matcher in ("map", "density", "dtw", "cloud"):
        random = np.random.default_rng(0)
        trials = [trial(own, random, queries // 4, matchers=[matcher]) for own in writers for _ in range(TRIALS[name])]
        print(f"{name}, {matcher} alone: {np.mean([hit for pair in trials for hit in hits(*pair)]):.1%}")


def turned(ink, random):
    angle = random.uniform(0, 2 * np.pi)
    matrix = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return [Stroke(stroke.xy @ matrix) for stroke in ink.strokes]


def rotation(inks, queries):
    for name, settings in (("default", {}), ("density", {"matchers": ["density"]})):
        for method in (None, "search", "ica"):
            random, angles = np.random.default_rng(0), np.random.default_rng(1)
            right, times = [], []
            for _ in range(8):
                templates, others = trial(inks, random, queries, examples=5, rotation=method, **settings)
                right += hits(templates, others, lambda ink, a=angles, m=method: turned(ink, a) if m else ink)
                times += [milliseconds(templates.classify, ink) for ink in others[:10]]
            pose = f"turned, {method}" if method else "upright"
            print(f"geometric-shapes, {name}, {pose}: {np.mean(right):.1%}, {np.median(times):.2f} ms")


def scribbles(inks):
    random = np.random.default_rng(0)
    rejected = [
        not templates.classify([random.normal(size=(random.integers(20, 200), 2)).cumsum(axis=0)])
        for templates, _ in (trial(own, random, 0) for own in grouped(inks, "writer").values())
        for _ in range(50)
    ]
    print(f"random walks rejected by dollar1 templates: {np.mean(rejected):.1%}")


def speed(inks, many):
    """Both sides are given plain lists of points. The best of three calls counts."""
    templates, others = trial(next(iter(grouped(inks, "writer").values())), np.random.default_rng(0), 24)
    plain = [[stroke.xy.tolist() for stroke in ink.strokes] for ink in others]

    def median(call):
        return np.median([min(milliseconds(call, strokes) for _ in range(3)) for strokes in plain])

    ours = median(templates.classify)
    print(f"16 templates: {ours:.2f} ms")
    try:
        import dollarpy
    except ImportError:
        print("pip install dollarpy to compare with it")
    else:

        def points(strokes):
            return [dollarpy.Point(x, y, number) for number, stroke in enumerate(strokes) for x, y in stroke]

        taught = {label: [s.xy.tolist() for s in templates.examples(label)[0].strokes] for label in templates.labels}
        rival = dollarpy.Recognizer([dollarpy.Template(label, points(strokes)) for label, strokes in taught.items()])
        theirs = median(lambda strokes: rival.recognize(points(strokes)))
        print(f"dollarpy: {theirs:.1f} ms, {theirs / ours:.0f} times as long")
    large = Templates()
    for ink in many[:10_000]:
        large.add(ink.annotations["label"], ink)
    print(f"indexing {len(large)} templates: {milliseconds(large.index):.0f} ms")
    print(f"{len(large)} templates: {median(large.classify):.2f} ms")


if __name__ == "__main__":
    args = arguments(__doc__)
    queries = args.limit or 80
    sets = {name: data_set(args.data, f"gestures/{name}") for name in TRIALS}
    for name, inks in sets.items():
        one_example(name, inks, queries)
        matchers_alone(name, inks, queries)
    scribbles(sets["dollar1"])
    rotation(data_set(args.data, "gestures/geometric-shapes"), queries)
    speed(sets["dollar1"], sets["dollar1"] + sets["mmg"])
