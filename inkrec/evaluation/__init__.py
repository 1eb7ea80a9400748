"""Comparing results with labelled ink."""

from inkrec.evaluation.judge import Verdict, judge
from inkrec.evaluation.scores import Scores

__all__ = ["Scores", "Verdict", "judge"]
