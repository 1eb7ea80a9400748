import json
import subprocess
import sys

import pytest

import inkrec
from inkrec.cli import COMMANDS

WITH_FAKE = "import sys, fake_domain, inkrec.cli; fake_domain.install(); inkrec.cli.main(sys.argv[1:])"


def test_every_public_name_exists():
    assert all(getattr(inkrec, name) for name in inkrec.__all__)
    assert not hasattr(inkrec, "nothing")


def test_help_lists_every_command(cli):
    status, out, _ = cli("--help")
    assert status == 0 and all(name in out for name in COMMANDS)


def test_the_module_runs_and_loads_no_heavy_library():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "inkrec", "--version"], capture_output=True, text=True
    )
    imported = {line.rpartition("| ")[2].strip() for line in run.stderr.splitlines()}
    assert run.stdout.startswith("inkrec 0.") and "numpy" in imported
    assert not imported & {"scipy", "sklearn", "torch", "sympy", "pygame", "onnxruntime", "fastapi", "distributed"}


def test_a_missing_extra_is_named(cli, monkeypatch, tmp_path, fake_math):
    monkeypatch.setitem(sys.modules, "distributed", None)
    inkrec.save(path := tmp_path / "a.inkml", inkrec.Ink())
    advice = 'inkrec: this needs distributed; in a checkout of inkrec, run: pip install ".[dask]"\n'
    assert cli("recognize", path, "--scheduler", "cluster") == (1, "", advice)


def test_training_without_torch_names_the_extra(tmp_path):
    script = "import sys, inkrec.cli; sys.modules['torch'] = None; inkrec.cli.main(sys.argv[1:])"
    inkrec.save(path := tmp_path / "a.inkml", inkrec.Ink())
    run = subprocess.run([sys.executable, "-c", script, "train", "math", path], capture_output=True, text=True)
    assert run.stderr == 'inkrec: this needs torch; in a checkout of inkrec, run: pip install ".[train]"\n'


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_closed_pipe_ends_the_run_quietly(tmp_path, pytestconfig, jobs):
    (path := tmp_path / "a.jsonl").write_text((json.dumps({"strokes": [[[1, 2]]]}) + "\n") * 5000)
    command = [sys.executable, "-c", WITH_FAKE, "recognize", path, "--format", "jsonl", "--jobs", jobs]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=pytestconfig.rootpath / "tests", **pipes) as process:
        assert json.loads(process.stdout.readline())["text"] == "1"
        process.stdout.close()
        assert process.stderr.read() == b""
