"""Training the text domain's model."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

import numpy as np
from rich.progress import track

from inkrec.classifiers.arrays import save_arrays
from inkrec.domains.text.frames import BLANK, CHARACTERS, FRAME_SIZE, frames_of
from inkrec.domains.text.model import LANGUAGE_FILE, NETWORK_FILE, LineNetwork
from inkrec.domains.text.normalize import SPACING
from inkrec.features.points import trace_of
from inkrec.formats import load_all
from inkrec.formats.iam_folder import is_iam_folder, read_iam_folder
from inkrec.ink import Ink, InkError
from inkrec.training.job import Job
from inkrec.training.text.batches import Batches
from inkrec.training.text.corpus import Corpus, gather
from inkrec.training.text.examples import example_of, make_examples
from inkrec.training.text.language import fit_confusions, fit_language
from inkrec.training.text.phrases import Phrases, english_counts

STEPS = 12_000
RATE = 3e-3


def train(job: Job) -> None:
    import torch

    from inkrec.training.optimize import optimize
    from inkrec.training.text.model import LineModel
    from inkrec.training.to_onnx import write_onnx

    corpus = gather(track(_inks(job), "reading"))
    english = english_counts()
    random = np.random.default_rng(job.seed)
    examples = list(track(make_examples(corpus, Phrases(english, random), random), "normalizing"))
    if not any(example.text for example in examples):
        raise InkError("the data holds no transcribed writing to learn from")
    batches = Batches(examples)
    torch.manual_seed(job.seed)
    model = LineModel()
    optimize(job, model, lambda random: list(map(torch.from_numpy, batches.draw(random))), model.losses, STEPS, RATE)
    write_onnx(job.out / NETWORK_FILE, model, {"frames": (torch.zeros(9, 1, FRAME_SIZE), {0: "time"})})
    _write_language(job.out, corpus, english, job.seed)


def _inks(job: Job) -> Iterator[Ink]:
    for path in job.data:
        yield from read_iam_folder(path) if is_iam_folder(path) else load_all(path)


def _write_language(folder: Path, corpus: Corpus, english: Mapping[str, int], seed: int) -> None:
    """The confusions are those of the finished network, on the writers that were set aside."""
    random = np.random.default_rng(seed)
    network = LineNetwork(folder)
    pairs = []
    for writing in track(corpus.validation, "measuring confusions"):
        probabilities, _ = network.run(frames_of(trace_of(example_of(writing, random).strokes, SPACING)))
        classes = [each for each, _ in groupby(probabilities.argmax(axis=1)) if each != BLANK]
        pairs.append((writing.text, "".join(CHARACTERS[each - 1] for each in classes)))
    arrays = fit_language(corpus.training, english, Phrases(english, random))
    save_arrays(folder / LANGUAGE_FILE, arrays | {"confusions": fit_confusions(pairs)})
