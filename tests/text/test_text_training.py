"""An IAM-OnDB folder, and training on one."""

import re
import subprocess
import sys

import numpy as np
import pytest
from print_hand import write

import inkrec
from inkrec.formats.iam_folder import is_iam_folder, read_iam_folder
from inkrec.ink import InkError


@pytest.fixture
def iam(tmp_path):
    strokes, texts = (tmp_path / "iam" / part / "a01/a01-000" for part in ("lineStrokes", "ascii"))
    strokes.mkdir(parents=True)
    texts.mkdir(parents=True)
    for number, line in enumerate(["the little dog", "runs home", "not listed"], 1):
        points = ("".join(f'<Point x="{x * 99:.0f}" y="{y * 99:.0f}" time="1"/>' for x, y in s) for s in write(line))
        body = "".join(f"<Stroke>{each}</Stroke>" for each in points)
        session = f"<WhiteboardCaptureSession><StrokeSet>{body}</StrokeSet></WhiteboardCaptureSession>"
        (strokes / f"a01-000u-{number:02}.xml").write_text(session)
    form = "OCR:\r\n\r\nthe little\r\ndog runs home\r\n\r\nCSR:\r\n\r\nthe little dog \r\nruns home\r\n"
    (texts / "a01-000u.txt").write_bytes(form.encode())
    return tmp_path / "iam"


def test_lines_are_joined_with_their_transcriptions(iam):
    assert is_iam_folder(iam)
    assert not is_iam_folder(iam / "ascii")
    found = {ink.id: (ink.annotations["label"], len(ink.strokes)) for ink in read_iam_folder(iam)}
    assert found == {"a01-000u-01": ("the little dog", 16), "a01-000u-02": ("runs home", 8)}


def test_missing_transcriptions_are_named(iam):
    with pytest.raises(InkError, match="no transcriptions"):
        list(read_iam_folder(iam / "lineStrokes"))


def test_eval_takes_the_folder(iam):
    printed = subprocess.check_output([sys.executable, "-m", "inkrec", "eval", iam, "--domain", "text"], text=True)
    assert re.search(r"char_error\W+0\.0", printed)


def test_a_trained_model_runs_as_it_did_in_torch(iam, tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    pytest.importorskip("symspellpy")
    from inkrec.domains.text.frames import FRAME_SIZE
    from inkrec.domains.text.model import LineNetwork
    from inkrec.training.job import Job
    from inkrec.training.optimize import CHECKPOINT_FILE
    from inkrec.training.text import batches, language, train
    from inkrec.training.text.model import LineModel

    monkeypatch.setattr(batches, "FRAMES_A_BATCH", 200)
    monkeypatch.setattr(language, "MADE_UP_PHRASES", 50)
    out = tmp_path / "model"
    train(Job("text", (iam,), out, steps=2))
    assert inkrec.recognize(write("dog"), "text", model=out).symbols

    model = LineModel()
    model.load_state_dict(torch.load(out / CHECKPOINT_FILE)[1][0])
    frames = np.random.default_rng(0).normal(size=(23, FRAME_SIZE)).astype(np.float32)
    expected = model(torch.from_numpy(frames[:, None]))[0][:, 0].exp().detach().numpy()
    assert LineNetwork(out).run(frames)[0] == pytest.approx(expected, rel=0.01)
