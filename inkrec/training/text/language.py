"""Fitting the language model, the word list and the confusion costs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest

import numpy as np
from rapidfuzz.distance import Levenshtein

from inkrec.domains.text.language import EDGE, LETTERS, ORDER, PATTERNS, STEPS_A_NAT, pattern_of
from inkrec.domains.text.words import LETTER_RUN, WordList
from inkrec.ink import Array
from inkrec.training.text.corpus import Writing
from inkrec.training.text.phrases import Phrases, english_counts

FLATTENING = 0.8  # the power of a word's count: notes hold more rare words than books do
LEAST_WRITERS = 2  # who must have written a word for it to be listed: one alone may have misspelt it
WRITTEN_WEIGHT = 0.1  # of the words in the transcriptions, together
INITIALS_WEIGHT = 0.02  # of lone letters
PAIR_PRIOR = 20  # rare pairs are not listed: so many, at the least count, are assumed for each word
MADE_UP_PHRASES = 4000
RANDOM_LETTERS = 0.05  # the share of the letter n-gram left for codes and abbreviations


def fit_language(writings: Iterable[Writing], english: Mapping[str, int], phrases: Phrases) -> dict[str, Array]:
    """A text counts once however many wrote it, and diagrams, with their few stock phrases, not at all."""
    prose = [writing for writing in writings if not writing.in_diagram]
    words = _word_list(prose, english)
    texts = sorted({writing.text for writing in prose}) + [phrases.make() for _ in range(MADE_UP_PHRASES)]
    weights = [1.0 if " " in text else 0.3 for text in texts]
    labels = texts[:: 1 + len(texts) // MADE_UP_PHRASES] + [phrases.make(0.8) for _ in range(2 * MADE_UP_PHRASES)]
    letters = _ngram(LETTERS, words.words, (words.shares / words.shares.min()) ** 0.2)
    return {
        "patterns": _costs(_ngram(PATTERNS, list(map(pattern_of, texts)), np.array(weights))),
        "diagram_patterns": _costs(_ngram(PATTERNS, list(map(pattern_of, labels)), np.ones(len(labels)))),
        "letters": _costs((1 - RANDOM_LETTERS) * letters + RANDOM_LETTERS / len(LETTERS)),
        "words": np.frombuffer(" ".join(words.words).encode(), np.uint8),
        "word_costs": _costs(words.shares),
    } | _word_pairs(words, english_counts("bigramdictionary_en_243_342"))


def fit_confusions(pairs: Iterable[tuple[str, str]]) -> Array:
    """Whole-number costs of reading one of `LETTERS` as another, from pairs of what was written and what was read."""
    counts = np.full((len(LETTERS), len(LETTERS)), 0.3)
    for pair in pairs:
        written, read = ("".join(LETTER_RUN.findall(text)).lower() for text in pair)
        for edit in Levenshtein.opcodes(written, read):
            before, after = written[edit.src_start : edit.src_end], read[edit.dest_start : edit.dest_end]
            for one, other in zip_longest(before, after, fillvalue=EDGE):
                counts[LETTERS.index(one), LETTERS.index(other)] += 1
        counts[0, 0] += len(written)  # the chances to add a letter that were not taken
    costs = np.rint(-np.log(counts / counts.sum(axis=1, keepdims=True))).clip(1).astype(np.uint8)
    np.fill_diagonal(costs, 0)
    return costs


def _word_list(prose: Iterable[Writing], english: Mapping[str, int]) -> WordList:
    writers = defaultdict(set)
    for writing in prose:
        for word in LETTER_RUN.findall(writing.text.lower()):
            writers[word].add(writing.writer)
    written = {word: len(hands) ** 0.5 for word, hands in writers.items() if len(hands) >= LEAST_WRITERS}
    flattened = {word: count**FLATTENING for word, count in english.items()}
    initials = dict.fromkeys(LETTERS[1:], 1)
    counts: dict[str, float] = defaultdict(float)
    for source, weight in (
        (flattened, 1.0),
        (written, WRITTEN_WEIGHT),
        (initials, INITIALS_WEIGHT),
    ):
        total = sum(source.values())
        for word, count in source.items():
            counts[word] += weight * count / total
    return WordList.of(counts)


def _word_pairs(words: WordList, counts: Mapping[str, int]) -> dict[str, Array]:
    """Each pair's gain when the counts of what follows a word are interpolated with the word list."""
    position = {word: index for index, word in enumerate(words.words)}
    rows = [(*map(position.get, pair.split()), count) for pair, count in counts.items()]
    first, second, count = np.array(sorted(row for row in rows if None not in row)).T
    following = np.bincount(first, count)[first] + PAIR_PRIOR * count.min()
    gains = _costs(1 / (1 + count / following / words.shares[second]))
    return {"pair_steps": np.diff(first * len(position) + second, prepend=0).astype(np.uint32), "pair_gains": gains}


def _ngram(symbols: str, texts: Sequence[str], weights: Array) -> Array:
    """Probabilities of shape (symbols,) * ORDER, smoothed by interpolation (Witten and Bell)."""
    padded = [EDGE * (ORDER - 1) + text + EDGE for text in texts]
    digits = np.array([symbols.index(symbol) for text in padded for symbol in text])
    each = weights.repeat([len(text) for text in padded])
    is_predicted = np.concatenate([np.arange(len(text)) >= ORDER - 1 for text in padded])
    ends = np.flatnonzero(is_predicted)
    probabilities = np.full(len(symbols), 1 / len(symbols))
    for order in range(1, ORDER + 1):
        counts = np.zeros((len(symbols),) * order)
        np.add.at(counts, tuple(digits[ends - back] for back in reversed(range(order))), each[ends])
        novelty = 3.0 * (counts > 0).sum(axis=-1, keepdims=True) + 1
        probabilities = (counts + novelty * probabilities) / (counts.sum(axis=-1, keepdims=True) + novelty)
    return probabilities


def _costs(probabilities: Array) -> Array:
    return np.rint(-STEPS_A_NAT * np.log(probabilities)).clip(0, 255).astype(np.uint8)
