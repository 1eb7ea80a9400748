"""Fuzzes the ink readers and writers with atheris: python fuzz/readers.py CORPUS_FOLDER -max_total_time=60

Any input must give inks or one-line errors, and the inks must read back the same from each format that is written.
"""

import random
import re
import sys
import tempfile
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["inkrec"]):
    from inkrec.formats import archive, read_records, save, table  # noqa: F401
    from inkrec.formats.svg import reader  # noqa: F401
    from inkrec.ink import InkError

    for item in table.FORMATS:
        __import__(f"inkrec.formats.{item.module}")

FOLDER = tempfile.TemporaryDirectory()

TOKEN = re.compile(rb'"[^"<>]*"|\[[^][]*\]|\{[^{}]*\}|<[^<>]*/>|-?[\d.]+|\w+')
VALUES = rb'null true [] {} [[]] [{}] "" "#" "#a" "\ud800" 0 -1 1e15 1e308 1e-320 NaN 99999999999 ? * ,'.split()


def mutate(data, max_size, seed):
    """Random bytes seldom get past an XML or JSON parser, so most mutations replace a whole token."""
    rng = random.Random(seed)
    tokens = list(TOKEN.finditer(data))
    if not tokens or rng.random() < 0.25:
        return atheris.Mutate(data, max_size)
    old = rng.choice(tokens)
    new = rng.choice([rng.choice(VALUES), b'"%s"' % rng.choice(VALUES), rng.choice(tokens)[0], old[0] * 2, b""])
    return (data[: old.start()] + new + data[old.end() :])[:max_size]


def shapes(inks):
    return [[stroke.xy.tolist() for stroke in ink.strokes] for ink in inks]


def check(data):
    path = Path(FOLDER.name, "input")
    path.write_bytes(data)
    records = list(read_records(path))
    assert all(len(str(record).splitlines()) == 1 for record in records if isinstance(record, InkError))
    if inks := [record for record in records if not isinstance(record, InkError)]:
        copy = path.with_suffix([".inkml", ".jsonl", ".svg"][len(data) % 3])
        save(copy, inks)
        assert shapes(read_records(copy)) == shapes(inks)


if __name__ == "__main__":
    warnings.simplefilter("error")
    atheris.Setup(sys.argv, check, custom_mutator=mutate)
    atheris.Fuzz()
