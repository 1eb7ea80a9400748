import json

import pytest

from inkrec.formats import load_all, read_records
from inkrec.ink import InkError


@pytest.fixture
def write(tmp_path):
    def write(content, name="note"):
        if isinstance(content, dict | list):
            content = json.dumps(content, indent=1)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def inks(write):
    return lambda content, name="note": list(load_all(write(content, name)))


@pytest.fixture
def points(inks):
    """The x and y of each stroke in a file of one ink."""

    def points(content, name="note"):
        (ink,) = inks(content, name)
        return [stroke.xy.round(6).tolist() for stroke in ink.strokes]

    return points


@pytest.fixture
def refusal(write):
    """The cause that a file is refused for, once the message is seen to be one line that names the file."""

    def refusal(content, name="note"):
        path = write(content, name)
        (error,) = read_records(path)
        assert isinstance(error, InkError)
        assert len(str(error).splitlines()) == 1
        assert str(error).startswith(f"{path}: ")
        return str(error).removeprefix(f"{path}: ")

    return refusal
