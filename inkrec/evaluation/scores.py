"""Verdicts added up over a data set."""

from collections import Counter

from inkrec.evaluation.judge import Verdict

MEASURES = {
    "exact": "read exactly",
    "top5": "among the first five readings",
    "token_error": "LaTeX token edits for each true token",
    "char_error": "character edits for each true character",
    "word_error": "word edits for each true word",
    "strokes": "strokes with the right label",
    "symbols": "symbols with the right strokes and label",
    "edges": "edges between the right symbols",
    "diagrams": "diagrams with every symbol and edge right",
    "circuits": "circuits with the right formula",
}


class Scores:
    def __init__(self) -> None:
        self.records = 0
        self.counted: Counter[str] = Counter()
        self.totals: Counter[str] = Counter()
        self.confusions: Counter[tuple[str, str]] = Counter()

    def add(self, verdict: Verdict) -> None:
        self.records += 1
        self.confusions.update(verdict.confusions)
        for measure, (count, total) in verdict.counts.items():
            self.counted[measure] += count
            self.totals[measure] += total

    @property
    def rates(self) -> dict[str, float]:
        """Percentages, by measure."""
        return {name: round(100 * self.counted[name] / self.totals[name], 2) for name in MEASURES if self.totals[name]}
