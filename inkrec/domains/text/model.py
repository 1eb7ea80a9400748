"""A text model's folder: the network, and the language model with its word list and confusions."""

from functools import cache
from pathlib import Path

import numpy as np

from inkrec.classifiers.arrays import load_arrays
from inkrec.classifiers.runtime import open_session
from inkrec.domains.text.frames import FRAME_SIZE
from inkrec.domains.text.language import LETTERS, PATTERNS, STEPS_A_NAT, NGram
from inkrec.domains.text.words import WordList, WordPairs
from inkrec.ink import Array, InkError

NETWORK_FILE, LANGUAGE_FILE = "lines.onnx", "language.npz"


class LineNetwork:
    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / NETWORK_FILE)
        if [argument.shape[1:] for argument in self._session.get_inputs()] != [[1, FRAME_SIZE]]:
            raise InkError(f"{folder / NETWORK_FILE}: not a network that reads lines of text")

    def run(self, frames: Array) -> tuple[Array, float]:
        """The (frames, classes) probabilities, and the log odds that the ink is not upright."""
        scores, turned = self._session.run(None, {"frames": frames[:, None]})
        return np.exp(scores[:, 0]), float(turned.mean())


class TextModel:
    def __init__(self, folder: Path, arrays: dict[str, Array]) -> None:
        self.patterns = NGram(PATTERNS, arrays["patterns"].tobytes())
        self.diagram_patterns = NGram(PATTERNS, arrays["diagram_patterns"].tobytes())
        self.letters = NGram(LETTERS, arrays["letters"].tobytes())
        self.words = WordList(arrays["words"].tobytes().decode().split(), np.exp(arrays["word_costs"] / -STEPS_A_NAT))
        self.pairs = WordPairs(
            self.words, arrays["pair_steps"].cumsum(dtype=np.int64), arrays["pair_gains"] / STEPS_A_NAT
        )
        self.confusions = arrays["confusions"]
        self.network = LineNetwork(folder)


@cache
def open_model(folder: Path) -> TextModel:
    for name in (NETWORK_FILE, LANGUAGE_FILE):
        if not (folder / name).is_file():
            raise InkError(f"{folder}: no {name} here; `inkrec train text` writes it")
    return load_arrays(folder / LANGUAGE_FILE, lambda arrays: TextModel(folder, arrays))
