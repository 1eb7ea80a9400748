"""`inkrec recognize`: files and folders in, a result for each ink out."""

import json
import sys
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from inkrec.batch.output import Output
from inkrec.batch.sources import Record, records_in
from inkrec.batch.work import Task, run
from inkrec.cli.archive import Jobs, Report, Scheduler, processes, protect_input
from inkrec.cli.options import Domain, with_reader_options
from inkrec.ink import Ink, InkError
from inkrec.result import Result
from inkrec.result_json import as_json, exported_text

MAX_PROBLEMS = 5  # told for one ink


class Printed(NamedTuple):
    text: str
    notes: tuple[str, ...]  # for stderr


@with_reader_options
def command(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Ink files, or folders of them.")],
    format: Annotated[
        str | None, typer.Option("--format", "-f", metavar="F", help="jsonl, or one of the domain's, such as mathml.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Carry on an interrupted run with this --output.")] = False,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    domain: Domain = "math",
    **options: Any,
) -> None:
    """Read ink files and print what they say. A bad file or record is reported, and the rest are still read."""
    if resume and not output:
        raise InkError("--resume needs --output")
    if output:
        protect_input(output, paths)
    records = records_in(paths, ignore=output.resolve() if output else None)
    first = list(islice(records, 2))
    records = chain(first, records)
    named = len(first) > 1 or any(path.is_dir() for path in paths)
    task = Task(domain, options, partial(_printed, format, named))
    formats = ("jsonl", *task.reader().read({}).formats)
    if format not in (None, *formats):
        raise InkError(f"no format {format!r} in the {domain} domain; choose from {', '.join(formats)}")

    with Report(paths, show_progress=bool(output) or not sys.stdout.isatty()) as report, ExitStack() as stack:
        file = None
        if output:
            edited = sorted(value.stat().st_mtime for value in options.values() if isinstance(value, Path))
            settings = repr((domain, format, sorted(options.items()), edited))
            file = stack.enter_context(closing(Output(output, settings, resume)))
            for record in file.skip_done(records):
                report.count(record)
            report.failures = file.failures
        for record, outcome in stack.enter_context(closing(run(task, records, processes(jobs), scheduler))):
            report.count(record, outcome)
            if file:
                file.write(record, outcome if isinstance(outcome, InkError) else outcome.text)
            if isinstance(outcome, Printed):
                for note in outcome.notes:
                    report.tell(f"{record.name}: {note}")
                if not file:
                    print(outcome.text, end="", flush=True)
        if file:
            file.finish()
    report.exit_if_failed()


def _printed(format: str | None, named: bool, record: Record, ink: Ink, result: Result) -> Printed:
    notes: tuple[str, ...] = () if ink.strokes else ("holds no ink",)
    if format == "jsonl":
        return Printed(json.dumps({"id": ink.id, "file": str(record.file)} | as_json(result)) + "\n", notes)
    lines = (exported_text(result, format) if format else result.text).splitlines() or [""]
    prefix = f"{record.name}\t" if named else ""
    notes += result.problems[:MAX_PROBLEMS]
    if (more := len(result.problems) - MAX_PROBLEMS) > 0:
        notes += (f"and {more:,} more; --format jsonl lists them all",)
    return Printed("".join(f"{prefix}{line}\n" for line in lines), notes)
