from functools import cache

import numpy as np
import pytest
from glyphs import GLYPHS, rewritten, shaky

from inkrec import Ink, InkError
from inkrec.classifiers import density, dtw, hmm
from inkrec.classifiers.isolated import MATCHERS, SymbolModel
from inkrec.classifiers.perceptron import Perceptron
from inkrec.features.drawings import sample, stretch

AWKWARD = {"dot": [np.array([[4.0, 4.0]])], "dash": [np.array([[0.0, 0.0], [80.0, 0.0]])]}
kinds = pytest.mark.parametrize("kind", MATCHERS)


def strokes(drawings):
    return [Ink.of(drawing).strokes for drawing in drawings]


@cache
def fitted(kind):
    """Many examples of most classes, and one each of a dot and a dash."""
    pytest.importorskip("hmmlearn")
    drawings = [shaky(drawing, seed, 0.08) for drawing in GLYPHS.values() for seed in range(1, 18)]
    return SymbolModel.fit(kind, strokes([*drawings, *AWKWARD.values()]), [*np.repeat(list(GLYPHS), 17), *AWKWARD])


def read(model, drawings, **options):
    return [model.labels[best] for best in model.log_probabilities(strokes(drawings), **options).argmax(axis=1)]


@kinds
def test_reads_new_drawings_after_saving(kind, tmp_path):
    fitted(kind).save(tmp_path)
    model = SymbolModel.load(tmp_path)
    assert model.kind == kind
    assert read(model, [*map(shaky, GLYPHS.values()), *AWKWARD.values()]) == [*GLYPHS, *AWKWARD]
    assert all(np.isfinite(values).all() for values in vars(model.matcher).values() if isinstance(values, np.ndarray))


@kinds
def test_the_matcher_alone_tells_the_classes_apart(kind):
    model, clouds = fitted(kind), sample(strokes(map(shaky, GLYPHS.values())))
    scores = model.matcher.scores(stretch(clouds), np.zeros((len(GLYPHS), len(model.styles.classes))))
    assert [model.labels[owner] for owner in model.styles.classes[scores.argmax(axis=1)]] == list(GLYPHS)


@kinds
@pytest.mark.parametrize("seed", range(3))
def test_stroke_order_and_direction_change_nothing(kind, seed):
    drawings = [shaky(drawing, seed, 0.1) for drawing in GLYPHS.values()]
    plain, other = (
        fitted(kind).log_probabilities(strokes(d)) for d in (drawings, [rewritten(d, seed) for d in drawings])
    )
    np.testing.assert_allclose(plain, other, atol=0.02)
    np.testing.assert_allclose(np.exp(plain).sum(axis=1), 1)


@kinds
def test_an_alphabet_leaves_only_its_labels(kind):
    model = fitted(kind)
    allowed = np.isin(model.labels, ["circle", "plus"])
    assert read(model, [GLYPHS["face"]], allowed=allowed) == ["circle"]
    assert np.isneginf(model.log_probabilities(strokes([GLYPHS["star"]]), allowed)[0, ~allowed]).all()


def test_all_hmms_at_once_agree_with_hmmlearn():
    models = fitted("hmm").matcher
    for frames in hmm.observations(sample(strokes([GLYPHS["face"], *AWKWARD.values()]))):
        each = zip(models.means, models.variances, models.steps, strict=True)
        expected = [hmm.left_right(*parameters).decode(frames.astype(float))[0] for parameters in each]
        np.testing.assert_allclose(models.log_likelihoods(frames), expected, atol=0.02)


def test_dtw_follows_the_guides_stroke_order_and_direction():
    drawing = GLYPHS["aitch"]
    guide, other = (sample(strokes([d]), directed=True) for d in (drawing, [stroke[::-1] for stroke in drawing]))
    frames, guides = dtw.sequences(other), dtw.sequences(guide)
    free, directed = (
        dtw.distances(frames, other.strokes[:, ::2], guides, dtw.point_distances(frames, guides), directed)[0]
        for directed in (False, True)
    )
    assert free < 0.05 and directed > 1


def test_the_product_of_probes_and_keys_is_the_symmetric_divergence():
    from scipy.stats import entropy

    p, q = both = density.densities(sample(strokes([GLYPHS["star"], AWKWARD["dot"]])))
    assert (density.probes(both) @ density.keys(both).T)[0] == pytest.approx(
        [0, entropy(p, q) + entropy(q, p)], abs=1e-4
    )


@pytest.mark.parametrize("present", [[0, 1], [0, 1, 3]])
def test_a_perceptron_keeps_its_classes_in_place(present):
    random = np.random.default_rng(0)
    targets = random.choice(present, 3000)
    features = (100 + 10 * targets[:, None] + random.normal(size=(3000, 2))).astype(np.float32)
    model = Perceptron.fit(features, targets, 4, epochs=10, seed=0, decay=0.01)
    assert (model.logits(features).argmax(axis=1) == targets).mean() > 0.99


def test_bad_models_are_refused(tmp_path):
    with pytest.raises(InkError, match="no symbols.npz"):
        SymbolModel.load(tmp_path)
    np.savez(tmp_path / "symbols.npz", version=99)
    with pytest.raises(InkError, match="newer"):
        SymbolModel.load(tmp_path)
    fitted("dtw").save(tmp_path)
    (tmp_path / "symbols.npz").write_bytes((tmp_path / "symbols.npz").read_bytes()[:900])
    with pytest.raises(InkError, match="damaged"):
        SymbolModel.load(tmp_path)
