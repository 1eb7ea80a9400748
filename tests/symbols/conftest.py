import json

import numpy as np
import pytest

from inkrec.cli import main


@pytest.fixture
def run(capsys):
    """The command's status or one-line error, and what it printed."""

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, args)))
        return stop.value.code, capsys.readouterr()

    return run


@pytest.fixture
def ink_file(tmp_path):
    def write(name, *records):
        path = tmp_path / f"{name}.jsonl"
        path.write_text("".join(json.dumps(record, default=np.ndarray.tolist) + "\n" for record in records))
        return path

    return write
