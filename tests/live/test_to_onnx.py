import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

from inkrec.classifiers.runtime import open_session

EXPORT = """import sys, pathlib, torch
from inkrec.training.to_onnx import write_onnx
write_onnx(pathlib.Path(sys.argv[1]), torch.nn.ReLU(), {"input": (torch.zeros(3), {0: "count"})})"""


@pytest.mark.skipif(not find_spec("torch"), reason="needs the train extra")
def test_a_network_is_exported_in_silence(tmp_path):
    run = subprocess.run([sys.executable, "-c", EXPORT, tmp_path / "a.onnx"], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")
    (output,) = open_session(tmp_path / "a.onnx").run(None, {"input": np.array([-1, 2], np.float32)})
    assert output.tolist() == [0, 2]
