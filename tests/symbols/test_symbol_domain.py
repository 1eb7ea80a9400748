import json
import shutil

import pytest
from glyphs import GLYPHS, arc, placed, polyline, rewritten, shaky
from hypothesis import given
from hypothesis import strategies as st

import inkrec
from inkrec import InkError
from inkrec.classifiers.isolated import SymbolModel
from inkrec.domains import CLASSIFIERS
from inkrec.domains.symbol.catalogue import open_catalogue
from inkrec.resources import shipped_model

FORALL = [polyline((0, 0), (35, 100), (70, 0)), polyline((14, 40), (56, 40))]
SEVEN = [polyline((0, 0), (60, 0), (20, 100))]
BOXED_PLUS = [*GLYPHS["square"], *GLYPHS["plus"]]
LOGO = [polyline((0, 0), (100, 0), (0, 40), (100, 100), (30, 100)), arc(radius=15, centre=(0, 85))]


def read(strokes, **options):
    return inkrec.recognize(strokes, "symbol", **options)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_commands_come_with_their_packages(classifier):
    plain, boxed = (read(shaky(drawing), classifier=classifier).symbols[0] for drawing in (FORALL, BOXED_PLUS))
    assert (plain.label, plain.package, plain.strokes) == (r"\forall", None, (0, 1))
    assert (boxed.label, boxed.package) == (r"\boxplus", "amssymb")


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_an_alphabet_bounds_every_candidate(classifier):
    result = read(SEVEN, classifier=classifier, alphabet="1 7 x")
    assert result.text == "7"
    assert {rival.text for rival in result.alternatives} <= {"1", "x"}
    assert result.confidence + sum(rival.confidence for rival in result.alternatives) == pytest.approx(1, abs=1e-4)


def test_the_network_and_dtw_that_vote_together_share_their_labels():
    assert list(SymbolModel.load(shipped_model("symbol-dtw")).labels) == open_catalogue(shipped_model("symbol")).labels


def test_an_alphabet_takes_other_spellings_and_refuses_unknown_labels():
    assert read(SEVEN, alphabet=[r"\le"]).text == r"\leq"
    with pytest.raises(InkError, match="nonesuch"):
        read(SEVEN, alphabet=r"7 \nonesuch")
    with pytest.raises(InkError, match="empty"):
        read(SEVEN, alphabet="")


def test_spellings_of_one_symbol_take_one_place():
    pi = [polyline((0, 0), (100, 0)), polyline((30, 0), (25, 80)), polyline((70, 0), (72, 80), (85, 75))]
    result = read(pi, alphabet=r"\pi \uppi 7")
    (other,) = {r"\pi", r"\uppi"} - {result.text}
    assert [rival.text for rival in result.alternatives] == ["7"]
    assert result.symbols[0].alternatives[0].label == other


@given(st.integers(0, 99), st.sampled_from([1e-4, 1, 1e6]))
def test_order_direction_place_and_size_do_not_change_the_label(seed, scale):
    assert read(placed(rewritten(BOXED_PLUS, seed), 7 * scale, -300 * scale, scale)).text == r"\boxplus"


@given(st.lists(st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), min_size=1, max_size=5), min_size=1))
def test_any_ink_gets_ranked_candidates(strokes):
    result = read(strokes)
    confidences = [each.confidence for each in (result, *result.alternatives)]
    assert confidences == sorted(confidences, reverse=True)
    assert 0 < sum(confidences) < 1.001
    assert result.symbols[0].strokes == tuple(range(len(strokes)))


def test_no_ink_is_an_empty_result():
    assert (read([]).text, read([]).export("candidates")) == ("", "")


def test_templates_join_in_and_leave_other_symbols_alone():
    mine = inkrec.Templates()
    pad = inkrec.Recognizer("symbol", templates=mine)
    mine.add("logo", LOGO)
    for stroke in shaky(LOGO):
        pad.add_stroke(stroke)
    assert pad.result.text == "logo"
    assert read(FORALL, templates=mine).text == r"\forall"
    assert read(LOGO, templates=mine, alphabet="1 7").text in ("1", "7")
    assert read(SEVEN, templates=mine, alphabet="logo").text == "logo"


def test_pins_name_a_symbol_and_set_it_apart():
    pad = inkrec.Recognizer("symbol")
    pad.pin([pad.add_stroke(stroke) for stroke in SEVEN], "T")
    assert (pad.result.text, pad.result.confidence) == ("T", 1)
    for stroke in placed(FORALL, 200, 0):
        pad.add_stroke(stroke)
    assert pad.result.text == r"T \forall"


def test_the_command_lists_candidates(run, ink_file):
    file = ink_file("box", {"strokes": BOXED_PLUS})
    status, printed = run("recognize", file, "--domain", "symbol", "--format", "candidates")
    assert not status
    assert printed.out.splitlines()[0].split("\t")[::2] == [r"\boxplus", "amssymb"]


@pytest.mark.parametrize(
    ("change", "message"), [({"version": 99}, "newer"), ({"labels": ["a"]}, "belong"), ({"packages": 3}, "damaged")]
)
def test_a_bad_model_is_refused(tmp_path, change, message):
    folder = shutil.copytree(shipped_model("symbol"), tmp_path / "model")
    (folder / "labels.json").write_text(json.dumps(json.loads((folder / "labels.json").read_text()) | change))
    with pytest.raises(InkError, match=message):
        read(SEVEN, model=folder)


@pytest.mark.parametrize(("classifier", "extra"), [("network", ["--steps", 25]), ("density", [])])
def test_training_gives_a_model_that_reads(run, ink_file, tmp_path, classifier, extra):
    if classifier == "network":
        pytest.importorskip("torch")
    names = ["star", "plus", "face"]
    records = [
        {"label": name, "package": "mine", "strokes": shaky(GLYPHS[name], n)} for name in names for n in range(4)
    ]
    data, out = ink_file("data", *records), tmp_path / "model"
    assert not run("train", "symbol", data, "--out", out, "--classifier", classifier, *extra)[0]
    symbols = [read(shaky(GLYPHS[name], 9), model=out).symbols[0] for name in names]
    assert [symbol.label for symbol in symbols] == names
    assert symbols[0].package == ("mine" if classifier == "network" else None)
