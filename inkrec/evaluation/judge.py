"""One result against its ink's labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import index
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from inkrec.evaluation.spelling import circuit_form, formula_tokens, symbol_class, word_tokens
from inkrec.ink import Ink, InkError
from inkrec.result import Result, Symbol

GATES = {"and", "or", "not", "xor", "nand", "nor"}
MISGROUPED = "(other strokes)"


class Drawn(NamedTuple):
    label: str
    strokes: frozenset[int]


@dataclass
class Verdict:
    text: str  # what was read
    correct: bool = True
    counts: dict[str, tuple[int, int]] = field(default_factory=dict)  # by measure: so many, out of so many
    confusions: list[tuple[str, str]] = field(default_factory=list)  # the truth, and what it was read as
    missed: list[tuple[Drawn, str]] = field(default_factory=list)  # true symbols, and what they were read as


def judge(ink: Ink, result: Result, domain: str) -> Verdict:
    """Every measure that the ink's `label`, `symbols` and `edges` annotations allow."""
    try:
        return _judge(ink, result, domain)
    except RecursionError:
        raise InkError("the label is nested too deeply") from None


def _judge(ink: Ink, result: Result, domain: str) -> Verdict:
    truth, verdict = ink.annotations, Verdict(result.text)
    label = None if truth.get("label") is None else str(truth["label"])
    if truth.get("symbols") is not None and domain != "text":
        _judge_symbols(verdict, *_true_graph(ink), result, domain)
    if label is not None:
        if domain == "text":
            _judge_text(verdict, label, result)
        elif domain == "math":
            source = str(truth.get("source", ""))
            want, *ranked = (formula_tokens(text, source) for text in (label, *_top_five(result)))
            _judge_ranking(verdict, want, ranked)
            verdict.counts["token_error"] = Levenshtein.distance(want, ranked[0]), len(want)
            if "symbols" not in verdict.counts:
                verdict.confusions = _substitutions(want, ranked[0])
        elif domain == "logic":
            same = circuit_form(result.text) == circuit_form(label)
            verdict.counts["circuits"] = same, 1
            verdict.correct &= same
        elif "symbols" not in verdict.counts:
            _judge_ranking(verdict, symbol_class(label), list(map(symbol_class, _top_five(result))))
            verdict.confusions = [] if verdict.correct else [(label, result.text)]
    if not verdict.counts:
        raise InkError("the ink has no label to compare with")
    return verdict


def _top_five(result: Result) -> list[str]:
    return [result.text, *(alternative.text for alternative in result.alternatives[:4])]


def _judge_ranking(verdict: Verdict, want: Sequence[str], ranked: Sequence[Sequence[str]]) -> None:
    verdict.correct = ranked[0] == want
    verdict.counts |= {"exact": (verdict.correct, 1), "top5": (want in ranked, 1)}


def _judge_text(verdict: Verdict, label: str, result: Result) -> None:
    want, got = word_tokens(label), word_tokens(result.text)
    wanted_line, line = " ".join(want), " ".join(got)
    verdict.correct = want == got
    verdict.counts["char_error"] = Levenshtein.distance(wanted_line, line), len(wanted_line)
    verdict.counts["word_error"] = Levenshtein.distance(want, got), len(want)
    verdict.confusions = _substitutions(wanted_line, line)


def _substitutions(want: Sequence[str], got: Sequence[str]) -> list[tuple[str, str]]:
    return [(want[op.src_pos], got[op.dest_pos]) for op in Levenshtein.editops(want, got) if op.tag == "replace"]


def _true_graph(ink: Ink) -> tuple[set[Drawn], set[tuple[Drawn, Drawn]]]:
    truth: Mapping[str, Any] = ink.annotations
    try:
        symbols = [Drawn(str(symbol["label"]), frozenset(map(index, symbol["strokes"]))) for symbol in truth["symbols"]]
        edges = {(symbols[edge["from"]], symbols[edge["to"]]) for edge in truth.get("edges", ())}
    except (KeyError, IndexError, TypeError):
        raise InkError("the labelled symbols or edges are malformed") from None
    if not all(symbol.strokes.issubset(range(len(ink.strokes))) for symbol in symbols):
        raise InkError("a labelled symbol names a stroke that is not there")
    return {symbol for symbol in symbols if symbol.strokes}, edges


def _judge_symbols(
    verdict: Verdict, want: set[Drawn], true_edges: set[tuple[Drawn, Drawn]], result: Result, domain: str
) -> None:
    symbols = list(map(_drawn, result.symbols))
    got = _with_arrows_apart(result, want) if domain == "shapes" else set(symbols)
    label_of = {stroke: label for label, strokes in got for stroke in strokes}
    right = [label_of.get(stroke) == label for label, strokes in want for stroke in strokes]
    verdict.counts["strokes"] = sum(right), len(right)
    if domain == "logic":  # how wires are grouped is a matter of taste
        want = {symbol for symbol in want if symbol.label in GATES}
    verdict.counts["symbols"] = len(want & got), len(want)
    read_as = {strokes: label for label, strokes in got}
    missed = sorted(want - got, key=lambda symbol: min(symbol.strokes))
    verdict.missed = [(symbol, read_as.get(symbol.strokes, MISGROUPED)) for symbol in missed]
    verdict.confusions = [(symbol.label, label) for symbol, label in verdict.missed]
    verdict.correct = not missed
    if domain == "flowchart":
        edges = {(symbols[edge.source], symbols[edge.target]) for edge in result.edges}
        verdict.correct = want == got and true_edges == edges
        verdict.counts |= {"edges": (len(true_edges & edges), len(true_edges)), "diagrams": (verdict.correct, 1)}


def _drawn(symbol: Symbol) -> Drawn:
    return Drawn(symbol.label, frozenset(symbol.strokes))


def _with_arrows_apart(result: Result, want: set[Drawn]) -> set[Drawn]:
    """Labelled shapes list an arrow as its line and its head, and often call a closed head a triangle."""
    got = set()
    for symbol in result.symbols:
        for part in map(_drawn, symbol.parts if symbol.label == "arrow" else [symbol]):
            triangle = part._replace(label="triangle")
            got.add(triangle if symbol.label == "arrow" and part.label == "arrow_head" and triangle in want else part)
    return got
