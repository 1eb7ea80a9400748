import json
from pathlib import Path

import fake_domain
import pytest
from fake_domain import DEADLY, DEADLY_ONCE, FAULTY, REFUSED, FakeReader, dash

import inkrec
from inkrec.batch import output, work
from inkrec.batch.sources import Record

pytestmark = pytest.mark.usefixtures("fake_math")


@pytest.fixture(autouse=True)
def small_steps(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(work, "CHUNK_STROKES", 6)
    monkeypatch.setattr(output, "CHECKPOINT_SECONDS", 0)


def archive(name, xs):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps({"id": f"r{n}", "strokes": [dash(x)]}) + "\n" for n, x in enumerate(xs)))
    return path


def texts(jsonl):
    return [int(json.loads(line)["text"]) for line in jsonl.splitlines()]


def test_one_ink_is_printed_bare_and_several_with_their_names(cli):
    inkrec.save("a.inkml", inkrec.Ink.of([dash(1), dash(2)]))
    assert cli("recognize", "a.inkml") == (0, "1 2\n", "")
    printed = cli("recognize", "a.inkml", archive("b.jsonl", [3]), "--format", "column").out
    assert printed == "a.inkml\t1\na.inkml\t2\nb.jsonl:r0\t3\n"


def test_a_flood_of_problems_is_cut_short(cli, monkeypatch):
    monkeypatch.setattr(FakeReader, "read", lambda *_: inkrec.Result("x", problems=tuple("abcdefg")))
    told = cli("recognize", archive("a.jsonl", [1])).err.splitlines()
    assert [line.split(": ")[-1][:10] for line in told] == [*"abcde", "and 2 more"]


def test_jsonl_has_the_documented_fields(cli):
    symbol = {"label": "4", "strokes": [0], "box": [4, 0, 5, 0], "confidence": 0.5}
    assert json.loads(cli("recognize", archive("a.jsonl", [4]), "--format", "jsonl").out) == {
        "id": "r0", "file": "a.jsonl", "text": "4", "confidence": 1, "alternatives": [], "symbols": [symbol],
    }  # fmt: skip


def test_folders_are_read_by_name_at_any_depth(cli):
    for x, name in enumerate(["a/z.jsonl", "b.JSONL", "c/d/e.jsonl", ".hidden/f.jsonl", "notes.md"]):
        archive(f"in/{name}", [x])
    Path("in/loop").symlink_to(".")
    assert texts(cli("recognize", "in", "--format", "jsonl").out) == [0, 1, 2]
    Path("empty").mkdir()
    assert cli("recognize", "empty") == (1, "", "inkrec: empty: the folder holds no ink files\n")


@pytest.mark.parametrize("jobs", [1, 2])
def test_bad_records_are_told_and_the_rest_keep_their_order(cli, jobs):
    path = archive("a.jsonl", [*range(20), REFUSED, FAULTY, *range(20, 40)])
    path.write_text(path.read_text() + '{"id": "cut", "stro')
    status, out, err = cli("recognize", path, "missing.inkml", archive("b.jsonl", [40]), "-f", "jsonl", "-j", jobs)
    assert (status, texts(out)) == (1, list(range(41)))
    causes = ["a.jsonl:r20: refused", "ZeroDivisionError", "line 43", "missing.inkml: No such", "4 of 45 records"]
    assert all(cause in line for cause, line in zip(causes, err.splitlines(), strict=True))


def test_a_record_that_kills_its_worker_costs_only_itself(cli):
    status, out, err = cli("recognize", archive("a.jsonl", [*range(9), DEADLY, *range(9, 40)]), "-f", "jsonl", "-j", 2)
    assert (status, texts(out)) == (1, list(range(40)))
    assert err.splitlines()[0] == "inkrec: a.jsonl:r9: the worker that read it died"


def test_a_dask_cluster_gives_the_same_output_though_a_worker_dies(cli, tmp_path):
    distributed = pytest.importorskip("distributed")
    xs = [*range(9), DEADLY_ONCE, *range(9, 40)]
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=50,
        preload=["import fake_domain\nfake_domain.install()"],
    ) as cluster:
        options = "--scheduler", cluster.scheduler_address, "--model", tmp_path / "died"
        status, out, _ = cli("recognize", archive("a.jsonl", xs), "-f", "jsonl", *options)
    assert (tmp_path / "died").exists()
    assert (status, texts(out)) == (0, xs)


@pytest.mark.parametrize("jobs", [1, 2])
def test_records_are_taken_only_as_they_are_needed(jobs):
    taken = []

    def records():
        for x in range(10_000):
            taken.append(x)
            yield Record(Path("a"), inkrec.Ink.of([dash(x)]))

    outcomes = work.run(work.Task("math", {}, fake_domain.text_of), records(), jobs)
    assert [next(outcomes)[1] for _ in range(3)] == ["0", "1", "2"]
    outcomes.close()
    assert len(taken) <= work.CHUNKS_AHEAD * jobs * work.CHUNK_STROKES


@pytest.fixture
def interrupted(cli, monkeypatch):
    """A run that was stopped at its sixth record, halfway through a line."""
    args = "recognize", archive("a.jsonl", [0, REFUSED, *range(1, 8)]), "-f", "jsonl", "-o", "out.jsonl"
    label = FakeReader.label

    def stop_at_four(self, stroke):
        if stroke.xy[0, 0] == 4:
            raise KeyboardInterrupt
        return label(self, stroke)

    Path("out.jsonl").write_text("earlier")
    with monkeypatch.context() as patch:
        patch.setattr(FakeReader, "label", stop_at_four)
        assert cli(*args).status == 130
    with Path("out.jsonl.partial").open("a") as file:
        file.write('{"id": "r5", "te')
    assert Path("out.jsonl").read_text() == "earlier"
    return args


def test_a_resumed_run_reads_only_the_rest(cli, interrupted, monkeypatch):
    read, label = [], FakeReader.label
    monkeypatch.setattr(FakeReader, "label", lambda self, stroke: read.append(stroke) or label(self, stroke))
    assert cli(*interrupted, "--resume") == (1, "", "inkrec: 1 of 9 records failed\n")
    assert (len(read), texts(Path("out.jsonl").read_text())) == (4, list(range(8)))
    assert sorted(path.name for path in Path().iterdir()) == ["a.jsonl", "out.jsonl"]


def test_resuming_is_refused_when_the_output_would_be_a_mixture(cli, interrupted):
    assert "add --resume" in cli(*interrupted).err
    assert "options differ" in cli(*interrupted, "--resume", "--alphabet", "1").err
    archive("a.jsonl", range(9))
    assert "input has changed" in cli(*interrupted, "--resume").err
    Path("out.jsonl.partial").write_text("")
    assert "cut off" in cli(*interrupted, "--resume").err
    Path("out.jsonl.checkpoint").write_text('{"version": 1, "settings": "", "size": "all"}')
    assert "damaged" in cli(*interrupted, "--resume").err
    Path("out.jsonl.checkpoint").write_text('{"version": 2}')
    assert "newer inkrec" in cli(*interrupted, "--resume").err


def test_output_never_replaces_input(cli):
    before = archive("in/a.jsonl", [1]).read_text()
    for source in ("in", "in/a.jsonl"):
        assert "would replace an input" in cli("recognize", source, "-o", "in/a.jsonl").err
    assert Path("in/a.jsonl").read_text() == before
    for _ in range(2):
        assert cli("recognize", "in", "-f", "jsonl", "-o", "in/out.jsonl") == (0, "", "")
    assert texts(Path("in/out.jsonl").read_text()) == [1]


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--format", "midi"], "choose from jsonl, column"),
        (["--domain", "music"], "unknown domain"),
        (["--resume"], "needs --output"),
        (["--output", "nowhere/out"], "No such file"),
        (["--output", "."], "regular file"),
        (["--scheduler", "carrier-pigeon://"], "no Dask scheduler"),
    ],
)
def test_a_bad_option_gets_one_line(cli, options, cause):
    status, out, err = cli("recognize", archive("a.jsonl", [1, 2]), *options)
    assert (status, out, err.count("\n")) == (1, "", 1) and cause in err
