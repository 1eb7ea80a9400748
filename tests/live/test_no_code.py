"""Opening a model, templates or a grammar runs no code, and reads no other file."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import inkrec
from inkrec import InkError
from inkrec.resources import shipped_grammar, shipped_model

DASH = [[(0, 0), (30, 0)]]
ARRAY_FILES = sorted(shipped_model("math").parent.glob("*/*.npz"))


class Trap:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.fixture
def trap(tmp_path):
    trap = Trap(tmp_path / "sprung")
    pickle.loads(pickle.dumps(trap))
    trap.path.unlink()  # fails unless the trap works
    yield trap
    assert not trap.path.exists()


@pytest.mark.parametrize("shipped", ARRAY_FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
@pytest.mark.parametrize("inside", [True, False], ids=["pickled arrays", "a pickle"])
def test_a_pickle_in_a_model_is_refused(tmp_path, trap, shipped, inside):
    folder = shutil.copytree(shipped.parent, tmp_path / "model")
    if inside:
        with np.load(shipped) as arrays:
            np.savez(folder / shipped.name, **dict.fromkeys(arrays, np.array([trap])) | {"version": arrays["version"]})
    else:
        (folder / shipped.name).write_bytes(pickle.dumps(trap))
    domain, _, classifier = shipped.parent.name.partition("-")
    with pytest.raises(InkError, match=shipped.name):
        if domain == "spotting":
            inkrec.spot(DASH, DASH, model=folder)
        else:
            inkrec.recognize(DASH, domain, model=folder, classifier=classifier or "network")


@pytest.mark.parametrize("option", ["templates", "grammar"])
def test_a_pickle_is_neither_templates_nor_a_grammar(tmp_path, trap, option):
    (path := tmp_path / "mine").write_bytes(pickle.dumps(trap, protocol=0))
    with pytest.raises(InkError, match="mine"):
        inkrec.recognize(DASH, **{option: path})


def test_python_in_a_grammar_is_text_or_an_error(tmp_path, trap):
    code, path = f"__import__('pathlib').Path('{trap.path}').touch()", tmp_path / "mine.grammar"
    path.write_text(f'version 1\nstart S\nsymbols All = any\nS -> All => "{code}"\n')
    assert inkrec.recognize(DASH, grammar=path).text == code
    for rule in (f"Atom -> Row if {code}", "Atom -> Row if exec(Row)"):
        path.write_text(f"{shipped_grammar('math').read_text()}\n{rule}\n")
        with pytest.raises(InkError, match="mine.grammar"):
            inkrec.recognize(DASH, grammar=path)


@pytest.mark.parametrize("location", ["{folder}/other", "../other", "other"])
def test_a_network_cannot_take_its_weights_from_another_file(tmp_path, monkeypatch, location):
    onnx = pytest.importorskip("onnx")
    folder = shutil.copytree(shipped_model("math"), tmp_path / "model")
    model = onnx.load(folder / "shape.onnx")
    weights = max(model.graph.initializer, key=lambda tensor: len(tensor.raw_data))
    for place in (tmp_path, folder):
        (place / "other").write_bytes(weights.raw_data)
    onnx.external_data_helper.set_external_data(weights, location.format(folder=tmp_path))
    weights.ClearField("raw_data")
    (folder / "shape.onnx").write_bytes(model.SerializeToString())
    monkeypatch.chdir(folder)
    with pytest.raises(InkError, match="shape.onnx"):
        inkrec.recognize(DASH, model=folder)
