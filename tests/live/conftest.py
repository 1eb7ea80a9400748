from functools import partial
from typing import NamedTuple

import fake_domain
import pytest

from inkrec.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="module")
def fake_math():
    with pytest.MonkeyPatch.context() as patch:
        fake_domain.install(partial(patch.setattr, raising=False))
        yield


@pytest.fixture
def cli(capsys):
    def run(*args):
        with pytest.raises(SystemExit) as exit:
            main(list(map(str, args)))
        out, err = capsys.readouterr()
        code = exit.value.code
        return Outcome(1, out, f"{err}{code}\n") if isinstance(code, str) else Outcome(code, out, err)

    return run
