import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest


@contextmanager
def _serving(*options):
    command = [sys.executable, "-m", "inkrec", "serve", "--port", "0", "--workers", "2", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            greeting = ""
            while "Ctrl-C" not in greeting:
                line = process.stdout.readline()
                assert line, process.stderr.read()
                greeting += line
            port, token = re.search(r":(\d+)/(?:\?token=(\S+))?", greeting).groups()
            address = f"127.0.0.1:{port}"
            yield SimpleNamespace(
                port=int(port), url=f"http://{address}", live=f"ws://{address}/live", token=token, greeting=greeting
            )
        finally:
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=120)[1]
    assert process.returncode == 0 and "Traceback" not in errors, errors


@pytest.fixture(scope="session")
def server():
    with _serving() as running:
        yield running


@pytest.fixture(scope="session")
def open_server():
    """One that a tablet could reach. The tests reach it over loopback."""
    with _serving("--host", "0.0.0.0") as running:
        yield running


@pytest.fixture(scope="session")
def ink():
    """The five strokes of 7+4, and a scribble over the 4."""

    def stroke(*corners):
        pairs = zip(corners, corners[1:], strict=False)
        return [[x + (u - x) * i / 4, y + (v - y) * i / 4] for (x, y), (u, v) in pairs for i in range(4)] + [
            list(corners[-1])
        ]

    strokes = [
        stroke((60, 100), (105, 99), (78, 180)),
        stroke((125, 142), (170, 141)),
        stroke((148, 119), (147, 164)),
        stroke((215, 100), (192, 150), (242, 149)),
        stroke((227, 112), (226, 181)),
    ]
    scribble = stroke(*((186 + 62 * (i % 2), 100 + 8 * i) for i in range(11)))
    return SimpleNamespace(strokes=strokes, text="7+4", scribble=scribble)
