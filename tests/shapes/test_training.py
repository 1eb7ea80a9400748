"""A model trained on a few made-up pages loads and reads."""

import json

import pytest
from shape_sketches import RECTANGLE, closed, dashed, drawn, oval

import inkrec
from inkrec.training.job import Job
from inkrec.training.shapes import train


def job(folder, symbols):
    strokes = drawn([closed(RECTANGLE), oval(100, 100) + 400, *dashed(closed(RECTANGLE) + 300j, 12)])
    (data := folder / "pages.jsonl").write_text(json.dumps({"id": "1", "strokes": strokes, "symbols": symbols}))
    return Job("shapes", (data,), folder / "model", steps=30)


def test_a_trained_model_is_used(tmp_path):
    labelled = {"rectangle": [0], "circle": [1], "dashed_rectangle": list(range(2, 14))}
    train(job(tmp_path, [{"label": label, "strokes": strokes} for label, strokes in labelled.items()]))
    assert inkrec.recognize(drawn([closed(RECTANGLE)]), "shapes", model=tmp_path / "model").text == "rectangle"


@pytest.mark.parametrize(
    ("symbols", "cause"), [([], "needs pages"), ([{"label": "line", "strokes": [99]}], "record '1'")]
)
def test_bad_data_is_refused(tmp_path, symbols, cause):
    with pytest.raises(inkrec.InkError, match=cause):
        train(job(tmp_path, symbols))
