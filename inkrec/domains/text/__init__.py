"""Handwritten words and lines, printed or cursive, in any direction."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from inkrec.domains import Options
from inkrec.domains.text.decoder import Decoder
from inkrec.domains.text.frames import CHARACTERS
from inkrec.domains.text.language import LETTERS, LanguageModel
from inkrec.domains.text.model import TextModel, open_model
from inkrec.domains.text.reader import TextReader
from inkrec.domains.text.words import WordList, read_word_counts
from inkrec.ink import InkError, Stroke
from inkrec.resources import shipped_model
from inkrec.result import Result

__all__ = ["open_reader", "read_block"]

ADDED_WEIGHT = 0.1  # of the user's own words, together, against the word list's 1
VARIABLES_WEIGHT = 0.4  # the share of a diagram's words that are single letters
_BLOCKS_KEPT = 1024


def open_reader(options: Options) -> TextReader:
    options.allow("text", "alphabet", "model", "words", "dictionary")
    model = open_model(Path(options.model or shipped_model("text")).resolve())
    return TextReader(model.network, open_decoder(model, options))


def read_block(strokes: Sequence[Stroke]) -> Result:
    """Read a diagram's text block, of one line or several. Stroke ids in the result are positions in `strokes`.

    Safe to call from any thread. The same Stroke objects are not read twice.
    """
    return _read_block(tuple(strokes))


@lru_cache(_BLOCKS_KEPT)
def _read_block(strokes: tuple[Stroke, ...]) -> Result:
    model = open_model(shipped_model("text").resolve())
    return TextReader(model.network, _diagram_decoder(model)).read(dict(enumerate(strokes)))


@cache
def _plain_decoder(model: TextModel) -> Decoder:
    return Decoder(LanguageModel(model.patterns, model.letters, [(model.words, 1.0)], model.pairs), model.confusions)


@cache
def _diagram_decoder(model: TextModel) -> Decoder:
    """Expects formulas as much as prose."""
    lists = [(model.words, 1 - VARIABLES_WEIGHT), (WordList.of(dict.fromkeys(LETTERS, 1)), VARIABLES_WEIGHT)]
    return Decoder(LanguageModel(model.diagram_patterns, model.letters, lists, model.pairs), model.confusions)


def open_decoder(model: TextModel, options: Options) -> Decoder:
    if options.dictionary is True and not options.words and options.alphabet is None:
        return _plain_decoder(model)
    lists = []
    if options.dictionary is True:
        lists.append((model.words, 1.0))
    elif options.dictionary is not False:
        lists.append((WordList.of(read_word_counts(Path(options.dictionary))), 1.0))
    _require_readable("".join(options.words), "words")
    added = WordList.of(dict.fromkeys(options.words, 1))
    if added.words:
        lists.append((added, ADDED_WEIGHT))
    alphabet = None if options.alphabet is None else "".join(options.alphabet).replace(" ", "")
    if alphabet == "":
        raise InkError("the alphabet is empty")
    _require_readable(alphabet or "", "alphabet")
    pairs = model.pairs if options.dictionary is True else None
    return Decoder(
        LanguageModel(model.patterns, model.letters, lists, pairs), model.confusions, options.words, alphabet
    )


def _require_readable(text: str, option: str) -> None:
    for character in text:
        if character not in CHARACTERS:
            raise InkError(f"{option}: the text domain cannot read {character!r}, only ASCII letters, digits and marks")
