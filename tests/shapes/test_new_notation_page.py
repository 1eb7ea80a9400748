"""docs/new-notation.md is run from top to bottom."""

import re
import shlex
from contextlib import redirect_stderr, redirect_stdout, suppress
from io import StringIO
from pathlib import Path

from inkrec.cli import main

PAGE = Path(__file__).parents[2] / "docs" / "new-notation.md"


def output_of(command):
    program, *arguments = shlex.split(command)
    if program == "tail":
        return "".join(Path(arguments[2]).read_text().splitlines(keepends=True)[-int(arguments[1]) :])
    with redirect_stdout(StringIO()) as output, redirect_stderr(output), suppress(SystemExit):
        main(arguments)
    return output.getvalue()


def test_the_page_does_what_it_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", PAGE.read_text(), re.MULTILINE | re.DOTALL)
    assert {kind for kind, _ in blocks} == {"python", "text", "console"}
    for kind, block in blocks:
        if kind == "python":
            exec(block, {})
        elif kind == "text":
            with Path(re.match(r"# ([\w.]+)", block)[1]).open("a") as file:
                file.write(block)
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            output = output_of(command)
            assert re.fullmatch(".*".join(map(re.escape, shown.split("..."))), output), f"{command}\n{output}"
