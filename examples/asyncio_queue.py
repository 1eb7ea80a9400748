"""inkrec with asyncio: results cross from the recognizer's thread into a queue. Give it an ink file."""

import asyncio
import sys

import inkrec


async def show(results: asyncio.Queue[inkrec.Result | None]) -> None:
    while (result := await results.get()) is not None:
        print(result.text)


async def main(file: str) -> None:
    loop = asyncio.get_running_loop()
    results: asyncio.Queue[inkrec.Result | None] = asyncio.Queue()
    showing = asyncio.create_task(show(results))

    def deliver(result: inkrec.Result) -> None:
        loop.call_soon_threadsafe(results.put_nowait, result)

    recognizer = await asyncio.to_thread(inkrec.Recognizer, "math", on_result=deliver, background=True)
    for stroke in inkrec.load(file).strokes:
        recognizer.add_stroke(stroke)  # returns at once
        await asyncio.sleep(0.05)  # where a program would await its next stroke
    await asyncio.to_thread(recognizer.close)  # delivers the last result
    await results.put(None)
    await showing


asyncio.run(main(sys.argv[1]))
