"""The text domain's error rates and times, as docs/text.md states them."""

import tempfile
from pathlib import Path
from statistics import mode

import numpy as np
from common import arguments, data_set, milliseconds, pen_up_latencies, run_inkrec, spread
from rapidfuzz.distance import LCSseq

import inkrec
from inkrec.domains import Options, open_reader
from inkrec.domains.text import read_block
from inkrec.domains.text.path import rotation
from inkrec.evaluation.judge import judge
from inkrec.evaluation.scores import Scores
from inkrec.evaluation.spelling import word_tokens
from inkrec.formats import save
from inkrec.ink import Ink, Stroke, enclosing
from inkrec.recognizer import read_ink

LIVE_LINES, PAGE_LINES = 30, 20


def errors(name, inks, subsets=None, **options):
    """Print the error rates over all the inks, and over each subset that a function of an ink picks."""
    reader = open_reader("text", Options(**options))
    verdicts = [(ink, judge(ink, read_ink(reader, ink), "text")) for ink in inks]
    for part, picks in ({"": lambda ink: True} | (subsets or {})).items():
        scores = Scores()
        for ink, verdict in verdicts:
            if picks(ink):
                scores.add(verdict)
        print(f"{name}{part}: {scores.records} records, {scores.rates}", flush=True)


def turned(inks):
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, len(inks))
    for ink, angle in zip(inks, angles, strict=True):
        yield Ink(tuple(Stroke(stroke.xy @ rotation(angle)) for stroke in ink.strokes), ink.id, ink.annotations)


def true_blocks(ink, blocks):
    return [read_block([ink.strokes[each] for each in block["strokes"]]).text for block in blocks]


def found_blocks(ink, blocks):
    """For each true block, the words of the text that the flowchart domain finds on most of its strokes."""
    found = [symbol for symbol in inkrec.recognize(ink, "flowchart").symbols if symbol.label == "text"]
    text_at = {stroke: symbol.text for symbol in found for stroke in symbol.strokes}
    return [mode(text_at.get(stroke, "") for stroke in block["strokes"]) for block in blocks]


def flowchart_words(inks, read):
    """The share of true words, case aside, that the reading of their block holds in order."""
    texts = []
    for ink in inks:
        blocks = [part for part in ink.annotations["symbols"] if part.get("text")]
        texts += zip((block["text"] for block in blocks), read(ink, blocks), strict=True)
    tokens = [(word_tokens(truth.lower()), word_tokens(text.lower())) for truth, text in texts]
    words = [[[token for token in side if token[0].isalnum()] for side in pair] for pair in tokens]
    for name, pairs in (("words and marks", tokens), ("words alone", words)):
        share = sum(LCSseq.similarity(*pair) for pair in pairs) / sum(len(truth) for truth, _ in pairs)
        print(f"flowcharts-test, {len(texts)} {read.__name__}, {name}: {100 * share:.1f}% right", flush=True)


def page_of(lines):
    """Lines of one height, one below the other."""
    strokes = []
    for row, ink in enumerate(lines):
        left, top, _, bottom = enclosing(stroke.box for stroke in ink.strokes)
        strokes += [Stroke((stroke.xy - (left, top)) / (bottom - top) + (0, 1.3 * row)) for stroke in ink.strokes]
    return strokes


def times(lines):
    lines = [ink for ink in lines if 35 <= len(ink.annotations["label"]) <= 45]
    lines = [ink for ink in lines if len(inkrec.recognize(ink, "text").lines) == 1]
    lines = lines[:: max(1, len(lines) // LIVE_LINES)]
    print(f"pen-up on {len(lines)} lines of 35 to 45 characters:", spread(pen_up_latencies(lines, "text")))
    print("the whole line at once:", spread([milliseconds(inkrec.recognize, ink, "text") for ink in lines]))
    page, pad = page_of(lines[:PAGE_LINES]), inkrec.Recognizer("text")
    print(f"a page of {len(page)} strokes at once: {milliseconds(pad.add_strokes, page[:-40]):.0f} ms")
    print("pen-up at the foot of that page:", spread([milliseconds(pad.add_stroke, each) for each in page[-40:]]))
    with tempfile.TemporaryDirectory() as folder:
        save(file := Path(folder) / "line.inkml", lines[0])
        run = run_inkrec("recognize", file, "--domain", "text")
    print(f"cold start to one line's result: {run.seconds:.2f} s, {run.megabytes:.0f} MB")


def main():
    args = arguments(__doc__)
    lines, words = (data_set(args.data, f"text/unipen-{name}-test", args.limit) for name in ("lines", "words"))
    trained = {ink.annotations["label"] for ink in inkrec.load_all(args.data / "text/unipen-lines-train.jsonl.gz")}
    errors(
        "unipen-lines-test", lines, {", phrases not in training": lambda ink: ink.annotations["label"] not in trained}
    )
    errors("unipen-lines-test without the word list", lines, dictionary=False)
    errors("unipen-lines-test at random angles", turned(lines))
    errors("unipen-words-test", words)
    errors("unipen-words-test without the word list", words, dictionary=False)
    for read in (true_blocks, found_blocks):
        flowchart_words(data_set(args.data, "sketch/flowcharts-test", args.limit), read)
    times(lines)


if __name__ == "__main__":
    main()
