"""The decoder on scores that are made by hand, so that what it does is independent of the network."""

from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkrec.domains import Options
from inkrec.domains.text import open_decoder
from inkrec.domains.text.frames import BLANK, CHARACTERS, classes_of
from inkrec.domains.text.language import LETTERS, LanguageModel, State
from inkrec.domains.text.model import open_model
from inkrec.domains.text.search import beam_search, ink_scores
from inkrec.domains.text.spelling import Speller, tidy
from inkrec.domains.text.voting import InkedWord, vote
from inkrec.domains.text.words import WordList, read_word_counts
from inkrec.ink import InkError
from inkrec.resources import shipped_model
from inkrec.result import Candidate


@pytest.fixture(scope="module")
def model():
    return open_model(shipped_model("text"))


def seen(*parts):
    """Each character of a string is sure; a dict gives one character's chances, where "" is none."""
    frames = []
    for chances in (each for part in parts for each in ([{c: 1} for c in part] if isinstance(part, str) else [part])):
        frame = np.zeros((2, len(CHARACTERS) + 1))
        frame[1, BLANK] = 1
        for character, chance in chances.items():
            frame[0, classes_of(character) or BLANK] = chance
        frames.append(frame)
    return np.concatenate(frames)


def decode(model, *parts, **options):
    return " ".join(word.readings[0].label for word in open_decoder(model, Options(**options)).words(seen(*parts)))


@given(st.integers(0, 1000))
def test_search_and_forward_pass_sum_every_alignment(model, seed):
    classes = [BLANK, *classes_of("ab")]
    probabilities = np.zeros((4, len(CHARACTERS) + 1))
    probabilities[:, classes] = np.random.default_rng(seed).dirichlet([5, 5, 5], 4)
    totals = {}
    for path in product(classes, repeat=4):
        text = "".join(CHARACTERS[each - 1] for each, _ in groupby(path) if each != BLANK)
        totals[text] = totals.get(text, 0) + probabilities[range(4), path].prod()
    del totals[""]
    assert np.exp(ink_scores(probabilities, list(totals))) == pytest.approx(list(totals.values()))
    language = LanguageModel(model.patterns, model.letters, [])
    best = max(beam_search(probabilities, range(4), language, State(), " "), key=lambda found: found.ink)
    assert np.exp(best.ink) == pytest.approx(totals[best.text])


def test_the_word_list_settles_a_doubtful_letter(model):
    doubtful = "elep", {"l": 0.6, "h": 0.4}, "ant"
    word, *_ = open_decoder(model, Options()).words(seen(*doubtful))
    assert [reading.label for reading in word.readings] == ["elephant", "eleplant"]
    assert word.readings[0].confidence > 0.9


def test_correction_finds_a_word_that_the_search_passed_over(model):
    doubtful = "gove", {"v": 0.3, "x": 0.3, "z": 0.3, "r": 0.0019}, "nment"
    assert decode(model, *doubtful) == "government"
    assert decode(model, *doubtful, dictionary=False) != "government"


@pytest.mark.parametrize("text", ["Smyth", "teh", "XK7-Q2O", "1O5", "McCoy", "iPhone", "hOuse", "recieve"])
def test_what_is_clearly_written_is_not_corrected(model, text):
    assert decode(model, text) == text


def test_a_clear_name_outweighs_a_common_word(model):
    assert decode(model, "Th", {"w": 0.995, "e": 0.005}) == "Thw"


@pytest.mark.parametrize(
    ("parts", "text"),
    [(("ba", {"C": 0.9, "": 0.1}, "k"), "back"), (("TRI", {"c": 0.9, "": 0.1}, "KLE"), "TRICKLE")],
)
def test_the_word_settles_a_look_alike_case(model, parts, text):
    assert decode(model, *parts) == text


def test_added_words_win_and_keep_their_capitals(model):
    doubtful = "ink", {"n": 0.6, "r": 0.4}, "e", {"t": 0.6, "c": 0.4}
    assert decode(model, *doubtful) != "inkRec"
    assert decode(model, *doubtful, words=["inkRec"]) == "inkRec"


def test_another_word_list_replaces_the_shipped_one(model, tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes(b"\xef\xbb\xbfHaus 20\r\n\r\nHans,1\r\nNew York\r\n")
    assert read_word_counts(path) == {"Haus": 20, "Hans": 1, "New York": 1}
    doubtful = "ha", {"n": 0.3, "u": 0.3, "t": 0.4}, "s"
    assert decode(model, *doubtful) != "haus"
    assert decode(model, *doubtful, dictionary=path) == "haus"


@pytest.mark.parametrize(("content", "cause"), [(b"", "no words"), (b"\xff\xfea\x00", "UTF-8"), (None, "No such")])
def test_a_bad_word_list_is_refused(tmp_path, content, cause):
    path = tmp_path / "words.txt"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InkError, match=f"words.txt.*{cause}"):
        read_word_counts(path)


def test_a_barred_character_becomes_an_allowed_one(model):
    assert decode(model, "1", {"O": 0.99, "": 0.009, "0": 0.001}, "5", alphabet="0123456789") == "105"


def test_suggestions_go_by_confusion_and_then_by_frequency(model):
    costs = np.full((len(LETTERS), len(LETTERS)), 5) - 5 * np.eye(len(LETTERS), dtype=int)
    costs[LETTERS.index("u"), LETTERS.index("n")] = 2
    words = WordList.of({"cat": 10, "cot": 50, "cut": 1, "dog": 99})
    speller = Speller(costs, LanguageModel(model.patterns, model.letters, [(words, 1)]))
    assert speller.suggestions("cnt") == ["cut", "cot", "cat"]
    assert list(speller.corrections("Cnt, cnt7 dog"))[::3] == ["Cut, cnt7 dog"]


def test_tidy_spacing():
    assert tidy(" so ( it  goes ) , at .5 ; x := 1 ") == "so (it goes), at .5; x := 1"


def inked(strokes, **chances):
    return InkedWord(tuple(Candidate(*each) for each in chances.items()), strokes)


def test_two_readings_vote_on_each_word_and_the_surer_cut_prevails():
    first = [inked((0, 1), cot=0.5, cat=0.4), inked((2,), a=0.6), inked((3,), way=0.6), inked((4,), now=1.0)]
    second = [inked((0, 1), cat=0.6, cut=0.3), inked((2, 3), away=0.5), inked((4,), now=0.5)]
    assert list(vote(first, second)) == [inked((0, 1), cat=0.5, cot=0.25), second[1], inked((4,), now=0.75)]


def test_an_apostrophe_is_expected_in_a_contraction(model):
    assert decode(model, "they", {"'": 0.3, "": 0.7}, "re") == "they're"
    assert decode(model, "I'", {"v": 0.4, "r": 0.1, "w": 0.5}, "e") == "I've"


def test_a_clear_code_survives_a_faint_common_word(model):
    code = [{odd: 0.996, usual: 0.004} for odd, usual in zip("qZx7jQ", "people", strict=True)]
    assert decode(model, *code) == "qZx7jQ"
