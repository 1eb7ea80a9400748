import asyncio
import json
import os
import pickle
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import fake_domain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import inkrec
import inkrec_demo
from inkrec import InkError
from inkrec_demo.server import limits
from inkrec_demo.server.mirror import Page, Written, read_page
from inkrec_demo.server.workers import Pool, WorkerError


def ask(socket, **edit):
    socket.send(json.dumps(edit))
    return json.loads(socket.recv(60))


def numbered(strokes, first=0):
    return [{"id": key, "points": points} for key, points in enumerate(strokes, first)]


def test_edits_and_pins(server, ink):
    with connect(server.live, proxy=None) as pad:
        answer = ask(pad, add=numbered(ink.strokes, 10), format="text")
        assert (answer["text"], answer["export"]) == ("7+4", "7 + 4")
        assert sorted(symbol["strokes"] for symbol in answer["symbols"]) == [[10], [11, 12], [13, 14]]
        assert ask(pad, pins=[{"strokes": [10], "label": "1"}])["text"] == "1+4"
        assert ask(pad, erase=[10])["text"] == "+4"
        assert ask(pad, add=numbered(ink.strokes[:1], 10)) == answer


def test_problems_name_the_pads_own_stroke_ids(server):
    unfinished = inkrec.load(Path(inkrec_demo.__file__).parent / "samples" / "circuit.inkml").strokes[:-4]
    with connect(server.live, proxy=None) as pad:
        answer = ask(pad, domain="logic", add=numbered([stroke.xy.tolist() for stroke in unfinished], 1000))
    assert answer["problems"] and all(problem["stroke"] >= 1000 for problem in answer["problems"])
    assert {"A", "S", "B"} <= {symbol["text"] for symbol in answer["symbols"]}


def test_only_a_fresh_scribble_scratches_out(server, ink):
    strokes = numbered([*ink.strokes, ink.scribble])
    with connect(server.live, proxy=None) as pad:
        assert ask(pad, add=strokes)["scratched"] == []
        ask(pad, erase=[5])
        answer = ask(pad, add=strokes[5:], scratch_out=True)
        assert (answer["text"], answer["scratched"]) == ("7+", [3, 4, 5])


def test_no_pad_sees_anothers_ink(server, ink):
    with connect(server.live, proxy=None) as one, connect(server.live, proxy=None) as other:
        ask(one, add=numbered(ink.strokes))
        assert ask(other, erase=[0, 1])["symbols"] == []
        assert ask(one)["text"] == ink.text


def test_a_refused_edit_changes_nothing(server, ink):
    with connect(server.live, proxy=None) as pad:
        before = ask(pad, add=numbered(ink.strokes))
        for edit in (
            {"add": numbered([[]], 9)},
            {"add": numbered([[[1, None]]], 9)},
            {"add": numbered([[[0, 0]]] * limits.MAX_STROKES, 9)},
            {"pins": [{"strokes": [99]}]},
            {"pins": [{"strokes": []}]},
            {"domain": "poetry"},
            {"model": "folder"},
        ):
            assert list(ask(pad, erase=[0], **edit)) == ["error"]
        pad.send(b"\xff")
        assert "JSON" in pad.recv(60)
        assert ask(pad) == before
        with pytest.raises(ConnectionClosed):
            ask(pad, format=" " * limits.MAX_BYTES)


def test_a_hasty_pad_loses_nothing(server):
    count = limits.MESSAGES_PER_SECOND * limits.BURST_SECONDS + 20
    with connect(server.live, proxy=None, max_queue=None) as pad:
        for _ in range(count):
            pad.send("{}")
        assert [json.loads(pad.recv(60))["text"] for _ in range(count)] == [""] * count


@given(st.lists(st.tuples(st.sets(st.integers(1, 6)), st.sets(st.integers(1, 6)))))
def test_a_mirror_reads_any_page_whatever_it_held_before(steps):
    with pytest.MonkeyPatch.context() as patch:
        fake_domain.install(patch.setattr)
        for present, pinned in steps:
            strokes = {key: Written(pickle.dumps(fake_domain.dash(10 * key)), 2) for key in sorted(present)}
            pins = {frozenset([key]): "p" for key in present & pinned}
            answer = json.loads(read_page(Page(-1, "math", None, strokes, pins), max(present, default=None), {})[1])
            assert [(symbol["strokes"], symbol["label"]) for symbol in answer["symbols"]] == [
                ([key], "p*1" if key in pinned else str(10 * key)) for key in strokes
            ]


def test_heavy_work_leaves_a_worker_free_and_a_lost_worker_is_replaced(monkeypatch):
    monkeypatch.setattr(limits, "RECOGNITION_SECONDS", 600)

    async def run(pool, work, heavy=False):
        async with pool.worker("one client", heavy) as worker:
            return await pool.call(worker, work)

    async def crowd(pool):
        endless = [asyncio.create_task(run(pool, partial(time.sleep, 600), heavy=True)) for _ in range(10)]
        await asyncio.sleep(0)
        assert await run(pool, os.getpid) != os.getpid()
        with pytest.raises(WorkerError):
            await run(pool, partial(os._exit, 1))
        assert await run(pool, partial(abs, -1)) == 1
        assert not any(task.done() for task in endless)

        async with pool.worker("one client", heavy=False) as worker:
            with pytest.raises(InkError, match="takes more than 0.01 s"):
                worker.call(partial(time.sleep, 600), 0.01)
            assert worker.call(partial(abs, -2)) == 2

    with closing(Pool(2)) as pool:
        asyncio.run(crowd(pool))
