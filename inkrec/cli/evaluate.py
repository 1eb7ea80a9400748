"""`inkrec eval`: how well labelled ink is read."""

import json
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import typer

from inkrec.batch.sources import Record, labelled_records_in
from inkrec.batch.work import Task, run
from inkrec.cli.archive import Jobs, Report, Scheduler, processes, protect_input
from inkrec.cli.options import with_reader_options
from inkrec.evaluation import Scores, Verdict, judge
from inkrec.evaluation.scores import MEASURES
from inkrec.files import write_atomically
from inkrec.formats.drawing import Mark, Panel, draw
from inkrec.ink import Ink, InkError, enclosing
from inkrec.result import Result

MAX_DRAWN = 200


@with_reader_options
def command(
    data: Annotated[list[Path], typer.Argument(metavar="DATA...", help="Labelled ink files, or folders of them.")],
    failures: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help=f"Draw the first {MAX_DRAWN} misread inks here.")
    ] = None,
    confusions: Annotated[int, typer.Option(min=0, metavar="N", help="How many confusions to list.")] = 10,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Take only the first N records.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    domain: Annotated[
        str | None, typer.Option(metavar="D", help="By default the data's own, or math.", rich_help_panel="Recognition")
    ] = None,
    **options: Any,
) -> None:
    """Recognize labelled ink, and print the rates and the commonest confusions."""
    if failures:
        if failures.suffix.lower() != ".svg":
            raise InkError(f"{failures}: failures are drawn as .svg")
        protect_input(failures, data)
    records: Iterator[Record] = islice(
        labelled_records_in(data, ignore=failures.resolve() if failures else None), limit
    )
    first = list(islice(records, 10))
    domain = domain or next(
        (str(r.ink.annotations.get("domain", "math")) for r in first if isinstance(r.ink, Ink)), "math"
    )
    task = Task(domain, options, partial(_judged, domain))
    scores, panels = Scores(), list[Panel]()
    outcomes = run(task, chain(first, records), processes(jobs), scheduler)
    with Report(data, show_progress=True) as report, closing(outcomes):
        for record, outcome in outcomes:
            report.count(record, outcome)
            if isinstance(record.ink, InkError):
                continue
            with suppress(InkError):  # no usable label, as just reported
                verdict = judge(record.ink, Result(), domain) if isinstance(outcome, InkError) else outcome
                scores.add(verdict)
                if failures and not verdict.correct and len(panels) < MAX_DRAWN:
                    panels.append(_panel(record.ink, verdict))
    if as_json:
        commonest = [{"truth": a, "read": b, "count": n} for (a, b), n in scores.confusions.most_common(confusions)]
        print(json.dumps({"records": scores.records, **scores.rates, "confusions": commonest}))
    elif scores.records:
        print(*_table(scores, domain, confusions), sep="\n")
    if failures:
        write_atomically(failures, draw(panels or [Panel((), "Nothing was misread.")]).encode())
    report.exit_if_failed()


def _judged(domain: str, record: Record, ink: Ink, result: Result) -> Verdict:
    return judge(ink, result, domain)


def _table(scores: Scores, domain: str, confusions: int) -> Iterator[str]:
    yield f"{scores.records:,} {domain} record{'s' * (scores.records != 1)}"
    for name, rate in scores.rates.items():
        yield f"{name:<12}{rate:6.2f}%  {MEASURES[name]} ({scores.counted[name]:,} of {scores.totals[name]:,})"
    if commonest := scores.confusions.most_common(confusions):
        yield "\nCommonest confusions"
        width = max(len(truth) for (truth, _), _ in commonest)
        for (truth, read), count in commonest:
            yield f"{count:6,}  {truth:<{width}}  read as  {read}"


def _panel(ink: Ink, verdict: Verdict) -> Panel:
    label = ink.annotations.get("label")
    caption = ink.id if label is None else f"{ink.id}\ntruth: {label}\nread:  {' '.join(verdict.text.split())}"
    marks = [
        Mark(enclosing(ink.strokes[index].box for index in symbol.strokes), f"{symbol.label} → {read}")
        for symbol, read in verdict.missed
    ]
    colours = {index: "#d33" for symbol, _ in verdict.missed for index in symbol.strokes}
    return Panel(ink.strokes, caption, colours, marks, height=600 if len(ink.strokes) > 50 else 160)
