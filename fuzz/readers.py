"""Fuzzes the ink readers and writers with atheris: python fuzz/readers.py CORPUS_FOLDER -max_total_time=60

Any input must give inks or one-line errors, and the inks must read back the same from each format that is written.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import atheris
from mutation import mutate

with atheris.instrument_imports(include=["inkrec"]):
    from inkrec.formats import archive, read_records, save, table  # noqa: F401
    from inkrec.formats.svg import reader  # noqa: F401
    from inkrec.ink import InkError

    for item in table.FORMATS:
        __import__(f"inkrec.formats.{item.module}")

FOLDER = tempfile.TemporaryDirectory()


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
