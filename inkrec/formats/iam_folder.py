"""A user's copy of IAM-OnDB: line XML files, joined with the transcriptions of their forms.

The line a01-000u-03.xml is the third line after "CSR:" in a01-000u.txt. Both may lie anywhere under the folder.
"""

import os
import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path

from inkrec.formats import read_records
from inkrec.formats.reading import Record, without_errors
from inkrec.ink import Ink, InkError

_LINE_NAME = re.compile(r"(?P<form>[a-z]\d\d-\d{3}[a-z]?)-(?P<number>\d\d)\.xml")


def is_iam_folder(path: str | os.PathLike[str]) -> bool:
    return Path(path).is_dir() and next(_line_files(Path(path)), None) is not None


def read_iam_folder(path: str | os.PathLike[str]) -> Iterator[Ink]:
    """Each line, with its `label`. Raises at the first bad one."""
    return without_errors(iam_records(path))


def iam_records(path: str | os.PathLike[str]) -> Iterator[Record]:
    """Each line, or its error. The database has lines with no transcription, and those are left out."""
    folder = Path(path)
    forms = {file.stem: file for file in folder.rglob("*.txt")}
    found = False
    for file, form, number in sorted(_line_files(folder)):
        lines = _transcription(forms[form]) if form in forms else []
        if 0 < number <= len(lines):
            found = True
            labels = {"domain": "text", "label": lines[number - 1]}
            for ink in read_records(file):
                yield ink if isinstance(ink, InkError) else Ink(ink.strokes, file.stem, {**ink.annotations, **labels})
    if not found:
        yield InkError(f"{folder}: no transcriptions; unpack the database's ascii files here, beside lineStrokes")


def _line_files(folder: Path) -> Iterator[tuple[Path, str, int]]:
    for file in folder.rglob("*.xml"):
        if name := _LINE_NAME.fullmatch(file.name):
            yield file, name["form"], int(name["number"])


def _transcription(file: Path) -> list[str]:
    """The text as it was broken into lines on the whiteboard."""
    _, _, written = file.read_text(encoding="latin-1").partition("CSR:")
    return [unescape(line.strip()) for line in written.splitlines() if line.strip()]
