"""A trigram language model over layout trees: a symbol and its relation, given its parent and grandparent."""

from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from inkrec.ink import InkError

FORMAT_VERSION = 1
LANGUAGE_FILE = "language.npz"
ROOT = "root"  # the relation of a symbol with no parent
START = 1  # the token before a root
TOKEN_BITS = 14  # an n-gram's key is its tokens, newest lowest


def token_name(relation: str, label: str) -> str:
    return f"{relation} {label}"


class LanguageModel:
    """Backoff form: an unlisted n-gram costs its context's backoff plus the next shorter n-gram."""

    def __init__(self, path: Path) -> None:
        try:
            with np.load(path) as arrays:
                if arrays["version"] != FORMAT_VERSION:
                    raise InkError(f"{path}: model format {arrays['version']} needs another version of inkrec")
                self._tokens = {name: token for token, name in enumerate(arrays["tokens"].tolist(), START + 1)}
                self._costs = dict(zip(arrays["ngrams"].tolist(), arrays["costs"].tolist(), strict=True))
                self._backoffs = dict(zip(arrays["contexts"].tolist(), arrays["backoffs"].tolist(), strict=True))
        except InkError:
            raise
        except (ValueError, KeyError, EOFError, BadZipFile):
            raise InkError(f"{path}: not a language model") from None

    def token(self, relation: str, label: str) -> int:
        """Zero for what the model has never seen, such as a taught symbol."""
        return self._tokens.get(token_name(relation, label), 0)

    def costs(self, grandparent: int, parent: int, token: int) -> tuple[float, float]:
        """The negative log probability of a token in its context, and on its own. An unknown one is neutral."""
        if not token:
            return 0.0, 0.0
        alone = self._costs[token]
        if not parent:
            return alone, alone
        context = grandparent << TOKEN_BITS | parent
        cost = self._costs.get(context << TOKEN_BITS | token) if grandparent else None
        if cost is None:
            cost = self._costs.get(parent << TOKEN_BITS | token, self._backoffs.get(parent, 0.0) + alone)
            cost += self._backoffs.get(context, 0.0) if grandparent else 0.0
        return cost, alone


@cache
def open_language_model(path: Path) -> LanguageModel:
    return LanguageModel(path)
