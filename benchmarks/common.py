"""What the benchmark scripts share. Run one as `python benchmarks/TOPIC.py DATA [--limit N]`."""

import argparse
import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import inkrec
from inkrec.domains import DOMAINS
from inkrec.features.resample import ink_scale
from inkrec.replay import timeline

INKREC = (sys.executable, "-m", "inkrec")
RSS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


def arguments(description: str | None, domains: bool = False) -> argparse.Namespace:
    """`data`, the folder that holds math/, symbols/ ..., `limit`, and if asked `domains`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds math/, symbols/ ...")
    parser.add_argument("--limit", type=int, help="take only so many records of each set")
    if domains:
        parser.add_argument("--domains", nargs="+", choices=DOMAINS, default=DOMAINS)
    return parser.parse_args()


def data_set(data: Path, name: str, limit: int | None = None) -> list[inkrec.Ink]:
    """The records of a set such as "math/crohme2016-test"."""
    inks = list(islice(inkrec.load_all(data / f"{name}.jsonl.gz"), limit))
    gc.freeze()  # or each full collection during a timed call would walk the whole data set
    return inks


def page_of_lines(inks: Sequence[inkrec.Ink], count: int, gap: float = 1.5) -> list[list[inkrec.Stroke]]:
    """The inks at one size, each a line below the one before. `gap` is in typical strokes."""
    lines, top = [], 0.0
    for ink in islice(cycle(inks), count):
        boxes = np.array([stroke.box for stroke in ink.strokes])
        scale, corner = ink_scale(boxes), boxes[:, :2].min(axis=0)
        lines.append([inkrec.Stroke((stroke.xy - corner) / scale + (0, top)) for stroke in ink.strokes])
        top = max(stroke.box[3] for stroke in lines[-1]) + gap
    return lines


def milliseconds(call: Callable[..., object], *args: Any, **keywords: Any) -> float:
    start = time.perf_counter()
    call(*args, **keywords)
    return (time.perf_counter() - start) * 1000


def spread(times: Sequence[float]) -> str:
    median, high, worst = np.percentile(times, [50, 99, 100])
    return f"median {median:.1f} ms, 99th percentile {high:.1f} ms, worst {worst:.1f} ms"


def pen_up_latencies(inks: Iterable[inkrec.Ink], domain: str, **options: Any) -> list[float]:
    """Write each ink point by point on a clear page: the milliseconds from each pen-up to its callback."""
    delivered, latencies = [], []
    pad = inkrec.Recognizer(domain, on_result=lambda _: delivered.append(time.perf_counter()), **options)
    for ink in inks:
        pad.clear()
        for event in timeline(ink):
            sent = time.perf_counter()
            event.send(pad)
            if event.kind == "up":
                latencies.append((delivered[-1] - sent) * 1000)
    return latencies


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak resident memory


# A child's peak memory starts at its parent's, so a bare interpreter stands between this process and the command.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run_inkrec(*args: str | int | os.PathLike[str]) -> Run:
    """Run the `inkrec` command in a new process, with its output thrown away."""
    command = [sys.executable, "-c", _MEASURE, *INKREC, *map(str, args)]
    seconds, peak = map(float, subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split())
    return Run(seconds, peak / RSS_PER_MEGABYTE)
