import json
import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def tool():
    """Runs a program that checks an export, and gives what it prints. Skips the test if the program is absent."""

    def run(program, *arguments, text=None):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
        done = subprocess.run([program, *arguments], input=text, capture_output=True, encoding="utf-8", timeout=300)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


@pytest.fixture
def read_mermaid(tool):
    folder = Path(__file__).parent
    if not (folder / "node_modules" / "mermaid").is_dir():
        pytest.skip("Mermaid is not installed: npm install --prefix tests/diagrams")
    return lambda charts: json.loads(tool("node", folder / "read_mermaid.mjs", text=json.dumps(charts)))
