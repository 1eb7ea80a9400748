"""`inkrec teach`: keep a file of symbols taught from examples."""

from pathlib import Path
from typing import Annotated

import typer

import inkrec
from inkrec.ink import Ink, InkError

app = typer.Typer(no_args_is_help=True, help="Teach your own symbols from examples, to use with --templates.")

TemplateFile = Annotated[Path, typer.Argument(metavar="TEMPLATES", help="The file of templates, such as mine.json.")]
InkFiles = Annotated[list[Path], typer.Argument(metavar="FILE...", help="Ink files. Each ink in them is one symbol.")]


@app.command()
def add(
    file: TemplateFile,
    inks: InkFiles,
    label: Annotated[
        str | None, typer.Option("--label", "-l", help="The name or LaTeX to print; by default each ink's own label.")
    ] = None,
    directed: Annotated[bool, typer.Option("--directed", help="Make stroke direction count, as for swipes.")] = False,
    rotation: Annotated[
        str | None, typer.Option(metavar="search|ica", help="Match at any angle, by this method.")
    ] = None,
    threshold: Annotated[float | None, typer.Option(help="Store the least confidence to accept; 0.5 at first.")] = None,
) -> None:
    """Add examples, creating the file if need be."""
    templates = inkrec.Templates.load(file) if file.exists() else inkrec.Templates(directed=directed, rotation=rotation)
    if (directed and not templates.settings.directed) or rotation not in (None, templates.settings.rotation):
        raise InkError(f"{file}: --directed and --rotation hold for a whole file, and this one was made without them")
    if threshold is not None:
        templates.threshold = threshold
    before = len(templates)
    for path in inks:
        for ink in inkrec.load_all(path):
            try:
                templates.add(_own_label(ink) if label is None else label, ink)
            except InkError as error:
                raise InkError(f"{path}: {error}") from None
    templates.save(file)
    typer.echo(f"{file}: added {len(templates) - before}, now {len(templates)} in all", err=True)


@app.command("list")
def list_labels(file: TemplateFile) -> None:
    """Print each label and its number of examples."""
    for label, count in inkrec.Templates.load(file).counts().items():
        print(f"{label}\t{count}")


@app.command()
def remove(
    file: TemplateFile,
    label: str,
    example: Annotated[int | None, typer.Option(metavar="N", help="Only this example, counted from 0.")] = None,
) -> None:
    """Forget a label."""
    templates = inkrec.Templates.load(file)
    try:
        templates.remove(label, example)
    except InkError as error:
        raise InkError(f"{file}: {error}") from None
    templates.save(file)


@app.command()
def classify(
    file: TemplateFile,
    inks: InkFiles,
    threshold: Annotated[float | None, typer.Option(help="The least confidence to accept; 0 never rejects.")] = None,
) -> None:
    """Print each ink's id, its label and the confidence. The last two are empty if nothing fits."""
    templates = inkrec.Templates.load(file)
    for path in inks:
        for ink in inkrec.load_all(path):
            found = templates.classify(ink, threshold)
            print(ink.id, *((found[0].label, f"{found[0].confidence:.2f}") if found else ("", "")), sep="\t")


def _own_label(ink: Ink) -> str:
    if not ink.annotations.get("label"):
        raise InkError("the ink has no label of its own; give one with --label")
    return str(ink.annotations["label"])
