import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest

import inkrec.domains.math
import inkrec.domains.text


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("INKREC_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "data"


@pytest.fixture(scope="session")
def x_server():
    """A display of our own."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    reading, writing = os.pipe()
    command = ["Xvfb", "-displayfd", str(writing), "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[writing], stderr=subprocess.DEVNULL) as server:
        os.close(writing)
        with os.fdopen(reading) as pipe:
            number = pipe.readline().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"
        server.terminate()


@pytest.fixture
def display(x_server, monkeypatch):
    monkeypatch.setenv("DISPLAY", x_server)
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
    monkeypatch.setenv("SDL_VIDEO_WINDOW_POS", "0,0")


@pytest.fixture
def open_pad(data_folder, monkeypatch):
    """Opens pads without a display. In them, math and text are read by `DashReader`."""
    from pad_user import DashReader, User

    from inkrec_demo.pad import app

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(inkrec.domains.math, "open_reader", DashReader)
    monkeypatch.setattr(inkrec.domains.text, "open_reader", DashReader)
    with ExitStack() as stack:

        def opened(inks=None, **arguments):
            stack.close()
            pad = app.replaying(inks, **arguments) if inks else app.drawing(**arguments)
            return User(stack.enter_context(pad))

        yield opened


@pytest.fixture
def user(open_pad):
    return open_pad()
