"""Training without torch: DTW, HMMs or densities for the symbols, and for math a layout."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from inkrec.classifiers.arrays import load_arrays
from inkrec.classifiers.isolated import SymbolModel
from inkrec.classifiers.layout import FILE, RELATIONS, Layout
from inkrec.features.drawings import Drawing
from inkrec.formats import load_all
from inkrec.ink import Ink, InkError
from inkrec.resources import shipped_model
from inkrec.training.classic.layout import STAGES, Formula, fit_layout
from inkrec.training.job import Job

FEWEST_LINKS = 5000  # with fewer labelled relations, the shipped layout is the better one


def train(job: Job) -> None:
    if job.domain not in ("math", "symbol"):
        raise InkError(f"the {job.domain} domain takes no {job.classifier} classifier; math and symbol do")
    if job.steps is not None or job.compile:
        raise InkError("--steps and --compile are for the network only")
    with Progress(console=Console(stderr=True)) as progress:
        drawings, labels, formulas = read_labelled(progress.track(job.data, description="Reading"))
        model = SymbolModel.fit(
            job.classifier,
            drawings,
            labels,
            seed=job.seed,
            track=lambda styles: progress.track(styles, description="Symbols"),
        )
        model.save(job.out)
        if job.domain == "math":
            _write_layout(job, formulas, progress)


def read_labelled(paths: Iterable[Path]) -> tuple[list[Drawing], list[str], list[Formula]]:
    """Every labelled symbol, alone or in a formula, and the formulas whose layout is labelled too."""
    drawings: list[Drawing] = []
    labels: list[str] = []
    formulas = []
    for path in paths:
        for ink in load_all(path):
            notes = ink.annotations
            if notes.get("symbols"):
                formula = _formula(ink, path)
                drawings += formula.drawings(formula.groups)
                labels += formula.labels
                if len(formula.links) == len(notes["symbols"]) - 1:  # one tree, and no matrix
                    formulas.append(formula)
            elif ink.strokes and isinstance(notes.get("label"), str) and _is_one_symbol(ink):
                drawings.append(ink.strokes)
                labels.append(notes["label"].strip())
    return drawings, labels, formulas


def _is_one_symbol(ink: Ink) -> bool:
    """A formula's label has spaces between its tokens."""
    return len(ink.annotations["label"].split()) == 1


def _formula(ink: Ink, path: Path) -> Formula:
    try:
        inked = {number: symbol for number, symbol in enumerate(ink.annotations["symbols"]) if symbol["strokes"]}
        groups = [tuple(sorted(range(len(ink.strokes))[row] for row in symbol["strokes"])) for symbol in inked.values()]
        places = {number: place for place, number in enumerate(inked)}
        links = [
            (places[symbol["parent"]], places[number], RELATIONS.index(symbol["relation"]))
            for number, symbol in inked.items()
            if symbol.get("parent") in places and symbol.get("relation") in RELATIONS
        ]
        return Formula(ink.strokes, groups, [str(symbol["label"]) for symbol in inked.values()], links)
    except (KeyError, IndexError, TypeError):
        raise InkError(f"{path}: {ink.id}: each symbol needs a label and the positions of its strokes") from None


def _write_layout(job: Job, formulas: list[Formula], progress: Progress) -> None:
    if sum(len(formula.links) for formula in formulas) < FEWEST_LINKS:
        progress.console.print(
            "Too few formulas have a labelled layout, so grouping and relations are the shipped ones."
        )
        Layout.load(shipped_model("math-dtw")).save(job.out, "shipped")
        return
    source = hashlib.sha256(b"%d" % job.seed)
    for path in job.data:
        source.update(path.read_bytes())
    if _source(job.out) != source.hexdigest():
        task = progress.add_task("Layout", total=STAGES)
        fit_layout(formulas, job.seed, lambda: progress.advance(task)).save(job.out, source.hexdigest())


def _source(folder: Path) -> str | None:
    """A layout does not depend on the classifier, so one fitted on the same data and seed need not be fitted again."""
    try:
        return load_arrays(folder / FILE, lambda arrays: str(arrays["source"]))
    except InkError:
        return None
