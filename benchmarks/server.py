"""`inkrec serve` on loopback: 50 writers at once, a writer beside heavy requests, and POST /recognize per domain."""

import asyncio
import json
import random
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle
from typing import Any

import httpx
import numpy as np
from common import INKREC, arguments, data_set, spread
from websockets.asyncio.client import connect

from inkrec import Ink
from inkrec_demo.server import limits

WRITERS = 50
STROKES_PER_SECOND = 2
SECONDS = 30
REQUESTS = 100
WORKER_WARM_UPS = 10
HEAVY_CLIENTS = 4
HEAVY_FORMULAS = 60
SETS = {
    "math": "math/crohme2016-test",
    "symbol": "symbols/detexify-test",
    "shapes": "sketch/shapes-test",
    "flowchart": "sketch/flowcharts-test",
    "logic": "sketch/logic-test",
    "text": "text/unipen-lines-test",
}

Strokes = list[list[list[float]]]


@contextmanager
def serving() -> Iterator[str]:
    with subprocess.Popen([*INKREC, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://(\S+)/", server.stdout.readline())[1]
        finally:
            server.terminate()


def points_of(ink: Ink) -> Strokes:
    return [stroke.xy.tolist() for stroke in ink.strokes]


async def write(address: str, formulas: list[Strokes], seconds: float, seed: int) -> tuple[list[float], int]:
    """Latencies, and the strokes that an answer left out. The page is cleared after each formula.

    A latency counts from when the stroke was due, so a slow answer also counts against the strokes behind it.
    """
    chance = random.Random(seed)
    latencies, lost, page = [], 0, []
    strokes = (
        (position, points)
        for each in cycle(chance.sample(formulas, len(formulas)))
        for position, points in enumerate(each)
    )
    async with connect(f"ws://{address}/live", proxy=None) as socket:
        start = time.perf_counter() + 1
        count = round(seconds * STROKES_PER_SECOND)
        for key in range(count):
            position, points = next(strokes)
            erase, page = ([], [*page, key]) if position else (page, [key])
            due = start + (key + chance.random()) / STROKES_PER_SECOND
            await asyncio.sleep(due - time.perf_counter())
            await socket.send(json.dumps({"erase": erase, "add": [{"id": key, "points": points}], "scratch_out": True}))
            answer = json.loads(await socket.recv())
            latencies.append((time.perf_counter() - due) * 1000)
            if "error" in answer or answer["scratched"]:
                print(f"writer {seed}, stroke {key}:", answer.get("error", "taken for a scribble"))
            lost += len(set(page) - {stroke for symbol in answer.get("symbols", ()) for stroke in symbol["strokes"]})
            if time.perf_counter() > start + 2 * seconds:
                return latencies, lost + count - len(latencies)  # far behind: what was never sent is lost too
    return latencies, lost


def report(title: str, outcomes: list[tuple[list[float], int]]) -> None:
    latencies = [latency for own, _ in outcomes for latency in own]
    print(f"{title}: {len(latencies)} strokes, {sum(lost for _, lost in outcomes)} lost; {spread(latencies)}")


async def crowd(address: str, formulas: list[Strokes], seconds: float) -> None:
    outcomes = await asyncio.gather(*(write(address, formulas, seconds, seed) for seed in range(WRITERS)))
    report(f"{WRITERS} writers", outcomes)


def stacked(formulas: list[Strokes]) -> Strokes:
    """One page with a formula on each line."""
    page = []
    for line, formula in enumerate(formulas):
        everything = np.concatenate(formula)
        corner, height = everything.min(axis=0), np.ptp(everything[:, 1]) or 1
        page += [((np.array(points) - corner) / height + (0, 2 * line)).round(3).tolist() for points in formula]
    return page


async def beside_heavy_requests(address: str, formulas: list[Strokes], seconds: float) -> None:
    page = stacked(formulas[:HEAVY_FORMULAS])
    body = json.dumps({"strokes": page})

    async def burden() -> None:
        async with httpx.AsyncClient(trust_env=False, timeout=None) as client:
            while True:
                (await client.post(f"http://{address}/recognize", content=body)).raise_for_status()

    burdens = asyncio.gather(*(burden() for _ in range(HEAVY_CLIENTS)))
    outcome = await write(address, formulas, seconds, 0)
    burdens.cancel()
    with suppress(asyncio.CancelledError):
        await burdens
    report(f"one writer, while {HEAVY_CLIENTS} clients keep posting {len(page)} strokes", [outcome])


def time_requests(client: httpx.Client, domain: str, inks: list[Ink]) -> None:
    def post(request: dict[str, Any]) -> float:
        time.sleep(1 / limits.REQUESTS_PER_SECOND)
        response = client.post("/recognize", json=request)
        if response.is_error:
            raise SystemExit(f"POST /recognize, {domain}: {response.text}")
        return response.elapsed.total_seconds() * 1000

    requests = [{"domain": domain, "strokes": points_of(ink)} for ink in inks]
    first, *_ = [post(requests[0]) for _ in range(WORKER_WARM_UPS)]
    print(f"POST /recognize, {domain}: first {first:.0f} ms, then {spread(list(map(post, requests)))}")


def main() -> None:
    args = arguments(__doc__)
    seconds = min(SECONDS, args.limit or SECONDS)
    formulas = list(map(points_of, data_set(args.data, SETS["math"], args.limit)))
    with serving() as address:
        asyncio.run(crowd(address, formulas, seconds))
        with httpx.Client(base_url=f"http://{address}", trust_env=False, timeout=60) as client:
            for domain, name in SETS.items():
                time_requests(client, domain, data_set(args.data, name, min(REQUESTS, args.limit or REQUESTS)))
        asyncio.run(beside_heavy_requests(address, formulas, seconds))


if __name__ == "__main__":
    main()
