"""Fitting the language model over layout trees, with interpolated absolute discounting."""

import io
import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from inkrec.domains.math.language import FORMAT_VERSION, ROOT, START, TOKEN_BITS, token_name
from inkrec.files import write_atomically
from inkrec.training.math.marks import Formula, Mark

_DISCOUNT = 0.9
_LEAST_COUNTS = {2: 2, 3: 4}  # by order; rarer n-grams would only remember single formulas


def write_language_model(path: Path, formulas: Iterable[Formula]) -> None:
    tokens: dict[str, int] = {}

    def token(mark: Mark | None) -> int:
        if mark is None:
            return START
        return tokens.setdefault(
            token_name(mark.relation if mark.parent else ROOT, mark.label), START + 1 + len(tokens)
        )

    counts: dict[int, Counter[int]] = {1: Counter(), 2: Counter(), 3: Counter()}
    for formula in formulas:
        for mark in formula:
            key = 0
            for order, ancestor in enumerate((mark, mark.parent, mark.parent and mark.parent.parent), 1):
                key |= token(ancestor) << TOKEN_BITS * (order - 1)
                counts[order][key] += 1

    total = counts[1].total()
    chances = {key: count / total for key, count in counts[1].items()}
    backoffs: dict[int, float] = {}
    for order, least in _LEAST_COUNTS.items():
        seen: Counter[int] = Counter()
        kept: dict[int, float] = {}
        for key, count in counts[order].items():
            seen[key >> TOKEN_BITS] += count
        for key, count in counts[order].items():
            if count >= least:
                kept[key] = (count - _DISCOUNT) / seen[key >> TOKEN_BITS]
                backoffs[key >> TOKEN_BITS] = backoffs.get(key >> TOKEN_BITS, 1.0) - kept[key]
        shorter = (1 << TOKEN_BITS * (order - 1)) - 1
        chances |= {key: own + backoffs[key >> TOKEN_BITS] * chances[key & shorter] for key, own in kept.items()}

    file = io.BytesIO()
    np.savez_compressed(
        file,
        version=FORMAT_VERSION,
        tokens=list(tokens),
        ngrams=list(chances),
        costs=np.array([-math.log(chance) for chance in chances.values()], np.float16),
        contexts=list(backoffs),
        backoffs=np.array([-math.log(chance) for chance in backoffs.values()], np.float16),
    )
    write_atomically(path, file.getvalue())
