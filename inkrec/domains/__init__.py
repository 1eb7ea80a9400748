"""The notations that inkrec reads, and what they have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from inkrec.ink import InkError, Stroke
from inkrec.resources import shipped_model
from inkrec.result import Result

if TYPE_CHECKING:
    from inkrec.classifiers.templates import Templates

DOMAINS = ("math", "symbol", "shapes", "flowchart", "logic", "text")
CLASSIFIERS = ("network", "dtw", "hmm", "density")


@dataclass(frozen=True)
class Options:
    """A user's choices. A domain refuses those that it cannot honour."""

    classifier: str = "network"
    alphabet: Sequence[str] | None = None
    grammar: str | PathLike[str] | None = None
    templates: "Templates | None" = None
    model: str | PathLike[str] | None = None  # a folder written by `inkrec train`
    words: Sequence[str] = ()  # added to the text domain's word list
    dictionary: str | PathLike[str] | bool = True  # another word list, or False for none

    def allow(self, domain: str, *honoured: str) -> None:
        """Refuse any choice outside `honoured`, rather than ignore it."""
        for name, default in vars(Options()).items():
            if name not in honoured and getattr(self, name) != default:
                raise InkError(f"the {domain} domain takes no {name} option")

    def model_folder(self, domain: str) -> tuple[Path, bool]:
        """The folder, and whether it is a network's. A user's folder says what it holds, so it needs no classifier."""
        is_network = self.classifier == "network"
        folder = Path(self.model or shipped_model(domain if is_network else f"{domain}-{self.classifier}")).resolve()
        return folder, is_network and (any(folder.glob("*.onnx")) or not any(folder.glob("*.npz")))


@dataclass(frozen=True)
class Pin:
    """A correction: these strokes are one symbol, with this label if one is given."""

    strokes: frozenset[int]
    label: str | None = None


class Reader(Protocol):
    def read(self, strokes: Mapping[int, Stroke], pins: Sequence[Pin] = ()) -> Result:
        """Read strokes given by id, in writing order. Pins are disjoint and name only these strokes.

        The result depends on the arguments alone. A reader may keep work from its last call,
        so it serves one thread at a time.
        """


def open_reader(domain: str, options: Options) -> Reader:
    """A new reader. Each domain's package has `open_reader(options)`, and loads its models once a process."""
    if domain not in DOMAINS:
        raise InkError(f"unknown domain {domain!r}; choose from {', '.join(DOMAINS)}")
    if options.classifier not in CLASSIFIERS:
        raise InkError(f"unknown classifier {options.classifier!r}; choose from {', '.join(CLASSIFIERS)}")
    return import_module(f"{__name__}.{domain}").open_reader(options)
