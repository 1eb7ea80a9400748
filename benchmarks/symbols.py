"""The symbol domain: accuracy and time of each classifier on UNIPEN characters and Detexify symbols."""

import string
import time
from collections.abc import Sequence

import numpy as np
from common import arguments, data_set

import inkrec
from inkrec.domains import CLASSIFIERS, Options, open_reader
from inkrec.evaluation.spelling import symbol_class

ALPHABETS = {"digits": string.digits, "lower case": string.ascii_lowercase, "upper case": string.ascii_uppercase}


def report(name: str, inks: Sequence[inkrec.Ink], options: Options) -> None:
    reader = open_reader("symbol", options)
    first, five, spelt, times = [], [], [], []
    for ink in inks:
        start = time.process_time()
        result = reader.read(dict(enumerate(ink.strokes)))
        times.append(time.process_time() - start)
        label = ink.annotations["label"]
        ranked = [symbol_class(each.text) for each in (result, *result.alternatives[:4])]
        first.append(symbol_class(label) == ranked[0])
        five.append(symbol_class(label) in ranked)
        spelt.append(label in [each.label for each in (result.symbols[0], *result.symbols[0].alternatives[:4])])
    print(
        f"{options.classifier}, {name} ({len(inks)}): first {np.mean(first):.1%}, in five {np.mean(five):.1%},"
        f" in five as spelt {np.mean(spelt):.1%}; median {np.median(times) * 1000:.2f} ms of CPU",
        flush=True,
    )


def main() -> None:
    args = arguments(__doc__)
    characters, commands = (data_set(args.data, f"symbols/{name}-test") for name in ("unipen-chars", "detexify"))
    for classifier in CLASSIFIERS:
        for name, alphabet in ALPHABETS.items():
            inks = [ink for ink in characters if ink.annotations["label"] in set(alphabet)]
            report(name, inks[: args.limit], Options(classifier, list(alphabet)))
        report("every fourth character, no alphabet", characters[::4][: args.limit], Options(classifier))
        report("Detexify", commands[: args.limit], Options(classifier))


if __name__ == "__main__":
    main()
