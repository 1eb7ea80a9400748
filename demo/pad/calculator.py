"""Values and plots for a page of formulas. SymPy runs in a process of its own, which ends itself if it overruns."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from inkrec import Line

from .answer import Answer, Plot, sides

TIME_LIMIT = 3.0  # seconds for one formula
NOTHING = Answer()
OVERRUN = Answer(note="This takes too long to work out.")

Question = tuple[str, ...]  # the earlier equations, and the formula


class Calculator:
    def __init__(self, time_limit: float = TIME_LIMIT) -> None:
        self.revision = 0  # changes with the answers
        self._time_limit = time_limit
        self._lines: Sequence[Line] = ()
        self._questions: dict[Line, Question] = {}
        self._answers: dict[Question, Answer] = {}
        self._asking: tuple[Question, Future[Answer]] | None = None
        self._thread = ThreadPoolExecutor(1, "calculator")
        self._process: subprocess.Popen[str] | None = None

    @property
    def busy(self) -> bool:
        return self._asking is not None

    def answer(self, line: Line) -> Answer:
        return self._answers.get(self._questions.get(line, ()), NOTHING)

    def values(self) -> list[tuple[Line, str]]:
        return [(line, value) for line in self._questions if (value := self.answer(line).short)]

    def consider(self, lines: Sequence[Line]) -> None:
        """Call once a frame, with the formulas in reading order. It never waits."""
        if lines is not self._lines:
            self._lines, self._questions = lines, dict(_questions(lines))
            self._answers = {q: self._answers[q] for q in self._questions.values() if q in self._answers}
        elif self._asking is None or not self._asking[1].done():
            return
        if self._asking and self._asking[1].done():
            (question, future), self._asking = self._asking, None
            self._answers[question] = future.result()
            self.revision += 1
        if lines and self._process is None:
            self._start()  # SymPy loads while the rest of the formula is written
        if self._asking is None and (unanswered := [q for q in self._questions.values() if q not in self._answers]):
            self._asking = unanswered[0], self._thread.submit(_ask, self._running(), unanswered[0])

    def close(self) -> None:
        if self._process:
            self._process.kill()
        self._thread.shutdown()
        if self._process:
            _reap(self._process)

    def _running(self) -> "subprocess.Popen[str]":
        return self._process if self._process and self._process.returncode is None else self._start()

    def _start(self) -> "subprocess.Popen[str]":
        command = [sys.executable, "-P", "-m", f"{__package__}.worker", str(self._time_limit)]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)
        return self._process


def _ask(process: "subprocess.Popen[str]", question: Question) -> Answer:
    assert process.stdin and process.stdout
    try:
        print(json.dumps(question), file=process.stdin, flush=True)
        latex, short, note, plot = json.loads(process.stdout.readline())
    except (OSError, ValueError):
        _reap(process)
        return OVERRUN
    return Answer(latex, short, note, plot and Plot(plot[0], plot[1], plot[2], tuple(plot[3])))


def _reap(process: "subprocess.Popen[str]") -> None:
    with suppress(OSError), process:  # closing a pipe to an ended process may fail
        process.kill()


def _questions(lines: Sequence[Line]) -> Iterator[tuple[Line, Question]]:
    equations: Question = ()
    for line in lines:
        if len(parts := sides(line.text)) > 1:
            yield line, (*equations, line.text)
            if parts[1]:
                equations += (line.text,)
