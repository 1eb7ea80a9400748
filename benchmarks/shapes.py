"""Shapes: accuracy, words taken for shapes, rules learnt from five drawings, and the wait after a stroke."""

import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from common import arguments, data_set, milliseconds, spread
from diagrams import accuracy, latency

import inkrec
from inkrec.grammar.learning import learn
from inkrec.grammar.learning.notation import NEW_GRAMMAR, with_symbol

EXAMPLES = 5  # a class
READ = 100  # drawings of a class, at most


def words(inks):
    shapes = sum(bool(inkrec.recognize(ink, "shapes").text) for ink in inks)
    print(f"words that yield a shape: {shapes / len(inks):.2%} of {len(inks)}")


def learnt_rules(name, inks, seed, limit):
    by_label = defaultdict(list)
    for ink in random.Random(seed).sample(inks, len(inks)):
        by_label[ink.annotations["label"]].append(ink)
    text, start = NEW_GRAMMAR, time.process_time()
    for label, own in sorted(by_label.items()):
        text = with_symbol(text, learn(label, own[:EXAMPLES]))
    seconds, right, times = (time.process_time() - start) / len(by_label), [], []
    with tempfile.TemporaryDirectory() as folder:
        (grammar := Path(folder) / "learnt.grammar").write_text(text)
        pad = inkrec.Recognizer("shapes", grammar=grammar)
        for label, own in by_label.items():
            for ink in own[EXAMPLES:][:limit]:
                pad.clear()
                times.append(milliseconds(pad.add_strokes, ink.strokes))
                right.append(pad.result.text == label)
    print(f"{name}, draw {seed}: {sum(right) / len(right):.1%} of {len(right)}; learning {seconds:.2f} s a class")
    print("  a drawing read:", spread(times))


def main():
    args = arguments(__doc__)
    pages = data_set(args.data, "sketch/shapes-test", args.limit)
    accuracy("shapes", pages)
    latency("shapes", pages)
    words(data_set(args.data, "text/unipen-words-test", args.limit))
    for name, draws, most in (("geometric-shapes", 3, READ), ("circuit-symbols", 1, 25)):
        for seed in range(draws):
            learnt_rules(name, data_set(args.data, f"gestures/{name}"), seed, min(most, args.limit or most))


if __name__ == "__main__":
    main()
