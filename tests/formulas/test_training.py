"""Training math, on labelled formulas from the made-up hand."""

import json
from collections import Counter
from random import Random

import numpy as np
import pytest

import inkrec
from inkrec.domains.math.formula import RELATIONS
from inkrec.domains.math.language import START, LanguageModel
from inkrec.training.batches import Example, pack
from inkrec.training.job import Job
from inkrec.training.math import train
from inkrec.training.math.compose import Composer
from inkrec.training.math.corpus import read_corpus
from inkrec.training.math.inking import ink
from inkrec.training.math.language import write_language_model
from inkrec.training.math.vocabulary import LABELS
from inkrec_demo.hand import inked, letters


@pytest.fixture
def data(tmp_path):
    random, lines = Random(0), []
    for number in range(40):
        text = "{}{}+{}={}".format(*(random.choice(choices) for choices in ("2345", "xyab", "128", "3450")))
        starts = np.cumsum([0, *(len(letters(character)) for character in text)]).tolist()
        symbols = [
            {
                "label": c,
                "strokes": list(range(*starts[i : i + 2])),
                "parent": i - 1 if i else None,
                "relation": "right",
            }
            for i, c in enumerate(text)
        ]
        strokes = [stroke.xy.tolist() for stroke in inked(letters(text)).strokes]
        lines.append(json.dumps({"id": str(number), "strokes": strokes, "symbols": symbols}))
    path = tmp_path / "mine.jsonl"
    path.write_text("\n".join(lines))
    return path


def test_the_vocabulary_has_250_symbols():
    assert len(set(LABELS)) == len(LABELS) >= 250


def test_packed_inks_keep_their_targets_and_cannot_see_each_other():
    paths = np.random.default_rng(0).normal(size=(3, 32, 2))
    first = Example(paths, np.array([0, 0, 1]), np.array([7, 8]), np.array([[0, 2, 1]]))
    second = Example(paths[:1], np.array([0]), np.array([9]), np.zeros((0, 3), int))
    batch = pack([first, second], rows=1, row_size=5, neighbours=5, relations=3)
    assert batch.labels[0].tolist() == [7, 7, 8, 9, -1]
    assert (batch.barred[0, 0] < 0).tolist() == [False, False, False, True, True]
    assert batch.same[0, 0].tolist() == [True, True, False, False, False]
    assert batch.parent[0, 2].tolist() == [2, 2, -1, -1, -1]
    assert batch.child[0, 0].tolist() == [-1, -1, 2, -1, -1]
    assert batch.has_parent[0, :4].tolist() == [False, False, True, False]


def test_the_language_model_is_a_distribution_that_follows_its_data(data, tmp_path):
    formulas = read_corpus([data]).formulas
    write_language_model(tmp_path / "language.npz", formulas)
    model = LanguageModel(tmp_path / "language.npz")
    tokens = {model.token(relation, label) for relation in ("root", "right") for label in LABELS} - {0}
    two, x, plus = model.token("root", "2"), model.token("right", "x"), model.token("right", "+")
    for context in ((START, START), (two, x), (plus, plus)):
        assert sum(np.exp(-model.costs(*context, token)[0]) for token in tokens) == pytest.approx(1, abs=0.01)
    assert min(tokens, key=lambda token: model.costs(two, x, token)[0]) == plus


def test_typeset_formulas_are_whole_trees(shared):
    names = "math/crohme2012-train", "math/crohme2013-valid", "symbols/detexify-train", "symbols/mathnote-train"
    paths = [shared / "data" / f"{name}.jsonl.gz" for name in (*names, "symbols/unipen-chars-train")]
    composer = Composer(read_corpus([*paths, shared / "data/language/formulas-textbooks.txt.gz"]))
    random = Random(0)
    examples = ink([composer.formula(random) for _ in range(400)], np.random.default_rng(0))
    relations = Counter()
    for example in examples:
        assert np.isfinite(example.paths).all()
        assert set(example.symbol_of) == set(range(len(example.labels)))
        assert len(set(example.links[:, 2])) == len(example.links) < len(example.labels)
        relations.update(example.links[:, 1].tolist())
    assert len(relations) == len(RELATIONS)


def test_a_stopped_run_resumes_to_the_same_weights_and_the_model_opens(data, tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    from inkrec.training import optimize, stroke_model

    monkeypatch.setattr(optimize, "CHECKPOINT_STEPS", 2)
    save = optimize.write_atomically

    def save_and_stop(*args):
        save(*args)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(stroke_model, "write_stroke_model", lambda *_: None)
        train(Job("math", (data,), tmp_path / "unbroken", steps=3))
        patch.setattr(optimize, "write_atomically", save_and_stop)
        with pytest.raises(KeyboardInterrupt):
            train(Job("math", (data,), tmp_path / "resumed", steps=3))
    train(Job("math", (data,), tmp_path / "resumed", steps=3))

    unbroken, resumed = (torch.load(tmp_path / run / "checkpoint.pt")[1][1] for run in ("unbroken", "resumed"))
    assert all(torch.equal(unbroken[name], resumed[name]) for name in unbroken)
    assert unbroken["n_averaged"] == 2
    with pytest.raises(inkrec.InkError, match="other data or another seed"):
        train(Job("math", (data,), tmp_path / "resumed", seed=1, steps=3))
    result = inkrec.recognize(inked(letters("2x")), model=tmp_path / "resumed")
    assert sorted(stroke for symbol in result.symbols for stroke in symbol.strokes) == [0, 1, 2]
