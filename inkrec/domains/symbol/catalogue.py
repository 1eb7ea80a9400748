"""What is known of a model's labels: their LaTeX packages, and which of them spell the same symbol."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from inkrec.files import write_atomically
from inkrec.ink import InkError

FILE = "labels.json"
VERSION = 1


@dataclass(frozen=True)
class Catalogue:
    labels: list[str]  # in the order of the network's outputs
    packages: dict[str, str]
    symbols: dict[str, str]  # for a label that is one of several spellings, a name that they share

    def save(self, folder: Path) -> None:
        write_atomically(folder / FILE, json.dumps({"version": VERSION, **asdict(self)}).encode() + b"\n")


@cache
def open_catalogue(folder: Path) -> Catalogue:
    path = folder / FILE
    if not path.is_file():
        raise InkError(f"{folder}: no {FILE} here; `inkrec train symbol` writes it")
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] <= VERSION:
            return Catalogue(list(map(str, stored["labels"])), dict(stored["packages"]), dict(stored["symbols"]))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InkError(f"{path}: not a model that inkrec wrote, or damaged") from None
    raise InkError(f"{path}: model version {stored['version']} needs a newer inkrec")
