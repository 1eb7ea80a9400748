"""`inkrec train`."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from inkrec.domains import CLASSIFIERS, DOMAINS
from inkrec.ink import InkError
from inkrec.training.job import Job

TRAINABLE = (*DOMAINS, "spotting")


def command(
    domain: Annotated[str, typer.Argument(help="The domain that the model is to read, or spotting.")],
    data: Annotated[list[Path], typer.Argument(help="Labelled ink, and for math also formulas as text.", exists=True)],
    out: Annotated[Path, typer.Option(help="The model's folder. A run that stopped there is resumed.")] = Path("model"),
    classifier: Annotated[str, typer.Option(help=f"One of {', '.join(CLASSIFIERS)}.")] = "network",
    seed: Annotated[int, typer.Option(min=0, help="The same seed and data give the same model.")] = 0,
    steps: Annotated[int | None, typer.Option(min=1, help="Training steps; each domain has its default.")] = None,
    compile: Annotated[bool, typer.Option("--compile", help="Train faster, with a C++ compiler's help.")] = False,
) -> None:
    """Train a model, to use with --model."""
    if domain not in TRAINABLE:
        raise InkError(f"unknown domain {domain!r}; choose from {', '.join(TRAINABLE)}")
    if classifier not in CLASSIFIERS:
        raise InkError(f"unknown classifier {classifier!r}; choose from {', '.join(CLASSIFIERS)}")
    trainer = f"inkrec.training.{domain if classifier == 'network' else 'classic'}"
    import_module(trainer).train(Job(domain, tuple(data), out, classifier, seed, steps, compile))
    typer.echo(f"The model is in {out}", err=True)
